//! Where a layer's numbers lie, and its matrix products.

use std::ops::Range;

use crate::formula::add_scaled;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layer {
    pub inputs: usize,
    pub units: usize,
    /// The index of its first weight.
    start: usize,
    /// The plane of its first input, counting the planes of all layers in order.
    pub first_plane: usize,
}

impl Layer {
    pub fn stack(widths: &[usize]) -> Vec<Self> {
        let (mut start, mut first_plane) = (0, 0);
        let layer = |pair: &[usize]| {
            let layer = Self { inputs: pair[0], units: pair[1], start, first_plane };
            start = layer.span().end;
            first_plane += layer.inputs;
            layer
        };
        widths.windows(2).map(layer).collect()
    }

    pub fn connections(&self) -> Range<usize> {
        self.start..self.start + self.inputs * self.units
    }

    pub fn biases(&self) -> Range<usize> {
        self.connections().end..self.connections().end + self.units
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.biases().end
    }

    /// The longer side of the matrix is the contiguous one, so that a single cell fills SIMD lanes too.
    pub fn units_are_contiguous(&self) -> bool {
        self.units >= self.inputs
    }

    pub fn weight_index(&self, unit: usize, input: usize) -> usize {
        self.start + if self.units_are_contiguous() { input * self.units + unit } else { unit * self.inputs + input }
    }

    /// The planes of this layer's inputs and of its units.
    pub fn split<'a>(&self, planes: &'a mut [f64], cells: usize) -> (&'a mut [f64], &'a mut [f64]) {
        planes[self.first_plane * cells..][..(self.inputs + self.units) * cells].split_at_mut(self.inputs * cells)
    }

    /// units = matrix × inputs + biases
    pub fn forward(&self, weights: &[f64], inputs: &[f64], units: &mut [f64], cells: usize) {
        let biases = &weights[self.biases()];
        for (unit, plane) in units.chunks_exact_mut(cells).enumerate() {
            combine(biases[unit], |input| weights[self.weight_index(unit, input)], inputs, plane);
        }
    }

    /// inputs = matrixᵀ × units
    pub fn backward(&self, weights: &[f64], units: &[f64], inputs: &mut [f64], cells: usize) {
        for (input, plane) in inputs.chunks_exact_mut(cells).enumerate() {
            combine(0.0, |unit| weights[self.weight_index(unit, input)], units, plane);
        }
    }

    /// The values of the inputs, and the slopes of the units.
    pub fn factors<'a>(&self, values: &'a [f64], slopes: &'a [f64], cells: usize) -> (&'a [f64], &'a [f64]) {
        let units = (self.first_plane + self.inputs) * cells;
        (&values[self.first_plane * cells..units], &slopes[units..][..self.units * cells])
    }
}

/// sum = constant + Σ factor(i) × planes[i]
fn combine(constant: f64, factor: impl Fn(usize) -> f64, planes: &[f64], sum: &mut [f64]) {
    let cells = sum.len();
    let (first, rest) = planes.split_at(cells);
    let scale = factor(0);
    sum.iter_mut().zip(first).for_each(|(total, value)| *total = constant + scale * value);
    for (index, plane) in rest.chunks_exact(cells).enumerate() {
        add_scaled(factor(index + 1), plane, sum);
    }
}
