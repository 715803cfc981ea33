//! What the page and the solver worker say to each other.

use serde::{Deserialize, Serialize};

use crate::solve::timeline::{Cells, Edit, Film, Traces};

#[derive(Serialize, Deserialize)]
pub enum Request {
    Show(Show),
    /// Solves a model file afresh.
    Simulate(String),
}

/// All that defines a frame, so that it never matters what the worker heard before.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Show {
    pub serial: u32,
    pub model: String,
    pub edits: Vec<Edit>,
    /// As shares of the domain.
    pub probe: Option<[f64; 2]>,
    pub time: f64,
    /// During play, a later time to get as near to as one frame's work allows. Otherwise `time`.
    pub hoped: f64,
    /// The version of the [`Past`] that the page has.
    pub past_seen: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Frame(Box<Frame>),
    /// The request of this serial cannot be solved at all.
    Refused(u32, String),
    Stability(Stability),
    Simulated(Result<Simulation, String>),
}

#[derive(Serialize, Deserialize)]
pub struct Frame {
    pub serial: u32,
    pub time: f64,
    /// False for a preview, which an exact frame follows.
    pub exact: bool,
    /// `[state][cell]`
    pub fields: Vec<Cells>,
    /// Each state's least and greatest value at the start.
    pub first_ranges: Vec<(f64, f64)>,
    pub probe_cell: usize,
    /// Absent if the page has it already.
    pub past: Option<Past>,
    pub failure: Option<Failure>,
    pub timeline_bytes: usize,
}

/// The run over the stretch of time that the charts show.
#[derive(Default, Serialize, Deserialize)]
pub struct Past {
    pub version: u32,
    pub window: (f64, f64),
    pub traces: Traces,
    /// The same model without its events, if it animates a mass.
    pub unkicked: Option<Traces>,
    /// For each state on show, in one dimension.
    pub films: Vec<Film>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    /// The last time that has a frame.
    pub time: f64,
    pub message: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Stability {
    /// Wavelengths from the shortest, each with its growth rate. Empty without a steady state.
    pub growth: Vec<(f64, f64)>,
    /// Indices into [`REGIONS`](super::REGIONS), laid out `[across][up]`. Empty without a map.
    pub regions: Vec<Option<u8>>,
    /// Whether those only hold the place of a map that is still being drawn.
    pub is_provisional: bool,
}

impl Stability {
    pub fn has_figures(&self) -> bool {
        !self.growth.is_empty() || !self.regions.is_empty()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Simulation {
    pub seconds: f64,
    pub csv: String,
}
