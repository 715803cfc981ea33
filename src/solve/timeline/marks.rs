//! Checkpoints along a run: close together near the playhead, and evenly spread elsewhere.

use crate::solve::Checkpoint;

/// Marks thin out with their distance from the playhead, up to this share of the run.
const NEARBY: f64 = 1.0 / 32.0;

pub struct Mark {
    pub time: f64,
    /// How many edits had been made.
    pub applied: usize,
    /// The work done since the start. Gaps are measured in work, since that is what a replay costs.
    pub work: f64,
    pub checkpoint: Checkpoint,
}

#[derive(Default)]
pub struct Marks(Vec<Mark>);

impl Marks {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|mark| size_of_val(mark.checkpoint.state())).sum()
    }

    /// The last one strictly before `time`: a frame needs the whole step that ends at or after it.
    pub fn before(&self, time: f64) -> Option<&Mark> {
        self.0[..self.0.partition_point(|mark| mark.time < time)].last()
    }

    pub fn distance_from(&self, work: f64) -> f64 {
        let next = self.0.partition_point(|mark| mark.work <= work);
        let before = next.checked_sub(1).map_or(0.0, |index| self.0[index].work);
        self.0.get(next).map_or(f64::INFINITY, |mark| mark.work - work).min(work - before)
    }

    pub fn insert(&mut self, new: Mark) {
        self.0.insert(self.0.partition_point(|mark| mark.work < new.work), new);
    }

    /// Takes away those from `time` on.
    pub fn split_off(&mut self, time: f64) -> Self {
        Self(self.0.split_off(self.0.partition_point(|mark| mark.time < time)))
    }

    pub fn append(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }

    /// Drops the one that will be missed least by a playhead at this much work.
    pub fn thin(&mut self, playhead: f64) {
        let Some(last) = self.0.last() else { return };
        let loss = |index: usize| {
            let gap = self.0[index + 1].work - index.checked_sub(1).map_or(0.0, |before| self.0[before].work);
            gap / (self.0[index].work - playhead).abs().min(NEARBY * last.work)
        };
        let least = (0..self.0.len() - 1).min_by(|&one, &other| loss(one).total_cmp(&loss(other)));
        self.0.remove(least.unwrap_or(0));
    }
}
