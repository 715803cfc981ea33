//! AdamW (Loshchilov and Hutter 2019) in one pass over the weights, where burn's takes a dozen.

use std::ops::Range;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.99;
const DECAY: f32 = 1e-4;
/// The share of the run over which the rate rises from zero.
const WARM_UP: f64 = 0.02;

/// The rate, as a share of its peak, at this share of the run.
pub fn cosine_annealing(progress: f64) -> f64 {
    (0.05 + progress / WARM_UP).min(0.5 + 0.5 * (std::f64::consts::PI * progress).cos())
}

pub struct AdamW {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl AdamW {
    pub fn new(length: usize) -> Self {
        Self { means: vec![0.0; length], squares: vec![0.0; length], steps: 0 }
    }

    pub fn step(
        &mut self,
        weights: &mut [f32],
        gradient: &[f32],
        parts: impl Iterator<Item = Range<usize>>,
        rate: f32,
    ) {
        self.steps += 1;
        let size = rate * (1.0 - MEMORY.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        for part in parts {
            let moments = self.means[part.clone()].iter_mut().zip(&mut self.squares[part.clone()]);
            for ((weight, slope), (mean, square)) in weights[part.clone()].iter_mut().zip(&gradient[part]).zip(moments)
            {
                // The tiny terms keep a dead unit's moments from fading into slow subnormal numbers.
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + 1e-30;
                *square = MEMORY * *square + (1.0 - MEMORY) * (slope * slope + 1e-18);
                *weight = *weight * (1.0 - rate * DECAY) - size * *mean / square.sqrt();
            }
        }
    }
}
