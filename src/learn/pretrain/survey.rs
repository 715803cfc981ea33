//! A sample of the states that the data pass through, with their slopes where the data give them.

use std::collections::HashSet;

use super::smooth::{Smoothed, best_reach, smooth};
use crate::learn::grid::is_picked;
use crate::learn::problem::Problem;
use crate::learn::shooting::{Ground, Shooting, Span};
use crate::solve::System;

const MOST_FRAMES: usize = 400;
/// The snapshots of a large grid together hold about this many numbers.
const MOST_VALUES: usize = 1 << 21;
/// About how many cells are sampled evenly, over all snapshots. Up to twice as many are added for their rarity.
const EVEN_SAMPLES: usize = 600;
/// States within this many deviations of each other are alike.
const LIKENESS: f64 = 0.2;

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
        let span = Span { leg: Some(tracks.leg), ..Span::WHOLE };
        // Past a failure the snapshots keep the initial state, which is as good a guess as there is.
        let _ = Shooting::new(ground, span, Vec::new()).walk(unknowns, false, |run, visit, state, _| {
            if let Some(snapshot) = waiting.next_if(|snapshot| (snapshot.run, snapshot.t) == (run, visit.t)) {
                snapshot.state.copy_from_slice(state);
            }
        });
    }
    let reach = |column: usize| {
        best_reach(
            &snapshots.iter().map(|snapshot| (&tracks.runs[snapshot.run][column], snapshot.t)).collect::<Vec<_>>(),
        )
    };
    let reaches: Vec<usize> = (0..problem.fields.len()).map(reach).collect();
    let mut sampler = Sampler { even: EVEN_SAMPLES.div_ceil(snapshots.len()), offered: 0, seen: HashSet::new() };
    for snapshot in &mut snapshots {
        let smoothed: Vec<_> =
            reaches.iter().enumerate().map(|(column, &reach)| overlay(ground, snapshot, column, reach)).collect();
        snapshot.cells = sampler.cells(problem, &snapshot.state);
        let sampled = |smoothed: Smoothed| {
            snapshot.cells.iter().map(|&cell| (smoothed.slopes[cell], smoothed.doubts[cell])).collect()
        };
        snapshot.slopes = smoothed.into_iter().map(|smoothed| smoothed.map(sampled)).collect();
    }
    snapshots
}

/// Writes an observed state into a snapshot, smoothed if there are data on both sides.
fn overlay(
    Ground { problem, tracks }: &Ground,
    snapshot: &mut Snapshot,
    column: usize,
    reach: usize,
) -> Option<Smoothed> {
    let (track, t, field) = (&tracks.runs[snapshot.run][column], snapshot.t, problem.fields[column]);
    let smoothed =
        smooth(track, t, reach).filter(|_| (track.times[0]..=track.times[track.times.len() - 1]).contains(&t));
    let plane = smoothed.as_ref().map(|smoothed| smoothed.values.as_slice()).or(track.at(t))?;
    let floor = if problem.model.states[field].nonnegative { 0.0 } else { f64::NEG_INFINITY };
    snapshot.state[field * plane.len()..].iter_mut().zip(plane).for_each(|(state, value)| *state = value.max(floor));
    smoothed
}

/// Picks cells evenly, and also those in a state not met before: peaks and fronts are rare, yet decide a pattern.
struct Sampler {
    /// For each snapshot.
    even: usize,
    offered: usize,
    seen: HashSet<Vec<i64>>,
}

impl Sampler {
    fn cells(&mut self, problem: &Problem, state: &[f64]) -> Vec<usize> {
        let (cells, mut rare) = (problem.system.cells(), 0);
        let is_taken = |&cell: &usize| {
            self.offered += 1;
            let observed = problem.fields.iter().zip(&problem.scales);
            let kind =
                observed.map(|(field, scale)| (state[field * cells + cell] / (LIKENESS * scale.spread)).floor() as i64);
            let is_rare = rare < 2 * self.even && self.seen.insert(kind.collect());
            rare += usize::from(is_rare);
            is_rare || is_picked(self.offered, self.even as f64 / cells as f64)
        };
        (0..cells).filter(is_taken).collect()
    }
}

fn blank_snapshots(problem: &Problem, unknowns: &[f64]) -> Vec<Snapshot> {
    let frames = || {
        problem
            .data
            .runs
            .iter()
            .enumerate()
            .flat_map(|(index, run)| run.training_frames().map(move |(t, _)| (index, t)))
    };
    let wanted = if problem.system.cells() == 1 {
        MOST_FRAMES
    } else {
        (MOST_VALUES / problem.system.size()).clamp(12, MOST_FRAMES / 4)
    };
    let share = wanted as f64 / frames().count() as f64;
    let mut system = problem.system.clone();
    let snapshot = |(_, (run, t)): (usize, (usize, f64))| {
        problem.load(&mut system, unknowns, run);
        Snapshot { run, t, state: system.initial_state(), cells: Vec::new(), slopes: Vec::new() }
    };
    frames().enumerate().filter(|(number, _)| is_picked(*number, share)).map(snapshot).collect()
}
