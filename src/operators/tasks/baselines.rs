//! Predictions that need no training.

use serde::{Deserialize, Serialize};

use super::{Corpus, Score, Window};
use crate::operators::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub name: String,
    pub score: Score,
}

impl Corpus {
    /// The best first.
    pub fn baselines(&self, horizon: usize) -> Result<Vec<Baseline>> {
        let (windows, size, context) = (self.windows(horizon), self.layout.values(), self.task.context());
        let frame_before = |window: &Window, back: usize| window.given[(context - 1 - back) * size..][..size].to_vec();
        let repeated = windows.iter().map(|window| frame_before(window, 0).repeat(horizon)).collect();
        let other = if let Some(recipe) = self.task.recipe() {
            let mut course = recipe.linear_part()?;
            let solve = |window: &Window| {
                course.restart(recipe.time(window.start + context - 1), &frame_before(window, 0))?;
                course.take(horizon)
            };
            ("The linear part alone", windows.iter().map(solve).collect::<Result<Vec<_>>>()?)
        } else {
            let extend = |window: &Window| {
                let (last, earlier) = (frame_before(window, 0), frame_before(window, 7));
                let value = |day: usize, at: usize| last[at] + day as f32 * (last[at] - earlier[at]) / 7.0;
                (0..horizon * size).map(|index| value(index / size + 1, index % size)).collect()
            };
            ("Last week's slope", windows.iter().map(extend).collect())
        };
        let mut baselines = [("Repeat the last frame", repeated), other].map(|(name, predictions)| Baseline {
            name: name.into(),
            score: Score::new(&windows, &predictions, horizon),
        });
        baselines.sort_by(|one, another| one.score.error.total_cmp(&another.score.error));
        Ok(baselines.into())
    }
}
