//! The layout of a field, and what each operator does to a wave on it.

use std::f64::consts::PI;

use super::Complex;
use crate::formula::{self, Difference, Leaf, Mesh, Spatial};
use crate::model::{Space, Stencil};

/// Fields are stored by rows. The model's last axis runs along a row, so a 1D field is one row
/// and an ODE is one cell. Arrays of two are indexed by dimension: rows, then columns.
#[derive(Clone, Debug)]
pub struct Grid {
    pub shape: [usize; 2],
    pub spacing: [f64; 2],
    pub periodic: [bool; 2],
    pub spectral: bool,
    /// The factor by which the walls of a dimension reflect every field, if they have one.
    pub reflection: [Option<f64>; 2],
    axes: usize,
}

impl Grid {
    pub fn new(space: Option<&Space>) -> Self {
        let mut grid = Self {
            shape: [1; 2],
            spacing: [1.0; 2],
            periodic: [true; 2],
            spectral: false,
            reflection: [None; 2],
            axes: 0,
        };
        let Some(space) = space else { return grid };
        (grid.axes, grid.spectral) = (space.points.len(), space.stencil == Stencil::Spectral);
        for axis in 0..grid.axes {
            let dimension = grid.dimension(axis);
            grid.shape[dimension] = space.points[axis];
            grid.spacing[dimension] = space.spacing(axis);
            grid.periodic[dimension] = space.is_periodic(axis);
            grid.reflection[dimension] = space.reflection(axis);
        }
        grid
    }

    pub fn cells(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    pub fn dimension(&self, axis: usize) -> usize {
        axis + 2 - self.axes
    }

    /// The orders of a derivative by dimension, from those by axis.
    pub fn orders(&self, [x, y]: [u8; 2]) -> [u8; 2] {
        if self.axes == 2 { [x, y] } else { [0, x] }
    }

    /// An operator as central differences, unless it needs the whole field.
    pub fn stencil(&self, operator: Spatial) -> Option<formula::Stencil> {
        let Spatial::Derivative { orders, laplacian: laplacian @ 0.. } = operator else { return None };
        let [down, across] = self.spacing.map(|spacing| spacing.powi(-2));
        let difference = match self.orders(orders) {
            _ if self.spectral => return None,
            [1, _] => Difference::First(0, 0.5 / self.spacing[0]),
            [_, 1] => Difference::First(1, 0.5 / self.spacing[1]),
            [2, 0] => Difference::Second(0, down),
            _ if laplacian == 0 || self.shape[0] == 1 => Difference::Second(1, across),
            _ if down == across => Difference::SquareLaplacian(down),
            _ => Difference::Laplacian([down, across]),
        };
        Some(formula::Stencil { mesh: Mesh { shape: self.shape, periodic: self.periodic }, difference })
    }

    /// The field of a coordinate or of a wall's mask.
    pub fn plane(&self, space: &Space, leaf: Leaf) -> Vec<f64> {
        let index = |axis, cell: usize| [cell / self.shape[1], cell % self.shape[1]][self.dimension(axis)];
        let value = |cell| match leaf {
            Leaf::Coordinate(axis) => space.coordinate(axis, index(axis, cell)),
            Leaf::Wall { axis, far } => f64::from(index(axis, cell) == if far { space.points[axis] - 1 } else { 0 }),
            _ => unreachable!("{leaf:?} is not fixed in space"),
        };
        (0..self.cells()).map(value).collect()
    }

    /// The cell of a `coarse` grid that each cell of this one falls in.
    pub fn parents(&self, coarse: &Self) -> impl Iterator<Item = usize> + use<> {
        let ([rows, columns], [few_rows, few_columns]) = (self.shape, coarse.shape);
        let shrink = |index: usize, few: usize, many: usize| (index as u64 * few as u64 / many as u64) as usize;
        (0..self.cells()).map(move |cell| {
            shrink(cell / columns, few_rows, rows) * few_columns + shrink(cell % columns, few_columns, columns)
        })
    }

    /// A field's mean over each cell of a `coarse` grid.
    pub fn restrict(&self, field: &[f64], coarse: &Self) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); coarse.cells()];
        for (parent, value) in self.parents(coarse).zip(field) {
            sums[parent] = (sums[parent].0 + value, sums[parent].1 + 1.0);
        }
        sums.into_iter().map(|(sum, count)| sum / count).collect()
    }

    /// What an operator multiplies a wave by, given the wave's phase from cell to cell.
    pub fn symbol(&self, operator: Spatial, angles: [f64; 2]) -> Complex {
        let is_mean = angles == [0.0; 2];
        match operator {
            Spatial::Mean => f64::from(is_mean).into(),
            Spatial::Dealias => f64::from(angles.iter().all(|angle| angle.abs() < PI * (2.0 / 3.0 + 1e-9))).into(),
            Spatial::Smooth(_) | Spatial::Derivative { laplacian: ..0, .. } if is_mean => Complex::ZERO,
            Spatial::Smooth(bits) => {
                let [tau, gamma] = bits.map(f64::from_bits);
                let square: f64 = (0..2).map(|d| (angles[d] * self.shape[d] as f64).powi(2)).sum();
                (square + tau * tau).powf(-gamma / 2.0).into()
            }
            Spatial::Derivative { orders, laplacian } => {
                let second = [0, 1].map(|d| self.second_symbol(d, angles[d]));
                let mut symbol = Complex::from((second[0] + second[1]).powi(laplacian.into()));
                for (d, order) in self.orders(orders).into_iter().enumerate() {
                    symbol *= second[d].powi((order / 2).into());
                    if order % 2 == 1 {
                        // The shortest wave has no slope at the nodes.
                        let phase = if self.spectral && angles[d] < PI { angles[d] } else { angles[d].sin() };
                        symbol *= Complex::new(0.0, phase / self.spacing[d]);
                    }
                }
                symbol
            }
        }
    }

    fn second_symbol(&self, dimension: usize, angle: f64) -> f64 {
        let phase = if self.spectral { angle } else { 2.0 * (angle / 2.0).sin() };
        -(phase / self.spacing[dimension]).powi(2)
    }

    /// A bound on how much an operator can magnify a field.
    pub fn bound(&self, operator: Spatial) -> f64 {
        let angles = |d: usize| {
            let longest = PI / self.shape[d] as f64;
            [0.0, longest, PI / 2.0, PI * (1.0 - 1e-9)].map(|angle| if self.shape[d] > 1 { angle } else { 0.0 })
        };
        let waves = angles(0).into_iter().flat_map(|first| angles(1).map(|second| [first, second]));
        waves.map(|wave| self.symbol(operator, wave).l1_norm()).fold(0.0, f64::max)
    }
}
