//! One stage of training, when it has done enough, and what is told of it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::learn::optimise::{Minimiser, Objective};
use crate::solve::SolveError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Start,
    Guess,
    Collocation,
    Shooting,
    Horizon,
    Coarse,
    Whole,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "untrained",
            Self::Guess => "pre-training on the guess",
            Self::Collocation => "matching the data's slopes",
            Self::Shooting => "multiple shooting",
            Self::Horizon => "growing the horizon",
            Self::Coarse => "whole run, on a coarser grid",
            Self::Whole => "whole run",
        })
    }
}

/// Why training ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finish {
    Goal,
    Noise,
    Converged,
    Limit,
    /// Short legs fit, and no free run does.
    Sensitive,
    Failed(String),
}

impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Goal => f.write_str("The loss reached its goal."),
            Self::Noise => f.write_str("What is left looks like noise, so training stopped before fitting it."),
            Self::Converged => f.write_str("The loss stopped falling."),
            Self::Limit => f.write_str("Training reached its limit of iterations."),
            Self::Sensitive => f.write_str(
                "The model follows the data over short stretches, but a free run drifts away, as in a chaotic system. \
                 The fit to the short stretches was kept; judge it on shorter runs.",
            ),
            Self::Failed(cause) => write!(
                f,
                "Training stopped, keeping the last good values, because the model could not be solved: {cause}. \
                 Try other starting values, a smaller learning rate or the automatic settings."
            ),
        }
    }
}

/// The state of training after one step.
#[derive(Clone, Debug)]
pub struct Record {
    /// Computing time so far, without pauses.
    pub seconds: f64,
    pub iteration: usize,
    pub stage: Stage,
    /// Of a free run; infinite if that fails.
    pub loss: f64,
    pub held_out_loss: Option<f64>,
    pub(crate) scaled_loss: f64,
    pub(crate) unknowns: Vec<f64>,
}

/// When a stage has done enough.
#[derive(Clone, Copy)]
pub struct Enough {
    pub iterations: usize,
    pub cost: f64,
    /// It has stalled once `window` iterations together gain less than `gain`.
    pub window: usize,
    pub gain: f64,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Met,
    Stalled,
    Spent,
    Sensitive,
    Failed(SolveError),
}

pub struct Running {
    pub stage: Stage,
    pub objective: Box<dyn Objective>,
    minimiser: Box<dyn Minimiser>,
    enough: Enough,
    pub cost: f64,
    /// The minimised quantity relative to its start: now, and the least so far after each iteration.
    level: f64,
    lows: Vec<f64>,
}

impl Running {
    pub fn new(stage: Stage, objective: Box<dyn Objective>, minimiser: Box<dyn Minimiser>, enough: Enough) -> Self {
        Self { stage, objective, minimiser, enough, cost: f64::INFINITY, level: 1.0, lows: vec![1.0] }
    }

    pub fn iterations(&self) -> usize {
        self.lows.len() - 1
    }

    pub fn iterate(&mut self, unknowns: &mut Vec<f64>) -> Option<Ending> {
        let progress = match self.minimiser.iterate(self.objective.as_mut(), unknowns) {
            Ok(Some(progress)) => progress,
            Ok(None) => return Some(Ending::Stalled),
            Err(failure) => return Some(Ending::Failed(failure)),
        };
        self.cost = progress.cost;
        self.level *= 1.0 - progress.gain;
        let low = self.level.min(self.lows[self.iterations()]);
        self.lows.push(low);
        let earlier = self.iterations().checked_sub(self.enough.window).map(|index| self.lows[index]);
        if self.cost <= self.enough.cost {
            Some(Ending::Met)
        } else if earlier.is_some_and(|earlier| low > (1.0 - self.enough.gain) * earlier) {
            Some(Ending::Stalled)
        } else {
            (self.iterations() >= self.enough.iterations).then_some(Ending::Spent)
        }
    }
}
