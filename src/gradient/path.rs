//! A solution stored as polynomial pieces, whichever method made it.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::formula::{each, weighted_sum};
use crate::solve::step::largest;

/// The Chebyshev-Lobatto points of a quartic, which holds every polynomial interpolant exactly.
const NODES: [f64; 5] = [0.0, 0.5 - FRAC_1_SQRT_2 / 2.0, 0.5, 0.5 + FRAC_1_SQRT_2 / 2.0, 1.0];
/// Where a piece is checked: early, since that is where fast modes decay.
const CHECK: f64 = 0.04;
const MAX_HALVINGS: u32 = 20;

/// Pieces are in the order of their times, which for an adjoint are −t.
#[derive(Clone, Debug)]
pub struct Path {
    size: usize,
    /// Where each piece starts and ends.
    pub spans: Vec<[f64; 2]>,
    /// The value at each piece's nodes.
    values: Vec<f64>,
}

impl Path {
    pub fn new(size: usize) -> Self {
        Self { size, spans: Vec::new(), values: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.spans.clear();
        self.values.clear();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.spans.as_slice()) + size_of_val(self.values.as_slice())
    }

    /// Appends one step. With a `tolerance`, the step is no polynomial, and is halved until it fits.
    pub fn extend(&mut self, span: [f64; 2], tolerance: Option<f64>, interpolate: &mut dyn FnMut(f64, &mut [f64])) {
        self.fit(span, tolerance, MAX_HALVINGS, interpolate);
    }

    fn fit(
        &mut self,
        [start, end]: [f64; 2],
        tolerance: Option<f64>,
        halvings: u32,
        interpolate: &mut dyn FnMut(f64, &mut [f64]),
    ) {
        let first = self.values.len();
        self.spans.push([start, end]);
        self.values.resize(first + NODES.len() * self.size, 0.0);
        for (node, values) in NODES.iter().zip(self.values[first..].chunks_exact_mut(self.size)) {
            interpolate(start + node * (end - start), values);
        }
        let Some(tolerance) = tolerance.filter(|_| halvings > 0) else { return };
        let (t, mut exact, mut error) = (start + CHECK * (end - start), vec![0.0; self.size], vec![0.0; self.size]);
        interpolate(t, &mut exact);
        self.evaluate(self.spans.len() - 1, t, &mut error);
        each(&mut error, [&exact], |fitted, [exact]| fitted - exact);
        if largest(&error) > tolerance * largest(&exact) {
            self.spans.pop();
            self.values.truncate(first);
            for half in [[start, 0.5 * (start + end)], [0.5 * (start + end), end]] {
                self.fit(half, Some(tolerance), halvings - 1, interpolate);
            }
        }
    }

    /// The piece that holds `t`; where two meet, the earlier.
    pub fn piece(&self, t: f64) -> usize {
        self.spans.partition_point(|span| span[1] < t).min(self.spans.len() - 1)
    }

    pub fn evaluate(&self, piece: usize, t: f64, out: &mut [f64]) {
        let [start, end] = self.spans[piece];
        let theta = if end > start { (t - start) / (end - start) } else { 0.0 };
        let weight = |own: usize| {
            let product = |at: f64| {
                (0..NODES.len()).filter(|&other| other != own).map(|other| at - NODES[other]).product::<f64>()
            };
            product(theta) / product(NODES[own])
        };
        let values = self.values[piece * NODES.len() * self.size..].chunks_exact(self.size);
        weighted_sum(out, 0.0, [weight(0), weight(1), weight(2), weight(3), weight(4)].into_iter().zip(values));
    }
}
