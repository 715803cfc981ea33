//! Applies spatial operators to fields, by stencil or by Fourier transform.

use std::collections::HashMap;

use super::{Fourier, Grid, Waves};
use crate::formula::{Difference, Mesh, Spatial, Stencil};

#[derive(Clone)]
pub struct Operators {
    pub grid: Grid,
    /// Planned on first use, since most models never need it.
    filter: Option<Box<Filter>>,
}

/// Multiplies a field's spectrum. Beyond reflecting walls the field is continued to twice its length.
#[derive(Clone)]
struct Filter {
    fourier: Fourier,
    /// For each cell of the continued field, the cell it copies and the factor. Empty without walls.
    continuation: Vec<(usize, f64)>,
    columns: usize,
    continued: Vec<f64>,
    spectrum: Vec<Waves>,
    product: Vec<Waves>,
    symbols: HashMap<Spatial, Vec<Waves>>,
}

impl Operators {
    pub fn new(grid: Grid) -> Self {
        Self { grid, filter: None }
    }

    /// Writes one plane for each operator; they share one transform of the field.
    pub fn apply(&mut self, operators: &[Spatial], transposed: bool, field: &[f64], out: &mut [f64]) {
        let grid = &self.grid;
        let mut transformed = false;
        for (&operator, out) in operators.iter().zip(out.chunks_exact_mut(field.len())) {
            match operator {
                Spatial::Mean => out.fill(field.iter().sum::<f64>() / field.len() as f64),
                _ if let Some(stencil) = grid.stencil(operator) => match stencil.difference {
                    Difference::First(dimension, weight) if transposed => {
                        transposed_slope(stencil.mesh, dimension, weight, field, out)
                    }
                    _ => stencil.apply(field, 0, out),
                },
                // A random field is periodic whatever the walls, so it cannot share their filter.
                Spatial::Smooth(_) => {
                    let mut filter = Filter::new(grid.shape, [None; 2]);
                    filter.load(field);
                    filter.multiply(grid, operator, transposed, out);
                }
                _ => {
                    let filter = self.filter.get_or_insert_with(|| Box::new(Filter::new(grid.shape, grid.reflection)));
                    if !std::mem::replace(&mut transformed, true) {
                        filter.load(field);
                    }
                    filter.multiply(grid, operator, transposed, out);
                }
            }
        }
    }
}

fn transposed_slope(mesh: Mesh, dimension: usize, weight: f64, field: &[f64], out: &mut [f64]) {
    Stencil { mesh, difference: Difference::First(dimension, -weight) }.apply(field, 0, out);
    if !mesh.periodic[dimension] {
        // The transpose of a mirrored ghost cell is a negated one.
        let [rows, columns] = mesh.shape;
        let (count, stride, across) = [(columns, 1, (rows - 1) * columns), (rows, columns, columns - 1)][dimension];
        for near in (0..count).map(|index| index * stride) {
            out[near] -= 2.0 * weight * field[near];
            out[near + across] += 2.0 * weight * field[near + across];
        }
    }
}

impl Filter {
    fn new(shape: [usize; 2], reflection: [Option<f64>; 2]) -> Self {
        let whole = [0, 1].map(|d| if reflection[d].is_some() { 2 * shape[d] } else { shape[d] });
        let fold = |d: usize, index: usize| match reflection[d] {
            Some(factor) if index >= shape[d] => (whole[d] - 1 - index, factor),
            _ => (index, 1.0),
        };
        let cells = if whole == shape { 0 } else { whole[0] * whole[1] };
        let continuation = (0..cells).map(|cell| {
            let ((row, first), (column, second)) = (fold(0, cell / whole[1]), fold(1, cell % whole[1]));
            (row * shape[1] + column, first * second)
        });
        let fourier = Fourier::new(whole);
        let spectrum = vec![Waves::ZERO; fourier.entries()];
        Self {
            continuation: continuation.collect(),
            columns: whole[1],
            continued: vec![0.0; cells],
            product: spectrum.clone(),
            symbols: HashMap::new(),
            spectrum,
            fourier,
        }
    }

    fn load(&mut self, field: &[f64]) {
        for (value, &(cell, factor)) in self.continued.iter_mut().zip(&self.continuation) {
            *value = factor * field[cell];
        }
        self.fourier.forward(if self.continued.is_empty() { field } else { &self.continued }, &mut self.spectrum);
    }

    fn multiply(&mut self, grid: &Grid, operator: Spatial, transposed: bool, out: &mut [f64]) {
        let symbols = self.symbols.entry(operator);
        let symbols = symbols.or_insert_with(|| {
            let modes: Vec<_> = self.fourier.angles().map(|angles| grid.symbol(operator, angles)).collect();
            modes.as_chunks().0.iter().copied().map(Waves::of).collect()
        });
        for ((product, mode), symbol) in self.product.iter_mut().zip(&self.spectrum).zip(symbols) {
            *product = *mode * if transposed { symbol.conj() } else { *symbol };
        }
        if self.continued.is_empty() {
            return self.fourier.inverse(&self.product, out);
        }
        self.fourier.inverse(&self.product, &mut self.continued);
        for (row, whole) in out.chunks_exact_mut(grid.shape[1]).zip(self.continued.chunks_exact(self.columns)) {
            row.copy_from_slice(&whole[..row.len()]);
        }
    }
}
