//! A model's solution as a table: in memory, or as CSV.

use std::fmt::Write;

use super::dataset::{Dataset, Run};
use crate::formula::{Expr, Kind};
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

fn number(value: f64) -> Expr {
    Kind::Number(value).into()
}

/// Without the round-off of sums such as 0.1 + 0.2.
fn coordinate(value: f64) -> String {
    number(format!("{value:.14e}").parse().unwrap_or(value)).to_string()
}

/// Columns t, x, y and each state, with rows by t, then x, then y. Values read back exactly.
/// Names are identifiers, so nothing needs quoting, and no spreadsheet takes one for a formula.
pub fn write_csv(model: &Model, times: &[f64], frames: &[Vec<f64>]) -> String {
    let (cells, positions) = (model.cells(), cell_positions(model));
    let names = ["t", "x", "y"]
        .into_iter()
        .take(1 + positions.len())
        .chain(model.states.iter().map(|state| state.name.as_str()));
    let mut csv = names.collect::<Vec<_>>().join(",") + "\n";
    let place = |cell: usize| positions.iter().flat_map(|axis| [",".to_owned(), coordinate(axis[cell])]).collect();
    let places: Vec<String> = (0..cells).map(place).collect();
    for (&time, frame) in times.iter().zip(frames) {
        let time = coordinate(time);
        for (cell, place) in places.iter().enumerate() {
            csv.extend([time.as_str(), place]);
            for field in 0..model.states.len() {
                write!(csv, ",{}", number(frame[field * cells + cell])).expect("a string accepts any text");
            }
            csv.push('\n');
        }
    }
    csv
}
