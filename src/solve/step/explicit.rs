//! Explicit Runge-Kutta steps.

use super::pairs::Pair;
use super::{Attempt, Norm, Ode, Step, Stepper, Sweep, advance, pull_stages};
use crate::formula::weighted_sum;

/// The work that a unit of time costs at the edge of stability, for each unit of spectral radius.
pub const STABLE_PACE: f64 = 6.0 / 3.5;

#[derive(Clone)]
pub struct Explicit {
    pair: &'static Pair,
    /// The rate at the start, then that of each stage, then that at the finish. The first and the
    /// last are borrowed from the step while they are used.
    rates: Vec<Vec<f64>>,
}

impl Explicit {
    pub fn new(pair: &'static Pair) -> Self {
        Self { pair, rates: vec![Vec::new(); pair.rows.len() + 2] }
    }

    fn swap_ends(&mut self, step: &mut Step) {
        if let [first, .., last] = self.rates.as_mut_slice() {
            std::mem::swap(first, &mut step.start_rate);
            std::mem::swap(last, &mut step.finish_rate);
        }
    }

    fn terms(&self, weights: &'static [f64]) -> impl Iterator<Item = (f64, &[f64])> {
        weights.iter().copied().zip(self.rates.iter().map(Vec::as_slice))
    }
}

impl Stepper for Explicit {
    fn error_order(&self) -> f64 {
        self.pair.order
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        let (Pair { nodes, rows, weights, error, .. }, h) = (self.pair, step.h);
        self.swap_ends(step);
        for (stage, (node, row)) in (1..).zip(nodes.iter().zip(*rows)) {
            advance(&mut step.finish[..step.coupled], &step.start, h, self.terms(row));
            self.rates[stage].resize(step.start.len(), 0.0);
            ode.rate(step.t + node * h, &step.finish, &mut self.rates[stage]);
        }
        advance(&mut step.finish, &step.start, h, self.terms(weights));
        ode.rate(step.end, &step.finish, &mut self.rates[rows.len() + 1]);
        let terms = self.terms(error).map(|(weight, rate)| (h * weight, rate));
        weighted_sum(&mut step.error[..norm.controlled_length()], 0.0, terms);
        self.swap_ends(step);
        norm.weigh(&step.start, &step.finish);
        Attempt { error: norm.of(&step.error), work: (rows.len() + 1) as f64 }
    }

    fn interpolate(&mut self, step: &Step, theta: f64, out: &mut [f64]) {
        let weight = |powers: &[f64; 4]| powers.iter().rev().fold(0.0, |sum, power| (sum + power) * theta);
        let rate = |stage: usize| match stage {
            0 => step.start_rate.as_slice(),
            _ if stage + 1 == self.rates.len() => &step.finish_rate,
            _ => &self.rates[stage],
        };
        let terms = self.pair.dense.iter().enumerate().map(|(stage, powers)| (weight(powers), rate(stage)));
        advance(out, &step.start, step.h, terms);
    }

    fn pull(&mut self, step: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        // Stages beyond the weights only estimate the error.
        let Pair { rows, weights, .. } = self.pair;
        let pull = |stage, of_rate: &mut [f64], out: &mut [f64]| sweep.pull_at(stage, of_rate, out);
        pull_stages(&rows[..weights.len() - 1], weights, step.h, cotangent, pull);
    }
}
