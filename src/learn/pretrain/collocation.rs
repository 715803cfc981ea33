//! What the data's slopes, or a guessed formula, ask of the networks' outputs.

use super::regression::{Condition, Example};
use super::survey::Snapshot;
use crate::formula;
use crate::formula::dot;
use crate::learn::LearnError;
use crate::learn::problem::Problem;
use crate::network::Scale;
use crate::solve::System;

/// A miss of so many times the median counts half as much (Cauchy's weights).
const OUTLIER: f64 = 5.0;

/// The rates at one snapshot, to first order in the fitted parameters and the networks' outputs.
pub struct Tangent {
    /// How many cells the whole grid has.
    pub cells: usize,
    /// `[input][sampled cell]`
    pub inputs: Vec<Vec<f64>>,
    /// `[parameter, then output][sampled cell]`: the values that the rates were expanded about.
    pub values: Vec<Vec<f64>>,
    pub rates: Vec<f64>,
    /// The rates' derivatives by each of `values`.
    pub slopes: Vec<Vec<f64>>,
}

impl Tangent {
    pub fn at(problem: &Problem, system: &mut System, unknowns: &[f64], snapshot: &Snapshot) -> Self {
        const NUDGE: f64 = 1e-5;
        problem.load(system, unknowns, snapshot.run);
        let networks = &problem.model.learn.networks;
        let inputs = snapshot.values(system, networks.iter().flat_map(|network| &network.inputs));
        let mut values: Vec<_> =
            unknowns[..problem.parameter_count()].iter().map(|&value| vec![value; snapshot.cells.len()]).collect();
        values.extend(snapshot.values(system, networks.iter().flat_map(|network| &network.outputs)));

        // An output is nudged through its bias, which moves it by its spread in every cell.
        let mut levers: Vec<(usize, f64)> = (0..problem.parameter_count()).map(|unknown| (unknown, 1.0)).collect();
        for (mlp, layer) in problem.networks().zip(problem.last_layers()) {
            levers.extend((layer.end - mlp.outputs()..).zip(mlp.output_scales().iter().map(|scale| scale.spread)));
        }
        let mut rates = vec![0.0; snapshot.state.len()];
        system.rate(snapshot.t, &snapshot.state, &mut rates);
        let slope = |&(unknown, reach): &(usize, f64)| {
            let (index, unit) = problem.shared[unknown];
            let mut nudged = rates.clone();
            system.set_coefficient(index, unit * (unknowns[unknown] + NUDGE));
            system.rate(snapshot.t, &snapshot.state, &mut nudged);
            system.set_coefficient(index, unit * unknowns[unknown]);
            nudged.iter().zip(&rates).map(|(nudged, rate)| (nudged - rate) / (NUDGE * reach)).collect()
        };
        Self { cells: problem.system.cells(), slopes: levers.iter().map(slope).collect(), inputs, values, rates }
    }
}

fn column(planes: &[Vec<f64>], index: usize) -> Vec<f64> {
    planes.iter().map(|plane| plane[index]).collect()
}

