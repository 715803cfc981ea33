//! Measures errors against the tolerance, in a way that does not depend on the states' units.

use std::ops::Range;

use wide::f64x4;

use super::Layout;

/// A field is measured against its present size, plus this share of the largest it has been.
const MEMORY: f64 = 1e-3;
/// A field that starts at zero is taken to have been this share of the smallest other one.
const UNBORN: f64 = 1e-4;

/// The largest magnitude, or infinity if any value is not finite.
#[inline]
pub fn largest(values: &[f64]) -> f64 {
    if let [only] = values {
        return if only.is_nan() { f64::INFINITY } else { only.abs() };
    }
    largest_of_many(values)
}

fn largest_of_many(values: &[f64]) -> f64 {
    let (fours, rest) = values.as_chunks::<4>();
    let (mut most, mut check) = (0.0, 0.0);
    if !fours.is_empty() {
        let (mut maxima, mut checks) = (f64x4::ZERO, f64x4::ZERO);
        for four in fours.iter().copied().map(f64x4::from) {
            (maxima, checks) = (maxima.fast_max(four.abs()), checks + four * f64x4::ZERO);
        }
        (most, check) = (maxima.to_array().into_iter().fold(0.0, f64::max), checks.reduce_add());
    }
    for value in rest {
        (most, check) = (if value.abs() > most { value.abs() } else { most }, check + value * 0.0);
    }
    if check == 0.0 { most } else { f64::INFINITY }
}

/// Ignores a NaN in `b`, as `f64::max` does with a call.
#[inline]
fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// The largest error of any cell, relative to the size of its field.
#[derive(Clone, Debug)]
pub struct Norm {
    /// The fields, then each field's tangents, then the extra numbers.
    segments: Vec<Range<usize>>,
    /// How many of those count towards a step's error.
    controlled: usize,
    tolerance: f64,
    sizes: Vec<f64>,
    pub peaks: Vec<f64>,
}

impl Norm {
    pub fn new(layout: Layout, tolerance: f64, control_all: bool) -> Self {
        let lengths =
            [(layout.cells, layout.fields), (layout.cells * layout.directions, layout.fields), (layout.extra, 1)];
        let lengths = lengths.into_iter().flat_map(|(length, count)| std::iter::repeat_n(length, count));
        let segments: Vec<_> = lengths
            .filter(|&length| length > 0)
            .scan(0, |end, length| {
                *end += length;
                Some(*end - length..*end)
            })
            .collect();
        let zeros = vec![0.0; segments.len()];
        let controlled = if control_all { segments.len() } else { layout.fields };
        Self { segments, controlled, tolerance, sizes: zeros.clone(), peaks: zeros }
    }

    pub fn reset(&mut self, start: &[f64]) {
        self.peaks = self.segments.iter().map(|segment| largest(&start[segment.clone()])).collect();
        let smallest = self.peaks[..self.controlled].iter().copied().filter(|&peak| peak > 0.0).fold(1.0, f64::min);
        self.peaks.iter_mut().filter(|peak| **peak == 0.0).for_each(|peak| *peak = UNBORN * smallest);
    }

    /// Takes the fields' sizes from both ends of a step.
    pub fn weigh(&mut self, start: &[f64], finish: &[f64]) {
        for (size, segment) in self.sizes.iter_mut().zip(&self.segments) {
            *size = greater(largest(&start[segment.clone()]), largest(&finish[segment.clone()]));
        }
    }

    /// `weigh` and `of` in one pass, for an error that `rule` makes of a step's two ends and two more vectors.
    pub fn of_rule(&mut self, inputs: [&[f64]; 4], rule: impl Fn([f64x4; 4]) -> f64x4) -> f64 {
        let mut worst = 0.0;
        for (index, segment) in self.segments.iter().enumerate() {
            let [(a, a_rest), (b, b_rest), (c, c_rest), (d, d_rest)] =
                inputs.map(|input| input[segment.clone()].as_chunks::<4>());
            let [mut sizes, mut errors, mut checks] = [f64x4::ZERO; 3];
            let mut take = |fours: [f64x4; 4]| {
                let error = rule(fours);
                sizes = sizes.fast_max(fours[0].abs().fast_max(fours[1].abs()));
                (errors, checks) = (errors.fast_max(error.abs()), checks + error * f64x4::ZERO);
            };
            for (((&a, &b), &c), &d) in a.iter().zip(b).zip(c).zip(d) {
                take([a.into(), b.into(), c.into(), d.into()]);
            }
            let padded = |rest: &[f64]| f64x4::from(std::array::from_fn(|k| rest.get(k).copied().unwrap_or(0.0)));
            take([a_rest, b_rest, c_rest, d_rest].map(padded));
            if checks.reduce_add() != 0.0 {
                return f64::INFINITY;
            }
            self.sizes[index] = largest(&sizes.to_array());
            if index < self.controlled {
                worst = greater(worst, self.share(index, largest(&errors.to_array())));
            }
        }
        worst / self.tolerance
    }

    /// Remembers the sizes of a step that was accepted.
    pub fn accept(&mut self) {
        self.peaks.iter_mut().zip(&self.sizes).for_each(|(peak, size)| *peak = greater(*peak, *size));
    }

    pub fn of(&self, error: &[f64]) -> f64 {
        self.of_leading(self.controlled, error)
    }

    /// Also of the parts that do not steer the step size.
    pub fn of_all(&self, error: &[f64]) -> f64 {
        self.of_leading(self.segments.len(), error)
    }

    fn of_leading(&self, count: usize, error: &[f64]) -> f64 {
        if !self.sizes.iter().all(|size| size.is_finite()) {
            return f64::INFINITY;
        }
        let share = |index: usize| self.share(index, largest(&error[self.segments[index].clone()]));
        (0..count).map(share).fold(0.0, greater) / self.tolerance
    }

    fn share(&self, segment: usize, error: f64) -> f64 {
        error / (self.sizes[segment] + MEMORY * self.peaks[segment])
    }

    /// How many leading entries `of` looks at.
    pub fn controlled_length(&self) -> usize {
        self.segments[self.controlled - 1].end
    }
}
