//! The original model, the fitted one and the found formula, where none of them was fitted.

use serde::{Deserialize, Serialize};

use super::{Point, runs::span_of, spread};
use crate::{
    data::Dataset,
    learn::{Fit, synthetic},
    model::Model,
    network::Scale,
    solve::{Options, Solver, System},
};

/// Of a curve: for an ODE, and for a field.
const POINTS: [usize; 2] = [1501, 150];
const MOST_STEPS: [u64; 2] = [200_000, 10_000];
const MOST_STATES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The length of the longer run, in spans of the data.
    pub stretch: f64,
    /// How far the new start is from the old, in standard deviations of each observed state.
    pub shift: f64,
}

impl Default for Trial {
    fn default() -> Self {
        Self { stretch: 2.0, shift: 0.5 }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub states: Vec<String>,
    pub data_end: f64,
    /// The original, the fit and the formula, where each exists.
    pub contenders: [Option<Contender>; 3],
}

/// A curve for each state. One that ends early could not be solved further.
#[derive(Serialize, Deserialize)]
pub struct Contender {
    pub beyond: Vec<Vec<Point>>,
    pub anew: Vec<Vec<Point>>,
}

pub fn compare(
    model: &Model,
    fit: &Fit,
    formula: Option<Fit>,
    data: &Dataset,
    (run, cell): (usize, usize),
    trial: Trial,
) -> Comparison {
    let (start, end) = span_of(fit, &data.runs[run]);
    let (cells, kind) = (model.cells(), usize::from(model.space.is_some()));
    let first_of = |fit: &Fit| fit.predict(data, run, &[start]).ok()?.frames.pop();
    let states: Vec<String> = data.states.iter().take(MOST_STATES).cloned().collect();

    // Each begins with fitted values of the observed states, and with its own for the rest.
    let curves = |contender: &Model, first: &[f64], shift: f64, until: f64| -> Option<Vec<Vec<Point>>> {
        let mut system = System::new(contender).ok()?;
        let mut state = system.initial_state();
        for (name, values) in data.states.iter().zip(&data.runs[run].values) {
            let (from, to, step) =
                (model.state_index(name)?, contender.state_index(name)?, shift * Scale::of(values).spread);
            let floor = if contender.states[to].nonnegative { 0.0 } else { f64::MIN };
            let fitted = &first[from * cells..][..cells];
            let plane = state.get_mut(to * cells..(to + 1) * cells)?;
            plane.iter_mut().zip(fitted).for_each(|(value, fitted)| *value = (fitted + step).max(floor));
        }
        let mut solver = Solver::new(system, Options { max_steps: Some(MOST_STEPS[kind]), ..Options::default() });
        solver.start_at(start, &state).ok()?;
        let solved = solver.run(&spread(start, until, POINTS[kind]).collect::<Vec<_>>());
        let curve = |field: usize| {
            solved.times.iter().zip(&solved.frames).map(|(&t, frame)| (t, frame[field * cells + cell])).collect()
        };
        states.iter().map(|name| contender.state_index(name).map(curve)).collect()
    };
    let original = synthetic::truth(model).ok().map(|truth| (truth, fit));
    let contenders = [original, Some((fit.model.clone(), fit)), formula.as_ref().map(|fit| (fit.model.clone(), fit))]
        .map(|entry| {
            let (mut contender, fit) = entry?;
            let first = first_of(fit)?;
            for (name, value) in &data.runs[run].parameters {
                contender.set(name, *value).ok()?;
            }
            let beyond = curves(&contender, &first, 0.0, start + trial.stretch * (end - start))?;
            Some(Contender { beyond, anew: curves(&contender, &first, trial.shift, end)? })
        });
    Comparison { states, data_end: end, contenders }
}
