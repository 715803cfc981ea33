//! The Fourier neural operator (Li and others 2021), with or without large kernel attention (Guo and others 2022).

use burn::tensor::Tensor;

use super::{Network, Ports};
use crate::operators::Architecture;
use crate::operators::tensor::{Dense, Depthwise, Grid, Pass, Plan, Planes, Spectral, matrix, standardise};

/// Zeros after the last frame, since time is not periodic.
const TIME_PADDING: usize = 6;

struct Layer {
    spectral: Spectral,
    mixer: Option<[Dense; 2]>,
    bypass: Dense,
}

struct Attention {
    near: Depthwise,
    far: Depthwise,
    across: Dense,
}

pub struct Fno {
    lift: Dense,
    layers: Vec<Layer>,
    normalised: bool,
    attention: Option<Attention>,
    head: [Dense; 2],
}

impl Fno {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        Self::between(plan, ports, [ports.inputs(), ports.outputs()], ports.dimensions)
    }

    fn between(plan: &mut Plan, ports: &Ports, [inputs, outputs]: [usize; 2], dimensions: usize) -> Self {
        let (design, width) = (ports.design, ports.design.width);
        let lift = Dense::new(plan, inputs, width);
        let mut layer = |_| {
            plan.keep(if design.normalised { 6 * width } else { 0 });
            Layer {
                spectral: Spectral::new(plan, width, design.modes, dimensions),
                mixer: design.mixer.then(|| [(); 2].map(|()| Dense::new(plan, width, width))),
                bypass: Dense::new(plan, width, width),
            }
        };
        let layers = (0..design.depth).map(&mut layer).collect();
        let attention = (design.architecture == Architecture::FnoLka).then(|| Attention {
            near: Depthwise::new(plan, width, 5, 1, dimensions),
            far: Depthwise::new(plan, width, 7, 3, dimensions),
            across: Dense::new(plan, width, width),
        });
        let head = [Dense::new(plan, width, design.head), ports.exit(plan, design.head, outputs)];
        Self { lift, layers, normalised: design.normalised, attention, head }
    }

    fn body(&self, pass: &Pass, mut planes: Planes, grid: &Grid) -> Planes {
        let normalise = |planes: Planes| {
            let shape = planes.dims();
            if !self.normalised {
                return planes;
            }
            standardise(planes.reshape([shape[0] * grid.samples, grid.points()]), 1).0.reshape(shape)
        };
        for (index, layer) in self.layers.iter().enumerate() {
            let mut global = normalise(layer.spectral.apply(pass, normalise(planes.clone()), grid));
            if let Some([first, second]) = &layer.mixer {
                global = second.apply(pass, first.gelu(pass, global));
            }
            planes = if index + 1 < self.layers.len() {
                layer.bypass.gelu_with(pass, planes, global)
            } else {
                layer.bypass.apply(pass, planes) + global
            };
        }
        match &self.attention {
            Some(Attention { near, far, across }) => {
                across.apply(pass, far.apply(pass, near.apply(pass, planes.clone(), grid), grid)) * planes
            }
            None => planes,
        }
    }

    fn project(&self, pass: &Pass, planes: Planes) -> Planes {
        self.head[1].apply(pass, self.head[0].gelu(pass, planes))
    }
}

impl Network for Fno {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        self.project(pass, self.body(pass, self.lift.apply(pass, input), grid))
    }

    fn spectral(&self) -> Vec<&Spectral> {
        self.layers.iter().map(|layer| &layer.spectral).collect()
    }
}

/// An FNO with the frames to predict as one more axis.
pub struct SpaceTime {
    fno: Fno,
    frames: usize,
}

impl SpaceTime {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (frames, ends) = (ports.design.bundle, [ports.inputs() + 1, ports.fields]);
        let build = |plan: &mut Plan| Fno::between(plan, ports, ends, ports.dimensions + 1);
        Self { fno: plan.repeated((frames + TIME_PADDING) as f64, build), frames }
    }
}

impl Network for SpaceTime {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let ([channels, total], frames) = (input.dims(), self.frames);
        let block = Grid { samples: grid.samples, axes: [&grid.axes[..], &[frames]].concat() };
        let repeated = input.reshape([channels * total, 1]) * matrix(1, frames, |_, _| 1.0);
        let time = Grid { samples: total, axes: vec![frames] }.coordinates();
        let input = Tensor::cat(vec![repeated.reshape([channels, total * frames]), time], 0);
        let (planes, padded) = block.resized(self.fno.lift.apply(pass, input), frames + TIME_PADDING);
        let output = self.fno.project(pass, padded.resized(self.fno.body(pass, planes, &padded), frames).0);
        let fields = output.dims()[0];
        output.reshape([fields * total, frames]).transpose().reshape([frames * fields, total])
    }

    fn spectral(&self) -> Vec<&Spectral> {
        self.fno.spectral()
    }
}
