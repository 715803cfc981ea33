//! A network as model files hold it: one row of weights for each unit, whatever the order in memory.

use serde::{Deserialize, Serialize};

use super::{Activation, Mlp, NetworkError, Scale};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    activation: Activation,
    input_scales: Vec<Scale>,
    output_scales: Vec<Scale>,
    layers: Vec<StoredLayer>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLayer {
    weights: Vec<Vec<f64>>,
    biases: Vec<f64>,
}

impl From<Mlp> for Stored {
    fn from(mlp: Mlp) -> Self {
        let layers = mlp.layers.iter().enumerate().map(|(index, layer)| {
            let row = |unit| (0..layer.inputs).map(|input| mlp.weight(index, unit, input)).collect();
            StoredLayer { weights: (0..layer.units).map(row).collect(), biases: mlp.weights[layer.biases()].to_vec() }
        });
        Self {
            layers: layers.collect(),
            activation: mlp.activation,
            input_scales: mlp.input_scales,
            output_scales: mlp.output_scales,
        }
    }
}

impl TryFrom<Stored> for Mlp {
    type Error = NetworkError;

    fn try_from(stored: Stored) -> Result<Self, NetworkError> {
        let damaged = |cause: &str| Err(NetworkError::Damaged(cause.to_owned()));
        let Some((_, hidden)) = stored.layers.split_last() else {
            return damaged("it has no layers");
        };
        let hidden: Vec<usize> = hidden.iter().map(|layer| layer.biases.len()).collect();
        let mut mlp = Self::new(stored.input_scales.len(), &hidden, stored.output_scales.len(), stored.activation)?;
        for (index, (layer, saved)) in mlp.layers.iter().zip(&stored.layers).enumerate() {
            let (units, inputs) = (layer.units, layer.inputs);
            if saved.biases.len() != units
                || saved.weights.len() != units
                || saved.weights.iter().any(|row| row.len() != inputs)
            {
                return damaged(&format!(
                    "layer {} needs {units} biases and {units} rows of {inputs} weights",
                    index + 1
                ));
            }
            mlp.weights[layer.biases()].copy_from_slice(&saved.biases);
            for (unit, row) in saved.weights.iter().enumerate() {
                for (input, &weight) in row.iter().enumerate() {
                    mlp.weights[layer.weight_index(unit, input)] = weight;
                }
            }
        }
        if !mlp.weights.iter().all(|weight| weight.is_finite()) {
            return damaged("a weight is not a finite number");
        }
        let mut scales = stored.input_scales.iter().chain(&stored.output_scales);
        if !scales.all(|scale| scale.centre.is_finite() && scale.spread.is_normal()) {
            return damaged("each scale needs a finite centre and a spread other than zero");
        }
        Ok(Self { input_scales: stored.input_scales, output_scales: stored.output_scales, ..mlp })
    }
}
