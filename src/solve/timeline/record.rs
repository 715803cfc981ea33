//! What the charts draw of a run: means, a probe and, in one dimension, a film of the profile.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Cells;
use crate::model::Model;

/// Of each track. Past it, the older half loses every other row.
const MOST_VALUES: usize = 1 << 19;
/// A film's rows in one span of the model, and the most cells in a row.
const FILM_ROWS: usize = 300;
const FILM_WIDTH: usize = 384;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traces {
    /// A time comes twice where the state jumps.
    pub times: Vec<f64>,
    /// `[state][row]`
    pub means: Vec<Vec<f64>>,
    /// The same at the probe; empty without space.
    pub probes: Vec<Vec<f64>>,
}

/// One state over space and time.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Film {
    /// Cells, and times.
    pub shape: (usize, usize),
    /// `[cell][time]`, not a number where the run has not been.
    pub values: Cells,
    pub range: (f32, f32),
}

/// Rows of values in order of time, in bounded memory.
#[derive(Clone)]
struct Track {
    width: usize,
    times: Vec<f64>,
    values: Vec<f64>,
}

impl Track {
    fn new(width: usize) -> Self {
        Self { width, times: Vec::new(), values: Vec::new() }
    }

    fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    fn push(&mut self, time: f64, row: impl Iterator<Item = f64>) {
        if self.values.len() + self.times.len() > MOST_VALUES {
            let (count, width) = (self.times.len(), self.width);
            let kept = || (0..count).filter(|index| index % 2 == 0 || *index > count / 2);
            for (to, from) in kept().enumerate() {
                self.times[to] = self.times[from];
                self.values.copy_within(from * width..(from + 1) * width, to * width);
            }
            self.keep(kept().count());
        }
        self.times.push(time);
        self.values.extend(row);
    }

    fn keep(&mut self, rows: usize) {
        self.times.truncate(rows);
        self.values.truncate(rows * self.width);
    }

    /// How many rows are no later than `time`.
    fn rows_until(&self, time: f64) -> usize {
        self.times.partition_point(|&each| each <= time)
    }
}

#[derive(Clone)]
pub struct Record {
    states: usize,
    cells: usize,
    probe: usize,
    curves: Track,
    film: Option<Track>,
    film_spacing: f64,
}

impl Record {
    pub fn new(model: &Model, probe: usize) -> Self {
        let (states, cells) = (model.states.len(), model.cells());
        let is_line = model.space.as_ref().is_some_and(|space| space.points.len() == 1);
        Self {
            states,
            cells,
            probe,
            curves: Track::new(if model.space.is_some() { 2 * states } else { states }),
            film: is_line.then(|| Track::new(states * cells.min(FILM_WIDTH))),
            film_spacing: model.time.span() / FILM_ROWS as f64,
        }
    }

    pub fn end(&self) -> Option<f64> {
        self.curves.times.last().copied()
    }

    pub fn bytes(&self) -> usize {
        let tracks = [&self.curves].into_iter().chain(&self.film);
        tracks.map(|track| size_of::<f64>() * (track.values.capacity() + track.times.capacity())).sum()
    }

    pub fn push(&mut self, time: f64, state: &[f64]) {
        let (cells, fields) = (self.cells, state.chunks(self.cells).take(self.states));
        let means = fields.clone().map(|field| sum(field) / cells as f64);
        let probes = fields.clone().map(|field| field[self.probe]);
        self.curves.push(time, means.chain(probes).take(self.curves.width));
        if let Some(film) = &mut self.film
            && film.times.last().is_none_or(|last| time - last >= 0.4 * self.film_spacing)
        {
            let width = cells.min(FILM_WIDTH);
            film.push(
                time,
                fields.flat_map(|field| (0..width).map(move |column| field[(2 * column + 1) * cells / (2 * width)])),
            );
        }
    }

    /// Forgets all from `time` on.
    pub fn truncate(&mut self, time: f64) {
        for track in [&mut self.curves].into_iter().chain(&mut self.film) {
            track.keep(track.times.partition_point(|&each| each < time));
        }
    }

    /// What the old place saw says nothing of the new one, so its trace begins again.
    pub fn move_probe(&mut self, cell: usize) {
        if std::mem::replace(&mut self.probe, cell) != cell {
            let rows = self.curves.values.chunks_mut(self.curves.width);
            rows.for_each(|row| row[self.states..].fill(f64::NAN));
        }
    }

    /// The rows within `window`, thinned to about `most` but with both sides of each jump.
    pub fn traces(&self, window: Range<f64>, most: usize) -> Traces {
        let track = &self.curves;
        let first = track.times.partition_point(|&time| time < window.start).saturating_sub(1);
        let rows = first..track.rows_until(window.end);
        let stride = rows.len().div_ceil(most).max(1);
        let same_time = |one: usize, other: usize| track.times.get(other) == Some(&track.times[one]);
        let is_jump = |row: usize| stride < 8 && (same_time(row, row + 1) || same_time(row, row.wrapping_sub(1)));
        let kept: Vec<usize> =
            rows.clone().filter(|&row| row % stride == 0 || row + 1 == rows.end || is_jump(row)).collect();
        let column = |index: usize| kept.iter().map(|&row| track.row(row)[index]).collect();
        Traces {
            times: kept.iter().map(|&row| track.times[row]).collect(),
            means: (0..self.states).map(column).collect(),
            probes: (self.states..track.width).map(column).collect(),
        }
    }

    /// A state's film over `window`, blank after `until`. None unless the model has one dimension.
    pub fn film(&self, state: usize, window: Range<f64>, until: f64) -> Option<Film> {
        let (track, width) = (self.film.as_ref()?, self.cells.min(FILM_WIDTH));
        let spacing = (window.end - window.start) / FILM_ROWS as f64;
        let (mut values, mut range) = (vec![f32::NAN; width * FILM_ROWS], (f32::INFINITY, f32::NEG_INFINITY));
        let times = (0..FILM_ROWS).map(|frame| window.start + (frame as f64 + 0.5) * spacing);
        let last = until.min(self.end()?);
        for (frame, time) in times.enumerate().take_while(|(_, time)| *time <= last) {
            let before = track.rows_until(time).checked_sub(1)?;
            let after = (before + 1).min(track.times.len() - 1);
            let share = if after > before {
                (time - track.times[before]) / (track.times[after] - track.times[before])
            } else {
                0.0
            };
            let pairs = track.row(before).iter().zip(track.row(after)).skip(state * width).take(width);
            for (cell, (early, late)) in pairs.enumerate() {
                let value = (early + share * (late - early)) as f32;
                values[cell * FILM_ROWS + frame] = value;
                range = (range.0.min(value), range.1.max(value));
            }
        }
        Some(Film { shape: (width, FILM_ROWS), values: Cells(values), range })
    }
}

/// In lanes, which the compiler can turn into SIMD.
fn sum(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<4>();
    let lanes = chunks.iter().fold([0.0; 4], |lanes, chunk| std::array::from_fn(|lane| lanes[lane] + chunk[lane]));
    lanes.iter().chain(rest).sum()
}
