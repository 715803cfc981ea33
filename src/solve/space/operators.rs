//! Applies spatial operators to fields, by stencil or by Fourier transform.

use std::collections::HashMap;

use super::{Complex, Fourier, Grid, stencil};
use crate::formula::Spatial;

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
    spectrum: Vec<Complex>,
    product: Vec<Complex>,
    symbols: HashMap<Spatial, Vec<Complex>>,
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
                Spatial::Derivative { orders, laplacian: laplacian @ 0.. } if !grid.spectral => {
                    match grid.orders(orders) {
                        [1, _] => stencil::first(grid, 0, transposed, field, out),
                        [_, 1] => stencil::first(grid, 1, transposed, field, out),
                        orders => stencil::second(grid, orders.map(|order| order == 2 || laplacian == 1), field, out),
                    }
                }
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
        let spectrum = vec![Complex::ZERO; fourier.modes()];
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
        let symbols =
            symbols.or_insert_with(|| self.fourier.angles().map(|angles| grid.symbol(operator, angles)).collect());
        for ((product, mode), symbol) in self.product.iter_mut().zip(&self.spectrum).zip(symbols) {
            *product = mode * if transposed { symbol.conj() } else { *symbol };
        }
        if self.continued.is_empty() {
            return self.fourier.inverse(&mut self.product, out);
        }
        self.fourier.inverse(&mut self.product, &mut self.continued);
        for (row, whole) in out.chunks_exact_mut(grid.shape[1]).zip(self.continued.chunks_exact(self.columns)) {
            row.copy_from_slice(&whole[..row.len()]);
        }
    }
}
