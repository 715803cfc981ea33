//! Frames to a network's inputs, and its outputs back to frames.
//!
//! A network reads the last frame and the changes between frames, each of size about one. That holds the same
//! information as the frames do, but nearly equal inputs would train far more slowly.

use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::Design;
use super::tasks::{Corpus, Task};
use super::tensor::{Grid, Planes, tensor};

/// Laid out `[frame][field][sample][point]`.
pub type Frames = Tensor<4>;

/// The training data's mean and standard deviation, and the typical change from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scales {
    pub mean: f32,
    pub deviation: f32,
    pub change: f32,
}

impl Scales {
    pub fn of(corpus: &Corpus) -> Self {
        fn mean(values: impl Iterator<Item = f32>) -> f32 {
            let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
            (sum / count) as f32
        }
        let (size, values) = (corpus.layout.values(), || corpus.training.iter().flatten().copied());
        let centre = mean(values());
        let pairs = corpus.training.iter().flat_map(|series| series.iter().zip(&series[size..]));
        Self {
            mean: centre,
            deviation: mean(values().map(|value| (value - centre).powi(2))).sqrt(),
            change: mean(pairs.map(|(before, after)| (after - before).powi(2))).sqrt(),
        }
    }
}

/// The next `design.bundle` frames, by a network, from the last `design.history`.
pub fn advance(
    design: &Design,
    scales: Scales,
    frames: Frames,
    grid: &Grid,
    network: impl FnOnce(Planes) -> Planes,
) -> Frames {
    let [history, fields, samples, points] = frames.dims();
    let frame = |back: usize| frames.clone().narrow(0, history - 1 - back, 1);
    let changes =
        (history > 1).then(|| frames.clone().narrow(0, 1, history - 1) - frames.clone().narrow(0, 0, history - 1));
    let constant = |value: f32| tensor(vec![value], [1; 4]);

    // Outputs are `centre + spread × d`, or if residual `last + frames ahead × (trend + step × d)`.
    let (level, centre, spread, step, trend);
    if let (Task::Epidemic, Some(changes)) = (design.task, &changes) {
        // Counts grow without end and regions differ a thousandfold, so each has its own unit: a recent day's change.
        step = changes.clone().detach().abs().mean_dim(0) + 1.0;
        level = step.clone().log() / 4.0 - 1.0;
        (centre, spread) = (frame(0), step.clone() * 7.0);
        trend = Some((frame(0) - frame(7)) / 7.0);
    } else {
        (centre, spread) = if design.revin {
            // Kim and others (2022), without learned gains.
            let mean = |values: Frames| values.mean_dim(3).mean_dim(0);
            let centre = mean(frames.clone().detach());
            (centre.clone(), (mean((frames.clone().detach() - centre).square()) + 1e-5).sqrt())
        } else {
            (constant(scales.mean), constant(scales.deviation))
        };
        level = (frame(0) - centre.clone()) / spread.clone();
        (step, trend) = (spread.clone() * (scales.change / scales.deviation), None);
    }

    let mut planes = vec![level.reshape([fields, grid.total()])];
    planes.extend(changes.map(|changes| (changes / step.clone()).reshape([(history - 1) * fields, grid.total()])));
    planes.extend(design.positional.then(|| grid.coordinates()));
    let output: Frames = network(Tensor::cat(planes, 0)).reshape([design.bundle, fields, samples, points]);
    if !design.residual {
        return output * spread + centre;
    }
    let rate = trend.into_iter().fold(output * step, |rate, trend| rate + trend);
    rate * tensor((1..=design.bundle).map(|ahead| ahead as f32).collect(), [design.bundle, 1, 1, 1]) + frame(0)
}
