//! A solved set as bytes, for the tasks whose data would keep the user waiting.
//!
//! The training series and then the test series are rounded to 16 bits, and differenced along each axis and in time.
//! That leaves small numbers, whose low bytes and then high bytes are deflated.

use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};

use super::{Corpus, Part};
use crate::operators::{OperatorError, Result};

/// Added to each difference, so that small ones of either sign have the same high byte.
const OFFSET: i16 = 128;

impl Corpus {
    /// How far apart a value's neighbours lie: along each axis, and in time.
    fn lags(&self) -> Vec<usize> {
        (0..=self.layout.axes.len()).map(|axes| self.layout.axes[..axes].iter().product()).collect()
    }

    /// `None` for a task whose data are solved when they are needed.
    pub fn pack(&self) -> Option<Vec<u8>> {
        let (step, values) = (self.task.recipe()?.rounding?, self.training.iter().chain(&self.test).flatten());
        let mut numbers: Vec<i16> = values.map(|value| (value / step).round() as i16).collect();
        for lag in self.lags() {
            (lag..numbers.len()).rev().for_each(|at| numbers[at] = numbers[at].wrapping_sub(numbers[at - lag]));
        }
        let plane = |byte: usize| numbers.iter().map(move |number| number.wrapping_add(OFFSET).to_le_bytes()[byte]);
        Some(compress_to_vec(&plane(0).chain(plane(1)).collect::<Vec<_>>(), 9))
    }

    /// Takes all its series from what [`Corpus::pack`] gave.
    pub fn unpack(&mut self, packed: &[u8]) -> Result<()> {
        let damaged = || OperatorError::BadInput(format!("the data set for `{}` is damaged", self.task.name()));
        let (recipe, step) =
            self.task.recipe().and_then(|recipe| Some((recipe, recipe.rounding?))).ok_or_else(damaged)?;
        let (length, training) = (recipe.frames * self.layout.values(), recipe.count(Part::Training));
        let count = length * (training + recipe.count(Part::Test));
        let bytes = decompress_to_vec_with_limit(packed, 2 * count).ok().filter(|bytes| bytes.len() == 2 * count);
        let bytes = bytes.ok_or_else(damaged)?;
        let number = |at: usize| i16::from_le_bytes([bytes[at], bytes[count + at]]).wrapping_sub(OFFSET);
        let mut numbers: Vec<i16> = (0..count).map(number).collect();
        for lag in self.lags() {
            (lag..count).for_each(|at| numbers[at] = numbers[at].wrapping_add(numbers[at - lag]));
        }
        let series = |numbers: &[i16]| numbers.iter().map(|&number| f32::from(number) * step).collect();
        self.training = numbers.chunks(length).map(series).collect();
        self.test = self.training.split_off(training);
        Ok(())
    }
}
