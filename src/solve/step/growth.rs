//! How much the step size changes after an attempt, whose error is in units of the tolerance.

/// Takes the error and length of this step and of the last. A proportional-integral controller
/// (Gustafsson 1991) is steady at the edge of stability. Where steps have to keep shrinking, their
/// trend is followed (Gustafsson 1994), or every other one would fail.
#[inline]
pub fn after_success((error, h): (f64, f64), (last_error, last_h): (f64, f64), order: f64) -> f64 {
    let (now, before) = (log2(error.max(1e-10)), log2(last_error.max(1e-3)));
    let steady = 0.9 * exp2((0.2 * before - 0.85 * now) * order.recip());
    if h > last_h || last_error < 0.1 {
        return steady;
    }
    steady.min((0.95 * h / last_h * exp2((before - 2.0 * now) * order.recip())).max(0.7))
}

pub fn after_failure(error: f64, order: f64) -> f64 {
    if error.is_finite() { (0.85 * exp2(-log2(error) / order)).max(0.1) } else { 0.25 }
}

// Within 1%, which is plenty here. Exact powers would take a fifth of a small ODE's time.

const MANTISSA: u32 = f64::MANTISSA_DIGITS - 1;

fn log2(x: f64) -> f64 {
    let share = f64::from_bits(x.to_bits() & ((1 << MANTISSA) - 1) | 1f64.to_bits()) - 1.0;
    f64::from((x.to_bits() >> MANTISSA) as i32 - 1023) + share * (1.3466 - 0.3466 * share)
}

fn exp2(x: f64) -> f64 {
    let whole = x.floor();
    let share = x - whole;
    f64::from_bits(((whole as i32 + 1023) as u64) << MANTISSA) * (1.0 + share * (0.6602 + 0.3398 * share))
}
