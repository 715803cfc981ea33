//! What a formula should match, and the fit of a formula's constants to it.

use super::span::Span;
use crate::discover::tree::Sum;
use crate::formula::{add_scaled, dot};

/// Weighted averages of the unknown term over sample points, each known to within about 1.
pub struct Target {
    /// `[input][point]`
    pub points: Vec<Vec<f64>>,
    /// `[average][point]`
    pub weights: Vec<Vec<f64>>,
    pub averages: Vec<f64>,
}

/// A formula whose outer coefficients are the best for its inner constants.
pub struct Fitted {
    pub formula: Sum,
    /// The sum of squares of `remainder`.
    pub misfit: f64,
    pub remainder: Vec<f64>,
    /// What a change of the outer coefficients could do to the averages.
    pub span: Span,
    /// The derivative of the formula's values by each inner constant.
    slopes: Vec<Vec<f64>>,
}

const MAX_ITERATIONS: usize = 25;

impl Target {
    pub fn averages_of(&self, values: &[f64]) -> Vec<f64> {
        self.weights.iter().map(|weights| dot(weights, values)).collect()
    }

    /// Solves for the outer coefficients. None if the formula is undefined or repeats itself.
    pub fn fit_linear(&self, mut formula: Sum) -> Option<Fitted> {
        let mut span = Span::default();
        let jets: Vec<_> = formula.0.iter().map(|product| product.evaluate_bare(&self.points)).collect();
        if !jets.iter().all(|jet| span.push(self.averages_of(&jet.values))) {
            return None;
        }
        let mut remainder = self.averages.clone();
        let mut slopes = Vec::new();
        for ((product, coefficient), jet) in formula.0.iter_mut().zip(span.solve(&mut remainder)).zip(jets) {
            (product.coefficient, product.free) = (coefficient, true);
            for mut slope in jet.slopes {
                slope.iter_mut().for_each(|value| *value *= coefficient);
                slopes.push(slope);
            }
        }
        Some(Fitted { formula, misfit: dot(&remainder, &remainder), remainder, span, slopes })
    }

    /// What a change of each inner constant does to the averages.
    pub fn inner_columns(&self, fitted: &Fitted) -> Vec<Vec<f64>> {
        fitted.slopes.iter().map(|slope| self.averages_of(slope)).collect()
    }

    /// Fits every constant by variable projection (Golub and Pereyra 1973, with Kaufman's
    /// Jacobian). Gives up early once the misfit is not heading below `worthwhile`.
    pub fn fit(&self, formula: Sum, worthwhile: f64) -> Option<Fitted> {
        let mut best = self.fit_linear(formula)?;
        let mut damping = 1e-8;
        for iteration in 0..MAX_ITERATIONS {
            let mut columns = self.inner_columns(&best);
            for column in &mut columns {
                best.span.remove_from(column);
            }
            let (_, promised) = damped_step(&columns, &best.remainder, 1e-12);
            let is_settled = best.misfit - promised < 1e-3 * best.misfit + 1e-3;
            if is_settled || iteration > 1 && promised > worthwhile {
                break;
            }
            let improved = (0..5).find_map(|_| {
                let mut formula = best.formula.clone();
                let constants = formula.0.iter_mut().flat_map(|product| product.inner_constants());
                constants
                    .zip(damped_step(&columns, &best.remainder, damping).0)
                    .for_each(|(value, step)| *value += step);
                let trial = self.fit_linear(formula).filter(|trial| trial.misfit < best.misfit);
                damping = if trial.is_some() { damping / 10.0 } else { (damping * 10.0_f64).max(0.03) };
                trial
            });
            let Some(improved) = improved else { break };
            best = improved;
        }
        Some(best)
    }
}

/// Marquardt's step, which no choice of units changes, and the misfit that it promises.
fn damped_step(columns: &[Vec<f64>], remainder: &[f64], damping: f64) -> (Vec<f64>, f64) {
    let padded = |vector: &[f64]| [vector, &vec![0.0; columns.len()]].concat();
    let mut span = Span::default();
    let usable: Vec<usize> = (0..columns.len())
        .filter(|&index| {
            let mut column = padded(&columns[index]);
            column[remainder.len() + index] = (damping * dot(&column, &column)).sqrt();
            span.push(column)
        })
        .collect();
    let mut step = vec![0.0; columns.len()];
    let mut left = remainder.to_vec();
    for (&index, weight) in usable.iter().zip(span.solve(&mut padded(remainder))) {
        step[index] = weight;
        add_scaled(-weight, &columns[index], &mut left);
    }
    (step, dot(&left, &left))
}
