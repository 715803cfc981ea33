//! Limited-memory BFGS (Liu and Nocedal 1989), with a bisecting search for the weak Wolfe conditions.

use std::collections::VecDeque;

use super::{Minimiser, Objective, Progress, Slope, moved};
use crate::formula::{add_scaled, dot};
use crate::solve::SolveError;

const MEMORY: usize = 30;
const TRIALS: usize = 16;

#[derive(Default)]
pub struct Lbfgs {
    /// Recent steps, each with the change of gradient over it.
    pairs: VecDeque<(Vec<f64>, Vec<f64>)>,
    here: Option<Slope>,
}

impl Lbfgs {
    fn direction(&self, gradient: &[f64]) -> Vec<f64> {
        let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
        let mut shares = Vec::new();
        for (step, change) in self.pairs.iter().rev() {
            let share = dot(step, &direction) / dot(step, change);
            add_scaled(-share, change, &mut direction);
            shares.push(share);
        }
        let scale = match self.pairs.back() {
            Some((step, change)) => dot(step, change) / dot(change, change),
            None => 0.1 / dot(gradient, gradient).sqrt(),
        };
        direction.iter_mut().for_each(|component| *component *= scale);
        for ((step, change), share) in self.pairs.iter().zip(shares.into_iter().rev()) {
            add_scaled(share - dot(change, &direction) / dot(step, change), step, &mut direction);
        }
        direction
    }
}

/// A point along `direction` that is lower and, if one can be found, also flatter.
fn search(
    objective: &mut dyn Objective,
    unknowns: &[f64],
    here: &Slope,
    direction: &[f64],
) -> Option<(Vec<f64>, Slope)> {
    let descent = Some(dot(&here.gradient, direction)).filter(|&descent| descent < 0.0)?;
    let (mut short, mut long, mut distance, mut found) = (0.0, f64::INFINITY, 1.0, None);
    for _ in 0..TRIALS {
        let trial = moved(unknowns, distance, direction);
        match Slope::at(objective, &trial) {
            Ok(there) if there.cost <= here.cost + 1e-4 * distance * descent => {
                let flatter = dot(&there.gradient, direction) >= 0.9 * descent;
                (short, found) = (distance, Some((trial, there)));
                if flatter {
                    break;
                }
            }
            _ => long = distance,
        }
        distance = if long.is_finite() { short + 0.35 * (long - short) } else { 3.0 * short };
    }
    found
}

impl Minimiser for Lbfgs {
    fn iterate(
        &mut self,
        objective: &mut dyn Objective,
        unknowns: &mut Vec<f64>,
    ) -> Result<Option<Progress>, SolveError> {
        let here = self.here.take().map_or_else(|| Slope::at(objective, unknowns), Ok)?;
        let mut found = search(objective, unknowns, &here, &self.direction(&here.gradient));
        if found.is_none() && !self.pairs.is_empty() {
            self.pairs.clear();
            found = search(objective, unknowns, &here, &self.direction(&here.gradient));
        }
        let Some((trial, there)) = found else { return Ok(None) };
        let (step, change) = (moved(&trial, -1.0, unknowns), moved(&there.gradient, -1.0, &here.gradient));
        if dot(&step, &change) > 0.0 {
            self.pairs.push_back((step, change));
        }
        if self.pairs.len() > MEMORY {
            self.pairs.pop_front();
        }
        let progress = here.progress_to(&there);
        (*unknowns, self.here) = (trial, Some(there));
        Ok(Some(progress))
    }
}
