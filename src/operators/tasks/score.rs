//! Relative L2 errors.

use serde::{Deserialize, Serialize};

use super::Window;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Over all of a window's frames, then averaged over the windows. Infinite if a prediction blew up.
    pub error: f64,
    pub by_step: Vec<f64>,
}

/// ‖prediction − truth‖ / ‖truth‖.
pub fn relative_error(prediction: &[f32], truth: &[f32]) -> f64 {
    let (mut miss, mut size) = (0.0, f64::MIN_POSITIVE);
    for (&guess, &value) in prediction.iter().zip(truth) {
        miss += f64::from(guess - value).powi(2);
        size += f64::from(value).powi(2);
    }
    if miss.is_nan() { f64::INFINITY } else { (miss / size).sqrt() }
}

/// An error that JSON can hold: `None` if the prediction blew up.
pub fn finite(error: f64) -> Option<f64> {
    error.is_finite().then_some(error)
}

impl Score {
    pub fn new(windows: &[Window], predictions: &[Vec<f32>], horizon: usize) -> Self {
        let mean = |first: usize, frames: usize| {
            let error = |(window, prediction): (&Window, &Vec<f32>)| {
                let size = window.truth.len() / horizon;
                let range = first * size..(first + frames) * size;
                relative_error(&prediction[range.clone()], &window.truth[range])
            };
            windows.iter().zip(predictions).map(error).sum::<f64>() / windows.len() as f64
        };
        Self { error: mean(0, horizon), by_step: (0..horizon).map(|step| mean(step, 1)).collect() }
    }
}
