//! All that the user has chosen in the tab. A link holds it as JSON, and a lesson sets any part of it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::View;
use crate::operators::experiments::Experiment;
use crate::operators::tasks::{COUNTS, Task};
use crate::operators::{Architecture, Budget, Setup, Training};

pub const MOST_SECONDS: f64 = 3600.0;
pub const MOST_STEPS: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outlook {
    #[default]
    Unseen,
    Finer,
    Drawing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(flatten)]
    pub setup: Setup,
    pub seconds: Option<f64>,
    pub view: Outlook,
    /// Which test window is on show, and how many frames after its last given one.
    pub case: usize,
    pub ahead: Option<usize>,
    /// Empty until a test window has given it a start.
    pub drawing: Vec<f32>,
    /// For the epidemic: which count of which region is drawn.
    pub count: usize,
    pub region: usize,
    pub experiment_steps: [Option<usize>; Experiment::ALL.len()],
}

impl Settings {
    /// What does not suit the task is brought into range.
    pub fn from_json(text: &str) -> serde_json::Result<Self> {
        let mut settings: Self = serde_json::from_str(text)?;
        let task = settings.setup.task;
        settings.choose_model(settings.setup.model);
        settings.seconds = settings.seconds.map(|seconds| seconds.clamp(1.0, MOST_SECONDS));
        settings.count %= COUNTS.len();
        if settings.drawing.len() != task.layout().points() {
            settings.drawing.clear();
        }
        match task.recipe().map(|recipe| (recipe.drawing.0 as f32, recipe.drawing.1 as f32)) {
            // A far larger start would keep the solver busy for hours.
            Some((low, high)) => {
                settings.drawing.iter_mut().for_each(|value| *value = value.clamp(2.0 * low - high, 2.0 * high - low));
            }
            None => settings.view = Outlook::Unseen,
        }
        Ok(settings)
    }

    /// Only what differs from the defaults.
    pub fn to_json(&self) -> String {
        let usual = json!(Self::default());
        let mut fields: Map<String, Value> = json!(self).as_object().cloned().unwrap_or_default();
        fields.retain(|key, value| usual[key] != *value);
        Value::Object(fields).to_string()
    }

    /// The model and its size stay, and the rest starts afresh.
    pub fn choose_task(&mut self, task: Task) {
        let (setup, experiment_steps) =
            (Setup { task, size: self.setup.size, ..Setup::default() }, self.experiment_steps);
        let before = std::mem::replace(self, Self { setup, experiment_steps, ..Self::default() });
        self.choose_model(before.setup.model);
    }

    pub fn choose_model(&mut self, model: Architecture) {
        self.setup.model = if model.suits(self.setup.task) { model } else { Architecture::default() };
    }

    pub fn training(&self) -> Training {
        self.setup.training(self.seconds.map(Budget::Seconds))
    }

    pub fn ahead(&self) -> usize {
        self.ahead.unwrap_or(usize::MAX).min(self.setup.task.horizon())
    }

    pub fn steps_of(&self, experiment: Experiment) -> usize {
        self.experiment_steps[experiment as usize].unwrap_or(experiment.steps()).clamp(1, MOST_STEPS)
    }

    /// What to ask the worker for.
    pub fn view(&self) -> View {
        match self.view {
            Outlook::Finer => View::Finer(self.case),
            Outlook::Drawing if !self.drawing.is_empty() => View::Drawing(self.drawing.clone()),
            _ => View::Test(self.case),
        }
    }
}
