//! The values that the unknown terms and their inputs take along the fitted runs.

use std::rc::Rc;

use super::trial::{Filling, Setting};
use crate::data::{Dataset, Run};
use crate::learn::grid::is_picked;
use crate::learn::shooting::{Ground, Shooting, Span};
use crate::learn::{Footprint, LearnError};

const SAMPLES: usize = 2000;
/// An ODE with fewer rows than this is also sampled between them, since the term acts there too.
const FEWEST_ROWS: usize = 400;

/// One for each unknown term.
pub fn footprints(setting: &Setting, filling: &Filling, leg: Option<f64>) -> Result<Vec<Footprint>, LearnError> {
    let mut ground = setting.ground(&filling.model)?;
    let unknowns = ground.problem.unknowns(&filling.starts);
    let training_rows = |data: &Dataset| data.runs.iter().map(|run| run.training_rows().len()).sum::<usize>();
    if filling.model.space.is_none() && training_rows(&setting.data) < FEWEST_ROWS {
        let parts = FEWEST_ROWS.div_ceil(training_rows(&setting.data));
        let runs = setting
            .data
            .runs
            .iter()
            .enumerate()
            .map(|(index, run)| with_gaps(run, ground.problem.start_time(index), parts));
        let dense = Dataset { runs: runs.collect(), ..Dataset::clone(&setting.data) };
        ground = Ground { problem: Rc::new(ground.problem.as_ref().clone().with_data(Rc::new(dense))), ..ground };
    }
    let problem = &ground.problem;
    let frames: usize = problem.data.runs.iter().map(|run| run.training_frames().count()).sum();
    let cells = problem.system.cells();
    let share = SAMPLES as f64 / (frames * cells) as f64;

    let empty = |inputs: usize| Footprint { inputs: vec![Vec::new(); inputs], outputs: vec![Vec::new()] };
    let mut footprints: Vec<_> = setting.unknowns.iter().map(|unknown| empty(unknown.inputs.len())).collect();
    let (mut system, mut loaded, mut counted) = (problem.system.clone(), None, 0);
    let span = Span { rows: usize::MAX, ..Setting::span(leg) };
    Shooting::new(&ground, span, Vec::new()).walk(&unknowns, false, |run, visit, state, _| {
        if loaded.replace(run) != Some(run) {
            problem.load(&mut system, &unknowns, run);
        }
        let picked: Vec<usize> = (0..cells).filter(|cell| is_picked(counted + cell, share)).collect();
        counted += cells;
        for (unknown, Footprint { inputs, outputs }) in
            setting.unknowns.iter().zip(&mut footprints).filter(|_| !picked.is_empty())
        {
            for (name, samples) in unknown.inputs.iter().chain([&unknown.name]).zip(inputs.iter_mut().chain(outputs)) {
                let plane = system.term(name, visit.t, state);
                samples.extend(picked.iter().map(|cell| plane[cell % plane.len()]));
            }
        }
    })?;
    Ok(footprints)
}

/// The run with rows of gaps that split each step in time into so many parts.
fn with_gaps(run: &Run, start: f64, parts: usize) -> Run {
    let mut dense = Run { times: Vec::new(), values: vec![Vec::new(); run.values.len()], ..run.clone() };
    let mut previous = start;
    for (row, &t) in run.times.iter().enumerate() {
        let is_split = t > previous && run.training_rows().contains(&row);
        let between =
            (1..parts).filter(|_| is_split).map(|part| previous + (t - previous) * part as f64 / parts as f64);
        dense.times.extend(between.chain([t]));
        for (dense_values, values) in dense.values.iter_mut().zip(&run.values) {
            dense_values.resize(dense.times.len() - 1, f64::NAN);
            dense_values.push(values[row]);
        }
        previous = t;
    }
    dense
}
