//! The explicit pair of orders 5 and 4, with its interpolant, from Tsitouras (2011), "Runge-Kutta
//! pairs of order 5(4) satisfying only the first column simplifying assumption".

use super::{Attempt, Norm, Ode, Step, Stepper, Sweep, advance, pull_stages};
use crate::formula::weighted_sum;

const NODES: [f64; 6] = [0.0, 0.161, 0.327, 0.9, 0.9800255409045097, 1.0];
/// The row for each stage after the first, then the weights of the solution.
const ROWS: [&[f64]; 6] = [
    &[0.161],
    &[-0.008480655492356989, 0.335480655492357],
    &[2.8971530571054935, -6.359448489975075, 4.3622954328695815],
    &[5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525],
    &[5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401, -0.028269050394068383],
    &[0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081, 2.324710524099774],
];
const ERROR: [f64; 7] = [
    -0.001780011052225777,
    -0.0008164344596567469,
    0.007880878010261995,
    -0.1447110071732629,
    0.5823571654525552,
    -0.45808210592918697,
    0.015151515151515152,
];
/// For each stage, the coefficients of θ to θ⁴ in its weight.
const DENSE: [[f64; 4]; 7] = [
    [1.0, -2.763706197274826, 2.9132554618219126, -1.0530884977290216],
    [0.0, 0.1317, -0.2234, 0.1017],
    [0.0, 3.9302962368947516, -5.941033872131505, 2.490627285651253],
    [0.0, -12.411077166933676, 30.33818863028232, -16.548102889244902],
    [0.0, 37.50931341651104, -88.1789048947664, 47.37952196281928],
    [0.0, -27.896526289197286, 65.09189467479366, -34.87065786149661],
    [0.0, 1.5, -4.0, 2.5],
];

/// The work that a unit of time costs at the edge of stability, for each unit of spectral radius.
pub const STABLE_PACE: f64 = 6.0 / 3.5;

#[derive(Clone, Default)]
pub struct Explicit {
    /// The rates of the stages between the first and the last.
    inner: [Vec<f64>; 5],
}

impl Explicit {
    fn rates<'a>(&'a self, first: &'a [f64], last: &'a [f64]) -> [&'a [f64]; 7] {
        let [a, b, c, d, e] = &self.inner;
        [first, a, b, c, d, e, last]
    }
}

impl Stepper for Explicit {
    fn error_order(&self) -> f64 {
        5.0
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        for (stage, row) in ROWS.iter().enumerate() {
            let length = if stage < self.inner.len() { step.coupled } else { step.finish.len() };
            let terms = row.iter().copied().zip(self.rates(&step.start_rate, &[]));
            advance(&mut step.finish[..length], &step.start, step.h, terms);
            if let Some(rate) = self.inner.get_mut(stage) {
                rate.resize(step.start.len(), 0.0);
                ode.rate(step.t + NODES[stage + 1] * step.h, &step.finish, rate);
            }
        }
        ode.rate(step.end, &step.finish, &mut step.finish_rate);
        let terms =
            ERROR.map(|weight| step.h * weight).into_iter().zip(self.rates(&step.start_rate, &step.finish_rate));
        weighted_sum(&mut step.error[..norm.controlled_length()], 0.0, terms);
        norm.weigh(&step.start, &step.finish);
        Attempt { error: norm.of(&step.error), work: 6.0 }
    }

    fn interpolate(&mut self, step: &Step, theta: f64, out: &mut [f64]) {
        let weights = DENSE.map(|powers| powers.iter().rev().fold(0.0, |sum, power| (sum + power) * theta));
        advance(out, &step.start, step.h, weights.into_iter().zip(self.rates(&step.start_rate, &step.finish_rate)));
    }

    fn pull(&mut self, step: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        pull_stages(&ROWS[..5], ROWS[5], step.h, cotangent, |stage, of_rate, out| sweep.pull_at(stage, of_rate, out));
    }
}
