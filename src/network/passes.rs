//! Evaluating a network, and carrying derivatives back through it.

use std::ops::Range;

use super::Mlp;
use crate::formula::dot;

/// Cells are taken in blocks small enough for all layers to stay in the first-level cache.
const BLOCK: usize = 64;

/// Reusable scratch space that remembers one evaluation, for the derivatives at that point.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    cells: usize,
    /// `[block][plane][cell]`: the scaled inputs, then each layer's units.
    pub(super) values: Vec<f64>,
    /// The derivative by each unit, ahead of its activation: `[plane][cell]` for one block, or
    /// `[output][plane]` for a single cell.
    pub(super) slopes: Vec<f64>,
    /// Whether a single cell's slopes are those of this evaluation.
    pub(super) has_slopes: bool,
}

impl Trace {
    /// Appends a single cell's evaluation, whose slopes have been found.
    pub fn keep(&self, numbers: &mut Vec<f64>) {
        numbers.extend_from_slice(&self.values);
        numbers.extend_from_slice(&self.slopes);
    }

    /// Returns to an evaluation that was kept, and gives the numbers after it.
    pub fn put_back<'a>(&mut self, numbers: &'a [f64]) -> &'a [f64] {
        let (values, rest) = numbers.split_at(self.values.len());
        let (slopes, rest) = rest.split_at(self.slopes.len());
        self.values.copy_from_slice(values);
        self.slopes.copy_from_slice(slopes);
        self.has_slopes = true;
        rest
    }
}

fn blocks(cells: usize) -> impl Iterator<Item = Range<usize>> {
    (0..cells).step_by(BLOCK).map(move |start| start..cells.min(start + BLOCK))
}

impl Mlp {
    /// Fills `outputs` (`[output][cell]`) from `inputs` (`[input][cell]`).
    pub fn evaluate(&self, inputs: &[f64], outputs: &mut [f64], trace: &mut Trace) {
        let cells = if inputs.len() == self.inputs() { 1 } else { inputs.len() / self.inputs() };
        (trace.cells, trace.has_slopes) = (cells, false);
        trace.values.resize(self.planes() * cells, 0.0);
        if cells == 1 {
            return self.evaluate_one(inputs, outputs, trace);
        }
        for block in blocks(cells) {
            let (values, count) = (&mut trace.values[self.stored(&block)], block.len());
            for (input, scale) in self.input_scales.iter().enumerate() {
                let factor = scale.spread.recip();
                for (scaled, value) in values[input * count..].iter_mut().zip(&inputs[input * cells..][block.clone()]) {
                    *scaled = (value - scale.centre) * factor;
                }
            }
            for (index, layer) in self.layers.iter().enumerate() {
                let (below, units) = layer.split(values, count);
                layer.forward(&self.weights, below, units, count);
                if index + 1 < self.layers.len() {
                    self.activation.apply(units);
                }
            }
            let (_, last) = self.output_layer().split(values, count);
            for (output, scale) in self.output_scales.iter().enumerate() {
                for (value, scaled) in outputs[output * cells..][block.clone()].iter_mut().zip(&last[output * count..])
                {
                    *value = scale.centre + scale.spread * scaled;
                }
            }
        }
    }

    /// The values of a hidden layer's units in the traced evaluation, as `[unit][cell]`.
    pub fn hidden_values(&self, trace: &Trace, layer: usize) -> Vec<f64> {
        let above = &self.layers[layer + 1];
        let plane = |plane: usize| {
            blocks(trace.cells)
                .flat_map(move |block| &trace.values[self.stored(&block)][plane * block.len()..][..block.len()])
        };
        (above.first_plane..above.first_plane + above.inputs).flat_map(plane).copied().collect()
    }

