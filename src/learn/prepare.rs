//! Building the networks, scaling them to the data, and choosing their first weights.

use rand::Rng;

use super::grid::is_picked;
use super::optimise::Prior;
use super::pretrain::collocation::{Tangent, match_slopes};
use super::pretrain::regression::Example;
use super::pretrain::survey::Snapshot;
use super::problem::Problem;
use super::shooting::Ground;
use super::{Initialisation, LearnError, Settings};
use crate::formula::dot;
use crate::model::Model;
use crate::network::{Mlp, Scale};

pub const DEFAULT_HIDDEN: [usize; 1] = [16];
/// Levenberg-Marquardt's cost grows with the cube of the unknowns, so in larger networks it moves only so many.
const MOST_MOVED: usize = 500;
const MOST_MOVED_FRUGALLY: usize = 40;
/// On a large grid it moves fewer still, so that their tangents hold about this many numbers.
const MOST_TANGENTS: usize = 1 << 22;
const MOST_WEIGHTS: usize = 50_000;
/// The derivative by each weight in each cell has to fit in memory.
const MOST_WEIGHTS_BY_CELLS: usize = 1 << 26;
/// One over the variance that is expected of a hidden weight, and of a weight in the last layer.
const HIDDEN_PRECISION: f64 = 1.0;
const LAST_PRECISION: f64 = 0.25;

/// The model with its parameters at their starting values, and with networks of zero weights.
pub fn untrained(model: &Model, settings: &Settings) -> Result<Model, LearnError> {
    let mut model = model.clone();
    for (name, value) in std::mem::take(&mut model.learn.start) {
        model.set(&name, value)?;
    }
    for network in &mut model.learn.networks {
        let saved = network.trained.as_ref().map(Mlp::hidden);
        let hidden = settings.hidden.clone().or(network.hidden.take()).or(saved).unwrap_or(DEFAULT_HIDDEN.to_vec());
        network.trained = Some(Mlp::new(network.inputs.len(), &hidden, network.outputs.len(), settings.activation)?);
        network.hidden = Some(hidden);
    }
    let weights: usize =
        model.learn.networks.iter().flat_map(|network| &network.trained).map(|mlp| mlp.weights().len()).sum();
    let most = MOST_WEIGHTS.min(MOST_WEIGHTS_BY_CELLS / model.cells());
    if weights > most {
        return Err(LearnError::Input(format!(
            "the networks have {weights} weights, and at most {most} can be trained in this model; use fewer or narrower layers"
        )));
    }
    Ok(model)
}

/// Whether the data give every state's slope, so that collocation can be relied on.
pub fn has_all_slopes(Ground { problem, tracks }: &Ground) -> bool {
    !problem.has_hidden_states() && (0..problem.fields.len()).all(|column| tracks.follows(column))
}

/// The networks of `model`, with inputs and outputs scaled to what they will meet on this ground.
pub fn normalise(model: &mut Model, ground: &Ground, snapshots: &[Snapshot]) {
    let problem = &ground.problem;
    let (mut system, mut unknowns) = (problem.system.clone(), problem.unknowns(&[]));
    let mut expand = |unknowns: &[f64]| -> Vec<Tangent> {
        snapshots.iter().map(|snapshot| Tangent::at(problem, &mut system, unknowns, snapshot)).collect()
    };
    let (mut tangents, mut resting) = (expand(&unknowns), 0.0);
    if tangents.iter().all(|tangent| tangent.rates.iter().any(|rate| !rate.is_finite())) {
        // An output cannot rest at zero if the equations divide by it, or take its logarithm.
        resting = 1.0;
        for (mlp, layer) in problem.networks().zip(problem.last_layers()) {
            unknowns[layer.end - mlp.outputs()..layer.end].fill(resting);
        }
        tangents = expand(&unknowns);
    }
    let typical = problem.scales.iter().map(|scale| scale.spread).sum::<f64>() / problem.scales.len() as f64;
    let examples = if has_all_slopes(ground) { match_slopes(problem, snapshots, &unknowns, false) } else { Vec::new() };
    let sizes = state_sizes(problem, snapshots, typical);

    let (mut input, mut output) = (0, problem.parameter_count());
    for mlp in model.learn.networks.iter_mut().filter_map(|network| network.trained.as_mut()) {
        for scale in mlp.input_scales_mut() {
            let values: Vec<f64> = tangents.iter().flat_map(|tangent| &tangent.inputs[input]).copied().collect();
            let still = values.iter().all(|&value| value == 0.0);
            *scale = if still { Scale { centre: 0.0, spread: typical } } else { Scale::of(&values) };
            input += 1;
        }
        for scale in mlp.output_scales_mut() {
            let telling = telling_size(&tangents, output, &sizes, ground.tracks.pace).unwrap_or(typical);
            let guess = Scale { centre: resting, spread: if resting == 0.0 { telling } else { resting } };
            let asked = asked_of(&examples, output, &tangents[0]).filter(|_| resting == 0.0);
            *scale = asked.map_or(guess, |asked| Scale { spread: asked.spread.max(0.03 * telling), ..asked });
            output += 1;
        }
    }
}

