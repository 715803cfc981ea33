//! A free run of the model beside the data: traces in time, and pictures of a field.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Look, Point, Span, spread};
use crate::{
    data::{self, Dataset},
    formula::extent,
    learn::{Fit, StartRule, grid::Probe},
    model::{Model, Space},
    solve,
};

/// The most frames of data that are drawn, and the points of the model's curve: for an ODE, and for a field.
const MOST_FRAMES: [usize; 2] = [600, 128];
const CURVE_POINTS: [usize; 2] = [1501, 140];
const MOST_REPLICATES: usize = 12;
/// The share of the largest change that makes a cell worth tracing.
const LIVELY: f64 = 0.2;
const MOST_TRACES: usize = 8;
/// Rows of a picture of space and time.
const TIME_ROWS: usize = 128;

#[derive(Serialize, Deserialize)]
pub struct Runs {
    pub traces: Vec<Trace>,
    /// Where in a field the traces are taken.
    pub place: Vec<f64>,
    pub fields: Option<Fields>,
    /// Why the model's run ends early.
    pub failure: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    pub state: String,
    pub trained_on: Vec<Point>,
    pub held_out: Vec<Point>,
    pub model: Vec<Point>,
    /// The model less the data.
    pub errors: Vec<Point>,
}

/// One state over the plane at one time, or over a line at all times. NaN where there is nothing.
#[derive(Serialize, Deserialize)]
pub struct Fields {
    pub state: String,
    pub axes: [Span; 2],
    pub shape: (usize, usize),
    pub data: Vec<f32>,
    pub model: Vec<f32>,
    pub error: Vec<f32>,
    /// Of the data over the whole run.
    pub range: Point,
    /// The times that a plane can be shown at, and which one this is.
    pub times: Vec<f64>,
    pub frame: usize,
    pub held_out_from: Option<f64>,
}

/// One run of the data, and the model's solution at the times that are drawn.
pub struct Prediction {
    run: usize,
    frames: Vec<(f64, Range<usize>)>,
    solution: solve::Run,
    failure: Option<String>,
}

/// When a run begins and when its data end.
pub fn span_of(fit: &Fit, run: &data::Run) -> Point {
    let (first, last) = extent(run.times.iter().copied());
    (if fit.start_rule == StartRule::Model { fit.model.time.start } else { first }, last)
}

/// The cell nearest to the model's probe or else to the centre, among those where the data show some change.
pub fn probe_cell(model: &Model, run: &data::Run) -> usize {
    let Some(space) = &model.space else { return 0 };
    let mut ranges = vec![extent([]); space.cells()];
    for (row, &value) in run.values[0].iter().enumerate() {
        let (low, high) = &mut ranges[cell_of(model, run, row)];
        (*low, *high) = (low.min(value), high.max(value));
    }
    let widest = ranges.iter().fold(0.0, |widest, (low, high)| f64::max(widest, high - low));
    let lively = (0..ranges.len()).filter(|&cell| ranges[cell].1 - ranges[cell].0 >= LIVELY * widest);
    let wanted = |axis: usize| model.view.probe.as_ref().map_or(space.size[axis] / 2.0, |probe| probe[axis]);
    let distance = |cell| place(space, cell).enumerate().map(|(axis, at)| (at - wanted(axis)).powi(2)).sum::<f64>();
    lively.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}

fn place(space: &Space, cell: usize) -> impl Iterator<Item = f64> {
    let stride = |axis: usize| space.points[axis + 1..].iter().product::<usize>();
    (0..space.points.len()).map(move |axis| space.coordinate(axis, cell / stride(axis) % space.points[axis]))
}

fn cell_of(model: &Model, run: &data::Run, row: usize) -> usize {
    Probe::at(model.space.as_ref(), run, row).nearest_cell()
}

impl Prediction {
    pub fn new(fit: &Fit, data: &Dataset, run: usize) -> Self {
        let kind = usize::from(fit.model.space.is_some());
        let all: Vec<_> = data.runs[run].frames().collect();
        let stride = all.len().div_ceil(MOST_FRAMES[kind]).max(1);
        let mut frames: Vec<_> = all.into_iter().rev().step_by(stride).collect();
        frames.reverse();
        let (start, end) = span_of(fit, &data.runs[run]);
        let mut times: Vec<f64> =
            spread(start, end, CURVE_POINTS[kind]).chain(frames.iter().map(|frame| frame.0)).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let (solution, failure) = match fit.predict(data, run, &times) {
            Ok(mut solution) => {
                let failure = solution.failure.take().map(|failure| failure.to_string());
                (solution, failure)
            }
            Err(cause) => (solve::Run::default(), Some(cause.to_string())),
        };
        Self { run, frames, solution, failure }
    }

