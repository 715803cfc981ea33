use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("the run stopped at t ≈ {}: {cause}", rounded(*time))]
pub struct SolveError {
    pub time: f64,
    pub cause: String,
}

impl SolveError {
    /// Whether a sample is too near to the failure to be trusted. The time of a blow-up has an error
    /// of its own, so a sample on it may get a finite value.
    pub fn spoils(&self, sample: f64, start: f64) -> bool {
        self.time - sample < 1e-6 * (self.time - start)
    }
}

fn rounded(time: f64) -> f64 {
    format!("{time:.5e}").parse().unwrap_or(time)
}
