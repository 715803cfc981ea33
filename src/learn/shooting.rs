//! The misfit of solutions to the data: of whole runs, of their first parts, or of short legs.
//!
//! At the start of a leg the observed states are put back on the data. Unobserved ones carry on, with
//! their derivatives, so they need no unknowns of their own.

use std::ops::Range;
use std::rc::Rc;

use super::grid::{Probe, is_picked};
use super::optimise::{Columns, Objective, Sink};
use super::problem::{Problem, Restart};
use super::tracks::Tracks;
use crate::solve::{SolveError, Solver};

/// Thinning leaves a run about this many rows, and then leaves out whole runs.
pub const ROWS_OF_A_RUN: usize = 20;

/// The part of the data to fit, and how.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The length of a leg, or `None` for a free run.
    pub leg: Option<f64>,
    /// The share of each run, from its start.
    pub horizon: f64,
    /// Rows are thinned evenly to about this many.
    pub rows: usize,
    /// The share of the legs to solve, where the data hold the whole state so that the others can be skipped.
    pub solved: f64,
}

impl Span {
    pub const WHOLE: Self = Self { leg: None, horizon: 1.0, rows: usize::MAX, solved: 1.0 };
}

/// A problem, with the states that its legs start from.
#[derive(Clone)]
pub struct Ground {
    pub problem: Rc<Problem>,
    pub tracks: Rc<Tracks>,
}

/// A time at which there is something to do.
pub struct Visit {
    pub t: f64,
    pub rows: Range<usize>,
    /// If a leg ends here, when the next begins.
    pub next_leg: Option<f64>,
}

/// An even share of a problem's rows.
#[derive(Clone)]
pub struct Rows {
    problem: Rc<Problem>,
    share: f64,
}

impl Rows {
    /// Shows `see` each value's field, its place, its weight, and the weighted misfit of `state` to it.
    pub fn each_misfit(
        &self,
        run: usize,
        rows: Range<usize>,
        state: &[f64],
        mut see: impl FnMut(usize, &Probe, f64, f64),
    ) {
        let (problem, cells) = (&self.problem, self.problem.system.cells());
        let data = &problem.data.runs[run];
        for row in rows.filter(|&row| is_picked(row, self.share)) {
            let probe = Probe::at(problem.space(), data, row);
            for (column, (&field, scale)) in problem.fields.iter().zip(&problem.scales).enumerate() {
                if let Some(value) = data.value(column, row) {
                    let weight = scale.spread.recip();
                    see(field, &probe, weight, (probe.read(&state[field * cells..]) - value) * weight);
                }
            }
        }
    }
}

pub struct Shooting {
    pub ground: Ground,
    pub rows: Rows,
    /// For each run.
    pub visits: Vec<Vec<Visit>>,
    columns: Columns,
    plain: Solver,
    differentiating: Option<Solver>,
    /// A trial that needs far more steps than the point it came from has gone wild, and is cut short.
    most_steps: u64,
    work: f64,
}

impl Shooting {
    pub fn new(ground: &Ground, span: Span, shared: Vec<usize>) -> Self {
        let problem = &ground.problem;
        let runs = &problem.data.runs;
        let solved = if problem.fields.len() == problem.system.fields() { span.solved } else { 1.0 };
        let span = Span { solved, ..span };
        let rows = span.horizon * span.solved * runs.iter().map(|run| run.training_rows().len()).sum::<usize>() as f64;
        let run_share = (span.rows as f64 / (ROWS_OF_A_RUN * runs.len()) as f64).min(1.0);
        let share = span.rows as f64 / (run_share * rows);
        let visits = |run| if is_picked(run, run_share) { schedule(ground, run, span, share) } else { Vec::new() };
        Self {
            ground: ground.clone(),
            rows: Rows { problem: problem.clone(), share },
            columns: problem.columns(shared),
            visits: (0..runs.len()).map(visits).collect(),
            plain: problem.solver(None),
            differentiating: None,
            most_steps: problem.most_steps(),
            work: 0.0,
        }
    }

