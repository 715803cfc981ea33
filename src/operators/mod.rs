//! Neural operators: networks that map a field's recent frames to its next ones, and the data they learn from.

pub mod tasks;
pub mod tensor;

mod design;
pub mod networks;

mod adamw;
mod framing;
mod operator;
mod setup;
mod stored;
mod trainer;
mod training;

pub mod experiments;
pub mod inspect;
pub mod published;

pub use design::{Architecture, Design, Size};
pub use framing::Scales;
pub use operator::Operator;
pub use setup::{Setup, Switches};
pub use trainer::{Record, Trainer};
pub use training::{Budget, MEMORY_LIMIT, Needs, Training};

use crate::{model::ModelError, solve::SolveError};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OperatorError {
    #[error("{0}")]
    BadInput(String),
    #[error("{0}")]
    Failed(String),
}

pub type Result<T> = std::result::Result<T, OperatorError>;

/// Refuses the input unless `holds`.
fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(OperatorError::BadInput(cause())) }
}

impl From<ModelError> for OperatorError {
    fn from(error: ModelError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<SolveError> for OperatorError {
    fn from(error: SolveError) -> Self {
        Self::Failed(format!("the solver failed: {error}"))
    }
}
