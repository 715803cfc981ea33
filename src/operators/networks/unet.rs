//! The U-Net (Ronneberger, Fischer and Brox 2015).

use burn::tensor::{Tensor, activation::relu};

use super::{Network, Ports};
use crate::operators::tensor::{BatchNorm, Convolution, Dense, Grid, Pass, Plan, Planes, Slot, Start};

struct DoubleConvolution([(Convolution, BatchNorm); 2]);

impl DoubleConvolution {
    fn new(plan: &mut Plan, inputs: usize, outputs: usize, dimensions: usize) -> Self {
        Self(
            [inputs, outputs]
                .map(|read| (Convolution::new(plan, read, outputs, dimensions), BatchNorm::new(plan, outputs))),
        )
    }

    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        self.0
            .iter()
            .fold(input, |planes, (convolution, norm)| relu(norm.apply(pass, convolution.apply(pass, planes, grid))))
    }
}

/// The way down to the next coarser grid, and back up from it.
struct Stage {
    down: DoubleConvolution,
    /// A transposed convolution whose taps do not overlap: a dense map to each place in a block.
    spread: Slot,
    bias: Slot,
    up: DoubleConvolution,
}

pub struct Unet {
    lift: Dense,
    stages: Vec<Stage>,
    exit: Dense,
}

impl Unet {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, dimensions, block) = (ports.design, ports.dimensions, 1usize << ports.dimensions);
        let lift = Dense::new(plan, ports.inputs(), design.width);
        let mut stage = |level: usize| {
            let (width, share) = (design.width << level, (block as f64).powi(-(level as i32)));
            let start = Start::for_inputs(block * width);
            Stage {
                down: plan
                    .repeated(share / block as f64, |plan| DoubleConvolution::new(plan, width, 2 * width, dimensions)),
                spread: plan.add([block * width, 2 * width], start),
                bias: plan.add([width, 1], start),
                up: plan.repeated(share, |plan| DoubleConvolution::new(plan, 2 * width, width, dimensions)),
            }
        };
        let stages = (0..design.depth).map(&mut stage).collect();
        Self { lift, stages, exit: ports.exit(plan, design.width, ports.outputs()) }
    }
}

fn descend(stages: &[Stage], pass: &Pass, planes: Planes, grid: &Grid) -> Planes {
    let [stage, deeper @ ..] = stages else { return planes };
    let (coarse, channels) = (grid.halved(), planes.dims()[0]);
    let blocks: Tensor<2> = grid.fold(planes.clone()).reshape([grid.block(), channels * coarse.total()]);
    let pooled = blocks.max_dim(0).reshape([channels, coarse.total()]);
    let below = descend(deeper, pass, stage.down.apply(pass, pooled, &coarse), &coarse);
    let raised = grid.unfold(pass.get(stage.spread).matmul(below)) + pass.get(stage.bias);
    stage.up.apply(pass, Tensor::cat(vec![planes, raised], 0), grid)
}

impl Network for Unet {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let (input, padded) = grid.resized(input, grid.last().next_multiple_of(1 << self.stages.len()));
        let planes = descend(&self.stages, pass, self.lift.apply(pass, input), &padded);
        padded.resized(self.exit.apply(pass, planes), grid.last()).0
    }
}
