//! The spectral convolution (Li and others 2021).
//!
//! So few modes are kept that a truncated transform, written as matrix products, beats a whole FFT.

use std::cell::RefCell;
use std::collections::HashMap;
use std::f64::consts::TAU;
use std::rc::Rc;
use std::sync::Arc;

use burn::tensor::Tensor;

use super::fused::{self, Direction};
use super::waves::Waves;
use super::{Grid, Pass, Plan, Planes, Slot, Start, matrix};

/// Multiplies each kept mode by a complex matrix of its own, and drops the rest.
///
/// The last axis keeps the wavenumbers 0..modes, and every other axis those and then −modes..0.
pub struct Spectral {
    /// Laid out `[output][input][real, imaginary][mode]`.
    pub weights: Slot,
    pub width: usize,
    pub modes: usize,
}

/// The transforms between one shape of grid and its kept modes.
struct Transforms {
    /// Along the last axis, where the values are real.
    forward: Arc<Waves>,
    inverse: Arc<Waves>,
    /// Along each other axis. Its transpose is its inverse.
    complex: Vec<Tensor<2>>,
}

impl Transforms {
    /// Modes that the grid cannot hold get zeros.
    fn new(grid: &Grid, modes: usize) -> Self {
        let (last, others) = (grid.last(), &grid.axes[..grid.axes.len() - 1]);
        let held = |k: usize| f64::from(2 * k <= last);
        let twins = |k: usize| if k == 0 || 2 * k == last { 1.0 } else { 2.0 };
        Self {
            forward: Waves::new(last, modes, held).into(),
            inverse: Waves::new(last, modes, |k| held(k) * twins(k) / grid.points() as f64).into(),
            complex: others.iter().map(|&points| complex_transform(points, modes)).collect(),
        }
    }

    fn cached(grid: &Grid, modes: usize) -> Rc<Self> {
        type Shape = (Vec<usize>, usize);
        thread_local! {
            static KNOWN: RefCell<HashMap<Shape, Rc<Transforms>>> = RefCell::default();
        }
        let build = || Self::new(grid, modes).into();
        KNOWN.with_borrow_mut(|known| known.entry((grid.axes.clone(), modes)).or_insert_with(build).clone())
    }
}

/// exp(−ikx) as a real matrix, from `[point][real, imaginary]` to `[real, imaginary][mode]`.
fn complex_transform(points: usize, modes: usize) -> Tensor<2> {
    matrix(4 * modes, 2 * points, |row, column| {
        let (part, index, point) = (row / (2 * modes), row % (2 * modes), column / 2);
        let k = index as f64 - if index < modes { 0.0 } else { 2.0 * modes as f64 };
        let (sine, cosine) = (-TAU * k * point as f64 / points as f64).sin_cos();
        let held = (-(points as f64)..points as f64).contains(&(2.0 * k));
        if held { [[cosine, -sine], [sine, cosine]][part][column % 2] } else { 0.0 }
    })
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
        let transforms = Transforms::cached(grid, modes);
        let others = transforms.complex.iter().zip(&grid.axes);
        // Throughout, the values are laid out [line][real, imaginary][mode so far].
        let (mut lines, mut kept) = (width * grid.total() / last, modes);
        let rows = fused::transform(input.reshape([lines, last]), transforms.forward.clone(), Direction::ToModes);
        let mut spectrum: Tensor<3> = rows.reshape([lines, 2, kept]);
        for (transform, &points) in others.clone().rev() {
            lines /= points;
            spectrum = transform.clone().unsqueeze().matmul(spectrum.reshape([lines, 2 * points, kept]));
            kept *= 2 * modes;
        }
        let weights = pass.get(self.weights).reshape([width, width, 2 * kept]);
        spectrum = fused::mix(weights, spectrum.reshape([width, grid.samples, 2 * kept]));
        for (transform, &points) in others {
            kept /= 2 * modes;
            spectrum = transform.clone().transpose().unsqueeze().matmul(spectrum.reshape([lines, 4 * modes, kept]));
            lines *= points;
        }
        let rows = spectrum.reshape([lines, 2 * modes]);
        fused::transform(rows, transforms.inverse.clone(), Direction::ToPoints).reshape([width, grid.total()])
    }
}
