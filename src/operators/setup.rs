//! What a user chooses for a run. The command line, the tab, links and lessons all use these names.

use serde::{Deserialize, Serialize};

use super::tasks::Task;
use super::{Architecture, Budget, Design, Size, Training};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::Args))]
#[serde(default)]
pub struct Setup {
    pub task: Task,
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, default_value = "fno"))]
    pub model: Architecture,
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, default_value = "browser"))]
    pub size: Size,
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N", default_value_t = 0))]
    pub seed: u64,
    #[cfg_attr(not(target_arch = "wasm32"), command(flatten))]
    #[serde(flatten)]
    pub switches: Switches,
}

/// Whatever is absent has the value that suits the task and the model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::Args), command(next_help_heading = "Switches", about = None, long_about = None))]
#[serde(default)]
pub struct Switches {
    /// Channels
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub width: Option<usize>,
    /// Fourier modes kept along each axis
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub modes: Option<usize>,
    /// Layers, blocks or levels
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub depth: Option<usize>,
    /// How many of the given frames the model reads
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub history: Option<usize>,
    /// Temporal bundling: the frames that one call predicts
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub bundle: Option<usize>,
    /// Give the model each point's position
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "BOOL"))]
    pub positions: Option<bool>,
    /// Predict the change from the last frame
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "BOOL"))]
    pub residual: Option<bool>,
    /// Normalise each sample by its own mean and spread
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub revin: bool,
    /// Start half the batches from the model's own prediction
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub pushforward: bool,
    /// How many calls in a row the gradient runs through
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub unroll: Option<usize>,
    /// Samples in each step
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub batch: Option<usize>,
    /// The peak learning rate
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "R"))]
    pub rate: Option<f64>,
    /// Train on only this many trajectories
    #[cfg_attr(not(target_arch = "wasm32"), arg(long, value_name = "N"))]
    pub series: Option<usize>,
    /// Do not move samples by the equation's symmetries
    #[cfg_attr(not(target_arch = "wasm32"), arg(long))]
    pub no_symmetries: bool,
}

impl Setup {
    pub fn design(&self) -> Design {
        let (usual, switches) = (Design::new(self.task, self.model, self.size), &self.switches);
        Design {
            width: switches.width.unwrap_or(usual.width),
            modes: switches.modes.unwrap_or(usual.modes),
            depth: switches.depth.unwrap_or(usual.depth),
            history: switches.history.unwrap_or(usual.history),
            bundle: switches.bundle.unwrap_or(usual.bundle),
            positional: switches.positions.unwrap_or(usual.positional),
            residual: switches.residual.unwrap_or(usual.residual),
            revin: switches.revin,
            ..usual
        }
    }

    pub fn training(&self, budget: Option<Budget>) -> Training {
        let (usual, switches) = (Training::new(&self.design()), &self.switches);
        Training {
            seed: self.seed,
            budget: budget.unwrap_or(usual.budget),
            batch: switches.batch.unwrap_or(usual.batch),
            rate: switches.rate.unwrap_or(usual.rate),
            unroll: switches.unroll.unwrap_or(usual.unroll),
            pushforward: switches.pushforward,
            augment: !switches.no_symmetries,
            series: switches.series,
        }
    }
}
