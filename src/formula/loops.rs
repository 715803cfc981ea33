//! Loops over planes of cells, written so that they compile to SIMD.

use wide::f64x4;

/// Sets each value of `out` from its old value and the same cell of each input.
#[inline(always)]
pub fn each<const N: usize>(out: &mut [f64], inputs: [&[f64]; N], rule: impl Fn(f64, [f64; N]) -> f64) {
    // Plain loops, as the array helpers are not always inlined, which hides the lengths.
    let (length, mut inputs) = (out.len(), inputs);
    for input in &mut inputs {
        *input = &input[..length];
    }
    for cell in 0..length {
        let mut values = [0.0; N];
        for k in 0..N {
            values[k] = inputs[k][cell];
        }
        out[cell] = rule(out[cell], values);
    }
}

/// out = offset + Σ factor·input, in as few passes as possible.
#[inline]
pub fn weighted_sum<'a>(out: &mut [f64], offset: f64, terms: impl IntoIterator<Item = (f64, &'a [f64])>) {
    match out.len() {
        1 => short_sum::<1>(out, offset, terms),
        2 => short_sum::<2>(out, offset, terms),
        3 => short_sum::<3>(out, offset, terms),
        4 => short_sum::<4>(out, offset, terms),
        5 => short_sum::<5>(out, offset, terms),
        6 => short_sum::<6>(out, offset, terms),
        _ => long_sum(out, offset, &mut terms.into_iter()),
    }
}

/// The few states of an ODE stay in registers.
#[inline(always)]
fn short_sum<'a, const N: usize>(out: &mut [f64], offset: f64, terms: impl IntoIterator<Item = (f64, &'a [f64])>) {
    let mut sums = [offset; N];
    terms.into_iter().for_each(|(factor, values)| {
        sums.iter_mut().zip(&values[..N]).for_each(|(sum, value)| *sum += factor * value);
    });
    out.copy_from_slice(&sums);
}

fn long_sum<'a>(out: &mut [f64], offset: f64, terms: &mut impl Iterator<Item = (f64, &'a [f64])>) {
    #[inline(never)]
    fn pass<const N: usize>(out: &mut [f64], offset: Option<f64>, terms: &[(f64, &[f64])]) {
        let factors: [f64; N] = std::array::from_fn(|k| terms[k].0);
        let inputs: [&[f64]; N] = std::array::from_fn(|k| terms[k].1);
        let add = |start: f64, values: [f64; N]| (0..N).fold(start, |sum, k| sum + factors[k] * values[k]);
        match offset {
            Some(offset) => each(out, inputs, |_, values| add(offset, values)),
            None => each(out, inputs, add),
        }
    }
    let mut offset = Some(offset);
    let mut group: [(f64, &[f64]); 5] = [(0.0, &[]); 5];
    loop {
        let count = group.iter_mut().zip(&mut *terms).map(|(place, term)| *place = term).count();
        match (count, offset) {
            (0, None) => (),
            (0, Some(offset)) => out.fill(offset),
            (1, _) => pass::<1>(out, offset, &group),
            (2, _) => pass::<2>(out, offset, &group),
            (3, _) => pass::<3>(out, offset, &group),
            (4, _) => pass::<4>(out, offset, &group),
            _ => pass::<5>(out, offset, &group),
        }
        if count < group.len() {
            return;
        }
        offset = None;
    }
}

/// Fills `out` from the start of `values`. A browser's own copying is slow to begin, which tells for a few numbers.
#[inline]
pub fn copy(out: &mut [f64], values: &[f64]) {
    match out {
        [a] => *a = values[0],
        [a, b] => [*a, *b] = [values[0], values[1]],
        [a, b, c] => [*a, *b, *c] = [values[0], values[1], values[2]],
        [a, b, c, d] => [*a, *b, *c, *d] = [values[0], values[1], values[2], values[3]],
        _ => out.copy_from_slice(&values[..out.len()]),
    }
}

/// sum += factor × values
#[inline]
pub fn add_scaled(factor: f64, values: &[f64], sum: &mut [f64]) {
    let length = sum.len().min(values.len());
    let ((sums, sum_rest), (fours, rest)) = (sum[..length].as_chunks_mut::<4>(), values[..length].as_chunks::<4>());
    for (total, four) in sums.iter_mut().zip(fours) {
        *total = (f64x4::from_array(*total) + f64x4::from_array(*four) * factor).to_array();
    }
    sum_rest.iter_mut().zip(rest).for_each(|(total, value)| *total += factor * value);
}

/// The inner product of two slices of one length.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
    let lanes =
        left.iter().zip(right).fold(f64x4::ZERO, |sum, (a, b)| sum + f64x4::from_array(*a) * f64x4::from_array(*b));
    left_rest.iter().zip(right_rest).fold(lanes.reduce_add(), |sum, (a, b)| sum + a * b)
}
