//! Where a layer's numbers lie, and its matrix products.

use std::ops::Range;

use wide::f64x4;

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
        if cells == 1 {
            units.copy_from_slice(biases);
            return add_product(&weights[self.connections()], self.units_are_contiguous(), inputs, units);
        }
        for (unit, plane) in units.chunks_exact_mut(cells).enumerate() {
            combine(biases[unit], |input| weights[self.weight_index(unit, input)], inputs, plane);
        }
    }

    /// inputs = matrixᵀ × units
    pub fn backward(&self, weights: &[f64], units: &[f64], inputs: &mut [f64], cells: usize) {
        if cells == 1 {
            inputs.fill(0.0);
            return add_product(&weights[self.connections()], !self.units_are_contiguous(), units, inputs);
        }
        for (input, plane) in inputs.chunks_exact_mut(cells).enumerate() {
            combine(0.0, |unit| weights[self.weight_index(unit, input)], units, plane);
        }
    }

    /// Adds the derivative by each weight, for one cell.
    pub fn add_outer(&self, inputs: &[f64], unit_slopes: &[f64], gradient: &mut [f64]) {
        let (short, long) = if self.units_are_contiguous() { (inputs, unit_slopes) } else { (unit_slopes, inputs) };
        for (line, &factor) in gradient[self.connections()].chunks_exact_mut(long.len()).zip(short) {
            add_scaled(factor, long, line);
        }
        add_scaled(1.0, unit_slopes, &mut gradient[self.biases()]);
    }
}

fn add_product(matrix: &[f64], by_columns: bool, vector: &[f64], sum: &mut [f64]) {
    if by_columns {
        for (column, &factor) in matrix.chunks_exact(sum.len()).zip(vector) {
            add_scaled(factor, column, sum);
        }
    } else {
        for (row, total) in matrix.chunks_exact(vector.len()).zip(sum) {
            *total += dot(row, vector);
        }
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

/// sum += factor × values
#[inline]
pub fn add_scaled(factor: f64, values: &[f64], sum: &mut [f64]) {
    sum.iter_mut().zip(values).for_each(|(total, value)| *total += factor * value);
}

/// The inner product of two slices of one length.
#[inline]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks(), right.as_chunks());
    let lanes =
        left.iter().zip(right).fold(f64x4::ZERO, |sum, (a, b)| sum + f64x4::from_array(*a) * f64x4::from_array(*b));
    left_rest.iter().zip(right_rest).fold(lanes.reduce_add(), |sum, (a, b)| sum + a * b)
}
