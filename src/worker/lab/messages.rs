//! What the Operators tab and its worker say to each other.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::operators::experiments::{Comparison, Experiment};
use crate::operators::inspect::{Example, Race, Refined, Spectrum, WeightPicture};
use crate::operators::tasks::{Baseline, Layout, Score, Task};
use crate::operators::{Design, Record, Training};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// With the task's ready-made set, if it has one.
    Open {
        task: Task,
        #[serde(with = "serde_bytes")]
        set: Option<Vec<u8>>,
    },
    /// Epidemic files, each with its name. If they can be read, the number comes back in [`Reply::Accepted`].
    Reports(usize, Vec<(String, ByteBuf)>),
    /// A weights file, and the label of its row if it is to have a new one.
    Load {
        #[serde(with = "serde_bytes")]
        weights: Vec<u8>,
        label: Option<String>,
    },
    View(View),
    Train(Design, Training),
    /// Goes on with an unfinished run.
    Resume(Saved),
    /// On the open task, with this many steps for each run.
    Experiment(Experiment, usize),
    Pause(bool),
    /// Ends the job, and keeps what has been learned so far.
    Cancel,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum View {
    Test(usize),
    /// That test window on a finer grid.
    Finer(usize),
    Drawing(Vec<f32>),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Accepted(usize),
    Data(Data),
    Shown(Task, Shown),
    /// `None` once the job is over.
    Progress(Option<Progress>),
    Curve(Task, Vec<Record>),
    /// The run in training, as it stands.
    Draft(Saved),
    Scored(Scored),
    Comparisons(Experiment, Vec<Comparison>),
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub task: Task,
    pub layout: Layout,
    pub regions: Vec<String>,
    pub source: String,
    pub windows: usize,
    pub baselines: Vec<Baseline>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    Test(Example),
    Finer(Refined),
    Race(Race),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub stage: String,
    pub share: f64,
    pub seconds_left: f64,
}

/// An operator's marks on the whole test set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    pub task: Task,
    /// Its new row in the table.
    pub run: Option<Saved>,
    pub score: Score,
    /// What predicting the test set took.
    pub seconds: f64,
    pub spectrum: Option<Spectrum>,
    pub pictures: Vec<WeightPicture>,
}

/// A run with its weights file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub run: Run,
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
}

/// A row of the table of runs. The browser keeps these as JSON, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub task: Task,
    pub label: String,
    /// The data that it was scored on.
    pub source: String,
    pub weights: usize,
    /// `None` if it blew up, or is unfinished.
    pub error: Option<f64>,
    /// `None` if it was loaded.
    pub history: Option<History>,
    /// Until it has been trained and scored: the settings with which to go on.
    #[serde(default)]
    pub unfinished: Option<Training>,
}

/// How a run was trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub steps: usize,
    pub seconds: f64,
    /// Spent solving for training data beforehand.
    pub generation_seconds: f64,
    pub curve: Vec<Record>,
}

impl Run {
    /// Errors on different reports cannot be compared.
    pub fn is_on(&self, data: &Data) -> bool {
        self.task == data.task && (data.task != Task::Epidemic || self.source == data.source)
    }

    pub fn curve(&self) -> Vec<Record> {
        self.history.iter().flat_map(|history| history.curve.clone()).collect()
    }
}

impl Default for View {
    fn default() -> Self {
        Self::Test(0)
    }
}

impl Shown {
    pub fn example(&self) -> &Example {
        match self {
            Self::Test(example) | Self::Finer(Refined { example, .. }) | Self::Race(Race { example, .. }) => example,
        }
    }
}
