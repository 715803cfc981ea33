//! Observations of a model's states, in one or more runs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What a model is fitted to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dataset {
    /// The observed states, in the model's order. Each has a column in every run.
    pub states: Vec<String>,
    pub runs: Vec<Run>,
    /// Whether a model made these values, so that they are never shown as measurements.
    pub simulated: bool,
    /// Sentences on what was decided in reading the file, for the user to check.
    pub notes: Vec<String>,
}

/// One experiment, stored by column. Rows go by time, then x, then y; equal rows are replicates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub name: String,
    /// Parameters that have a value of their own in this run, such as a dose.
    pub parameters: Vec<(String, f64)>,
    pub times: Vec<f64>,
    /// `[axis][row]`: no axis for an ODE, then x, then y.
    pub positions: Vec<Vec<f64>>,
    /// `[state][row]`, following [`Dataset::states`]. A gap is NaN.
    pub values: Vec<Vec<f64>>,
    /// How many of the last rows are held out of training: none, the final times, or all.
    pub held_out: usize,
}

impl Run {
    pub fn rows(&self) -> usize {
        self.times.len()
    }

    /// The rows that may be trained on.
    pub fn training_rows(&self) -> Range<usize> {
        0..self.rows() - self.held_out
    }

    pub fn held_out_rows(&self) -> Range<usize> {
        self.rows() - self.held_out..self.rows()
    }

    /// The value of an observed state, unless the row has a gap there.
    pub fn value(&self, state: usize, row: usize) -> Option<f64> {
        Some(self.values[state][row]).filter(|value| !value.is_nan())
    }

    /// Each distinct time in ascending order, with its rows.
    pub fn frames(&self) -> impl Iterator<Item = (f64, Range<usize>)> + '_ {
        let mut start = 0;
        self.times.chunk_by(|a, b| a == b).map(move |frame| {
            let rows = start..start + frame.len();
            start = rows.end;
            (frame[0], rows)
        })
    }

    /// The frames that may be trained on.
    pub fn training_frames(&self) -> impl Iterator<Item = (f64, Range<usize>)> + '_ {
        self.frames().take_while(|(_, rows)| rows.end <= self.training_rows().end)
    }
}

impl Dataset {
    /// Where a state's values are in each run, if it is observed.
    pub fn column(&self, state: &str) -> Option<usize> {
        self.states.iter().position(|name| name == state)
    }

    pub fn rows(&self) -> usize {
        self.runs.iter().map(Run::rows).sum()
    }

    /// Holds out about this share of the data: the last runs, whole, if the share comes to at
    /// least one, and otherwise the final times of each run. Something is always left to train on.
    pub fn hold_out(&mut self, share: f64) {
        let share = share.clamp(0.0, 1.0);
        let whole = (share * self.runs.len() as f64) as usize;
        let kept_runs = self.runs.len().saturating_sub(whole).max(1);
        let by_run = kept_runs < self.runs.len();
        for (index, run) in self.runs.iter_mut().enumerate() {
            let kept_rows = if by_run {
                if index < kept_runs { run.rows() } else { 0 }
            } else {
                let kept_frames = ((1.0 - share) * run.frames().count() as f64).round() as usize;
                let first_held_out = run.frames().nth(kept_frames.max(2));
                first_held_out.map_or(run.rows(), |(_, rows)| rows.start)
            };
            run.held_out = run.rows() - kept_rows;
        }
    }
}
