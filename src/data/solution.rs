//! A model's solution as a table: in memory, or as CSV.

use super::dataset::{Dataset, Run};
use crate::formula::{Expr, Kind, rounded};
use crate::model::Model;

/// The position of each cell, as `[axis][cell]`.
fn cell_positions(model: &Model) -> Vec<Vec<f64>> {
    let Some(space) = &model.space else { return Vec::new() };
    let along = |axis: usize| {
        let stride: usize = space.points[axis + 1..].iter().product();
        (0..space.cells()).map(|cell| space.coordinate(axis, cell / stride % space.points[axis])).collect()
    };
    (0..space.points.len()).map(along).collect()
}

impl Dataset {
    /// One simulated run of the states that the model observes. Frames are laid out `[field][cell]`.
    pub fn from_solution(model: &Model, times: &[f64], frames: &[Vec<f64>]) -> Self {
        let (cells, observe) = (model.cells(), &model.learn.observe);
        let states =
            model.states.iter().enumerate().filter(|(_, state)| observe.is_empty() || observe.contains(&state.name));
        let column = |field: usize| frames.iter().flat_map(|frame| &frame[field * cells..][..cells]).copied().collect();
        let (states, values) = states.map(|(field, state)| (state.name.clone(), column(field))).unzip();
        let run = Run {
            name: "1".to_owned(),
            times: times.iter().take(frames.len()).flat_map(|&t| std::iter::repeat_n(t, cells)).collect(),
            positions: cell_positions(model).iter().map(|axis| axis.repeat(frames.len())).collect(),
            values,
            ..Run::default()
        };
        Self { states, runs: vec![run], simulated: true, notes: Vec::new() }
    }
}

/// Without the round-off of sums such as 0.1 + 0.2.
fn coordinate(value: f64) -> String {
    Expr::from(Kind::Number(rounded(value, 15))).to_string()
}

/// Columns t, x, y and each state, with rows by t, then x, then y. Values read back exactly.
/// Names are identifiers, so nothing needs quoting, and no spreadsheet takes one for a formula.
pub struct SolutionCsv {
    pub header: String,
    /// The coordinates of each cell, with their leading commas.
    places: Vec<String>,
    states: usize,
}

impl SolutionCsv {
    pub fn new(model: &Model) -> Self {
        let (mut names, mut places) = (vec!["t"], vec![String::new()]);
        if let Some(space) = &model.space {
            for (axis, &count) in space.points.iter().enumerate() {
                let along: Vec<_> = (0..count).map(|index| coordinate(space.coordinate(axis, index))).collect();
                places =
                    places.iter().flat_map(|place| along.iter().map(move |own| [place, ",", own].concat())).collect();
                names.push(["x", "y"][axis]);
            }
        }
        names.extend(model.states.iter().map(|state| state.name.as_str()));
        Self { header: names.join(",") + "\n", places, states: model.states.len() }
    }

    pub fn append_rows(&self, csv: &mut String, time: f64, frame: &[f64]) {
        let (time, mut digits) = (coordinate(time), zmij::Buffer::new());
        for (cell, place) in self.places.iter().enumerate() {
            csv.extend([time.as_str(), place]);
            for field in 0..self.states {
                let value = digits.format(frame[field * self.places.len() + cell]);
                csv.extend([",", value.strip_suffix(".0").unwrap_or(value)]);
            }
            csv.push('\n');
        }
    }
}

pub fn write_csv(model: &Model, times: &[f64], frames: &[Vec<f64>]) -> String {
    let table = SolutionCsv::new(model);
    let mut csv = table.header.clone();
    times.iter().zip(frames).for_each(|(&time, frame)| table.append_rows(&mut csv, time, frame));
    csv
}
