//! Everything that the user has chosen. Links hold it, and Undo goes back to it.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::learn;
pub use crate::lesson::Tab;
use crate::{solve::timeline::Edit, worker::training::Subject};

#[derive(Clone, Default, PartialEq)]
pub struct Session {
    pub state: Rc<State>,
    pub playback: Playback,
    /// How many had been opened before it.
    pub serial: u32,
}

/// What changes only when the user acts.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// The last good model file, with the parameters that the run starts from.
    pub model: String,
    /// A later version of it that has a mistake.
    pub draft: Option<String>,
    pub tab: Tab,
    pub editing: bool,
    /// Which of the states on show is drawn large.
    pub featured: usize,
    /// The probe's place, as shares of the domain, if it has been moved.
    pub probe: Option<[f64; 2]>,
    pub learn: learn::Settings,
    pub gradient: Option<Subject>,
    /// The Operators tab's settings: the text of a JSON object, or empty.
    pub lab: String,
}

/// The run, and where in it the page is.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Playback {
    pub edits: Rc<Vec<Edit>>,
    pub time: f64,
    /// The latest time that this run has got to.
    pub reached: f64,
    pub playing: bool,
    pub speed: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { edits: Rc::default(), time: 0.0, reached: 0.0, playing: true, speed: 1.0 }
    }
}
