//! Data made by solving a model, with noise and varied starts.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};

use super::LearnError;
use crate::data::{Dataset, MAX_ROWS};
use crate::model::{Model, gallery};
use crate::network::Scale;
use crate::solve::{Options, SolveError, Solver, System};

const MOST_ROWS: usize = 10 * MAX_ROWS;
/// How far a later run's start is moved, and then how far on each retry if that run fails.
const DEPARTURES: [f64; 5] = [0.5, 0.5, 0.25, 0.1, 0.02];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    /// Gaussian, as a share of each state's standard deviation.
    pub noise: f64,
    /// How many evenly spaced times each run has, if not the model's own samples.
    pub samples: Option<usize>,
    /// The first starts as the model says, and the others from varied states.
    pub runs: usize,
    /// The share to keep out of training.
    pub held_out: f64,
    pub seed: u64,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { noise: 0.0, samples: None, runs: 1, held_out: 0.0, seed: 0 }
    }
}

/// The model that makes the data: `[learn] truth`, or else this one with formulas for its networks.
pub fn truth(model: &Model) -> Result<Model, LearnError> {
    let built_in = model.learn.truth.as_deref().and_then(gallery::text);
    let mut truth = built_in.map_or_else(|| Ok(model.clone()), Model::parse)?;
    let outputs = std::mem::take(&mut truth.learn.networks).into_iter().flat_map(|network| network.outputs);
    if let Some(unknown) = outputs.into_iter().find(|name| truth.terms.iter().all(|term| term.name != *name)) {
        return Err(LearnError::Input(format!(
            "`{unknown}` has no formula, so the model cannot make its own data; give it data to learn from"
        )));
    }
    let is_observed = |name: &String| model.learn.observe.is_empty() || model.learn.observe.contains(name);
    let shared = model.states.iter().map(|state| &state.name).filter(|name| truth.state_index(name).is_some());
    truth.learn.observe = shared.filter(|name| is_observed(name)).cloned().collect();
    if truth.learn.observe.is_empty() {
        return Err(LearnError::Input("the model named as `truth` has none of this model's observed states".into()));
    }
    Ok(truth)
}

pub fn make(model: &Model, recipe: &Recipe) -> Result<Dataset, LearnError> {
    let truth = truth(model)?;
    let times = times(&truth, recipe)?;
    let mut random = Pcg64::seed_from_u64(recipe.seed);
    let mut solver = Solver::new(System::new(&truth)?, Options::default());
    let start = solver.system_mut().initial_state();
    let mut solve = |start: &[f64]| -> Result<Dataset, SolveError> {
        solver.start_at(truth.time.start, start)?;
        let run = solver.run(&times);
        run.failure.map_or_else(|| Ok(Dataset::from_solution(&truth, &run.times, &run.frames)), Err)
    };
    let mut dataset = solve(&start)?;
    for number in 2..=recipe.runs {
        let mut attempt = |departure| solve(&varied(&start, &truth, &dataset, departure, &mut random));
        let mut solved = DEPARTURES[1..]
            .iter()
            .fold(attempt(DEPARTURES[0]), |solved, &departure| solved.or_else(|_| attempt(departure)))?;
        solved.runs[0].name = number.to_string();
        dataset.runs.append(&mut solved.runs);
    }
    add_noise(&mut dataset, recipe.noise, &mut random);
    dataset.hold_out(recipe.held_out);
    Ok(dataset)
}

fn times(truth: &Model, recipe: &Recipe) -> Result<Vec<f64>, LearnError> {
    let time = truth.time;
    let count = recipe.samples.map_or_else(|| time.samples().len(), |count| count.max(2));
    if count.saturating_mul(truth.cells()).saturating_mul(recipe.runs.max(1)) > MOST_ROWS {
        return Err(LearnError::Input(format!(
            "the data would have over {MOST_ROWS} rows; use fewer samples, runs or grid points"
        )));
    }
    let save = recipe.samples.map_or(time.save, |_| time.span() / (count - 1) as f64);
    Ok(crate::model::Time { save, ..time }.samples())
}

/// A start with its observed states moved. One that keeps its sign in the first run keeps it here too.
fn varied(start: &[f64], truth: &Model, dataset: &Dataset, departure: f64, random: &mut Pcg64) -> Vec<f64> {
    let mut start = start.to_vec();
    for (state, field) in truth.states.iter().zip(start.chunks_mut(truth.cells())) {
        let Some(column) = dataset.column(&state.name) else { continue };
        let values = &dataset.runs[0].values[column];
        let [stretch, shift] = [(); 2].map(|()| departure * random.sample::<f64, _>(StandardNormal).clamp(-2.0, 2.0));
        let scale = Scale::of(values);
        let changes_sign = values.iter().any(|value| value / scale.centre < -0.01) || scale.centre == 0.0;
        let shift = match values.iter().any(|&value| value != 0.0) {
            true if changes_sign => shift * scale.spread,
            true if field.iter().all(|&value| value == 0.0) => shift.abs() * scale.centre,
            _ => 0.0,
        };
        field.iter_mut().for_each(|value| *value = *value * stretch.exp() + shift);
    }
    start
}

fn add_noise(dataset: &mut Dataset, share: f64, random: &mut Pcg64) {
    for column in (0..dataset.states.len()).filter(|_| share > 0.0) {
        let all = || dataset.runs.iter().flat_map(|run| &run.values[column]);
        let mean = all().sum::<f64>() / dataset.rows() as f64;
        let deviation = (all().map(|value| (value - mean).powi(2)).sum::<f64>() / dataset.rows() as f64).sqrt();
        for value in dataset.runs.iter_mut().flat_map(|run| &mut run.values[column]) {
            *value += share * deviation * random.sample::<f64, _>(StandardNormal);
        }
    }
}
