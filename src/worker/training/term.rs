//! A network as a function of its inputs, beside the formulas for the same term, and each of its hidden units.

use serde::{Deserialize, Serialize};

use super::{Point, Span};
use crate::{
    data::Dataset,
    formula::evaluate,
    formula::extent,
    learn::{Fit, grid::is_picked},
    model::{Model, Network},
    network::{Mlp, Scale, Trace},
};

/// Points along each axis of the term's picture, and of a unit's.
pub const SIDE: usize = 128;
pub const TILE: usize = 20;
const FOOTPRINT: usize = 1200;
/// Around the data, as a share of their extent.
const MARGIN: f64 = 0.2;
/// Further from the data than this share of the picture, the term is a guess.
const NEAR: f64 = 0.09;
const MOST_UNITS: usize = 64;

/// Values run over the first two inputs, `ix * SIDE + iy`, or over the only one. Further inputs rest at their means.
#[derive(Serialize, Deserialize)]
pub struct TermPicture {
    pub name: String,
    pub axes: Vec<Span>,
    pub resting: Vec<(String, f64)>,
    pub learned: Vec<f32>,
    /// By the model's own formula, and by the one that was found, if these use only the network's inputs.
    pub original: Option<Vec<f32>>,
    pub formula: Option<Vec<f32>>,
    /// Where no data are near.
    pub guessed: Vec<bool>,
    /// The inputs at the data or, with one input, the network's values there.
    pub footprint: Vec<Point>,
    /// Against the original: at the data, and over the picture.
    pub misfits: Option<[Misfit; 2]>,
    /// The inputs, each hidden layer, and this output.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Misfit {
    /// The root mean squares of the difference, and of the original.
    pub error: f64,
    pub size: f64,
    /// The mean of the difference.
    pub offset: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Layer {
    /// How many units there are, pictured or not.
    pub width: usize,
    /// Each unit over the same axes, scaled to at most 1 in size.
    pub tiles: Vec<Vec<f32>>,
    /// `[unit][unit below]`
    pub weights: Vec<Vec<f32>>,
}

pub fn picture(
    original: &Model,
    fit: &Fit,
    formula: Option<&Model>,
    data: &Dataset,
    output: usize,
) -> Option<TermPicture> {
    let networks = fit.model.learn.networks.iter().enumerate();
    let outputs =
        networks.flat_map(|(index, network)| (0..network.outputs.len()).map(move |own| (index, network, own)));
    let (index, network, output) = outputs.take(output + 1).last()?;
    let (mlp, name) = (network.trained.as_ref()?, &network.outputs[output]);
    let samples = observed_inputs(network, data)
        .or_else(|| Some(fit.footprint(data, FOOTPRINT).ok()?.swap_remove(index).inputs))?;
    let spans: Vec<Span> = network.inputs.iter().zip(&samples).map(|(name, values)| around(name, values)).collect();
    let means: Vec<f64> = samples.iter().map(|values| Scale::of(values).centre).collect();
    let places = grid(&spans, &means, SIDE);

    let learn = |inputs: &[Vec<f64>]| run(mlp, inputs, output, &mut Trace::default());
    let recall = |model: &Model, inputs: &[Vec<f64>]| term_values(model, name, &network.inputs, inputs);
    let misfit = |inputs: &[Vec<f64>]| {
        let exact = recall(original, inputs)?;
        let errors: Vec<f64> = learn(inputs).iter().zip(&exact).map(|(learned, exact)| learned - exact).collect();
        Some(Misfit {
            error: root_mean_square(&errors),
            size: root_mean_square(&exact),
            offset: Scale::of(&errors).centre,
        })
    };
    let heights = samples.get(1).cloned().unwrap_or_else(|| learn(&samples));
    Some(TermPicture {
        name: name.clone(),
        resting: network.inputs.iter().cloned().zip(means.iter().copied()).skip(2).collect(),
        learned: single(learn(&places)),
        original: recall(original, &places).map(single),
        formula: formula.and_then(|model| recall(model, &places)).map(single),
        guessed: far_from(&samples, &spans, &means),
        footprint: samples[0].iter().copied().zip(heights).collect(),
        misfits: misfit(&samples).zip(misfit(&places)).map(Into::into),
        layers: layers(mlp, &grid(&spans, &means, TILE), output),
        axes: spans.into_iter().take(2).collect(),
    })
}

/// `[input][sample]` straight from the training rows, if they hold every input.
fn observed_inputs(network: &Network, data: &Dataset) -> Option<Vec<Vec<f64>>> {
    let columns: Vec<usize> = network.inputs.iter().map(|name| data.column(name)).collect::<Option<_>>()?;
    let share = FOOTPRINT as f64 / data.rows() as f64;
    let rows = data.runs.iter().flat_map(|run| run.training_rows().map(move |row| (run, row)));
    let picked = rows.enumerate().filter(|&(index, _)| is_picked(index, share)).map(|(_, row)| row);
    let whole: Vec<_> =
        picked.filter(|(run, row)| columns.iter().all(|&column| run.value(column, *row).is_some())).collect();
    let plane = |&column: &usize| whole.iter().map(|(run, row)| run.values[column][*row]).collect();
    (!whole.is_empty()).then(|| columns.iter().map(plane).collect())
}

fn around(name: &str, values: &[f64]) -> Span {
    let (low, high) = extent(values.iter().copied());
    let margin = if high > low { MARGIN * (high - low) } else { Scale::of(values).spread };
    // Negative amounts of what is never negative would only distract.
    let floor = if low >= 0.0 { 0.0 } else { f64::MIN };
    Span { name: name.into(), low: (low - margin).max(floor), high: high + margin }
}

/// `[input][cell]` at the centres of a picture's cells.
fn grid(spans: &[Span], means: &[f64], side: usize) -> Vec<Vec<f64>> {
    let rows = if spans.len() > 1 { side } else { 1 };
    let value = |input: usize, cell: usize| match [cell / rows, cell % rows].get(input) {
        Some(&index) => spans[input].low + (spans[input].high - spans[input].low) * (index as f64 + 0.5) / side as f64,
        None => means[input],
    };
    (0..spans.len()).map(|input| (0..side * rows).map(|cell| value(input, cell)).collect()).collect()
}

fn run(mlp: &Mlp, inputs: &[Vec<f64>], output: usize, trace: &mut Trace) -> Vec<f64> {
    let cells = inputs[0].len();
    let mut outputs = vec![0.0; mlp.outputs() * cells];
    mlp.evaluate(&inputs.concat(), &mut outputs, trace);
    outputs[output * cells..][..cells].to_vec()
}

/// A name's values by the model's formulas, given those of `names`; none if it depends on anything else.
fn term_values(model: &Model, name: &str, names: &[String], inputs: &[Vec<f64>]) -> Option<Vec<f64>> {
    let cells = inputs[0].len();
    if let Some(input) = names.iter().position(|known| known == name) {
        return Some(inputs[input].clone());
    }
    if let Ok(parameter) = model.parameter_index(name) {
        return Some(vec![model.parameters[parameter].value; cells]);
    }
    let expr = &model.terms.iter().find(|term| term.name == name)?.formula.expr;
    let used: indexmap::IndexSet<&str> = expr.names().collect();
    let known: Vec<_> =
        used.iter().filter_map(|&name| Some((name, term_values(model, name, names, inputs)?))).collect();
    let columns: Vec<_> = known.iter().map(|(name, values)| (*name, values.as_slice())).collect();
    Some(evaluate(expr, &columns).ok()?.into_iter().cycle().take(cells).collect())
}

/// Clears a disc around each sample, which shrinks as the sample's further inputs leave their means.
fn far_from(samples: &[Vec<f64>], spans: &[Span], means: &[f64]) -> Vec<bool> {
    let rows = if spans.len() > 1 { SIDE } else { 1 };
    let mut far = vec![true; SIDE * rows];
    let cell = |input: usize, value: f64| {
        SIDE as f64 * (value - spans[input].low) / (spans[input].high - spans[input].low) - 0.5
    };
    let within = |centre: f64, square: f64, count: usize| {
        (centre - square.sqrt()).ceil() as usize..((centre + square.sqrt() + 1.0) as usize).min(count)
    };
    for sample in 0..samples[0].len() {
        let at = |input: usize| samples.get(input).map_or(0.0, |values| cell(input, values[sample]));
        let aside: f64 = (2..spans.len()).map(|input| (at(input) - cell(input, means[input])).powi(2)).sum();
        let square = (NEAR * SIDE as f64).powi(2) - aside;
        for ix in within(at(0), square, SIDE) {
            within(at(1), square - (ix as f64 - at(0)).powi(2), rows).for_each(|iy| far[ix * rows + iy] = false);
        }
    }
    far
}

fn layers(mlp: &Mlp, places: &[Vec<f64>], output: usize) -> Vec<Layer> {
    let (mut trace, hidden) = (Trace::default(), mlp.hidden());
    let result = run(mlp, places, output, &mut trace);
    let weights = |layer: usize, unit: usize| {
        let below = if layer == 0 { mlp.inputs() } else { hidden[layer - 1] };
        single((0..below.min(MOST_UNITS)).map(|input| mlp.weight(layer, unit, input)))
    };
    let inputs = places.iter().take(MOST_UNITS).map(|plane| centred(plane));
    let mut layers = vec![Layer { width: mlp.inputs(), tiles: inputs.collect(), weights: Vec::new() }];
    for (layer, &width) in hidden.iter().enumerate() {
        let values = mlp.hidden_values(&trace, layer);
        let tiles = values.chunks(result.len()).take(MOST_UNITS).map(|unit| within(unit, 0.0, 1.0)).collect();
        layers.push(Layer {
            width,
            tiles,
            weights: (0..width.min(MOST_UNITS)).map(|unit| weights(layer, unit)).collect(),
        });
    }
    layers.push(Layer { width: 1, tiles: vec![centred(&result)], weights: vec![weights(hidden.len(), output)] });
    layers
}

fn centred(values: &[f64]) -> Vec<f32> {
    let (low, high) = extent(values.iter().copied());
    within(values, low.midpoint(high), f64::MIN_POSITIVE)
}

/// The distances from `centre`, in units of the largest or of `least`.
fn within(values: &[f64], centre: f64, least: f64) -> Vec<f32> {
    let size = values.iter().fold(least, |size, value| size.max((value - centre).abs()));
    single(values.iter().map(|value| (value - centre) / size))
}

fn single(values: impl IntoIterator<Item = f64>) -> Vec<f32> {
    values.into_iter().map(|value| value as f32).collect()
}

fn root_mean_square(values: &[f64]) -> f64 {
    Scale::of(&values.iter().map(|value| value * value).collect::<Vec<_>>()).centre.sqrt()
}
