//! The multiwavelet operator (Gupta, Xiao and Bogdan 2021), with Fourier or Padé units.

use burn::tensor::{Tensor, activation::relu};
use nalgebra::{DMatrix, RowDVector};

use super::{Network, Ports, Stack, pade::Pade};
use crate::operators::Architecture;
use crate::operators::tensor::{Convolution, Dense, Grid, Pass, Plan, Planes, Spectral, matrix};

/// Basis functions in a cell: four Legendre polynomials in 1D, and two along each axis in 2D.
pub const BASIS: usize = 4;

/// The orthogonal matrix [H0 H1; G0 G1] for up to four Legendre polynomials.
pub fn filters(order: usize) -> DMatrix<f64> {
    // The four-point Gauss rule on [0, 1], which is exact for these products.
    let nodes = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(side, outer): (f64, f64)| {
        let distance = ((3.0 + 2.0 * outer * 1.2f64.sqrt()) / 7.0).sqrt();
        ((1.0 + side * distance) / 2.0, (18.0 - outer * 30f64.sqrt()) / 72.0)
    });
    let legendre = |degree: usize, x: f64| {
        let z = 2.0 * x - 1.0;
        [1.0, z, 1.5 * z * z - 0.5, (2.5 * z * z - 1.5) * z][degree] * (2.0 * degree as f64 + 1.0).sqrt()
    };
    let scaling = |row: usize, column: usize| {
        let half = (column / order) as f64;
        let terms = nodes.map(|(x, weight)| weight * legendre(row, (x + half) / 2.0) * legendre(column % order, x));
        terms.iter().sum::<f64>() / 2f64.sqrt()
    };
    let mut rows: Vec<_> =
        (0..order).map(|row| RowDVector::from_fn(2 * order, |_, column| scaling(row, column))).collect();
    for unit in 0..order {
        let start = RowDVector::from_fn(2 * order, |_, column| f64::from(column == unit));
        let rest = rows.iter().fold(start, |rest, row| &rest - row * row.dot(&rest));
        rows.push(rest.normalize());
    }
    DMatrix::from_rows(&rows)
}

/// One level of the transform, for planes whose channels are `[basis function][copy]`.
pub struct Wavelets(Tensor<2>);

impl Wavelets {
    pub fn new(dimensions: usize) -> Self {
        let line = filters(if dimensions == 1 { BASIS } else { 2 });
        Self(matrix(2 * BASIS, BASIS << dimensions, |row, column| {
            if dimensions == 1 {
                return line[(row, column)];
            }
            // As in the authors' 2D model, H ⊗ H and G ⊗ G are kept and the mixed products are not.
            let along = |bit: usize| {
                line[(row / 4 * 2 + (row >> bit) % 2, (column >> (2 + bit)) % 2 * 2 + (column >> bit) % 2)]
            };
            along(1) * along(0)
        }))
    }

    /// The smooth part and the detail, both on the halved grid.
    pub fn split(&self, planes: Planes, grid: &Grid) -> [Planes; 2] {
        let (width, total) = (planes.dims()[0], grid.total() / grid.block());
        let both = self.0.clone().matmul(grid.fold(planes).reshape([grid.block() * BASIS, width / BASIS * total]));
        [0, BASIS].map(|first| both.clone().narrow(0, first, BASIS).reshape([width, total]))
    }

    pub fn merge(&self, parts: [Planes; 2], grid: &Grid) -> Planes {
        let [width, total] = parts[0].dims();
        let both = Tensor::cat(parts.into(), 0).reshape([2 * BASIS, width / BASIS * total]);
        grid.unfold(self.0.clone().transpose().matmul(both).reshape([grid.block() * width, total]))
    }
}

enum Unit {
    Fourier(Spectral, Option<Dense>),
    Local(Convolution, Dense),
    Pade(Pade),
}

impl Unit {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        match self {
            Self::Fourier(spectral, None) => spectral.apply(pass, input, grid),
            Self::Fourier(spectral, Some(dense)) => dense.apply(pass, relu(spectral.apply(pass, input, grid))),
            Self::Local(convolution, dense) => dense.apply(pass, relu(convolution.apply(pass, input, grid))),
            Self::Pade(pade) => pade.apply(pass, input, grid),
        }
    }
}

struct Block {
    /// The paper's A, B and C, which all levels share.
    units: [Unit; 3],
    coarsest: Dense,
}

pub struct Multiwavelet {
    lift: Dense,
    wavelets: Wavelets,
    blocks: Vec<Block>,
    head: Stack,
}

impl Multiwavelet {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, width, dimensions) = (ports.design, ports.design.width, ports.dimensions);
        let lift = Dense::new(plan, ports.inputs(), width);
        let unit = |plan: &mut Plan, index: usize| match (design.architecture, dimensions, index) {
            (Architecture::Pade, ..) => Unit::Pade(Pade::new(plan, width, design.modes, dimensions)),
            (_, 2, 1..) => Unit::Local(Convolution::new(plan, width, width, 2), Dense::new(plan, width, width)),
            _ => Unit::Fourier(
                Spectral::new(plan, width, design.modes, dimensions),
                (dimensions == 2).then(|| Dense::new(plan, width, width)),
            ),
        };
        let mut block =
            |_| Block { units: [0, 1, 2].map(|index| unit(plan, index)), coarsest: Dense::new(plan, BASIS, BASIS) };
        let blocks = (0..design.depth).map(&mut block).collect();
        let head = Stack::head(plan, ports, &[width, design.head], ports.outputs());
        Self { lift, wavelets: Wavelets::new(dimensions), blocks, head }
    }

    fn descend(&self, block: &Block, pass: &Pass, planes: Planes, grid: &Grid) -> Planes {
        let [width, total] = planes.dims();
        if grid.last() == 1 {
            return block.coarsest.apply(pass, planes.reshape([BASIS, width / BASIS * total])).reshape([width, total]);
        }
        let ([smooth, detail], coarse, [a, b, c]) = (self.wavelets.split(planes, grid), grid.halved(), &block.units);
        let new_detail = a.apply(pass, detail.clone(), &coarse) + b.apply(pass, smooth.clone(), &coarse);
        let new_smooth = self.descend(block, pass, smooth, &coarse) + c.apply(pass, detail, &coarse);
        self.wavelets.merge([new_smooth, new_detail], grid)
    }
}

impl Network for Multiwavelet {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let (input, padded) = grid.resized(input, grid.last().next_power_of_two());
        let mut planes = self.lift.apply(pass, input);
        for (index, block) in self.blocks.iter().enumerate() {
            planes = self.descend(block, pass, if index == 0 { planes } else { relu(planes) }, &padded);
        }
        padded.resized(self.head.apply(pass, planes), grid.last()).0
    }

    fn spectral(&self) -> Vec<&Spectral> {
        let units = self.blocks.iter().flat_map(|block| &block.units);
        units
            .filter_map(|unit| match unit {
                Unit::Fourier(spectral, _) | Unit::Pade(Pade { linear: spectral, .. }) => Some(spectral),
                Unit::Local(..) => None,
            })
            .collect()
    }
}
