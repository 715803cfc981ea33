use serde::{Deserialize, Serialize};

use crate::formula::rounded;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("the run stopped at t ≈ {}: {cause}", rounded(*time, 6))]
pub struct SolveError {
    pub time: f64,
    pub cause: String,
}

impl SolveError {
    /// Whether a sample is too near to the failure to be trusted. The time of a blow-up has an error
    /// of its own, so a sample on it may get a finite value.
    pub(super) fn spoils(&self, sample: f64, start: f64) -> bool {
        self.time - sample < 1e-6 * (self.time - start)
    }
}
