//! The gradient of a shooting objective by a backward pass, whose cost does not grow with the number of weights.

use super::optimise::{Columns, Objective, Sink, gradient_from_rows};
use super::problem::Restart;
use super::shooting::{Ground, Shooting, Visit};
use crate::formula::dot;
use crate::gradient::{Differentiator, GradientError, Method};
use crate::solve::{Options, SolveError, Solver, Wrt};

/// A backward pass, with its own forward solve, is about this many plain solves.
const BACKWARD_WORK: f64 = 5.0;

pub struct Adjoint {
    shooting: Shooting,
    differentiator: Differentiator,
    /// Whether the user asked for this method, so that no other may stand in for it.
    is_chosen: bool,
    /// The unknowns that a start can depend on, and a solver to give its tangents.
    starter: (Columns, Solver),
    work: f64,
}

/// A leg's first time and state, and its visits.
struct Leg<'a> {
    start: f64,
    state: Vec<f64>,
    visits: &'a [Visit],
}

impl Adjoint {
    /// `shooting` must differentiate by all the unknowns.
    pub fn new(shooting: Shooting, method: Option<Method>) -> Self {
        let problem = &shooting.ground.problem;
        let coefficients = problem.shared.iter().map(|&(index, _)| Wrt::Coefficient(index));
        let options = Options {
            wrt: coefficients.chain((0..problem.system.size()).map(Wrt::Start)).collect(),
            ..Options::default()
        };
        let columns = problem.columns((0..problem.parameter_count()).collect());
        Self {
            differentiator: Differentiator::new(problem.system.clone(), method.unwrap_or(Method::Gauss), options),
            is_chosen: method.is_some(),
            starter: (columns.clone(), problem.solver(Some(&columns))),
            work: 0.0,
            shooting,
        }
    }

    /// Adds half the derivative of a run's sum of squares to `gradient`, and returns that sum and its count.
    /// `ends` holds the state at the end of each leg but the last.
    fn pull_run(
        &mut self,
        unknowns: &[f64],
        run: usize,
        ends: &[Vec<f64>],
        gradient: &mut [f64],
    ) -> Result<(f64, usize), GradientError> {
        let (Ground { problem, tracks }, (columns, starter)) = (&self.shooting.ground, &mut self.starter);
        let (cells, shared) = (problem.system.cells(), problem.shared.len());
        problem.start(starter, unknowns, run)?;
        let first = Restart::from(starter, problem.start_time(run))?;
        let on_data = |t: f64| {
            tracks.runs[run].iter().zip(&problem.fields).filter_map(move |(track, &field)| Some((field, track.at(t)?)))
        };

        let (mut legs, mut start, mut state) = (Vec::new(), problem.start_time(run), first.state.clone());
        for (index, visits) in self.shooting.visits[run].split_inclusive(|visit| visit.next_leg.is_some()).enumerate() {
            legs.push(Leg { start, state: state.clone(), visits });
            if let Some(next) = visits[visits.len() - 1].next_leg {
                (start, state) = (next, ends[index].clone());
                on_data(start).for_each(|(field, plane)| state[field * cells..][..cells].copy_from_slice(plane));
            }
        }

        problem.load(self.differentiator.system_mut(), unknowns, run);
        let (mut sum, mut count, mut carried) = (0.0, 0, vec![0.0; state.len()]);
        for (index, leg) in legs.iter().enumerate().rev() {
            let times: Vec<f64> = leg.visits.iter().map(|visit| visit.t).collect();
            let mut slope = |sample: usize, state: &[f64], slope: &mut [f64]| {
                if sample + 1 == times.len() {
                    slope.copy_from_slice(&carried);
                }
                self.shooting.rows.each_misfit(
                    run,
                    leg.visits[sample].rows.clone(),
                    state,
                    |field, probe, weight, residual| {
                        probe
                            .parts()
                            .iter()
                            .for_each(|(cell, share)| slope[field * cells + cell] += share * weight * residual);
                        (sum, count) = (sum + residual * residual, count + 1);
                    },
                );
            };
            let mut values = self.differentiator.gradient(Some((leg.start, &leg.state)), &times, &mut slope)?.values;
            carried = values.split_off(shared);
            gradient
                .iter_mut()
                .zip(values)
                .zip(&problem.shared)
                .for_each(|((total, value), (_, unit))| *total += value * unit);
            if index > 0 {
                on_data(leg.start).for_each(|(field, _)| carried[field * cells..][..cells].fill(0.0));
            }
        }

        let directions: Vec<_> = columns.of_run(run).zip(problem.units(columns)).collect();
        for (plane, tangent) in first.tangents.chunks_exact(cells).enumerate() {
            let (unknown, unit) = directions[plane % directions.len()];
            gradient[unknown] += unit * dot(&carried[plane / directions.len() * cells..][..cells], tangent);
        }
        Ok((sum, count))
    }
}

impl Objective for Adjoint {
    fn columns(&self) -> &Columns {
        self.shooting.columns()
    }

    fn visit(&mut self, unknowns: &[f64], with_slopes: bool, sink: Sink) -> Result<(), SolveError> {
        self.shooting.visit(unknowns, with_slopes, sink)
    }

    fn work(&self) -> f64 {
        self.shooting.work() + self.work
    }

    fn gradient(&mut self, unknowns: &[f64]) -> Result<(f64, Vec<f64>), SolveError> {
        let (mut ends, work) = (vec![Vec::new(); self.shooting.visits.len()], self.shooting.work());
        self.shooting
            .walk(unknowns, false, |run, visit, state, _| ends[run].extend(visit.next_leg.map(|_| state.to_vec())))?;
        self.work += BACKWARD_WORK * (self.shooting.work() - work);
        let (mut sum, mut count, mut gradient) = (0.0, 0, vec![0.0; unknowns.len()]);
        for (run, ends) in ends.iter().enumerate() {
            if self.shooting.visits[run].is_empty() {
                continue;
            }
            match self.pull_run(unknowns, run, ends, &mut gradient) {
                Ok(pulled) => (sum, count) = (sum + pulled.0, count + pulled.1),
                Err(GradientError::Solve(failure)) => return Err(failure),
                Err(refusal) if self.is_chosen => {
                    return Err(SolveError {
                        time: self.shooting.ground.problem.start_time(run),
                        cause: refusal.to_string(),
                    });
                }
                Err(_) => return gradient_from_rows(&mut self.shooting, unknowns),
            }
        }
        let count = count.max(1) as f64;
        gradient.iter_mut().for_each(|slope| *slope *= 2.0 / count);
        Ok((sum / count, gradient))
    }
}