/// How much each state varies, or for one that is not observed, how large it is.
fn state_sizes(problem: &Problem, snapshots: &[Snapshot], typical: f64) -> Vec<f64> {
    let cells = problem.system.cells();
    let size = |field: usize| match problem.fields.iter().position(|&observed| observed == field) {
        Some(column) => problem.scales[column].spread,
        None => {
            let planes = snapshots.iter().map(|snapshot| &snapshot.state[field * cells..][..cells]);
            let square = planes.map(|plane| dot(plane, plane)).sum::<f64>() / (snapshots.len() * cells) as f64;
            if square.is_normal() { square.sqrt() } else { typical }
        }
    };
    (0..problem.model.states.len()).map(size).collect()
}

/// The size at which an output would move the states at the pace of the data.
fn telling_size(tangents: &[Tangent], output: usize, sizes: &[f64], pace: f64) -> Option<f64> {
    let effect = |tangent: &Tangent| {
        let planes = tangent.slopes[output].chunks(tangent.cells).zip(sizes);
        planes.map(|(slopes, size)| dot(slopes, slopes) / (size * size * tangent.cells as f64)).sum::<f64>()
    };
    let effect = tangents.iter().map(effect).filter(|effect| effect.is_finite()).sum::<f64>() / tangents.len() as f64;
    Some(0.5 / (pace * effect.sqrt())).filter(|size| size.is_normal() && effect > 1e-14)
}

/// The mean and deviation of the values that would satisfy each example, if this output alone had to.
fn asked_of(examples: &[Example], output: usize, origin: &Tangent) -> Option<Scale> {
    let origin: Vec<f64> = origin.values.iter().map(|plane| plane.first().copied().unwrap_or(0.0)).collect();
    let (mut weights, mut sum, mut squares) = (0.0, 0.0, 0.0);
    for example in examples {
        let (mut weight, mut pull) = (0.0, 0.0);
        for condition in &example.conditions {
            weight += condition.couplings[output].powi(2);
            pull -= condition.couplings[output] * (condition.offset + dot(&condition.couplings, &origin));
        }
        if weight > 0.0 {
            (weights, sum, squares) = (weights + weight, sum + pull, squares + pull * pull / weight);
        }
    }
    let centre = sum / weights;
    let spread = (squares / weights - centre * centre).max(0.0).sqrt();
    (centre.is_finite() && weights > 1e-14).then_some(Scale { centre, spread })
}

/// The problem's unknowns, with fresh weights.
pub fn first_unknowns(problem: &Problem, initialisation: Initialisation, random: &mut impl Rng) -> Vec<f64> {
    let mut unknowns = problem.unknowns(&[]);
    let mut first = problem.parameter_count();
    for mut mlp in problem.networks().cloned() {
        let last_layer = mlp.last_layer();
        match initialisation {
            Initialisation::Zero => mlp.weights_mut().fill(0.0),
            Initialisation::Constant => mlp.weights_mut().fill(0.1),
            Initialisation::Random => mlp.randomise(random, 1.0, 1.0),
            _ => {
                // Gentler weights give a smoother function, which is a better start for a physical law.
                mlp.randomise(random, 0.7, 1.0);
                mlp.weights_mut()[last_layer].iter_mut().for_each(|weight| *weight *= 0.5);
            }
        }
        unknowns[first..][..mlp.weights().len()].copy_from_slice(mlp.weights());
        first += mlp.weights().len();
    }
    unknowns
}

/// Hidden weights are drawn to where they started, which keeps the units varied, and last layers to zero.
pub fn prior(problem: &Problem, unknowns: &[f64], regularise: bool) -> Prior {
    let count = problem.shared.len();
    let mut prior = Prior { centres: unknowns[..count].to_vec(), precisions: vec![0.0; count] };
    if regularise {
        prior.precisions[problem.parameter_count()..].fill(HIDDEN_PRECISION);
        for layer in problem.last_layers() {
            prior.centres[layer.clone()].fill(0.0);
            prior.precisions[layer].fill(LAST_PRECISION);
        }
    }
    prior
}

/// The shared unknowns that Levenberg-Marquardt moves: the parameters, the last layers first, and an even share of the rest.
/// To be `frugal`, it leaves out the rest.
pub fn movable(problem: &Problem, frugal: bool) -> Vec<usize> {
    let (parameters, last_layers) = (problem.parameter_count(), problem.last_layers());
    let last: usize = last_layers.iter().map(ExactSizeIterator::len).sum();
    let hidden = problem.shared.len() - parameters - last;
    let most = (MOST_TANGENTS / problem.system.size()).clamp(16, MOST_MOVED);
    let most = if frugal { last.min(most).min(MOST_MOVED_FRUGALLY) } else { most };
    let moved_last = if frugal { most } else { last.min(most - hidden.min(most / 3)) };
    let is_moved = |&unknown: &usize| match last_layers.iter().any(|layer| layer.contains(&unknown)) {
        true => is_picked(unknown, moved_last as f64 / last as f64),
        false => unknown < parameters || is_picked(unknown, (most - moved_last) as f64 / hidden as f64),
    };
    (0..problem.shared.len()).filter(is_moved).collect()
}
