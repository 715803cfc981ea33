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
        let mut run = Run::default();
        for sample in self.frames(times) {
            match sample {
                Ok((t, frame)) => {
                    run.times.push(t);
                    run.frames.push(frame);
                }
                Err(failure) => run.failure = Some(failure),
            }
        }
        run
    }

    /// The same, one at a time, ending with the failure if there is one. A frame waits until the run
    /// has got safely past it.
    pub fn frames(&mut self, times: &[f64]) -> impl Iterator<Item = Result<(f64, Vec<f64>), SolveError>> {
        let (start, mut has_failed) = (times.first().copied().unwrap_or_default(), false);
        let mut samples = times
            .iter()
            .map_while(move |&t| {
                let sample = (!has_failed).then(|| self.sample(t).map(|sample| (t, sample.state.to_vec())))?;
                has_failed = sample.is_err();
                Some(sample)
            })
            .peekable();
        std::iter::from_fn(move || match (samples.next()?, samples.peek()) {
            (Ok((t, _)), Some(Err(failure))) if t > start && failure.spoils(t, start) => samples.next(),
            (sample, _) => Some(sample),
        })
    }
}
