//! The passes for the single cell of an ODE, in which SIMD lanes run along a layer's units.

use super::layer::Layer;
use super::{Mlp, Trace};
use crate::formula::{add_scaled, dot, weighted_sum};

impl Mlp {
    pub(super) fn evaluate_one(&self, inputs: &[f64], outputs: &mut [f64], trace: &mut Trace) {
        let values = trace.values.as_mut_slice();
        for ((scaled, value), scale) in values.iter_mut().zip(inputs).zip(&self.input_scales) {
            *scaled = (value - scale.centre) * scale.spread.recip();
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let (below, units) = layer.split(values, 1);
            let (matrix, biases) = (&self.weights[layer.connections()], &self.weights[layer.biases()]);
            multiply(matrix, layer.units_are_contiguous(), below, Some(biases), units);
            if index + 1 < self.layers.len() {
                self.activation.apply(units);
            }
        }
        let last = &values[values.len() - self.outputs()..];
        for ((value, scaled), scale) in outputs.iter_mut().zip(last).zip(&self.output_scales) {
            *value = scale.centre + scale.spread * scaled;
        }
    }

    /// Finds each output's derivative by every input and unit, unless the trace has them already.
    fn ready_slopes(&self, trace: &mut Trace) {
        if std::mem::replace(&mut trace.has_slopes, true) {
            return;
        }
        let planes = self.planes();
        trace.slopes.resize(self.outputs() * planes, 0.0);
        for (output, scale) in self.output_scales.iter().enumerate() {
            let slopes = &mut trace.slopes[output * planes..][..planes];
            for (other, slope) in slopes[planes - self.outputs()..].iter_mut().enumerate() {
                *slope = if other == output { scale.spread } else { 0.0 };
            }
            for layer in self.layers.iter().rev() {
                let (below, units) = layer.split(slopes, 1);
                multiply(&self.weights[layer.connections()], !layer.units_are_contiguous(), units, None, below);
                if layer.first_plane > 0 {
                    self.activation.chain(&trace.values[layer.first_plane..], below);
                }
            }
        }
    }

    pub(super) fn slopes_of_one(&self, trace: &mut Trace, out: &mut [f64]) {
        self.ready_slopes(trace);
        for output in 0..self.outputs() {
            let (slopes, out) = (&trace.slopes[output * self.planes()..], &mut out[output * self.inputs()..]);
            for ((slope, scaled), scale) in out.iter_mut().zip(slopes).zip(&self.input_scales) {
                *slope = scaled / scale.spread;
            }
        }
    }

    /// Adds `factor` times an output's derivative by each weight.
    pub(super) fn add_gradient_of_one(&self, trace: &mut Trace, output: usize, factor: f64, gradient: &mut [f64]) {
        self.ready_slopes(trace);
        for layer in &self.layers {
            let (inputs, slopes) = layer.factors(&trace.values, &trace.slopes[output * self.planes()..], 1);
            add_outer(layer, factor, inputs, slopes, gradient);
        }
    }
}

/// out = matrix × vector + biases
#[inline(always)]
fn multiply(matrix: &[f64], by_columns: bool, vector: &[f64], biases: Option<&[f64]>, out: &mut [f64]) {
    let length = out.len();
    if by_columns {
        let columns = vector.iter().enumerate().map(|(index, &factor)| (factor, &matrix[index * length..]));
        return weighted_sum(out, 0.0, biases.map(|biases| (1.0, biases)).into_iter().chain(columns));
    }
    for (index, total) in out.iter_mut().enumerate() {
        *total =
            biases.map_or(0.0, |biases| biases[index]) + dot(&matrix[index * vector.len()..][..vector.len()], vector);
    }
}

fn add_outer(layer: &Layer, factor: f64, inputs: &[f64], unit_slopes: &[f64], gradient: &mut [f64]) {
    let (short, long) = if layer.units_are_contiguous() { (inputs, unit_slopes) } else { (unit_slopes, inputs) };
    let lines = &mut gradient[layer.connections()];
    for (index, value) in short.iter().enumerate() {
        add_scaled(factor * value, long, &mut lines[index * long.len()..]);
    }
    add_scaled(factor, unit_slopes, &mut gradient[layer.biases()]);
}