    /// Solves each run, and shows `see` its index, each visit, the state and its tangents.
    pub fn walk(
        &mut self,
        unknowns: &[f64],
        with_slopes: bool,
        mut see: impl FnMut(usize, &Visit, &[f64], &[f64]),
    ) -> Result<(), SolveError> {
        let Ground { problem, tracks } = &self.ground;
        let (solver, directions) = if with_slopes {
            (self.differentiating.get_or_insert_with(|| problem.solver(Some(&self.columns))), self.columns.width())
        } else {
            (&mut self.plain, 0)
        };
        solver.limit_steps(Some(self.most_steps));
        let mut steps = 0;
        for (run, visits) in self.visits.iter().enumerate().filter(|(_, visits)| !visits.is_empty()) {
            let outcome = problem.start(solver, unknowns, run).and_then(|()| {
                for visit in visits {
                    let sample = solver.sample(visit.t)?;
                    see(run, visit, sample.state, sample.tangents);
                    if let Some(t) = visit.next_leg {
                        let mut restart = Restart::from(solver, visit.t)?;
                        for (track, &field) in tracks.runs[run].iter().zip(&problem.fields) {
                            track.at(t).inspect(|plane| restart.set(field, plane));
                        }
                        restart.apply(solver, t)?;
                    }
                }
                Ok(())
            });
            self.work += work_of_run(problem, solver, directions, visits.len());
            steps = steps.max(solver.statistics().steps);
            outcome?;
        }
        if with_slopes || self.differentiating.is_none() {
            self.most_steps = problem.most_steps().min(1000 + 10 * steps);
        }
        Ok(())
    }
}

/// The arithmetic of the run just solved, in units of about a nanosecond on a desktop.
pub fn work_of_run(problem: &Problem, solver: &Solver, directions: usize, samples: usize) -> f64 {
    let for_each_sample = 50.0 + 3.0 * (problem.system.size() * (1 + directions)) as f64;
    solver.statistics().evaluations * work_of_evaluation(problem, directions) + samples as f64 * for_each_sample
}

pub fn work_of_evaluation(problem: &Problem, directions: usize) -> f64 {
    let weights = problem.shared.len() - problem.parameter_count();
    let passes = if directions > 0 { 2.0 } else { 1.0 };
    passes * (150.0 + 0.8 * (problem.system.cells() * weights) as f64)
        + 5.0 * (problem.system.size() * (1 + directions)) as f64
}

fn schedule(Ground { problem, tracks }: &Ground, run: usize, span: Span, share: f64) -> Vec<Visit> {
    const FEWEST_FRAMES: usize = 4;
    let data = &problem.data.runs[run];
    let mut leg_start = problem.start_time(run);
    let end = if span.horizon < 1.0 { leg_start + span.horizon * problem.span(run) } else { f64::INFINITY };
    let (mut visits, mut legs, mut is_skipped) = (Vec::<Visit>::new(), 0, false);
    for (index, (t, rows)) in data.training_frames().enumerate() {
        if t > end && index >= FEWEST_FRAMES {
            break;
        }
        let is_due = span.leg.is_some_and(|leg| t - leg_start > 0.9 * leg);
        let known = if is_due { tracks.runs[run].iter().filter(|track| track.at(t).is_some()).count() } else { 0 };
        let ends_leg = known >= if span.solved < 1.0 { problem.fields.len() } else { 1 };
        if !is_skipped && (ends_leg || rows.clone().any(|row| is_picked(row, share))) {
            visits.push(Visit { t, rows, next_leg: None });
        }
        if ends_leg {
            (leg_start, legs) = (t, legs + 1);
            is_skipped = !is_picked(legs, span.solved);
            if let Some(last) = visits.last_mut().filter(|_| !is_skipped) {
                last.next_leg = Some(t);
            }
        }
    }
    if let Some(last) = visits.last_mut() {
        last.next_leg = None;
    }
    visits
}

impl Objective for Shooting {
    fn columns(&self) -> &Columns {
        &self.columns
    }

    fn work(&self) -> f64 {
        self.work
    }

    fn visit(&mut self, unknowns: &[f64], with_slopes: bool, sink: Sink) -> Result<(), SolveError> {
        let (rows, cells) = (self.rows.clone(), self.ground.problem.system.cells());
        let units = if with_slopes { self.ground.problem.units(&self.columns) } else { Vec::new() };
        let (mut slopes, mut count) = (units.clone(), 0);
        let outcome = self.walk(unknowns, with_slopes, |run, visit, state, tangents| {
            rows.each_misfit(run, visit.rows.clone(), state, |field, probe, weight, residual| {
                let planes = tangents[field * units.len() * cells..].chunks_exact(cells);
                for ((slope, unit), plane) in slopes.iter_mut().zip(&units).zip(planes) {
                    *slope = probe.read(plane) * unit * weight;
                }
                sink(run, residual, &slopes);
                count += 1;
            });
        });
        let width = units.len() as f64;
        self.work += count as f64 * (20.0 + width * (4.0 + 0.15 * width));
        outcome
    }
}
