//! What is to be predicted, the data for it, and the trivial answers to beat.

mod baselines;
mod corpus;
mod course;
mod outbreak;
mod packed;
mod recipe;
mod reports;
mod score;
mod symmetry;

use serde::{Deserialize, Serialize};

pub use baselines::Baseline;
pub use corpus::{Corpus, Layout, Window};
pub use course::Course;
pub use outbreak::COUNTS;
pub use recipe::{Part, Recipe};
pub use score::{Score, finite, relative_error};
pub use symmetry::Symmetry;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    #[default]
    Burgers,
    Kdv,
    Ks,
    NavierStokes,
    Curing,
    Epidemic,
}

impl Task {
    pub const ALL: [Self; 6] = [Self::Burgers, Self::Kdv, Self::Ks, Self::NavierStokes, Self::Curing, Self::Epidemic];

    /// As on the command line and in file names.
    pub fn name(self) -> &'static str {
        ["burgers", "kdv", "ks", "navier-stokes", "curing", "epidemic"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Burgers", "Korteweg-de Vries", "Kuramoto-Sivashinsky", "Navier-Stokes", "Curing front", "Epidemic"]
            [self as usize]
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Burgers => "From a random wave at t = 0, predict the steepened wave at t = 1.",
            Self::Kdv => "From a random wave at t = 0, predict the dispersed wave at t = 1.",
            Self::Ks => "From one frame of a chaotic flame front, predict the next ten.",
            Self::NavierStokes => "From a stirred fluid's vorticity up to t = 10, predict it up to t = 20.",
            Self::Curing => "From ten frames of a curing resin's temperature, predict the next ten.",
            Self::Epidemic => "From 14 days of each region's cumulative counts, predict the next 7.",
        }
    }

    /// How many frames are given.
    pub fn context(self) -> usize {
        match self {
            Self::Burgers | Self::Kdv | Self::Ks => 1,
            Self::NavierStokes | Self::Curing => 10,
            Self::Epidemic => 14,
        }
    }

    /// How many frames are to be predicted.
    pub fn horizon(self) -> usize {
        match self {
            Self::Burgers | Self::Kdv => 1,
            Self::Ks | Self::NavierStokes | Self::Curing => 10,
            Self::Epidemic => 7,
        }
    }

    /// That of its built-in data.
    pub fn layout(self) -> Layout {
        match self.recipe() {
            Some(recipe) => recipe.layout(1),
            None => Layout { fields: COUNTS.len(), axes: vec![outbreak::REGIONS] },
        }
    }
}