    /// The derivative of each output by each input, as `[output][input][cell]`.
    pub fn slopes(&self, trace: &mut Trace, out: &mut [f64]) {
        let cells = trace.cells;
        if cells == 1 {
            return self.slopes_of_one(trace, out);
        }
        let first = &self.layers[0];
        for (output, out) in out.chunks_exact_mut(self.inputs() * cells).enumerate() {
            for block in blocks(cells) {
                let count = block.len();
                self.pull_back(trace, &block, |index, _| f64::from(index == output));
                let (inputs, units) = first.split(&mut trace.slopes, count);
                first.backward(&self.weights, units, inputs, count);
                for (input, scale) in self.input_scales.iter().enumerate() {
                    for (slope, scaled) in out[input * cells..][block.clone()].iter_mut().zip(&inputs[input * count..])
                    {
                        *slope = scaled / scale.spread;
                    }
                }
            }
        }
    }

    /// The derivative of each output by each weight, as `[output][weight][cell]`.
    pub fn weight_jacobian(&self, trace: &mut Trace, out: &mut [f64]) {
        let cells = trace.cells;
        for (output, out) in out.chunks_exact_mut(self.weights.len() * cells).enumerate() {
            if cells == 1 {
                out.fill(0.0);
                self.add_gradient_of_one(trace, output, 1.0, out);
                continue;
            }
            for block in blocks(cells) {
                self.pull_back(trace, &block, |index, _| f64::from(index == output));
                self.for_each_weight(trace, &block, |weight, slopes, inputs| {
                    let plane = &mut out[weight * cells..][block.clone()];
                    plane.iter_mut().zip(slopes).zip(inputs).for_each(|((product, a), b)| *product = a * b);
                });
            }
        }
    }

    /// Adds the derivative of Σ `cotangent` × outputs by each weight to `gradient`.
    pub fn pull_weights(&self, trace: &mut Trace, cotangent: &[f64], gradient: &mut [f64]) {
        let cells = trace.cells;
        if cells == 1 {
            return (0..self.outputs())
                .for_each(|output| self.add_gradient_of_one(trace, output, cotangent[output], gradient));
        }
        for block in blocks(cells) {
            self.pull_back(trace, &block, |output, cell| cotangent[output * cells + cell]);
            self.for_each_weight(trace, &block, |weight, slopes, inputs| gradient[weight] += dot(slopes, inputs));
        }
    }

    /// Carries `seed(output, cell)` down to the first layer's units.
    fn pull_back(&self, trace: &mut Trace, block: &Range<usize>, seed: impl Fn(usize, usize) -> f64) {
        let count = block.len();
        trace.slopes.resize(self.planes() * count, 0.0);
        let (_, last) = self.output_layer().split(&mut trace.slopes, count);
        for (output, scale) in self.output_scales.iter().enumerate() {
            for (slope, cell) in last[output * count..].iter_mut().zip(block.clone()) {
                *slope = scale.spread * seed(output, cell);
            }
        }
        let values = &trace.values[self.stored(block)];
        for layer in self.layers[1..].iter().rev() {
            let (below, units) = layer.split(&mut trace.slopes, count);
            layer.backward(&self.weights, units, below, count);
            self.activation.chain(&values[layer.first_plane * count..], below);
        }
    }

    /// Visits each weight with the two planes whose product is the derivative by it.
    fn for_each_weight(&self, trace: &Trace, block: &Range<usize>, mut visit: impl FnMut(usize, &[f64], &[f64])) {
        let count = block.len();
        for layer in &self.layers {
            let (inputs, slopes) = layer.factors(&trace.values[self.stored(block)], &trace.slopes, count);
            for (unit, slopes) in slopes.chunks_exact(count).enumerate() {
                for (input, values) in inputs.chunks_exact(count).enumerate() {
                    visit(layer.weight_index(unit, input), slopes, values);
                }
                visit(layer.biases().start + unit, slopes, &[1.0; BLOCK][..count]);
            }
        }
    }

    pub(super) fn planes(&self) -> usize {
        let last = self.output_layer();
        last.first_plane + last.inputs + last.units
    }

    /// Where a block lies in [`Trace::values`].
    fn stored(&self, block: &Range<usize>) -> Range<usize> {
        self.planes() * block.start..self.planes() * block.end
    }
}
