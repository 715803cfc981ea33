//! The training data as whole states on the model's grid, which shooting starts from and collocation smooths.

use super::grid::{gather, is_picked};
use super::problem::Problem;
use crate::data::Run;

/// A frame with data near fewer cells than this is fitted, but is not taken for the state.
pub const COVERAGE: f64 = 0.7;

/// One observed state through one run.
#[derive(Default)]
pub struct Track {
    pub times: Vec<f64>,
    /// `[time][cell]`
    values: Vec<f64>,
}

impl Track {
    pub fn plane(&self, index: usize) -> &[f64] {
        let cells = self.values.len() / self.times.len();
        &self.values[index * cells..][..cells]
    }

    pub fn at(&self, t: f64) -> Option<&[f64]> {
        self.times.binary_search_by(|time| time.total_cmp(&t)).ok().map(|index| self.plane(index))
    }
}

pub struct Tracks {
    /// `[run][observed state]`
    pub runs: Vec<Vec<Track>>,
    /// About how long the quickest state takes to change by a third of its spread.
    pub pace: f64,
}

impl Tracks {
    pub fn new(problem: &Problem) -> Self {
        let track = |run: &Run, column| {
            let mut track = Track::default();
            for (t, rows) in run.frames().take_while(|(_, rows)| rows.end <= run.training_rows().end) {
                if let Some(plane) = gather(problem.space(), run, rows, column, COVERAGE) {
                    track.times.push(t);
                    track.values.extend(plane);
                }
            }
            track
        };
        let columns = 0..problem.fields.len();
        let runs = problem.data.runs.iter().map(|run| columns.clone().map(|column| track(run, column)).collect());
        let mut tracks = Self { runs: runs.collect(), pace: 0.0 };
        let paces = columns.filter_map(|column| tracks.pace_of(column, problem.scales[column].spread));
        tracks.pace = paces.reduce(f64::min).unwrap_or(problem.longest_span() / 8.0);
        tracks
    }

    /// Whether some run holds this observed state at more than one time.
    pub fn follows(&self, column: usize) -> bool {
        self.runs.iter().any(|run| run[column].times.len() > 1)
    }

    /// Noise adds the same to the mean squared change at every lag, so its growth with the lag shows the signal alone.
    fn pace_of(&self, column: usize, spread: f64) -> Option<f64> {
        let longest = self.runs.iter().map(|run| run[column].times.len()).max()?;
        let (mut lag, mut shorter) = (1, self.change(column, 1, spread)?);
        while shorter.1 < 0.5 && 16 * lag <= longest {
            let longer = self.change(column, 2 * lag, spread)?;
            if longer.1 - shorter.1 > 0.3 {
                break;
            }
            (lag, shorter) = (2 * lag, longer);
        }
        Some(shorter.0)
    }

    /// The mean time, and the mean squared change in spreads, between frames that lie `lag` apart.
    fn change(&self, column: usize, lag: usize, spread: f64) -> Option<(f64, f64)> {
        let tracks = || self.runs.iter().map(|run| &run[column]);
        let share = 1000.0 / tracks().map(|track| track.times.len()).sum::<usize>() as f64;
        let pairs = tracks().flat_map(|track| (lag..track.times.len()).map(move |index| (track, index)));
        let (mut time, mut change, mut count) = (0.0, 0.0, 0.0);
        for (_, (track, index)) in pairs.enumerate().filter(|(number, _)| is_picked(*number, share)) {
            let (before, after) = (track.plane(index - lag), track.plane(index));
            change +=
                before.iter().zip(after).map(|(a, b)| ((a - b) / spread).powi(2)).sum::<f64>() / after.len() as f64;
            time += track.times[index] - track.times[index - lag];
            count += 1.0;
        }
        (count > 0.0).then(|| (time / count, change / count))
    }
}
