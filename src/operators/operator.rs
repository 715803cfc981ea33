//! A network with its weights, rolled forward in time.

use burn::tensor::Tensor;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::framing::{self, Frames, Scales};
use super::networks::{Network, Ports};
use super::tasks::{Corpus, Layout, Score, Window};
use super::tensor::{Grid, Pass, Plan, tensor, values};
use super::{Design, Result};

/// Prediction takes as many samples at once as leave about this many floats, which stay in the cache.
const BATCH_FLOATS: f64 = 4e6;

pub struct Operator {
    pub design: Design,
    pub scales: Scales,
    pub weights: Vec<f32>,
    pub(super) plan: Plan,
    pub(super) network: Box<dyn Network>,
}

impl Design {
    /// Takes no memory for the weights.
    pub(super) fn build(&self) -> Result<(Plan, Box<dyn Network>)> {
        self.check()?;
        let (mut plan, layout) = (Plan::default(), self.task.layout());
        let network = Ports { design: self, fields: layout.fields, dimensions: layout.axes.len() }.build(&mut plan);
        Ok((plan, network))
    }

    /// How many numbers training fits. A complex weight counts as two.
    pub fn weights(&self) -> Result<usize> {
        Ok(self.build()?.0.trained().map(|range| range.len()).sum())
    }
}

impl Operator {
    pub fn new(design: &Design, scales: Scales, seed: u64) -> Result<Self> {
        let (plan, network) = design.build()?;
        Ok(Self { design: design.clone(), scales, weights: plan.draw(&mut Pcg64::seed_from_u64(seed)), plan, network })
    }

    /// The next frames, and the history moved on to end with them.
    fn advance(&self, pass: &Pass, history: Frames, grid: &Grid) -> [Frames; 2] {
        let Design { history: length, bundle, .. } = self.design;
        let network = |planes| self.network.apply(pass, planes, grid);
        let next = framing::advance(&self.design, self.scales, history.clone(), grid, network);
        [next.clone(), Tensor::cat(vec![history, next], 0).narrow(0, bundle, length)]
    }

    /// How many samples are best predicted at once.
    pub fn batch(&self, layout: &Layout) -> usize {
        (BATCH_FLOATS / self.plan.kept() / layout.points() as f64).ceil() as usize
    }

    /// For each run of frames, the `horizon` that follow it. The grid may be finer than the one trained on.
    pub fn predict(&self, given: &[&[f32]], layout: &Layout, horizon: usize) -> Vec<Vec<f32>> {
        let (pass, points) = (Pass::new(&self.plan, &self.weights, false), layout.points());
        let read = self.design.history * layout.values();
        let mut predictions = Vec::new();
        for batch in given.chunks(self.batch(layout)) {
            let recent: Vec<&[f32]> = batch.iter().map(|frames| &frames[frames.len() - read..]).collect();
            let (mut history, grid) = gather(&recent, layout);
            let first = predictions.len();
            predictions.resize(first + batch.len(), Vec::new());
            for _ in 0..horizon.div_ceil(self.design.bundle) {
                let next;
                [next, history] = self.advance(&pass, history, &grid);
                for (index, plane) in values(next).chunks(points).enumerate() {
                    predictions[first + index % batch.len()].extend_from_slice(plane);
                }
            }
        }
        predictions.iter_mut().for_each(|frames| frames.truncate(horizon * layout.values()));
        predictions
    }

    pub fn answer(&self, windows: &[Window], layout: &Layout, horizon: usize) -> Vec<Vec<f32>> {
        self.predict(&windows.iter().map(|window| window.given).collect::<Vec<_>>(), layout, horizon)
    }

    pub fn score(&self, corpus: &Corpus, horizon: usize) -> Score {
        let windows = corpus.windows(horizon);
        Score::new(&windows, &self.answer(&windows, &corpus.layout, horizon), horizon)
    }

    /// The mean relative L2 error of the calls that cover these runs of frames, and its gradient.
    ///
    /// The first `pushed` calls only carry the run forward (Brandstetter and others 2022). Running statistics move.
    pub fn loss_and_gradient(&mut self, runs: &[&[f32]], layout: &Layout, pushed: usize) -> (f32, Vec<f32>) {
        let (frames, grid) = gather(runs, layout);
        let Design { history: length, bundle, .. } = self.design;
        let calls = (frames.dims()[0] - length) / bundle;
        let mut history = frames.clone().narrow(0, 0, length);
        for _ in 0..pushed {
            [_, history] = self.advance(&Pass::new(&self.plan, &self.weights, false), history, &grid);
        }
        let pass = Pass::new(&self.plan, &self.weights, true);
        let mut errors = Vec::new();
        for call in pushed..calls {
            let (next, truth) =
                (self.advance(&pass, history, &grid), frames.clone().narrow(0, length + call * bundle, bundle));
            let squares = |frames: Frames| -> Tensor<2> {
                frames.square().sum_dim(3).reshape([bundle * layout.fields, runs.len()]).sum_dim(0)
            };
            // The small terms keep the derivative finite where the truth or the error is all zero.
            errors.push((squares(next[0].clone() - truth.clone()) / (squares(truth) + 1e-6) + 1e-14).sqrt());
            [_, history] = next;
        }
        let loss = Tensor::cat(errors, 0).mean();
        pass.update_statistics(&mut self.weights);
        (values(loss.clone().inner())[0], pass.gradient(loss))
    }
}

fn gather(runs: &[&[f32]], layout: &Layout) -> (Frames, Grid) {
    let (points, length) = (layout.points(), runs[0].len());
    let mut gathered = Vec::with_capacity(runs.len() * length);
    for start in (0..length).step_by(points) {
        runs.iter().for_each(|run| gathered.extend_from_slice(&run[start..start + points]));
    }
    let frames = tensor(gathered, [length / layout.values(), layout.fields, runs.len(), points]);
    (frames, Grid { samples: runs.len(), axes: layout.axes.clone() })
}
