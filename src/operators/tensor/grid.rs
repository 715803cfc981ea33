//! The points that planes lie on, and moves between grids.

use burn::tensor::Tensor;

use super::kernels::Stencil;
use super::{Planes, matrix};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub samples: usize,
    pub axes: Vec<usize>,
}

impl Grid {
    /// Of one sample.
    pub fn points(&self) -> usize {
        self.axes.iter().product()
    }

    pub fn total(&self) -> usize {
        self.samples * self.points()
    }

    pub fn last(&self) -> usize {
        self.axes[self.axes.len() - 1]
    }

    /// A plane for each axis, running from 0 to 1 along it.
    pub fn coordinates(&self) -> Planes {
        let one = matrix(self.axes.len(), self.points(), |axis, point| {
            let index = point / self.axes[axis + 1..].iter().product::<usize>() % self.axes[axis];
            index as f64 / (self.axes[axis] - 1).max(1) as f64
        });
        one.repeat_dim(1, self.samples)
    }

    /// With its last axis cut, or padded with zeros, to a new length.
    pub fn resized(&self, planes: Planes, length: usize) -> (Planes, Self) {
        let ([channels, _], old, mut grid) = (planes.dims(), self.last(), self.clone());
        grid.axes[self.axes.len() - 1] = length;
        let lines: Tensor<2> = planes.reshape([channels * self.total() / old, old]);
        let lines = if length > old {
            Tensor::cat(vec![lines.clone(), matrix(lines.dims()[0], length - old, |_, _| 0.0)], 1)
        } else {
            lines.narrow(1, 0, length)
        };
        (lines.reshape([channels, grid.total()]), grid)
    }

    pub fn halved(&self) -> Self {
        Self { samples: self.samples, axes: self.axes.iter().map(|points| points / 2).collect() }
    }

    /// How many of its points make one of the halved grid.
    pub fn block(&self) -> usize {
        1 << self.axes.len()
    }

    /// Planes on the halved grid, with the channels `[place in the block][channel]`.
    pub fn fold(&self, planes: Planes) -> Planes {
        let ([channels, total], block) = (planes.dims(), self.block());
        let blocks: Tensor<4> =
            planes.reshape([channels * total * 2 / block / self.last(), block / 2, self.last() / 2, 2]);
        blocks.permute([1, 3, 0, 2]).reshape([block * channels, total / block])
    }

    /// Undoes [`Grid::fold`].
    pub fn unfold(&self, planes: Planes) -> Planes {
        let (channels, total, block) = (planes.dims()[0] / self.block(), self.total(), self.block());
        let blocks: Tensor<4> =
            planes.reshape([block / 2, 2, channels * total * 2 / block / self.last(), self.last() / 2]);
        blocks.permute([2, 0, 3, 1]).reshape([channels, total])
    }

    pub(super) fn stencil(&self, taps: usize, dilation: usize) -> Stencil {
        let rows = if self.axes.len() == 1 { 1 } else { taps };
        Stencil { shape: [self.points() / self.last(), self.last()], taps: [rows, taps], dilation }
    }
}
