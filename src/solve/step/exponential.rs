//! The exponential Runge-Kutta method of order 4 from Krogstad (2005), "Generalized integrating
//! factor methods for stiff PDEs".
//!
//! The part of the rate with constant coefficients, L·y, is integrated exactly in Fourier space. The
//! remainder N = f − L·y is found by subtraction, so any system can be stepped. The error is judged
//! by how far N departs from its interpolant a quarter into the step, which also notices forcing
//! and fast transients that an embedded pair would miss.

use super::phi::Phi;
use super::spectra::Spectra;
use super::{Attempt, Layout, Norm, Ode, Step, Stepper, Sweep};
use crate::solve::space::Waves;

/// The fraction of the step that each stage stands at. The last is only there to check the error.
const NODES: [f64; 5] = [0.0, 0.5, 0.5, 1.0, 0.25];

/// For each symbol, the weights of the starting spectrum and then of the remainder at each stage.
#[derive(Clone, Default)]
struct Tables {
    h: f64,
    second: Vec<[Waves; 2]>,
    third: Vec<[Waves; 3]>,
    fourth: Vec<[Waves; 4]>,
    check: Vec<[Waves; 5]>,
    finish: Vec<[Waves; 5]>,
}

#[derive(Clone)]
pub struct Exponential {
    spectra: Spectra,
    tables: Tables,
    /// The starting spectrum, then the remainder at each stage.
    stages: [Vec<Waves>; 6],
    /// The first two of those for the next step.
    ahead: [Vec<Waves>; 2],
    sum: Vec<Waves>,
}

/// The nearest length with five significant bits. Steps then often repeat, and their tables with them.
pub fn rounded(h: f64) -> f64 {
    const DROPPED: u32 = f64::MANTISSA_DIGITS - 5;
    f64::from_bits((h.to_bits() + (1 << (DROPPED - 1))) >> DROPPED << DROPPED)
}

/// The weights of the solution a fraction `theta` into the step, given φ at that fraction.
fn solution(Phi([phi0, phi1, phi2, phi3]): Phi, theta: f64, h: f64) -> [Waves; 5] {
    let (a, b, c) = (phi1 * (h * theta), phi2 * (h * theta * theta), phi3 * (4.0 * h * theta * theta * theta));
    [phi0, a - b * 3.0 + c, b + b - c, b + b - c, c - b]
}

impl Tables {
    #[inline(never)]
    fn update(&mut self, symbols: &[Waves], h: f64) {
        if std::mem::replace(&mut self.h, h) == h {
            return;
        }
        self.second.clear();
        self.third.clear();
        self.fourth.clear();
        self.check.clear();
        self.finish.clear();
        for &symbol in symbols {
            let quarter = Phi::new(symbol * (h / 4.0));
            let Phi(half) = quarter.doubled();
            let Phi(whole) = Phi(half).doubled();
            self.second.push([half[0], half[1] * (h / 2.0)]);
            self.third.push([half[0], (half[1] * 0.5 - half[2]) * h, half[2] * h]);
            self.fourth.push([whole[0], (whole[1] - whole[2] * 2.0) * h, Waves::ZERO, whole[2] * (2.0 * h)]);
            self.check.push(solution(quarter, NODES[4], h));
            self.finish.push(solution(Phi(whole), 1.0, h));
        }
    }

    /// The weights of what is made from the first `count` spectra, leaving out the check.
    fn row(&self, count: usize, kind: u32) -> &[Waves] {
        match count {
            2 => &self.second[kind as usize],
            3 => &self.third[kind as usize],
            4 => &self.fourth[kind as usize],
            _ => &self.finish[kind as usize],
        }
    }
}

impl Exponential {
    pub fn new(layout: Layout, shape: [usize; 2]) -> Self {
        let spectra = Spectra::new(layout, shape);
        Self {
            tables: Tables::default(),
            stages: std::array::from_fn(|_| spectra.zeros()),
            ahead: [spectra.zeros(), spectra.zeros()],
            sum: spectra.zeros(),
            spectra,
        }
    }

