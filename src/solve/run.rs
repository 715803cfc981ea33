//! A whole run at the model's samples.

use serde::{Deserialize, Serialize};

use super::{Options, SolveError, Solver, System};
use crate::model::{Model, ModelError};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub times: Vec<f64>,
    /// The state at each time.
    pub frames: Vec<Vec<f64>>,
    /// Why the run ended early, if it did. The frames so far are kept.
    pub failure: Option<SolveError>,
}

pub fn simulate(model: &Model, options: Options) -> Result<Run, ModelError> {
    let mut solver = Solver::new(System::new(model)?, options);
    Ok(match solver.start() {
        Ok(()) => solver.run(&model.time.samples()),
        Err(failure) => Run { failure: Some(failure), ..Run::default() },
    })
}

impl Solver {
    /// Samples a started run at ascending times.
    pub fn run(&mut self, times: &[f64]) -> Run {
        let mut frames = Vec::new();
        let failure =
            times.iter().try_for_each(|&t| self.sample(t).map(|sample| frames.push(sample.state.to_vec()))).err();
        if let (Some(failure), [start, .., last]) = (&failure, &times[..frames.len()])
            && failure.spoils(*last, *start)
        {
            frames.pop();
        }
        Run { times: times[..frames.len()].to_vec(), frames, failure }
    }
}