/// Asks that each observed state's rate match the slope of its smoothed data, less firmly where that is in doubt
/// and, if `forgiving`, where these unknowns miss it by far more than usual.
pub fn match_slopes(problem: &Problem, snapshots: &[Snapshot], unknowns: &[f64], forgiving: bool) -> Vec<Example> {
    let sizes: Vec<_> = (0..problem.fields.len()).map(|observed| slope_sizes(snapshots, observed)).collect();
    let (cells, mut system, mut examples) = (problem.system.cells(), problem.system.clone(), Vec::new());
    let mut misses = Vec::new();
    for snapshot in snapshots {
        let tangent = Tangent::at(problem, &mut system, unknowns, snapshot);
        for (sample, &cell) in snapshot.cells.iter().enumerate() {
            let condition = |(observed, &field): (usize, &usize)| {
                let (slope, doubt) = snapshot.slopes[observed].as_ref()?[sample];
                let (size, usual_doubt) = sizes[observed]?;
                let weight = 1.0 / (size * (doubt / usual_doubt).hypot(1.0));
                let couplings: Vec<f64> =
                    tangent.slopes.iter().map(|slopes| weight * slopes[field * cells + cell]).collect();
                let miss = weight * (tangent.rates[field * cells + cell] - slope);
                let offset = miss - dot(&couplings, &column(&tangent.values, sample));
                offset.is_finite().then(|| {
                    misses.push(miss.abs());
                    Condition { offset, couplings }
                })
            };
            let conditions = problem.fields.iter().enumerate().filter_map(condition).collect();
            examples.push(Example { inputs: column(&tangent.inputs, sample), conditions });
        }
    }
    if forgiving && let Some(usual) = median(misses.clone()).filter(|usual| *usual > 0.0) {
        for (condition, miss) in examples.iter_mut().flat_map(|example| &mut example.conditions).zip(misses) {
            let weight = (miss / (OUTLIER * usual)).hypot(1.0).recip();
            condition.offset *= weight;
            condition.couplings.iter_mut().for_each(|coupling| *coupling *= weight);
        }
    }
    examples.retain(|example| !example.conditions.is_empty() && example.inputs.iter().all(|input| input.is_finite()));
    examples
}

/// The root mean square of a state's slopes, and a doubt that is nothing unusual.
fn slope_sizes(snapshots: &[Snapshot], observed: usize) -> Option<(f64, f64)> {
    let pairs = snapshots.iter().filter_map(|snapshot| snapshot.slopes[observed].as_ref()).flatten();
    let (slopes, doubts): (Vec<f64>, Vec<f64>) = pairs.copied().unzip();
    let size = Some((dot(&slopes, &slopes) / slopes.len() as f64).sqrt()).filter(|size| size.is_normal())?;
    Some((size, 2.0 * median(doubts)? + 0.01 * size))
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Asks that each output match its guessed formula.
pub fn match_guess(
    problem: &Problem,
    snapshots: &[Snapshot],
    unknowns: &[f64],
    guess: &[String],
) -> Result<Vec<Example>, LearnError> {
    let networks = &problem.model.learn.networks;
    let outputs = || networks.iter().flat_map(|network| &network.outputs);
    let mut guessed = problem.model_with(unknowns);
    guessed.learn.networks.clear();
    for (index, name) in outputs().enumerate() {
        let text = guess.get(index).filter(|text| !text.trim().is_empty());
        let text =
            text.ok_or_else(|| LearnError::Input(format!("pre-training needs a guessed formula for `{name}`")))?;
        let expr =
            formula::parse(text).map_err(|error| LearnError::Input(format!("in the guess `{text}`: {error}")))?;
        guessed.set_term(name, expr);
    }
    let guessed = Problem::new(&guessed, problem.data.clone())?;
    let scales: Vec<Scale> = problem.networks().flat_map(|mlp| mlp.output_scales()).copied().collect();
    let (parameters, mut system, mut examples) = (problem.parameter_count(), guessed.system.clone(), Vec::new());
    for snapshot in snapshots {
        guessed.load(&mut system, &guessed.unknowns(&[]), snapshot.run);
        let inputs = snapshot.values(&mut system, networks.iter().flat_map(|network| &network.inputs));
        let targets = snapshot.values(&mut system, outputs());
        for sample in 0..snapshot.cells.len() {
            let condition = |(output, scale): (usize, &Scale)| {
                let mut couplings = vec![0.0; parameters + scales.len()];
                couplings[parameters + output] = scale.spread.recip();
                Condition { offset: -targets[output][sample] / scale.spread, couplings }
            };
            if inputs.iter().chain(&targets).all(|plane| plane[sample].is_finite()) {
                examples.push(Example {
                    inputs: column(&inputs, sample),
                    conditions: scales.iter().enumerate().map(condition).collect(),
                });
            }
        }
    }
    if examples.is_empty() {
        return Err(LearnError::Input("the guess has no finite value where the data are".into()));
    }
    Ok(examples)
}
