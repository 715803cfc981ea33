//! The exponential Runge-Kutta method of order 4 from Krogstad (2005), "Generalized integrating
//! factor methods for stiff PDEs".
//!
//! The part of the rate with constant coefficients, L·y, is integrated exactly in Fourier space. The
//! remainder N = f − L·y is found by subtraction, so any system can be stepped. The error is judged
//! by how far N departs from its interpolant a quarter into the step, which also notices forcing
//! and fast transients that an embedded pair would miss.

use indexmap::IndexSet;

use super::phi::Phi;
use super::{Attempt, Layout, Norm, Ode, Step, Stepper, Sweep};
use crate::solve::space::{Complex, Fourier};

/// The weights of the starting spectrum, then of the remainder at each stage.
type Weights = [Complex; 5];

/// The fraction of the step that each stage stands at. The last is only there to check the error.
const NODES: [f64; 5] = [0.0, 0.5, 0.5, 1.0, 0.25];

#[derive(Clone)]
pub struct Exponential {
    layout: Layout,
    fourier: Fourier,
    /// The constant coefficients that the symbols were made from.
    factors: Option<Vec<f64>>,
    /// The distinct values of L. The first is zero, which serves the extra numbers.
    symbols: Vec<Complex>,
    /// Which of them each entry of a spectrum has.
    kinds: Vec<u32>,
    /// For each symbol, the weights that make the later stages and then the finish, for a step `h`.
    tables: [Vec<Weights>; 5],
    h: f64,
    /// The starting spectrum, then the remainder at each stage.
    spectra: [Vec<Complex>; 6],
    /// The first two of those for the next step.
    ahead: [Vec<Complex>; 2],
    sum: Vec<Complex>,
}

/// The weights of the solution a fraction `theta` into the step, given φ at that fraction.
fn solution(Phi([phi0, phi1, phi2, phi3]): Phi, theta: f64, h: f64) -> Weights {
    let (a, b, c) = (h * theta * phi1, h * theta.powi(2) * phi2, 4.0 * h * theta.powi(3) * phi3);
    [phi0, a - 3.0 * b + c, 2.0 * b - c, 2.0 * b - c, c - b]
}

impl Exponential {
    pub fn new(layout: Layout, shape: [usize; 2]) -> Self {
        let fourier = Fourier::new(shape);
        let zeros = vec![Complex::ZERO; layout.fields * (1 + layout.directions) * fourier.modes() + layout.extra];
        Self {
            layout,
            fourier,
            factors: None,
            symbols: Vec::new(),
            kinds: Vec::new(),
            tables: Default::default(),
            h: 0.0,
            spectra: std::array::from_fn(|_| zeros.clone()),
            ahead: [zeros.clone(), zeros.clone()],
            sum: zeros,
        }
    }

    /// Reads L from the system, and says whether it has changed.
    fn update_symbols(&mut self, ode: &mut dyn Ode, t: f64) -> bool {
        let adjoint = ode.is_adjoint();
        let factors = ode.system().constant_factors(if adjoint { -t } else { t });
        if self.factors.as_deref() == Some(factors) {
            return false;
        }
        self.factors = Some(factors.to_vec());
        let mut distinct = IndexSet::from([[0; 2]]);
        let mut kind = |symbol: &Complex| {
            let symbol = if adjoint { symbol.conj() } else { *symbol };
            distinct.insert_full([symbol.re, symbol.im].map(|part| (part + 0.0).to_bits())).0 as u32
        };
        let symbols = ode.system().linear_symbols(self.fourier.angles());
        let fields: Vec<Vec<u32>> = symbols.iter().map(|field| field.iter().map(&mut kind).collect()).collect();
        let tangents = fields.iter().flat_map(|field| std::iter::repeat_n(field, self.layout.directions));
        self.kinds = fields.iter().chain(tangents).flatten().copied().chain(vec![0; self.layout.extra]).collect();
        self.symbols =
            distinct.into_iter().map(|[re, im]| Complex::new(f64::from_bits(re), f64::from_bits(im))).collect();
        self.h = 0.0;
        true
    }

    fn update_tables(&mut self, h: f64) {
        if std::mem::replace(&mut self.h, h) == h {
            return;
        }
        self.tables.iter_mut().for_each(Vec::clear);
        for symbol in &self.symbols {
            let quarter = Phi::new(symbol * (h / 4.0));
            let (Phi(half), Phi(whole), zero) = (quarter.doubled(), quarter.doubled().doubled(), Complex::ZERO);
            let rows = [
                [half[0], h / 2.0 * half[1], zero, zero, zero],
                [half[0], h * (half[1] / 2.0 - half[2]), h * half[2], zero, zero],
                [whole[0], h * (whole[1] - 2.0 * whole[2]), zero, 2.0 * h * whole[2], zero],
                solution(quarter, NODES[4], h),
                solution(Phi(whole), 1.0, h),
            ];
            self.tables.iter_mut().zip(rows).for_each(|(table, row)| table.push(row));
        }
    }

    /// How many entries of a spectrum stand for the leading `length` of a vector, and how many of each are planes.
    fn extent(&self, length: usize) -> (usize, usize) {
        let planes = length.min(self.layout.length() - self.layout.extra) / self.layout.cells;
        (planes * self.fourier.modes(), planes * self.layout.cells)
    }

    fn forward(&mut self, vector: &[f64], spectrum: &mut [Complex]) {
        let (modes, cells) = self.extent(vector.len());
        let planes = spectrum[..modes].chunks_exact_mut(self.fourier.modes());
        planes
            .zip(vector.chunks_exact(self.layout.cells))
            .for_each(|(plane, field)| self.fourier.forward(field, plane));
        spectrum[modes..].iter_mut().zip(&vector[cells..]).for_each(|(to, &from)| *to = from.into());
    }

