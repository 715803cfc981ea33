//! An operator's marks on the test set, a slice at a time, since a large one can take minutes.

use web_time::Instant;

use super::{Progress, Run, SLICE, Saved, Scored};
use crate::operators::Operator;
use crate::operators::inspect::Spectrum;
use crate::operators::tasks::{Corpus, Score, Task, finite};

/// Scoring that takes fewer seconds than this needs no progress bar.
const BRIEF: f64 = 3.0;

pub struct Scoring {
    /// The operator's new row in the table, if it is to have one.
    pub run: Option<Run>,
    /// Whether the page shows it, and so can pause and cancel it.
    pub is_shown: bool,
    predictions: Vec<Vec<f32>>,
    seconds: f64,
}

impl Scoring {
    pub fn new(run: Option<Run>, is_shown: bool) -> Self {
        Self { run, is_shown, predictions: Vec::new(), seconds: 0.0 }
    }

    /// Does a slice, and gives its progress if more is left.
    pub fn work(&mut self, operator: &Operator, corpus: &Corpus) -> Option<Progress> {
        let (started, horizon) = (Instant::now(), corpus.task.horizon());
        let windows = corpus.windows(horizon);
        let batches = windows[self.predictions.len()..].chunks(operator.batch(&corpus.layout));
        for batch in batches.take_while(|_| started.elapsed() < SLICE) {
            self.predictions.extend(operator.answer(batch, &corpus.layout, horizon));
        }
        self.seconds += started.elapsed().as_secs_f64();
        let share = self.predictions.len() as f64 / windows.len() as f64;
        let seconds_left = self.seconds * (1.0 - share) / share;
        self.is_shown |= seconds_left > BRIEF;
        (share < 1.0).then(|| Progress { stage: "Scoring on the test data".into(), share, seconds_left })
    }

    pub fn conclude(self, operator: &Operator, corpus: &Corpus) -> Scored {
        let (task, horizon) = (corpus.task, corpus.task.horizon());
        let score = Score::new(&corpus.windows(horizon), &self.predictions, horizon);
        let finished = |run| Run { source: corpus.source.clone(), error: finite(score.error), unfinished: None, ..run };
        Scored {
            task,
            run: self.run.map(|run| Saved { run: finished(run), file: operator.to_bytes() }),
            score,
            seconds: self.seconds,
            spectrum: (task != Task::Epidemic).then(|| Spectrum::new(corpus, &self.predictions)),
            pictures: operator.weight_pictures(),
        }
    }
}
