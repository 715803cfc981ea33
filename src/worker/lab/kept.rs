//! What the tab keeps between visits, as JSON. A run's weights file, or the reports' files, are kept beside it.

use serde::{Deserialize, Serialize};

use super::Run;
use crate::operators::experiments::{Comparison, Experiment};

/// A new format is a new variant, so that the old ones still open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kept {
    #[serde(rename = "run-1")]
    Run(Run),
    #[serde(rename = "experiment-1")]
    Experiment(Experiment, Outcome),
    /// The user's epidemic reports.
    #[serde(rename = "reports-1")]
    Reports,
}

/// What an experiment has shown so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// For each run.
    pub steps: usize,
    pub comparisons: Vec<Comparison>,
}
