//! The loss that is reported: one free run of each experiment against every observed value.

use std::ops::Range;
use std::rc::Rc;

use super::grid::Probe;
use super::problem::Problem;
use super::shooting::work_of_run;
use crate::data::Run;
use crate::solve::{SolveError, Solver};

#[derive(Clone, Debug)]
pub struct Score {
    /// Infinite if a run could not be solved as far as its training rows.
    pub loss: f64,
    /// With each state measured in its own deviation.
    pub scaled_loss: f64,
    pub held_out_loss: Option<f64>,
    /// How alike neighbouring misfits are: near zero for noise, near one where the model is wrong.
    pub correlation: f64,
    pub failure: Option<SolveError>,
}

impl Score {
    /// Whether what is left looks like noise, and is less than the signal.
    pub fn is_noise(&self) -> bool {
        self.correlation.abs() < 0.25 && self.scaled_loss < 0.5
    }
}

/// Scores unknowns, and remembers the last that it saw.
pub struct Judge {
    problem: Rc<Problem>,
    solver: Solver,
    last: Option<(Vec<f64>, Score)>,
    /// `[run][observed state][row]`, for the last unknowns: the model less the data.
    pub misfits: Vec<Vec<Vec<f64>>>,
    /// The work of the last scoring.
    pub last_work: f64,
}

impl Judge {
    pub fn new(problem: &Rc<Problem>) -> Self {
        Self { solver: problem.solver(None), problem: problem.clone(), last: None, misfits: Vec::new(), last_work: 0.0 }
    }

    pub fn score(&mut self, unknowns: &[f64]) -> Score {
        if let Some((_, score)) = self.last.as_ref().filter(|(last, _)| last == unknowns) {
            return score.clone();
        }
        let problem = self.problem.clone();
        self.last_work = 0.0;
        self.misfits = misfits_of(&problem, |_, value| if value.is_nan() { value } else { f64::INFINITY });
        let mut failure = None;
        for (index, run) in problem.data.runs.iter().enumerate() {
            failure = failure.or(self.solve(unknowns, index).err());
            self.last_work += work_of_run(&problem, &self.solver, 0, run.rows() / problem.system.cells());
        }
        let training = |weight: &dyn Fn(usize) -> f64| mean_square(&problem, &self.misfits, Run::training_rows, weight);
        let score = Score {
            loss: training(&|_| 1.0).unwrap_or(0.0),
            scaled_loss: training(&|column| problem.scales[column].spread.recip()).unwrap_or(0.0),
            held_out_loss: mean_square(&problem, &self.misfits, Run::held_out_rows, &|_| 1.0),
            correlation: self.correlation(),
            failure,
        };
        self.last = Some((unknowns.to_vec(), score.clone()));
        score
    }

    fn solve(&mut self, unknowns: &[f64], run: usize) -> Result<(), SolveError> {
        let (problem, data) = (&self.problem, &self.problem.data.runs[run]);
        let cells = problem.system.cells();
        problem.start(&mut self.solver, unknowns, run)?;
        for (t, rows) in data.frames() {
            let state = self.solver.sample(t)?.state;
            for row in rows {
                let probe = Probe::at(problem.space(), data, row);
                for ((misfits, values), field) in self.misfits[run].iter_mut().zip(&data.values).zip(&problem.fields) {
                    misfits[row] = probe.read(&state[field * cells..]) - values[row];
                }
            }
        }
        Ok(())
    }

    fn correlation(&self) -> f64 {
        let (mut together, mut alone) = (0.0, 0.0);
        for (run, misfits) in self.problem.data.runs.iter().zip(&self.misfits) {
            for (misfits, scale) in misfits.iter().zip(&self.problem.scales) {
                let mut previous = 0.0;
                for misfit in misfits[run.training_rows()]
                    .iter()
                    .filter(|misfit| !misfit.is_nan())
                    .map(|misfit| misfit / scale.spread)
                {
                    (together, alone, previous) = (together + misfit * previous, alone + misfit * misfit, misfit);
                }
            }
        }
        if alone.is_normal() { together / alone } else { 1.0 }
    }
}

/// What each observed state's mean scores.
pub fn baseline_loss(problem: &Problem) -> f64 {
    let misfits = misfits_of(problem, |column, value| problem.scales[column].centre - value);
    mean_square(problem, &misfits, Run::training_rows, &|_| 1.0).unwrap_or(0.0)
}

/// How many values there are to train on.
pub fn value_count(problem: &Problem) -> usize {
    let columns = problem.data.runs.iter().flat_map(|run| run.values.iter().map(|column| &column[run.training_rows()]));
    columns.flatten().filter(|value| !value.is_nan()).count()
}

fn misfits_of(problem: &Problem, misfit: impl Fn(usize, f64) -> f64) -> Vec<Vec<Vec<f64>>> {
    let of_column = |(column, values): (usize, &Vec<f64>)| values.iter().map(|&value| misfit(column, value)).collect();
    problem.data.runs.iter().map(|run| run.values.iter().enumerate().map(of_column).collect()).collect()
}

fn mean_square(
    problem: &Problem,
    misfits: &[Vec<Vec<f64>>],
    rows: fn(&Run) -> Range<usize>,
    weight: &dyn Fn(usize) -> f64,
) -> Option<f64> {
    let (mut sum, mut count) = (0.0, 0_usize);
    for (run, misfits) in problem.data.runs.iter().zip(misfits) {
        for (column, misfits) in misfits.iter().enumerate() {
            let weight = weight(column);
            for misfit in misfits[rows(run)].iter().filter(|misfit| !misfit.is_nan()) {
                (sum, count) = (sum + (misfit * weight).powi(2), count + 1);
            }
        }
    }
    (count > 0).then(|| sum / count as f64)
}
