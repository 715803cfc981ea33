//! The multilayer perceptron that stands in for a term, and its derivatives.
//!
//! Arrays are planes of `cells` values, so one call serves a whole grid or the single cell of an ODE.

mod activation;
mod layer;
mod passes;
mod single;
mod stored;

use std::ops::Range;

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

pub use activation::Activation;
use layer::Layer;
pub use passes::Trace;

/// The most units in one layer.
pub const MAX_WIDTH: usize = 512;
/// The most hidden layers.
pub const MAX_DEPTH: usize = 8;

/// Why a network cannot be built or loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NetworkError {
    #[error("a layer needs 1 to {MAX_WIDTH} units, not {0}")]
    Width(usize),
    #[error("a network has at most {MAX_DEPTH} hidden layers, not {0}")]
    Depth(usize),
    #[error("the saved network is damaged: {0}")]
    Damaged(String),
}

/// Relates a quantity to the number that the layers see: quantity = centre + spread × number.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scale {
    pub centre: f64,
    pub spread: f64,
}

impl Scale {
    /// Leaves a quantity as it is.
    pub const RAW: Self = Self { centre: 0.0, spread: 1.0 };

    /// The mean and standard deviation of the finite values. A constant is scaled by its own size.
    pub fn of(values: &[f64]) -> Self {
        let finite = || values.iter().filter(|value| value.is_finite());
        let count = finite().count().max(1) as f64;
        let centre = finite().sum::<f64>() / count;
        let deviation = (finite().map(|value| (value - centre).powi(2)).sum::<f64>() / count).sqrt();
        let spread = if deviation > 1e-9 * centre.abs() {
            deviation
        } else if centre == 0.0 {
            1.0
        } else {
            centre.abs()
        };
        Self { centre, spread }
    }
}

/// A fully connected network with a linear last layer, and the scaling of its inputs and outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "stored::Stored", try_from = "stored::Stored")]
pub struct Mlp {
    activation: Activation,
    layers: Vec<Layer>,
    weights: Vec<f64>,
    input_scales: Vec<Scale>,
    output_scales: Vec<Scale>,
}

impl Mlp {
    /// A network with zero weights and no scaling.
    pub fn new(inputs: usize, hidden: &[usize], outputs: usize, activation: Activation) -> Result<Self, NetworkError> {
        if hidden.len() > MAX_DEPTH {
            return Err(NetworkError::Depth(hidden.len()));
        }
        let widths = [&[inputs], hidden, &[outputs]].concat();
        if let Some(&width) = widths.iter().find(|width| !(1..=MAX_WIDTH).contains(width)) {
            return Err(NetworkError::Width(width));
        }
        let layers = Layer::stack(&widths);
        Ok(Self {
            activation,
            weights: vec![0.0; layers[hidden.len()].span().end],
            layers,
            input_scales: vec![Scale::RAW; inputs],
            output_scales: vec![Scale::RAW; outputs],
        })
    }

    pub fn inputs(&self) -> usize {
        self.input_scales.len()
    }

    pub fn outputs(&self) -> usize {
        self.output_scales.len()
    }

    /// The width of each hidden layer.
    pub fn hidden(&self) -> Vec<usize> {
        self.layers[1..].iter().map(|layer| layer.inputs).collect()
    }

    pub fn activation(&self) -> Activation {
        self.activation
    }

    /// All weights and biases, layer by layer.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    pub fn weights_mut(&mut self) -> &mut [f64] {
        &mut self.weights
    }

    /// The weight from `input` to `unit` of a layer; layer 0 reads the network's inputs.
    pub fn weight(&self, layer: usize, unit: usize, input: usize) -> f64 {
        self.weights[self.layers[layer].weight_index(unit, input)]
    }

    /// The part of [`Self::weights`] in which the outputs are linear.
    pub fn last_layer(&self) -> Range<usize> {
        self.output_layer().span()
    }

    pub fn input_scales(&self) -> &[Scale] {
        &self.input_scales
    }

    pub fn output_scales(&self) -> &[Scale] {
        &self.output_scales
    }

    pub fn input_scales_mut(&mut self) -> &mut [Scale] {
        &mut self.input_scales
    }

    pub fn output_scales_mut(&mut self) -> &mut [Scale] {
        &mut self.output_scales
    }

    /// Draws uniform weights of variance `gain`² / fan-in (LeCun's rule), and hidden biases within ±`bias`.
    pub fn randomise(&mut self, random: &mut impl Rng, gain: f64, bias: f64) {
        let last = self.layers.len() - 1;
        for (index, layer) in self.layers.iter().enumerate() {
            let reach = gain * (3.0 / layer.inputs as f64).sqrt();
            for weight in &mut self.weights[layer.connections()] {
                *weight = reach * random.random_range(-1.0..1.0);
            }
            for weight in &mut self.weights[layer.biases()] {
                *weight = if index == last { 0.0 } else { bias * random.random_range(-1.0..1.0) };
            }
        }
    }

    fn output_layer(&self) -> &Layer {
        &self.layers[self.layers.len() - 1]
    }
}
