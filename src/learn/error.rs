use crate::model::ModelError;
use crate::network::NetworkError;
use crate::solve::SolveError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LearnError {
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The model, the data and the settings do not go together.
    #[error("{0}")]
    Input(String),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl LearnError {
    /// Whether the input is at fault, rather than the computation.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Solve(_))
    }
}
