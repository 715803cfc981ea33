//! The training data as whole states on the model's grid, which shooting starts from and collocation smooths.

use super::grid::{gather, is_picked};
use super::problem::Problem;
use crate::data::Run;

/// A frame with data near fewer cells than this is fitted, but is not taken for the state.
pub const COVERAGE: f64 = 0.7;

/// A growth of the mean squared change that the eye would notice.
const MARKED: f64 = 0.3;
const MOST_LEGS: f64 = 200.0;

/// Between frames some way apart: the mean time, and the mean squared change in deviations.
struct Change {
    time: f64,
    size: f64,
}

/// Noise adds the same to the change at every lag, whereas a smooth signal's part grows with the lag squared.
fn noise(changes: &[Change]) -> f64 {
    match changes {
        [first, second, ..] => (4.0 * first.size - second.size) / 3.0,
        _ => 0.0,
    }
}

/// The time at which doubling the lag first adds this much change.
fn time_to_grow(changes: &[Change], growth: f64) -> Option<f64> {
    let grown = changes.windows(2).find(|pair| pair[0].size > 0.5 || pair[1].size - pair[0].size > growth);
    grown.map(|pair| &pair[0]).or(changes.last()).map(|change| change.time)
}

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
    /// The shortest time over which the data change by much more than their noise.
    pub leg: f64,
}

impl Tracks {
    pub fn new(problem: &Problem) -> Self {
        let track = |run: &Run, column| {
            let mut track = Track::default();
            for (t, rows) in run.training_frames() {
                if let Some(plane) = gather(problem.space(), run, rows, column, COVERAGE) {
                    track.times.push(t);
                    track.values.extend(plane);
                }
            }
            track
        };
        let columns = 0..problem.fields.len();
        let runs = problem.data.runs.iter().map(|run| columns.clone().map(|column| track(run, column)).collect());
        let mut tracks = Self { runs: runs.collect(), pace: 0.0, leg: 0.0 };
        let changes: Vec<_> = columns.map(|column| tracks.changes(column, problem.scales[column].spread)).collect();
        let span = problem.longest_span();
        let soonest = |growth: &dyn Fn(&[Change]) -> f64| {
            changes
                .iter()
                .filter_map(|changes| time_to_grow(changes, growth(changes)))
                .reduce(f64::min)
                .unwrap_or(span / 8.0)
        };
        tracks.pace = soonest(&|_| MARKED);
        tracks.leg = soonest(&|changes| MARKED.min(20.0 * noise(changes))).max(tracks.pace.min(span / MOST_LEGS));
        tracks
    }

    /// Whether some run holds this observed state at more than one time.
    pub fn follows(&self, column: usize) -> bool {
        self.runs.iter().any(|run| run[column].times.len() > 1)
    }

    /// At lags of 1, 2, 4 … frames, up to an eighth of the run.
    fn changes(&self, column: usize, spread: f64) -> Vec<Change> {
        let longest = self.runs.iter().map(|run| run[column].times.len()).max().unwrap_or(0);
        let lags =
            std::iter::successors(Some(1), |lag| Some(2 * lag)).take_while(|&lag| lag == 1 || 8 * lag <= longest);
        lags.map_while(|lag| self.change(column, lag, spread)).collect()
    }

    fn change(&self, column: usize, lag: usize, spread: f64) -> Option<Change> {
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
        (count > 0.0).then(|| Change { time: time / count, size: change / count })
    }
}