    pub fn beside(&self, model: &Model, data: &Dataset, cell: usize, look: Look) -> Runs {
        let mut fields: Vec<usize> = (0..model.states.len()).collect();
        fields.sort_by_key(|&field| data.column(&model.states[field].name).is_none());
        Runs {
            traces: fields.iter().take(MOST_TRACES).map(|&field| self.trace(model, data, field, cell)).collect(),
            place: model.space.iter().flat_map(|space| place(space, cell)).collect(),
            fields: model.space.as_ref().and_then(|space| self.fields(model, space, data, look)),
            failure: self.failure.clone(),
        }
    }

    fn state_at(&self, t: f64) -> Option<&[f64]> {
        let index = self.solution.times.binary_search_by(|time| time.total_cmp(&t)).ok()?;
        Some(&self.solution.frames[index])
    }

    fn trace(&self, model: &Model, data: &Dataset, field: usize, cell: usize) -> Trace {
        let (run, state, entry) = (&data.runs[self.run], &model.states[field].name, field * model.cells() + cell);
        let curve = self.solution.times.iter().zip(&self.solution.frames).map(|(&t, frame)| (t, frame[entry]));
        let mut trace = Trace { state: state.clone(), model: curve.collect(), ..Trace::default() };
        let Some(column) = data.column(state) else { return trace };
        for (t, rows) in &self.frames {
            let here = rows.clone().filter(|&row| cell_of(model, run, row) == cell);
            for (row, value) in here.filter_map(|row| Some((row, run.value(column, row)?))).take(MOST_REPLICATES) {
                let dots = if run.held_out_rows().contains(&row) { &mut trace.held_out } else { &mut trace.trained_on };
                dots.push((*t, value));
                trace.errors.extend(self.state_at(*t).map(|state| (*t, state[entry] - value)));
            }
        }
        trace
    }

    fn fields(&self, model: &Model, space: &Space, data: &Dataset, look: Look) -> Option<Fields> {
        let (run, column, cells) = (&data.runs[self.run], look.state.min(data.states.len() - 1), space.cells());
        let field = model.state_index(&data.states[column])?;
        let planes = |frame: usize| -> [Vec<f32>; 2] {
            let (t, rows) = &self.frames[frame];
            let mut sums = vec![(0.0, 0.0); cells];
            for (row, value) in rows.clone().filter_map(|row| Some((row, run.value(column, row)?))) {
                let (sum, count) = &mut sums[cell_of(model, run, row)];
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
            let solved =
                |cell: usize, state: Option<&[f64]>| state.map_or(f32::NAN, |state| state[field * cells + cell] as f32);
            let state = self.state_at(*t);
            [
                sums.iter().map(|(sum, count)| (sum / count) as f32).collect(),
                (0..cells).map(|cell| solved(cell, state)).collect(),
            ]
        };
        let across = |axis: usize| Span { name: ["x", "y"][axis].into(), low: 0.0, high: space.size[axis] };
        let times: Vec<f64> = self.frames.iter().map(|frame| frame.0).collect();
        let frame = look.frame.unwrap_or(usize::MAX).min(times.len().checked_sub(1)?);

        let (up, shape, [observed, solved], times) = if let [nx, ny] = space.points[..] {
            (across(1), (nx, ny), planes(frame), times)
        } else {
            let (low, high) = extent(times.iter().copied());
            let nearest =
                |t: f64| (0..times.len()).min_by(|&a, &b| (times[a] - t).abs().total_cmp(&(times[b] - t).abs()));
            let lines: Vec<_> = spread(low, high, TIME_ROWS).filter_map(nearest).map(planes).collect();
            let lines = &lines;
            let stacked =
                |side: usize| (0..cells).flat_map(|cell| lines.iter().map(move |line| line[side][cell])).collect();
            (Span { name: "t".into(), low, high }, (cells, TIME_ROWS), [0, 1].map(stacked), Vec::new())
        };
        Some(Fields {
            state: data.states[column].clone(),
            axes: [across(0), up],
            shape,
            error: solved.iter().zip(&observed).map(|(model, data): (&f32, _)| (model - data).abs()).collect(),
            data: observed,
            model: solved,
            range: extent(run.values[column].iter().copied()),
            times,
            frame,
            held_out_from: run.held_out_rows().next().map(|row| run.times[row]),
        })
    }
}
