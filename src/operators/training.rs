//! How an operator is to be trained, and whether that fits in memory.

use serde::{Deserialize, Serialize};

use super::tasks::{Layout, Task};
use super::{Architecture, Design, Result, require};
use crate::formula::rounded;

/// In megabytes.
pub const MEMORY_LIMIT: f64 = 1000.0;
/// The program and the data, in megabytes.
const OVERHEAD: f64 = 60.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Budget {
    Seconds(f64),
    /// With this a seed repeats exactly.
    Steps(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub seed: u64,
    pub budget: Budget,
    pub batch: usize,
    /// The peak learning rate.
    pub rate: f64,
    /// How many calls in a row the gradient runs through.
    pub unroll: usize,
    /// Whether half the batches start from the operator's own prediction.
    pub pushforward: bool,
    /// Whether the equation's symmetries move each sample.
    pub augment: bool,
    /// Use only this many of the training series.
    pub series: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    pub weights: usize,
    pub megabytes: f64,
}

impl Training {
    pub fn new(design: &Design) -> Self {
        let (seconds, batch, rate) = match design.task {
            Task::Burgers | Task::Kdv | Task::Ks => (30.0, 8, 1e-2),
            Task::NavierStokes => (60.0, 4, 1e-2),
            Task::Curing => (30.0, 4, 1e-2),
            Task::Epidemic => (3.0, 4, 3e-3),
        };
        // Wide layers sum more of Adam's equal steps. A U-Net's deeper levels are far wider than its first.
        let most = if design.architecture == Architecture::Unet { 1.0 } else { 2.0 };
        let gentleness = (16.0 / design.width as f64).min(most);
        let budget = Budget::Seconds(seconds);
        Self {
            seed: 0,
            budget,
            batch,
            rate: rounded(rate * gentleness, 5),
            unroll: 1,
            pushforward: false,
            augment: true,
            series: None,
        }
    }

    /// Checks the settings, and refuses a size that would not fit.
    pub fn needs(&self, design: &Design, layout: &Layout) -> Result<Needs> {
        let (plan, weights, horizon) = (design.build()?.0, design.weights()?, design.task.horizon());
        require((1..=1024).contains(&self.batch), || format!("batch must be from 1 to 1024, not {}", self.batch))?;
        require(self.rate > 0.0 && self.rate <= 1.0, || {
            format!("rate must be above 0 and at most 1, not {}", self.rate)
        })?;
        require(self.series != Some(0), || "training needs at least one series".into())?;
        let calls = self.unroll.saturating_add(self.pushforward.into());
        require(self.unroll > 0 && calls.saturating_mul(design.bundle) <= horizon, || {
            let pushforward = if self.pushforward { ", and pushforward adds one" } else { "" };
            format!(
                "the task's {horizon} predicted frames hold {} calls of {}; unroll asks for {}{pushforward}",
                horizon / design.bundle,
                design.bundle,
                self.unroll
            )
        })?;
        // The weights, their copy in tensors, two copies of the gradient, a packed copy and Adam's two moments.
        let floats = 7.0 * plan.length() as f64 + plan.kept() * (self.batch * self.unroll * layout.points()) as f64;
        let megabytes = OVERHEAD + 4e-6 * floats;
        require(megabytes <= MEMORY_LIMIT, || {
            format!(
                "training would take about {megabytes:.0} MB, and the limit is {MEMORY_LIMIT:.0} MB; \
                 lower the width, the modes, the batch or the unrolled steps"
            )
        })?;
        Ok(Needs { weights, megabytes })
    }
}
