//! Levenberg-Marquardt, with steps that bend along the valley and a weight decay set by the noise.
//!
//! The bend is geodesic acceleration (Transtrum and Sethna 2012), with the second derivative taken over the
//! whole step and repeated while it helps. The noise is estimated as in MacKay's evidence framework (1992).

use super::normal::Factor;
use super::{Minimiser, Normal, Objective, Progress};
use crate::solve::SolveError;

const TRIALS: usize = 12;
const BENDS: usize = 3;

/// What is expected of the shared unknowns before any data are seen, indexed like the unknowns.
#[derive(Clone, Debug)]
pub struct Prior {
    pub centres: Vec<f64>,
    /// One over the variance; zero leaves an unknown free.
    pub precisions: Vec<f64>,
}

pub struct Levenberg {
    prior: Prior,
    /// Relative to the typical curvature.
    damping: f64,
    /// How many numbers the fit has taken from the data.
    freedom: f64,
    iterations: usize,
}

/// The quantity minimised in one iteration: the sum of squares, plus the prior's pull at the present noise.
struct Penalised<'a> {
    origin: &'a [f64],
    indices: Vec<usize>,
    /// For each column, the strength of the pull and the distance from its centre.
    pulls: Vec<(f64, f64)>,
}

struct Trial {
    step: Vec<f64>,
    unknowns: Vec<f64>,
    residuals: Vec<f64>,
    sum_of_squares: f64,
    value: f64,
}

impl Penalised<'_> {
    fn penalty(&self, step: impl Iterator<Item = f64>) -> f64 {
        self.pulls.iter().zip(step).map(|((strength, distance), step)| strength * (distance + step).powi(2)).sum()
    }

    /// Tries the damped step that the residuals' `slope` calls for.
    fn attempt(&self, objective: &mut dyn Objective, factor: &Factor, slope: &[f64]) -> Option<Trial> {
        let downhill: Vec<f64> =
            slope.iter().zip(&self.pulls).map(|(slope, (strength, distance))| -slope - strength * distance).collect();
        let step = factor.solve(&downhill);
        let mut unknowns = self.origin.to_vec();
        self.indices.iter().zip(&step).for_each(|(&index, step)| unknowns[index] += step);
        let mut residuals = Vec::new();
        objective.visit(&unknowns, false, &mut |_, residual, _| residuals.push(residual)).ok()?;
        let sum_of_squares = residuals.iter().map(|residual| residual * residual).sum();
        let value = sum_of_squares + self.penalty(step.iter().copied());
        Some(Trial { step, unknowns, residuals, sum_of_squares, value }).filter(|trial| trial.value.is_finite())
    }

    /// The straight step, corrected for the curvature of the residuals along it.
    fn bent_step(&self, objective: &mut dyn Objective, normal: &Normal, factor: &Factor) -> Option<Trial> {
        let mut best = self.attempt(objective, factor, &normal.slope)?;
        for _ in 0..BENDS {
            let slope = normal.slope_less_step(&best.residuals, &best.step);
            let Some(bent) = slope.and_then(|slope| self.attempt(objective, factor, &slope)) else { break };
            let worthwhile = bent.value < 0.9 * best.value;
            if bent.value < best.value {
                best = bent;
            }
            if !worthwhile {
                break;
            }
        }
        Some(best)
    }
}

impl Levenberg {
    pub fn new(prior: Prior) -> Self {
        Self { prior, damping: 1e-2, freedom: 0.0, iterations: 0 }
    }

    /// With bold first steps, for unknowns that start near their best values.
    pub fn undamped(self) -> Self {
        Self { damping: 1e-9, ..self }
    }
}

/// The effective number of unknowns, if the rows are so few that it matters to the estimate of the noise.
fn freedom(normal: &Normal, pulls: &[(f64, f64)]) -> Option<f64> {
    let count = pulls.len() + normal.own_in_use();
    if normal.rows > 10 * count || pulls.iter().all(|pull| pull.0 == 0.0) {
        return None;
    }
    let floor = 1e-14 * normal.typical_curvature();
    let strength = |index: usize| floor + pulls.get(index).map_or(0.0, |pull| pull.0);
    let held: f64 = normal
        .factor(strength)?
        .variances()
        .iter()
        .enumerate()
        .map(|(index, variance)| variance * strength(index))
        .sum();
    Some(count as f64 - held)
}

impl Minimiser for Levenberg {
    fn iterate(
        &mut self,
        objective: &mut dyn Objective,
        unknowns: &mut Vec<f64>,
    ) -> Result<Option<Progress>, SolveError> {
        let normal = Normal::at(objective, unknowns)?;
        let rows = normal.rows as f64;
        let noise = normal.sum_of_squares / (rows - self.freedom).max(1.0);
        let indices: Vec<usize> = objective.columns().all().collect();
        let pull = |&index: &usize| match self.prior.precisions.get(index) {
            Some(precision) => (noise * precision, unknowns[index] - self.prior.centres[index]),
            None => (0.0, 0.0),
        };
        let target = Penalised { pulls: indices.iter().map(pull).collect(), indices, origin: unknowns };
        let before = normal.sum_of_squares + target.penalty(std::iter::repeat(0.0));
        let curvature = normal.typical_curvature();

        if self.iterations.is_multiple_of(4) {
            self.freedom = freedom(&normal, &target.pulls[..objective.columns().shared.len()]).unwrap_or(self.freedom);
        }
        self.iterations += 1;

        for trial in 0..TRIALS {
            let factor = normal.factor(|index| target.pulls[index].0 + self.damping * curvature);
            match factor.and_then(|factor| target.bent_step(objective, &normal, &factor)) {
                Some(found) if found.value < before => {
                    let gain = 1.0 - found.value / before;
                    // An easy step that gains little was held back by the damping, or is the last.
                    let relief = if trial > 0 {
                        1.5
                    } else if gain < 1e-3 {
                        100.0
                    } else {
                        5.0
                    };
                    self.damping = (self.damping / relief).max(1e-15);
                    *unknowns = found.unknowns;
                    return Ok(Some(Progress { cost: found.sum_of_squares / rows, gain }));
                }
                _ => self.damping *= 2_f64.powi(2 + trial as i32),
            }
            if self.damping > 1e9 {
                break;
            }
        }
        Ok(None)
    }
}
