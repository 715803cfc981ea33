//! The architectures. Each maps input planes to output planes on the same grid.

mod fno;
mod forecasters;
mod lno;
pub mod pade;
mod recurrent;
mod unet;
pub mod wavelet;

use burn::tensor::activation::relu;

use super::tensor::{Dense, Grid, Pass, Plan, Planes, Spectral, Start};
use super::{Architecture, Design};

pub trait Network {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes;

    /// Its Fourier layers, for drawing.
    fn spectral(&self) -> Vec<&Spectral> {
        Vec::new()
    }
}

/// What a network takes and gives. The channels are `[frame][field]`, then any coordinates.
pub struct Ports<'a> {
    pub design: &'a Design,
    pub fields: usize,
    pub dimensions: usize,
}

impl Ports<'_> {
    pub fn build(&self, plan: &mut Plan) -> Box<dyn Network> {
        plan.keep(4 * self.inputs() + 4 * self.outputs());
        match self.design.architecture {
            Architecture::Fno | Architecture::FnoLka => Box::new(fno::Fno::new(plan, self)),
            Architecture::Fno3d => Box::new(fno::SpaceTime::new(plan, self)),
            Architecture::Unet => Box::new(unet::Unet::new(plan, self)),
            Architecture::Mwt | Architecture::Pade => Box::new(wavelet::Multiwavelet::new(plan, self)),
            Architecture::Lno => Box::new(lno::LowRank::new(plan, self)),
            Architecture::Fc => Box::new(forecasters::FullyConnected::new(plan, self)),
            Architecture::Transformer => Box::new(forecasters::Transformer::new(plan, self)),
            Architecture::Seq2seq => Box::new(recurrent::Seq2Seq::new(plan, self)),
            Architecture::NeuralOde => Box::new(recurrent::LatentOde::new(plan, self)),
        }
    }

    fn inputs(&self) -> usize {
        self.design.history * self.fields + if self.design.positional { self.dimensions } else { 0 }
    }

    fn outputs(&self) -> usize {
        self.design.bundle * self.fields
    }

    /// The last layer. A residual network starts by adding nothing.
    fn exit(&self, plan: &mut Plan, inputs: usize, outputs: usize) -> Dense {
        let start = if self.design.residual { Start::Constant(0.0) } else { Start::for_inputs(inputs) };
        Dense::starting(plan, inputs, outputs, start)
    }
}

/// Dense layers with an activation between them.
struct Stack {
    layers: Vec<Dense>,
    activation: fn(Planes) -> Planes,
}

impl Stack {
    fn new(plan: &mut Plan, widths: &[usize], activation: fn(Planes) -> Planes) -> Self {
        Self { layers: widths.windows(2).map(|pair| Dense::new(plan, pair[0], pair[1])).collect(), activation }
    }

    /// ReLU layers of these widths, and then the network's last layer.
    fn head(plan: &mut Plan, ports: &Ports, widths: &[usize], outputs: usize) -> Self {
        let mut stack = Self::new(plan, widths, relu);
        stack.layers.push(ports.exit(plan, widths[widths.len() - 1], outputs));
        stack
    }

    fn apply(&self, pass: &Pass, input: Planes) -> Planes {
        let first = self.layers[0].apply(pass, input);
        self.layers[1..].iter().fold(first, |planes, layer| layer.apply(pass, (self.activation)(planes)))
    }
}
