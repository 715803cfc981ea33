//! When a run is given up, and what the user is told.

use super::Solver;
use crate::solve::SolveError;
use crate::solve::step::{Failure, largest};

impl Solver {
    fn error(&self, cause: String) -> SolveError {
        SolveError { time: self.time(), cause }
    }

    pub(super) fn check_finite(&self, when: &str) -> Result<(), SolveError> {
        match self.state().iter().position(|value| !value.is_finite()) {
            Some(entry) => Err(self.error(format!(
                "{} has no finite value {when}",
                self.system().field_name(entry / self.system().cells())
            ))),
            None => Ok(()),
        }
    }

    /// Gives up on a run that has all but stopped advancing.
    pub(super) fn count_step(&mut self) -> Result<(), SolveError> {
        let (t, system, progress) = (self.integrator.time(), &self.flow.system, &mut self.progress);
        progress.count += 1;
        if t - progress.milestone.0 > system.time.span() / 100.0 {
            progress.milestone = (t, progress.count);
        }
        let allowed = (30_000_000 / (system.size() as u64 + 20)).max(5_000);
        if progress.count - progress.milestone.1 > allowed {
            let cause = format!(
                "{allowed} steps did not cover a hundredth of the run; events may be piling up, or the solution oscillates very fast"
            );
            return Err(self.error(cause));
        }
        if progress.count > self.max_steps {
            return Err(self.error(format!("it needed more than {} steps", self.max_steps)));
        }
        Ok(())
    }

    pub(super) fn explain(&self, failure: Failure) -> SolveError {
        const CULPRITS: &str = "look for a division by zero, or a root, power or logarithm of a negative number";
        let system = self.system();
        let sizes = self.state().chunks(system.cells()).map(largest).zip(&self.progress.first_sizes);
        let growths = sizes.map(|(size, &first)| size / if first > 0.0 { first } else { 1.0 });
        let runaway = growths.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, growth)| growth > 1e3);
        self.error(match (failure, runaway) {
            (Failure::Unsuitable(method), _) => format!("the {} method does not suit this grid", method.name()),
            (Failure::Undefined(entry), _) if entry < system.size() => {
                format!("the rate of {} is not finite; {CULPRITS}", system.field_name(entry / system.cells()))
            }
            (Failure::Undefined(_), _) => "the derivatives of the solution are not finite".into(),
            (_, Some((field, _))) => format!("{} blows up, growing without bound", system.field_name(field)),
            (Failure::Stuck { undefined: true }, _) => format!("the rates have no value beyond this point; {CULPRITS}"),
            _ => "the solution changes too fast to follow; the rates may become infinite here".into(),
        })
    }
}
