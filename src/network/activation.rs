//! The hidden units' nonlinearities.

use serde::{Deserialize, Serialize};
use wide::f64x4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    #[default]
    Tanh,
    Sigmoid,
    Softplus,
    Relu,
}

impl Activation {
    pub const ALL: [Self; 4] = [Self::Tanh, Self::Sigmoid, Self::Softplus, Self::Relu];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tanh => "tanh",
            Self::Sigmoid => "sigmoid",
            Self::Softplus => "softplus",
            Self::Relu => "relu",
        }
    }

    pub(super) fn apply(self, values: &mut [f64]) {
        match self {
            Self::Tanh => map_lanes(values, tanh),
            Self::Sigmoid => map_lanes(values, |x| tanh(x * 0.5) * 0.5 + 0.5),
            Self::Softplus => map_lanes(values, |x| ramp(x) + ((-x.abs()).exp() + 1.0).ln()),
            Self::Relu => map_lanes(values, ramp),
        }
    }

    /// Multiplies each of `slopes` by the derivative at the point where the activation was `values`.
    pub(super) fn chain(self, values: &[f64], slopes: &mut [f64]) {
        let pairs = slopes.iter_mut().zip(values);
        match self {
            Self::Tanh => pairs.for_each(|(slope, a)| *slope *= 1.0 - a * a),
            Self::Sigmoid => pairs.for_each(|(slope, a)| *slope *= a * (1.0 - a)),
            Self::Softplus => pairs.for_each(|(slope, a)| *slope *= 1.0 - (-a).exp()),
            Self::Relu => pairs.for_each(|(slope, &a)| *slope *= f64::from(a > 0.0)),
        }
    }
}

fn map_lanes(values: &mut [f64], function: impl Fn(f64x4) -> f64x4) {
    let (chunks, rest) = values.as_chunks_mut();
    for chunk in chunks {
        *chunk = function(f64x4::from_array(*chunk)).to_array();
    }
    if !rest.is_empty() {
        let padded = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0));
        rest.copy_from_slice(&function(f64x4::from_array(padded)).as_array()[..rest.len()]);
    }
}

/// max(x, 0), in a form that lets a NaN through.
fn ramp(x: f64x4) -> f64x4 {
    (x + x.abs()) * 0.5
}

/// Accurate to 1e-15 with a single division, which makes it several times quicker than going through `exp`.
///
/// With 2x = n ln 2 + r, e^2x = 2ⁿ (p + q) / (p − q), where p + q is the numerator of e^r's [5/5] Padé approximant.
#[inline(always)]
fn tanh(x: f64x4) -> f64x4 {
    // Adding 1.5 × 2⁵² rounds to an integer and leaves it, with the exponent's bias, in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    let limit = f64x4::splat(20.0);
    // The second term brings back a NaN that clamping would hide.
    let doubled = x.fast_min(limit).fast_max(-limit) * 2.0 + x * 0.0;
    let rounded = doubled * std::f64::consts::LOG2_E + ROUNDER;
    let r = doubled - (rounded - ROUNDER) * std::f64::consts::LN_2;
    let power = f64x4::from_bits(rounded.to_bits() << 52);
    let square = r * r;
    let p = (square * 30.0 + 3360.0) * square + 30240.0;
    let q = ((square + 420.0) * square + 15120.0) * r;
    let (below, above) = (power - 1.0, power + 1.0);
    (below * p + above * q) / (above * p + below * q)
}
