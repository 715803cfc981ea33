//! The Fourier transform of a real field.

use std::f64::consts::TAU;
use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

pub type Complex = rustfft::num_complex::Complex64;

/// A spectrum holds the modes with a nonnegative wavenumber along rows, laid out `[that][other]`.
#[derive(Clone)]
pub struct Fourier {
    shape: [usize; 2],
    row_forward: Arc<dyn RealToComplex<f64>>,
    row_inverse: Arc<dyn ComplexToReal<f64>>,
    column_forward: Arc<dyn Fft<f64>>,
    column_inverse: Arc<dyn Fft<f64>>,
    row: Vec<f64>,
    row_modes: Vec<Complex>,
    scratch: Vec<Complex>,
}

impl Fourier {
    pub fn new(shape @ [rows, columns]: [usize; 2]) -> Self {
        let (mut real, mut complex) = (RealFftPlanner::new(), FftPlanner::new());
        let (row_forward, row_inverse) = (real.plan_fft_forward(columns), real.plan_fft_inverse(columns));
        let (column_forward, column_inverse) = (complex.plan_fft_forward(rows), complex.plan_fft_inverse(rows));
        let row_scratch = row_forward.get_scratch_len().max(row_inverse.get_scratch_len());
        let column_scratch = column_forward.get_inplace_scratch_len().max(column_inverse.get_inplace_scratch_len());
        Self {
            shape,
            row: vec![0.0; columns],
            row_modes: row_forward.make_output_vec(),
            scratch: vec![Complex::ZERO; row_scratch.max(column_scratch)],
            row_forward,
            row_inverse,
            column_forward,
            column_inverse,
        }
    }

    pub fn modes(&self) -> usize {
        self.shape[0] * self.row_modes.len()
    }

    /// The phase that each mode gains from row to row and from column to column, in (−π, π].
    pub fn angles(&self) -> impl Iterator<Item = [f64; 2]> + use<> {
        let [rows, columns] = self.shape;
        let angle = |k: usize, n: usize| TAU * ((k as f64 - if 2 * k > n { n as f64 } else { 0.0 }) / n as f64);
        (0..self.modes()).map(move |mode| [angle(mode % rows, rows), angle(mode / rows, columns)])
    }

    /// The coefficients of the field's Fourier series.
    pub fn forward(&mut self, field: &[f64], spectrum: &mut [Complex]) {
        let ([rows, columns], scale) = (self.shape, 1.0 / field.len() as f64);
        for (index, row) in field.chunks_exact(columns).enumerate() {
            self.row.iter_mut().zip(row).for_each(|(scaled, value)| *scaled = scale * value);
            self.row_forward
                .process_with_scratch(&mut self.row, &mut self.row_modes, &mut self.scratch)
                .expect("the buffers were made for this plan");
            spectrum[index..].iter_mut().step_by(rows).zip(&self.row_modes).for_each(|(to, from)| *to = *from);
        }
        if rows > 1 {
            self.column_forward.process_with_scratch(spectrum, &mut self.scratch);
        }
    }

    /// Sums the series. The spectrum is used up.
    pub fn inverse(&mut self, spectrum: &mut [Complex], field: &mut [f64]) {
        let [rows, columns] = self.shape;
        if rows > 1 {
            self.column_inverse.process_with_scratch(spectrum, &mut self.scratch);
        }
        for (index, row) in field.chunks_exact_mut(columns).enumerate() {
            self.row_modes.iter_mut().zip(spectrum[index..].iter().step_by(rows)).for_each(|(to, from)| *to = *from);
            // These are real but for round-off, and the transform insists on it.
            self.row_modes[0].im = 0.0;
            if columns.is_multiple_of(2) {
                self.row_modes[columns / 2].im = 0.0;
            }
            self.row_inverse
                .process_with_scratch(&mut self.row_modes, row, &mut self.scratch)
                .expect("the buffers were made for this plan");
        }
    }
}
