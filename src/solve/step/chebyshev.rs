//! The stabilised explicit method of order 2 from Sommeijer, Shampine and Verwer (1997), "RKC: an
//! explicit solver for parabolic PDEs". Its stable step grows with the square of its stages.

use super::{Attempt, Layout, Norm, Ode, Step, Stepper, Sweep};
use crate::formula::each;
use crate::solve::system::Blend;

const DAMPING: f64 = 2.0 / 13.0;
/// With s stages the method is stable while h·radius·`SPREAD` < s² − 1.
const SPREAD: f64 = 1.54;
/// Round-off grows with the number of stages.
const MAX_STAGES: f64 = 400.0;

/// Y = start + `previous`·(Y₋₁ − start) + `earlier`·(Y₋₂ − start) + h·(`rate`·f(Y₋₁) + `first_rate`·f(start)).
#[derive(Clone, Copy, Default)]
struct Stage {
    previous: f64,
    earlier: f64,
    rate: f64,
    first_rate: f64,
    /// The fraction of the step that Y stands at.
    node: f64,
}

#[derive(Clone)]
pub struct Chebyshev {
    stages: Vec<Stage>,
    earlier: Vec<f64>,
}

impl Chebyshev {
    pub fn new(layout: Layout) -> Self {
        Self { stages: Vec::new(), earlier: layout.zeros() }
    }
}

pub fn longest_step(radius: f64) -> f64 {
    (MAX_STAGES * MAX_STAGES) / (SPREAD * radius)
}

fn stages(count: usize) -> Vec<Stage> {
    let w0 = 1.0 + DAMPING / (count * count) as f64;
    // Chebyshev polynomials at w0, with their first and second derivatives.
    let mut t = vec![[1.0, 0.0, 0.0], [w0, 1.0, 0.0]];
    for j in 2..=count {
        let (a, b) = (t[j - 1], t[j - 2]);
        t.push([2.0 * w0 * a[0] - b[0], 2.0 * (a[0] + w0 * a[1]) - b[1], 2.0 * (2.0 * a[1] + w0 * a[2]) - b[2]]);
    }
    let w1 = t[count][1] / t[count][2];
    let b = |j: usize| t[j.max(2)][2] / t[j.max(2)][1].powi(2);
    let later = (2..=count).map(|j| {
        let rate = 2.0 * w1 * b(j) / b(j - 1);
        Stage {
            previous: 2.0 * w0 * b(j) / b(j - 1),
            earlier: -b(j) / b(j - 2),
            rate,
            first_rate: -rate * (1.0 - b(j - 1) * t[j - 1][0]),
            node: w1 * t[j][2] / t[j][1],
        }
    });
    [Stage { first_rate: b(1) * w1, node: b(1) * w1, ..Stage::default() }].into_iter().chain(later).collect()
}

impl Stepper for Chebyshev {
    fn error_order(&self) -> f64 {
        3.0
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        let h = step.h;
        let count = (1.0 + SPREAD * h * step.radius).sqrt().ceil().clamp(2.0, MAX_STAGES + 20.0) as usize;
        if self.stages.len() != count {
            self.stages = stages(count);
        }
        let first = h * self.stages[0].first_rate;
        each(&mut step.finish, [&step.start, &step.start_rate], |_, [y0, f0]| y0 + first * f0);
        for (index, pair) in self.stages.windows(2).enumerate() {
            let Stage { previous, earlier, rate, first_rate, .. } = pair[1];
            let weights = [h * rate, previous, 1.0 - previous - earlier, earlier, h * first_rate];
            let before_last = if index == 0 { &step.start } else { &self.earlier };
            let blend = Blend { weights, others: [&step.start, before_last, &step.start_rate] };
            // The last rate's room is free until the end.
            ode.blend(step.t + pair[0].node * h, &step.finish, &blend, &mut step.finish_rate);
            std::mem::swap(&mut self.earlier, &mut step.finish);
            std::mem::swap(&mut step.finish, &mut step.finish_rate);
        }
        ode.rate(step.end, &step.finish, &mut step.finish_rate);
        let inputs = [&step.start, &step.finish, &step.start_rate, &step.finish_rate].map(Vec::as_slice);
        let error = norm.of_rule(inputs, |[y0, y1, f0, f1]| 0.8 * (y0 - y1) + 0.4 * h * (f0 + f1));
        Attempt { error, work: count as f64 }
    }

    fn pull(&mut self, step: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        let [mut below, mut of_start, mut of_first_rate, mut of_rate, mut pulled] =
            [(); 5].map(|()| vec![0.0; cotangent.len()]);
        for (index, stage) in self.stages.iter().enumerate().rev() {
            let own = &*cotangent;
            each(&mut of_start, [own], |sum, [own]| sum + (1.0 - stage.previous - stage.earlier) * own);
            each(&mut of_first_rate, [own], |sum, [own]| sum + step.h * stage.first_rate * own);
            if index > 0 {
                each(&mut of_rate, [own], |_, [own]| step.h * stage.rate * own);
                sweep.pull_at(index, &of_rate, &mut pulled);
                each(&mut pulled, [&below, own], |pulled, [below, own]| pulled + below + stage.previous * own);
                each(&mut below, [own], |_, [own]| stage.earlier * own);
                cotangent.copy_from_slice(&pulled);
            }
        }
        sweep.pull_at(0, &of_first_rate, &mut pulled);
        each(cotangent, [&of_start, &below, &pulled], |_, [start, below, pulled]| start + below + pulled);
    }
}