    fn look_ahead(&mut self, state: &[f64], rate: &[f64]) {
        let [spectrum, remainder] = &mut self.ahead;
        self.spectra.forward(state, spectrum);
        self.spectra.remainder(spectrum, rate, remainder);
    }

    fn error(&mut self, error: &mut [f64]) {
        // Over the first half of the step, the defect's mean is two thirds of that at the check. But
        // errors in travelling waves are never damped, and add up.
        let share = if self.spectra.is_real { 2.0 / 3.0 } else { 1.5 };
        let [_, first, second, third, fourth, check] = &self.stages;
        for (entry, sum) in self.sum[..self.spectra.entries(error.len())].iter_mut().enumerate() {
            let defect = check[entry] - (first[entry] + second[entry] + third[entry]) * 0.375 + fourth[entry] * 0.125;
            *sum = self.tables.second[self.spectra.kinds[entry] as usize][1] * (defect * share);
        }
        self.spectra.inverse(&self.sum, error);
    }
}

impl Stepper for Exponential {
    fn error_order(&self) -> f64 {
        4.0
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        let has_changed = self.spectra.update(ode, step.t);
        if has_changed {
            self.tables.h = 0.0;
        }
        if has_changed || !step.follows {
            self.look_ahead(&step.start, &step.start_rate);
        }
        self.stages[..2].swap_with_slice(&mut self.ahead);
        let Self { spectra, tables, stages, sum, .. } = self;
        tables.update(&spectra.symbols, step.h);
        for stage in 1..NODES.len() {
            match stage {
                1 => spectra.combine(&tables.second, stages, sum),
                2 => spectra.combine(&tables.third, stages, sum),
                3 => spectra.combine(&tables.fourth, stages, sum),
                _ => spectra.combine(&tables.check, stages, sum),
            }
            spectra.inverse(sum, &mut step.finish);
            ode.rate(step.t + NODES[stage] * step.h, &step.finish, &mut step.finish_rate);
            spectra.remainder(sum, &step.finish_rate, &mut stages[stage + 1]);
        }
        spectra.combine(&tables.finish, stages, sum);
        spectra.inverse(sum, &mut step.finish);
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
        let weights = |&symbol: &Waves| solution(Phi::new(symbol * (theta * step.h)), theta, step.h);
        let table: Vec<_> = self.spectra.symbols.iter().map(weights).collect();
        self.spectra.combine(&table, &self.stages, &mut self.sum[..self.spectra.entries(out.len())]);
        self.spectra.inverse(&self.sum, out);
    }

    fn pull(&mut self, _: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        let spectra = &mut self.spectra;
        // The cotangents of the starting spectrum and of the four remainders, and that of a stage.
        let mut sums = vec![spectra.zeros(); 5];
        let (mut stage, mut pulled) = (spectra.zeros(), cotangent.to_vec());
        spectra.forward(cotangent, &mut stage);
        for last in (1..5).rev() {
            for (entry, (&value, &kind)) in stage.iter().zip(&spectra.kinds).enumerate() {
                for (sum, weight) in sums.iter_mut().zip(self.tables.row(last + 1, kind)) {
                    sum[entry] = sum[entry] + weight.conj() * value;
                }
            }
            spectra.inverse(&sums[last], cotangent);
            sweep.pull_at(last - 1, cotangent, &mut pulled);
            spectra.forward(&pulled, &mut stage);
            for ((value, &remainder), &kind) in stage.iter_mut().zip(&sums[last]).zip(&spectra.kinds) {
                *value = *value - spectra.symbols[kind as usize].conj() * remainder;
            }
        }
        stage.iter_mut().zip(&sums[0]).for_each(|(through_rate, &direct)| *through_rate = *through_rate + direct);
        spectra.inverse(&stage, cotangent);
    }
}
