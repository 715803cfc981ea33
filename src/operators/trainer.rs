//! Training, one batch at a time.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::adamw::{AdamW, cosine_annealing};
use super::tasks::{Corpus, Score, Symmetry, finite};
use super::{Budget, Design, Operator, OperatorError, Result, Scales, Training};

/// The learning curve has a point at each of this many equal shares of the run, as far as their cost allows.
const RECORDS: f64 = 40.0;
/// Each point is scored on this many test windows, or as many as hold this many points. Nothing is chosen by them.
const MONITORED: usize = 8;
const MONITORED_POINTS: usize = 4096;
/// The share of the time that those points may take.
const MONITORING: f64 = 0.05;
/// A very large network is scored on fewer windows: as many as compute this many floats.
const MONITORED_FLOATS: f64 = 2e8;
/// A resumed run has lost the optimiser's moments, so its rate rises again over this many steps.
const RECOVERY: f64 = 20.0;

/// A point of the learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub seconds: f64,
    /// The mean loss since the last record.
    pub training: f64,
    /// The error of whole rollouts, on some test windows. `None` if one blew up.
    pub test: Option<f64>,
}

pub struct Trainer {
    pub operator: Operator,
    pub history: Vec<Record>,
    pub steps: usize,
    /// Spent in [`Trainer::step`], so pauses are left out.
    pub seconds: f64,
    settings: Training,
    optimiser: AdamW,
    rng: Pcg64,
    losses: Vec<f32>,
    /// The progress at which the next record is due, and the seconds that records have taken.
    next_record: f64,
    monitoring: f64,
    /// The step after which the run was resumed.
    resumed: Option<usize>,
}

impl Trainer {
    pub fn new(design: &Design, settings: &Training, corpus: &Corpus) -> Result<Self> {
        settings.needs(design, &corpus.layout)?;
        let operator = Operator::new(design, Scales::of(corpus), settings.seed)?;
        Ok(Self {
            optimiser: AdamW::new(operator.weights.len()),
            operator,
            history: Vec::new(),
            steps: 0,
            seconds: 0.0,
            settings: settings.clone(),
            rng: Pcg64::seed_from_u64(!settings.seed),
            losses: Vec::new(),
            next_record: 0.0,
            monitoring: 0.0,
            resumed: None,
        })
    }

    /// Goes on from where an earlier trainer with these settings stood.
    pub fn resume(&mut self, operator: Operator, steps: usize, seconds: f64, history: Vec<Record>) {
        (self.operator, self.steps, self.seconds, self.history) = (operator, steps, seconds, history);
        (self.rng, self.resumed) = (Pcg64::seed_from_u64(!self.settings.seed ^ steps as u64), Some(steps));
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let (done, budget) = match self.settings.budget {
            Budget::Seconds(seconds) => (self.seconds, seconds),
            Budget::Steps(steps) => (self.steps as f64, steps as f64),
        };
        if done < budget { done / budget } else { 1.0 }
    }

    pub fn is_done(&self) -> bool {
        self.progress() >= 1.0
    }

    pub fn step(&mut self, corpus: &Corpus) -> Result<()> {
        let started = Instant::now();
        let series = self.settings.series.unwrap_or(usize::MAX).min(corpus.training.len());
        let windows = series * (corpus.frames(&corpus.training[0]) - corpus.task.context());
        let past_first_epoch = self.steps * self.settings.batch >= windows;
        let pushed = usize::from(self.settings.pushforward && past_first_epoch && self.rng.random());
        let runs: Vec<Vec<f32>> = (0..self.settings.batch).map(|_| self.draw(corpus, series, pushed)).collect();
        let runs: Vec<&[f32]> = runs.iter().map(Vec::as_slice).collect();
        let (loss, gradient) = self.operator.loss_and_gradient(&runs, &corpus.layout, pushed);
        // Adam squares each slope. Without an early exit, the loop is vectorised.
        if !gradient.iter().fold(loss.is_finite(), |sound, slope| sound & (slope * slope).is_finite()) {
            let step = self.steps + 1;
            return Err(OperatorError::Failed(format!("training diverged at step {step}; lower the learning rate")));
        }
        let recovery = self.resumed.map_or(1.0, |first| ((self.steps + 1 - first) as f64 / RECOVERY).min(1.0));
        let rate = self.settings.rate * cosine_annealing(self.progress()) * recovery;
        self.optimiser.step(&mut self.operator.weights, &gradient, self.operator.plan.trained(), rate as f32);
        self.losses.push(loss);
        self.steps += 1;
        self.seconds += started.elapsed().as_secs_f64();
        if self.is_done() || self.progress() >= self.next_record && self.monitoring <= MONITORING * self.seconds {
            self.record(corpus);
        }
        Ok(())
    }

    /// A random run of frames, whose first to predict lies where a test's could.
    fn draw(&mut self, corpus: &Corpus, series: usize, pushed: usize) -> Vec<f32> {
        let (design, size) = (&self.operator.design, corpus.layout.values());
        let series = &corpus.training[self.rng.random_range(0..series)];
        let ahead = (pushed + self.settings.unroll) * design.bundle;
        let first = self.rng.random_range(corpus.task.context()..=corpus.frames(series) - ahead);
        let frames = &series[(first - design.history) * size..(first + ahead) * size];
        if self.settings.augment {
            Symmetry::random(corpus.task, &corpus.layout, &mut self.rng).apply(frames)
        } else {
            frames.to_vec()
        }
    }

    fn record(&mut self, corpus: &Corpus) {
        let (started, horizon) = (Instant::now(), corpus.task.horizon());
        let all = corpus.windows(horizon);
        let points = corpus.layout.points() * horizon.div_ceil(self.operator.design.bundle);
        let affordable = (MONITORED_FLOATS / self.operator.plan.kept() / points as f64).ceil() as usize;
        let stride = all.len().div_ceil(MONITORED.max(MONITORED_POINTS / points).min(affordable));
        let windows: Vec<_> = all.iter().copied().step_by(stride).collect();
        let test = Score::new(&windows, &self.operator.answer(&windows, &corpus.layout, horizon), horizon).error;
        let training = f64::from(self.losses.iter().sum::<f32>()) / self.losses.len() as f64;
        self.history.push(Record { seconds: self.seconds, training, test: finite(test) });
        self.losses.clear();
        self.next_record = self.progress() + 1.0 / RECORDS;
        self.monitoring += started.elapsed().as_secs_f64();
        // The record after the last step is not training.
        if !self.is_done() {
            self.seconds += started.elapsed().as_secs_f64();
        }
    }
}
