//! A solved set as bytes, for the curing front, whose trajectories take seconds each.
//!
//! The training series and then the test series follow one another, as little-endian 16-bit multiples of `STEP`.

use super::{Corpus, Part};
use crate::operators::{Result, require};

/// Reaches ±512 °C.
const STEP: f32 = 1.0 / 64.0;

impl Corpus {
    pub fn pack(&self) -> Vec<u8> {
        let values = self.training.iter().chain(&self.test).flatten();
        values.flat_map(|value| ((value / STEP).round() as i16).to_le_bytes()).collect()
    }

    /// Takes all its series from what [`Corpus::pack`] gave.
    pub fn unpack(&mut self, bytes: &[u8]) -> Result<()> {
        let length = self.task.recipe().map_or(0, |recipe| recipe.frames) * self.layout.values();
        let (training, test) = (self.progress(Part::Training).1, self.progress(Part::Test).1);
        require(length > 0 && bytes.len() == 2 * length * (training + test), || {
            format!("the stored set for `{}` is damaged: it has {} bytes", self.task.name(), bytes.len())
        })?;
        let value = |&pair: &[u8; 2]| f32::from(i16::from_le_bytes(pair)) * STEP;
        self.training = bytes.as_chunks().0.chunks(length).map(|series| series.iter().map(value).collect()).collect();
        self.test = self.training.split_off(training);
        Ok(())
    }
}
