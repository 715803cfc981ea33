//! A task's training and test data.

use super::{Part, Task};
use crate::operators::Result;
use serde::{Deserialize, Serialize};

/// The shape of one frame, which is laid out `[field][point]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub fields: usize,
    /// The points along each axis. The last varies fastest.
    pub axes: Vec<usize>,
}

impl Layout {
    pub fn points(&self) -> usize {
        self.axes.iter().product()
    }

    pub fn values(&self) -> usize {
        self.fields * self.points()
    }
}

/// Series of frames. No frame that a test asks for is in a training series.
#[derive(Clone, Debug, PartialEq)]
pub struct Corpus {
    pub task: Task,
    pub layout: Layout,
    pub training: Vec<Vec<f32>>,
    pub test: Vec<Vec<f32>>,
    /// The names of the points, where they are regions.
    pub regions: Vec<String>,
    /// Where the data come from, in a sentence or two.
    pub source: String,
}

/// One test question and its answer.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    /// The index in its series of the first given frame.
    pub start: usize,
    pub given: &'a [f32],
    pub truth: &'a [f32],
}

impl Corpus {
    /// The simulated outbreak, or else no series yet: see [`Corpus::grow`].
    pub fn new(task: Task) -> Result<Self> {
        let Some(recipe) = task.recipe() else { return Self::outbreak() };
        let (layout, source) = (task.layout(), recipe.summary());
        Ok(Self { task, layout, training: Vec::new(), test: Vec::new(), regions: Vec::new(), source })
    }

    /// How many series a part has, and how many it will have.
    pub fn progress(&self, part: Part) -> (usize, usize) {
        let done = if part == Part::Test { self.test.len() } else { self.training.len() };
        (done, self.task.recipe().map_or(done, |recipe| recipe.count(part)))
    }

    /// Solves for one more trajectory, and says whether one was missing.
    pub fn grow(&mut self, part: Part) -> Result<bool> {
        let (done, wanted) = self.progress(part);
        let Some(recipe) = self.task.recipe().filter(|_| done < wanted) else { return Ok(false) };
        let series = if part == Part::Test { &mut self.test } else { &mut self.training };
        series.push(recipe.trajectory(part, done, 1)?);
        Ok(true)
    }

    pub fn frames(&self, series: &[f32]) -> usize {
        series.len() / self.layout.values()
    }

    /// The test questions that ask for `horizon` frames: one from every day, or from every tenth frame.
    pub fn windows(&self, horizon: usize) -> Vec<Window<'_>> {
        let (size, context) = (self.layout.values(), self.task.context());
        let stride = if self.task == Task::Epidemic { 1 } else { 10 };
        let mut windows = Vec::new();
        for series in &self.test {
            for start in (0..(self.frames(series) + 1).saturating_sub(context + horizon)).step_by(stride) {
                let (given, rest) = series[start * size..].split_at(context * size);
                windows.push(Window { start, given, truth: &rest[..horizon * size] });
            }
        }
        windows
    }
}
