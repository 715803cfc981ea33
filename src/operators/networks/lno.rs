//! The low-rank neural operator (Li and others).

use burn::tensor::{Tensor, activation::relu};

use super::{Network, Ports, Stack};
use crate::operators::tensor::{BatchNorm, Dense, Grid, Pass, Plan, Planes};

const RANK: usize = 4;

struct Layer {
    /// φ and ψ: networks of the operator's input that give the kernel's two factors at each point.
    factors: [Stack; 2],
    bypass: Dense,
    norm: BatchNorm,
}

pub struct LowRank {
    lift: Dense,
    layers: Vec<Layer>,
    head: Stack,
}

impl LowRank {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, width) = (ports.design, ports.design.width);
        let widths = [&[ports.inputs()], &design.kernel[..], &[RANK * width * width]].concat();
        let lift = Dense::new(plan, ports.inputs(), width);
        let mut layer = |_| Layer {
            factors: [(); 2].map(|()| Stack::new(plan, &widths, relu)),
            bypass: Dense::new(plan, width, width),
            norm: BatchNorm::new(plan, width),
        };
        let layers = (0..design.depth).map(&mut layer).collect();
        Self { lift, layers, head: Stack::head(plan, ports, &[width, design.head], ports.outputs()) }
    }
}

impl Network for LowRank {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let mut planes = self.lift.apply(pass, input.clone());
        let ([width, total], samples, points) = (planes.dims(), grid.samples, grid.points());
        for (index, layer) in self.layers.iter().enumerate() {
            // Both are laid out [channel][rank × other channel][sample][point].
            let [phi, psi]: [Tensor<4>; 2] = layer.factors.each_ref().map(|factor| {
                factor.apply(pass, input.clone()).reshape([width, RANK * width, samples, points]).swap_dims(1, 2)
            });
            let field: Tensor<4> = planes.clone().reshape([width, samples, points, 1]);
            // [input][sample][rank][output] becomes [output][sample][input × rank].
            let means: Tensor<4> = (psi.matmul(field) / points as f32).reshape([width, samples, RANK, width]);
            let means: Tensor<4> = means.permute([3, 1, 0, 2]).reshape([width, samples, 1, width * RANK]);
            let global = means.matmul(phi).reshape([width, total]);
            planes = layer.norm.apply(pass, global + layer.bypass.apply(pass, planes));
            if index + 1 < self.layers.len() {
                planes = relu(planes);
            }
        }
        self.head.apply(pass, planes)
    }
}
