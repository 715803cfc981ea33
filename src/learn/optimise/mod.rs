//! Minimising a sum of squares, one iteration at a time.

mod adam;
mod lbfgs;
mod levenberg;
mod normal;

pub use adam::Adam;
pub use lbfgs::Lbfgs;
pub use levenberg::{Levenberg, Prior};
pub use normal::Normal;

use crate::solve::SolveError;

/// The unknowns that an objective differentiates by. A row of its Jacobian holds the shared ones, then its run's own.
#[derive(Clone, Debug)]
pub struct Columns {
    /// The indices of unknowns that act on every run.
    pub shared: Vec<usize>,
    /// How many unknowns each run has to itself.
    pub own: usize,
    pub runs: usize,
    /// The index of the first run's first unknown; the others follow in order.
    pub first_own: usize,
}

impl Columns {
    pub fn width(&self) -> usize {
        self.shared.len() + self.own
    }

    pub fn count(&self) -> usize {
        self.shared.len() + self.own * self.runs
    }

    /// The unknown behind each entry of a row of this run.
    pub fn of_run(&self, run: usize) -> impl Iterator<Item = usize> {
        let first = self.first_own + run * self.own;
        self.shared.iter().copied().chain(first..first + self.own)
    }

    /// The shared unknowns, then each run's.
    pub fn all(&self) -> impl Iterator<Item = usize> {
        self.shared.iter().copied().chain(self.first_own..self.first_own + self.own * self.runs)
    }
}

/// Receives a run's index, a residual, and its row of the Jacobian if that was asked for.
pub type Sink<'a> = &'a mut dyn FnMut(usize, f64, &[f64]);

/// Residuals whose squares are to be made small.
pub trait Objective {
    fn columns(&self) -> &Columns;

    /// Hands over every residual, run by run, in the same order each time.
    fn visit(&mut self, unknowns: &[f64], with_slopes: bool, sink: Sink) -> Result<(), SolveError>;

    /// A count of the arithmetic done so far. It stands in for the clock, so that a seed repeats.
    fn work(&self) -> f64;

    /// The mean square of the residuals.
    fn cost(&mut self, unknowns: &[f64]) -> Result<f64, SolveError> {
        let (mut sum, mut count) = (0.0, 0_usize);
        self.visit(unknowns, false, &mut |_, residual, _| {
            sum += residual * residual;
            count += 1;
        })?;
        Ok(sum / count.max(1) as f64)
    }

    /// The cost, and its derivative by each unknown.
    fn gradient(&mut self, unknowns: &[f64]) -> Result<(f64, Vec<f64>), SolveError> {
        gradient_from_rows(self, unknowns)
    }
}

pub fn gradient_from_rows(
    objective: &mut (impl Objective + ?Sized),
    unknowns: &[f64],
) -> Result<(f64, Vec<f64>), SolveError> {
    let columns = objective.columns().clone();
    let (mut sum, mut count, mut gradient) = (0.0, 0_usize, vec![0.0; unknowns.len()]);
    objective.visit(unknowns, true, &mut |run, residual, row| {
        sum += residual * residual;
        count += 1;
        columns.of_run(run).zip(row).for_each(|(unknown, slope)| gradient[unknown] += residual * slope);
    })?;
    let count = count.max(1) as f64;
    gradient.iter_mut().for_each(|slope| *slope *= 2.0 / count);
    Ok((sum / count, gradient))
}

/// What an iteration achieved.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The mean square of the residuals afterwards.
    pub cost: f64,
    /// The share by which the minimised quantity fell.
    pub gain: f64,
}

pub trait Minimiser {
    /// Moves `unknowns` to a point where the objective can be evaluated, or leaves them and gives `None`
    /// if there is no way on. An error means that every point tried could not be solved.
    fn iterate(
        &mut self,
        objective: &mut dyn Objective,
        unknowns: &mut Vec<f64>,
    ) -> Result<Option<Progress>, SolveError>;
}

/// A point with its cost and gradient.
struct Slope {
    cost: f64,
    gradient: Vec<f64>,
}

impl Slope {
    fn progress_to(&self, there: &Self) -> Progress {
        Progress { cost: there.cost, gain: 1.0 - there.cost / self.cost }
    }

    fn at(objective: &mut dyn Objective, unknowns: &[f64]) -> Result<Self, SolveError> {
        objective.gradient(unknowns).map(|(cost, gradient)| Self { cost, gradient })
    }
}

fn moved(unknowns: &[f64], distance: f64, direction: &[f64]) -> Vec<f64> {
    unknowns.iter().zip(direction).map(|(value, step)| value + distance * step).collect()
}
