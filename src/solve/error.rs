use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("the run stopped at t ≈ {}: {cause}", rounded(*time))]
pub struct SolveError {
    pub time: f64,
    pub cause: String,
}

fn rounded(time: f64) -> f64 {
    format!("{time:.5e}").parse().unwrap_or(time)
}
