//! The exponential, the logarithm and powers over planes of cells, written so that they compile to SIMD.

use super::each;

/// Adding it rounds a number to a whole one, which then sits in the low bits.
const ROUNDER: f64 = 6755399441055744.0;
/// ln 2 in two parts, so that whole multiples of the first are exact.
const LN_2: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];

/// Σ coefficientₖ·xᵏ, as two chains that can run side by side.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, pairs: [[f64; 2]; N]) -> f64 {
    let (square, [mut even, mut odd]) = (x * x, pairs[N - 1]);
    for k in 2..=N {
        (even, odd) = (even * square + pairs[N - k][0], odd * square + pairs[N - k][1]);
    }
    even + x * odd
}

/// Without branches, and good to a few units in the last place, for |x| < 700.
#[inline(always)]
fn moderate_exp(x: f64) -> f64 {
    const TAYLOR: [[f64; 2]; 7] = [
        [1.0, 1.0],
        [1.0 / 2.0, 1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [1.0 / 720.0, 1.0 / 5040.0],
        [1.0 / 40320.0, 1.0 / 362880.0],
        [1.0 / 3628800.0, 1.0 / 39916800.0],
        [1.0 / 479001600.0, 1.0 / 6227020800.0],
    ];
    let shifted = x * std::f64::consts::LOG2_E + ROUNDER;
    let twos = shifted - ROUNDER;
    polynomial(x - twos * LN_2[0] - twos * LN_2[1], TAYLOR) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

/// The same, for positive normal numbers: log m = 2·atanh((m − 1)/(m + 1)), with m near 1.
#[inline(always)]
fn moderate_log(x: f64) -> f64 {
    const ATANH: [[f64; 2]; 5] = [
        [2.0, 2.0 / 3.0],
        [2.0 / 5.0, 2.0 / 7.0],
        [2.0 / 9.0, 2.0 / 11.0],
        [2.0 / 13.0, 2.0 / 15.0],
        [2.0 / 17.0, 2.0 / 19.0],
    ];
    let low = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    let bits = x.to_bits().wrapping_add(1f64.to_bits() - low);
    let twos = f64::from_bits(ROUNDER.to_bits() + (bits >> 52)) - (ROUNDER + 1023.0);
    let mantissa = f64::from_bits((bits & ((1 << 52) - 1)) + low);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    twos * LN_2[0] + (ratio * polynomial(ratio * ratio, ATANH) + twos * LN_2[1])
}

/// Applies `fast` to every cell, then mends those whose argument it does not `cover`.
#[inline(always)]
fn mostly(
    out: &mut [f64],
    input: &[f64],
    covers: impl Fn(f64) -> bool,
    fast: impl Fn(f64) -> f64,
    exact: impl Fn(usize) -> f64,
) {
    each(out, [input], |_, [x]| fast(x));
    if !input.iter().fold(true, |all, &x| all & covers(x)) {
        (0..out.len()).filter(|&cell| !covers(input[cell])).for_each(|cell| out[cell] = exact(cell));
    }
}

pub fn exp(out: &mut [f64], x: &[f64]) {
    mostly(out, x, |x| x.abs() < 700.0, moderate_exp, |cell| x[cell].exp());
}

pub fn log(out: &mut [f64], x: &[f64]) {
    mostly(out, x, |x| (f64::MIN_POSITIVE..=f64::MAX).contains(&x), moderate_log, |cell| x[cell].ln());
}

pub fn power(out: &mut [f64], base: &[f64], exponent: &[f64], scratch: &mut [f64]) {
    log(scratch, base);
    each(scratch, [exponent], |log, [exponent]| log * exponent);
    mostly(out, scratch, |x| x.abs() < 700.0, moderate_exp, |cell| base[cell].powf(exponent[cell]));
}
