//! What the page asks of the training worker, and what it hears back.

use serde::{Deserialize, Serialize};

use super::{Comparison, Reference, Runs, Subject, TermPicture, Trial};
use crate::{
    data::Matching,
    discover::Findings,
    gradient,
    learn::{Settings, Stage, synthetic::Recipe},
};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The bytes of the user's file, for the jobs that follow.
    Table(Vec<u8>),
    /// Drops the job in hand, and readies another without training it.
    Begin {
        serial: u32,
        job: Job,
        called: f64,
    },
    /// Allows so many more steps.
    Advance(u32),
    Pause,
    Look(Look),
    Differentiate {
        serial: u32,
        model: String,
        subject: Subject,
    },
    /// Gives the job just begun the result that it had before, in place of training.
    Restore {
        file: String,
        record: String,
    },
}

/// All that a result depends on. The same job always gives the same result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    pub model: String,
    pub source: Source,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Simulated(Recipe),
    Table { reading: Reading, held_out: f64 },
}

/// How to read the user's table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// Tells one file from the next.
    pub file: u32,
    /// Guessed, if absent.
    pub matching: Option<Matching>,
    pub only_run: Option<usize>,
}

/// What the figures should show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// An entry of the training history; the latest, if absent.
    pub record: Option<usize>,
    pub run: usize,
    /// Which observed state of a field is pictured, and in two dimensions at which frame; the last, if absent.
    pub state: usize,
    pub frame: Option<usize>,
    /// Whether each picture of a field has a colour scale of its own.
    pub magnified: bool,
    /// Counted through the outputs of all networks.
    pub output: usize,
    /// The proposed one, if absent.
    pub candidate: Option<usize>,
    pub trial: Trial,
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub serial: u32,
    pub news: News,
}

/// In the order in which they first come.
#[derive(Serialize, Deserialize)]
pub enum News {
    Preview(Preview),
    Refused(String),
    Ready(Overview),
    /// The steps since the last such news.
    Progress(Vec<Step>, Box<Figures>),
    Trained(Outcome),
    Found(Findings),
    /// The report, as JSON. A restored result has none.
    Finished(String),
    Compared(Comparison),
    Differenced(Reference),
    /// One for each gradient method, in order.
    Differentiated(Result<gradient::Outcome, String>),
}

#[derive(Serialize, Deserialize)]
pub struct Preview {
    pub headers: Vec<String>,
    pub first_rows: Vec<Vec<String>>,
    pub rows: usize,
    pub matching: Matching,
    /// Sentences on how the cells were read.
    pub notes: Vec<String>,
    /// The name of every run, also of those that are not used.
    pub runs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Overview {
    pub simulated: bool,
    /// Sentences on where the data come from, and how the runs start.
    pub notes: Vec<String>,
    pub states: Vec<String>,
    pub runs: Vec<String>,
    /// How many times the first run has.
    pub samples: usize,
    pub baseline_loss: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub seconds: f64,
    pub iteration: usize,
    pub stage: Stage,
    pub loss: f64,
    pub held_out_loss: Option<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Figures {
    pub parameters: Vec<(String, f64)>,
    pub runs: Runs,
    pub term: Option<TermPicture>,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    /// Why training ended.
    pub finish: String,
    pub standard_errors: Vec<(String, f64)>,
    /// The user's model file, with the weights and fitted parameters in it.
    pub file: String,
    /// Why no formula is being looked for, if one should be.
    pub no_search: Option<String>,
    /// With `file`, what [`Request::Restore`] needs.
    pub record: String,
}