    /// Turns `sum` into the leading entries of a vector.
    fn inverse(&mut self, vector: &mut [f64]) {
        let (modes, cells) = self.extent(vector.len());
        let planes = self.sum[..modes].chunks_exact_mut(self.fourier.modes());
        planes
            .zip(vector.chunks_exact_mut(self.layout.cells))
            .for_each(|(plane, field)| self.fourier.inverse(plane, field));
        vector[cells..].iter_mut().zip(&self.sum[modes..]).for_each(|(to, from)| *to = from.re);
    }

    /// Weighs the first `count` spectra into `sum`, as far as the leading `length` of a vector needs.
    fn combine(&mut self, table: &[Weights], count: usize, length: usize) {
        let (modes, cells) = self.extent(length);
        for (entry, sum) in self.sum[..modes + length - cells].iter_mut().enumerate() {
            let weights = &table[self.kinds[entry] as usize];
            *sum = (0..count).map(|index| weights[index] * self.spectra[index][entry]).sum();
        }
    }

    /// Turns the spectrum of the state in `remainder` into that of N, given the rate there.
    fn remainder(&mut self, rate: &[f64], remainder: &mut [Complex]) {
        let mut sum = std::mem::take(&mut self.sum);
        self.forward(rate, &mut sum);
        for ((value, rate), &kind) in remainder.iter_mut().zip(&sum).zip(&self.kinds) {
            *value = rate - self.symbols[kind as usize] * *value;
        }
        self.sum = sum;
    }

    fn look_ahead(&mut self, state: &[f64], rate: &[f64]) {
        let [mut spectrum, mut remainder] = std::mem::take(&mut self.ahead);
        self.forward(state, &mut spectrum);
        remainder.copy_from_slice(&spectrum);
        self.remainder(rate, &mut remainder);
        self.ahead = [spectrum, remainder];
    }

    fn error(&mut self, error: &mut [f64]) {
        let (modes, cells) = self.extent(error.len());
        let [_, first, second, third, fourth, check] = &self.spectra;
        for (entry, sum) in self.sum[..modes + error.len() - cells].iter_mut().enumerate() {
            let defect = check[entry] - 0.375 * (first[entry] + second[entry] + third[entry]) + 0.125 * fourth[entry];
            *sum = self.tables[0][self.kinds[entry] as usize][1] * defect;
        }
        self.inverse(error);
    }
}

impl Stepper for Exponential {
    fn error_order(&self) -> f64 {
        4.0
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        if self.update_symbols(ode, step.t) || !step.follows {
            self.look_ahead(&step.start, &step.start_rate);
        }
        self.spectra[..2].swap_with_slice(&mut self.ahead);
        self.update_tables(step.h);
        let (tables, length) = (std::mem::take(&mut self.tables), step.start.len());
        for stage in 1..NODES.len() {
            self.combine(&tables[stage - 1], stage + 1, length);
            let mut remainder = std::mem::take(&mut self.spectra[stage + 1]);
            remainder.copy_from_slice(&self.sum);
            self.inverse(&mut step.finish);
            ode.rate(step.t + NODES[stage] * step.h, &step.finish, &mut step.finish_rate);
            self.remainder(&step.finish_rate, &mut remainder);
            self.spectra[stage + 1] = remainder;
        }
        self.combine(&tables[4], 5, length);
        self.tables = tables;
        self.inverse(&mut step.finish);
        self.error(&mut step.error[..norm.controlled_length()]);
        norm.weigh(&step.start, &step.finish);
        let error = norm.of(&step.error);
        if error <= 1.0 {
            ode.rate(step.end, &step.finish, &mut step.finish_rate);
            self.look_ahead(&step.finish, &step.finish_rate);
        }
        // A spectral rate is made of transforms already; beside a stencil they are the main cost.
        Attempt { error, work: if ode.system().grid().spectral { 9.0 } else { 30.0 } }
    }

    fn interpolate(&mut self, step: &Step, theta: f64, out: &mut [f64]) {
        let weights = |symbol: &Complex| solution(Phi::new(symbol * (theta * step.h)), theta, step.h);
        self.combine(&self.symbols.iter().map(weights).collect::<Vec<_>>(), 5, out.len());
        self.inverse(out);
    }

    fn pull(&mut self, _: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        // The cotangents of the starting spectrum and of the four remainders, and that of a stage.
        let mut sums = vec![vec![Complex::ZERO; self.sum.len()]; 5];
        let (mut stage, mut pulled) = (self.sum.clone(), cotangent.to_vec());
        self.forward(cotangent, &mut stage);
        for (last, table) in [(4, 4), (3, 2), (2, 1), (1, 0)] {
            for (index, sum) in sums[..=last].iter_mut().enumerate() {
                for ((sum, value), &kind) in sum.iter_mut().zip(&stage).zip(&self.kinds) {
                    *sum += self.tables[table][kind as usize][index].conj() * value;
                }
            }
            self.sum.copy_from_slice(&sums[last]);
            self.inverse(cotangent);
            sweep.pull_at(last - 1, cotangent, &mut pulled);
            self.forward(&pulled, &mut stage);
            for ((value, remainder), &kind) in stage.iter_mut().zip(&sums[last]).zip(&self.kinds) {
                *value -= self.symbols[kind as usize].conj() * remainder;
            }
        }
        self.sum = sums[0].iter().zip(&stage).map(|(direct, through_rate)| direct + through_rate).collect();
        self.inverse(cotangent);
    }
}
