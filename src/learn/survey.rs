//! A sample of the states that the data pass through, with their slopes where the data give them.

use super::grid::is_picked;
use super::problem::Problem;
use super::shooting::{Ground, Shooting, Span};
use super::smooth::{best_reach, smooth};
use crate::solve::System;

const MOST_FRAMES: usize = 400;
const CELLS_IN_A_FRAME: usize = 40;
const SAMPLES: usize = 1200;

pub struct Snapshot {
    pub run: usize,
    pub t: f64,
    pub state: Vec<f64>,
    /// The cells that are sampled.
    pub cells: Vec<usize>,
    /// For each observed state that could be smoothed here, its slope and the doubt in it at each sampled cell.
    pub slopes: Vec<Option<Vec<(f64, f64)>>>,
}

impl Snapshot {
    /// `[name][sampled cell]`: the values of states or terms.
    pub fn values<'a>(&self, system: &mut System, names: impl Iterator<Item = &'a String>) -> Vec<Vec<f64>> {
        let sampled = |plane: Vec<f64>| self.cells.iter().map(|&cell| plane[cell % plane.len()]).collect();
        names.map(|name| sampled(system.term(name, self.t, &self.state))).collect()
    }
}

/// What the data do not give comes from the model with these unknowns, held to the data leg by leg.
pub fn survey(ground: &Ground, unknowns: &[f64]) -> Vec<Snapshot> {
    let Ground { problem, tracks } = ground;
    let mut snapshots = blank_snapshots(problem, unknowns);
    if problem.has_hidden_states() || !(0..problem.fields.len()).all(|column| tracks.follows(column)) {
        let mut waiting = snapshots.iter_mut().peekable();
        let span = Span { leg: Some(tracks.pace), ..Span::WHOLE };
        // Past a failure the snapshots keep the initial state, which is as good a guess as there is.
        let _ = Shooting::new(ground, span, Vec::new()).walk(unknowns, false, |run, t, _, state, _| {
            if let Some(snapshot) = waiting.next_if(|snapshot| (snapshot.run, snapshot.t) == (run, t)) {
                snapshot.state.copy_from_slice(state);
            }
        });
    }
    for (column, &field) in problem.fields.iter().enumerate() {
        let places: Vec<_> =
            snapshots.iter().map(|snapshot| (&tracks.runs[snapshot.run][column], snapshot.t)).collect();
        let reach = best_reach(&places);
        for (snapshot, (track, t)) in snapshots.iter_mut().zip(places) {
            let inside = track.times.first().is_some_and(|&first| first <= t)
                && track.times.last().is_some_and(|&last| t <= last);
            let smoothed = smooth(track, t, reach).filter(|_| inside);
            if let Some(plane) = smoothed.as_ref().map(|smoothed| smoothed.values.as_slice()).or(track.at(t)) {
                let floor = if problem.model.states[field].nonnegative { 0.0 } else { f64::NEG_INFINITY };
                snapshot.state[field * plane.len()..]
                    .iter_mut()
                    .zip(plane)
                    .for_each(|(state, value)| *state = value.max(floor));
            }
            let cells = &snapshot.cells;
            snapshot
                .slopes
                .push(smoothed.map(|smoothed| {
                    cells.iter().map(|&cell| (smoothed.slopes[cell], smoothed.doubts[cell])).collect()
                }));
        }
    }
    snapshots
}

fn blank_snapshots(problem: &Problem, unknowns: &[f64]) -> Vec<Snapshot> {
    let cells = problem.system.cells();
    let sampled = cells.min(CELLS_IN_A_FRAME);
    let frames = || {
        problem.data.runs.iter().enumerate().flat_map(|(index, run)| {
            run.frames().take_while(|(_, rows)| rows.end <= run.training_rows().end).map(move |(t, _)| (index, t))
        })
    };
    let share = MOST_FRAMES.min(SAMPLES / sampled) as f64 / frames().count() as f64;
    let mut system = problem.system.clone();
    let snapshot = |(number, (run, t)): (usize, (usize, f64))| {
        problem.load(&mut system, unknowns, run);
        let cells = (0..cells).filter(|cell| is_picked(number * cells + cell, sampled as f64 / cells as f64)).collect();
        Snapshot { run, t, state: system.initial_state(), cells, slopes: Vec::new() }
    };
    frames().enumerate().filter(|(number, _)| is_picked(*number, share)).map(snapshot).collect()
}
