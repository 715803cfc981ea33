//! The spectral convolution (Li and others 2021).
//!
//! So few modes are kept that a truncated transform, written as matrix products, beats a whole FFT.

use std::cell::RefCell;
use std::collections::HashMap;
use std::f64::consts::TAU;

use burn::tensor::Tensor;

use super::{Grid, Pass, Plan, Planes, Slot, Start, fused, matrix};

/// Multiplies each kept mode by a complex matrix of its own, and drops the rest.
///
/// The last axis keeps the wavenumbers 0..modes, and every other axis those and then −modes..0.
pub struct Spectral {
    /// Laid out `[output][input][real, imaginary][mode]`.
    pub weights: Slot,
    pub width: usize,
    pub modes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Transform {
    /// Real values to modes, along the last axis.
    Real,
    /// Back again, divided by this many points.
    RealInverse(usize),
    /// Along another axis. Its transpose is its inverse.
    Complex,
}

thread_local! {
    static TRANSFORMS: RefCell<HashMap<(Transform, usize, usize), Tensor<2>>> = RefCell::default();
}

impl Transform {
    fn matrix(self, points: usize, modes: usize) -> Tensor<2> {
        TRANSFORMS.with_borrow_mut(|known| {
            known.entry((self, points, modes)).or_insert_with(|| self.build(points, modes)).clone()
        })
    }

    /// Modes that the grid cannot hold get zeros.
    fn build(self, points: usize, modes: usize) -> Tensor<2> {
        // The real or imaginary part of exp(−ikx).
        let wave = |k: f64, point: usize, part: usize| {
            let (sine, cosine) = (-TAU * k * point as f64 / points as f64).sin_cos();
            [cosine, sine][part]
        };
        let real = |point: usize, index: usize| {
            let k = index % modes;
            if 2 * k <= points { wave(k as f64, point, index / modes) } else { 0.0 }
        };
        match self {
            Self::Real => matrix(points, 2 * modes, real),
            Self::RealInverse(total) => matrix(2 * modes, points, |index, point| {
                let has_twin = index % modes != 0 && 2 * (index % modes) != points;
                real(point, index) * if has_twin { 2.0 } else { 1.0 } / total as f64
            }),
            Self::Complex => matrix(4 * modes, 2 * points, |row, column| {
                let (part, index, point) = (row / (2 * modes), row % (2 * modes), column / 2);
                let k = index as f64 - if index < modes { 0.0 } else { 2.0 * modes as f64 };
                let held = (-(points as f64)..points as f64).contains(&(2.0 * k));
                let entry = match (part, column % 2) {
                    (0, 1) => -wave(k, point, 1),
                    (1, 0) => wave(k, point, 1),
                    _ => wave(k, point, 0),
                };
                if held { entry } else { 0.0 }
            }),
        }
    }
}

impl Spectral {
    pub fn new(plan: &mut Plan, width: usize, modes: usize, dimensions: usize) -> Self {
        let kept = modes * (2 * modes).pow(dimensions as u32 - 1);
        let start = Start::Uniform(0.0, 1.0 / (width * width) as f32);
        plan.keep(2 * width);
        Self { weights: plan.add([width * width, 2 * kept], start), width, modes }
    }

    pub fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let (width, modes, last) = (self.width, self.modes, grid.last());
        let others = &grid.axes[..grid.axes.len() - 1];
        // Throughout, the values are laid out [line][real, imaginary][mode so far].
        let (mut lines, mut kept) = (width * grid.total() / last, modes);
        let rows: Tensor<2> = input.reshape([lines, last]);
        let mut spectrum: Tensor<3> = rows.matmul(Transform::Real.matrix(last, modes)).reshape([lines, 2, kept]);
        for &points in others.iter().rev() {
            lines /= points;
            let transform = Transform::Complex.matrix(points, modes).unsqueeze();
            spectrum = transform.matmul(spectrum.reshape([lines, 2 * points, kept]));
            kept *= 2 * modes;
        }
        let weights = pass.get(self.weights).reshape([width, width, 2 * kept]);
        spectrum = fused::mix(weights, spectrum.reshape([width, grid.samples, 2 * kept]));
        for &points in others {
            kept /= 2 * modes;
            let transform = Transform::Complex.matrix(points, modes).transpose().unsqueeze();
            spectrum = transform.matmul(spectrum.reshape([lines, 4 * modes, kept]));
            lines *= points;
        }
        let rows: Tensor<2> = spectrum.reshape([lines, 2 * modes]);
        rows.matmul(Transform::RealInverse(grid.points()).matrix(last, modes)).reshape([width, grid.total()])
    }
}
