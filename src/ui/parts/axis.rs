//! Axes: their ranges and their ticks.

use yew::AttrValue;

use super::number::{rounded, with_digits};
use crate::formula;

#[derive(Clone, Default, PartialEq)]
pub struct Axis {
    pub label: AttrValue,
    pub log: bool,
    /// Fitted to the data when absent.
    pub range: Option<(f64, f64)>,
}

impl Axis {
    pub fn new(label: impl Into<AttrValue>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// The scale that shows `values`, with a little air around them.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>) -> Scale {
        let warp = |value: f64| if self.log { decades(value) } else { value };
        let given = self.range.map(|(low, high)| (warp(low), warp(high)));
        let (low, high) = given.filter(|(low, high)| (high - low).is_normal()).unwrap_or_else(|| {
            let (low, high) = extent(values.map(warp));
            let air = 0.05 * (high - low);
            (low - air, high + air)
        });
        Scale { low, high, log: self.log }
    }
}

/// Out of line, or the compiler takes the logarithm of every point on a linear axis too.
#[inline(never)]
fn decades(value: f64) -> f64 {
    value.log10()
}

/// The span of the finite values, widened where round-off is all that tells them apart.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = formula::extent(values.filter(|value| value.abs() < 1e300));
    let size = low.abs().max(high.abs());
    if low > high || size < 1e-290 {
        (0.0, 1.0)
    } else if high - low < 1e-5 * size {
        (low - 0.1 * size, high + 0.1 * size)
    } else {
        (low, high)
    }
}

/// Maps values to 0..1. On a logarithmic scale `low` and `high` are exponents.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Scale {
    pub low: f64,
    pub high: f64,
    pub log: bool,
}

impl Scale {
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.log { decades(value) } else { value };
        (value - self.low) / (self.high - self.low)
    }

    pub fn value(&self, share: f64) -> f64 {
        let value = self.low + share * (self.high - self.low);
        if self.log { 10f64.powf(value) } else { value }
    }

    /// About `count` round values, each with its label.
    pub fn ticks(&self, count: f64) -> Vec<(f64, String)> {
        let count = count.clamp(2.5, 8.0);
        let values = if !self.log {
            multiples(self.low, self.high, round_step((self.high - self.low) / count))
        } else if self.high - self.low >= (count / 3.0).max(1.5) {
            let step = ((self.high - self.low) / count).ceil();
            multiples(self.low, self.high, step).iter().map(|&power| 10f64.powf(power)).collect()
        } else if self.high - self.low >= 0.7 {
            multiples(self.low - 1.0, self.high, 1.0)
                .iter()
                .flat_map(|&power| [1.0, 2.0, 5.0].map(|lead| lead * 10f64.powf(power)))
                .filter(|&value| (0.0..=1.0).contains(&self.share(value)))
                .collect()
        } else {
            let (low, high) = (self.value(0.0), self.value(1.0));
            multiples(low, high, round_step((high - low) / count))
        };
        // Beside 0.001, an even step reads better as 0.0005 than as a power of ten.
        let is_plain = !self.log && (1e-3..1.0).contains(&self.low.abs().max(self.high.abs()));
        let label =
            |value| if is_plain { rounded(value, 9).to_string().replace('-', "−") } else { with_digits(value, 9) };
        values.into_iter().map(|value| (value, label(value))).collect()
    }
}

/// The nearest of 1, 2 and 5 times a power of ten.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.log10().floor());
    power
        * match step / power {
            ..1.3 => 1.0,
            ..3.0 => 2.0,
            ..7.0 => 5.0,
            _ => 10.0,
        }
}

fn multiples(low: f64, high: f64, step: f64) -> Vec<f64> {
    let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
    (first..=last).take(20).map(|index| index as f64 * step).collect()
}
