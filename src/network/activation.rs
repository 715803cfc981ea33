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
            Self::Tanh => map_lanes(values, tanh()),
            Self::Sigmoid => {
                let tanh = tanh();
                map_lanes(values, |x| tanh(x * 0.5) * 0.5 + 0.5)
            }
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

/// Within 1e-15, with a single division, which makes it several times quicker than going through `exp`.
///
/// With 2x = (n + r) ln 2, e^2x = 2ⁿ (p + q) / (p − q), where p + q is the numerator of 2^r's [5/5] Padé approximant.
fn tanh() -> impl Fn(f64x4) -> f64x4 {
    const L: f64 = std::f64::consts::LN_2;
    // Adding 1.5 × 2⁵² rounds to an integer and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    const P: [f64; 3] = [30240.0 / (L * L * L * L * L), 3360.0 / (L * L * L), 30.0 / L];
    const Q: [f64; 2] = [15120.0 / (L * L * L * L), 420.0 / (L * L)];
    // Browsers build a vector constant anew at each use, which costs more than reading one.
    let [scale, most, least, rounder, p0, p1, p2, q0, q1] =
        std::hint::black_box(&[2.0 / L, 60.0, -60.0, ROUNDER, P[0], P[1], P[2], Q[0], Q[1]]).map(f64x4::splat);
    #[inline(always)]
    move |x| {
        let y = x * scale;
        // These comparisons let a NaN through.
        let y = most.simd_lt(y).select(most, y);
        let y = y.simd_lt(least).select(least, y);
        let rounded = y + rounder;
        let r = y - (rounded - rounder);
        let square = r * r;
        let (p, q) = ((square * p2 + p1) * square + p0, ((square + q1) * square + q0) * r);
        let (above, below) = (f64x4::from_bits((p + q).to_bits() + (rounded.to_bits() << 52)), p - q);
        (above - below) / (above + below)
    }
}
