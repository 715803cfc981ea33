//! The flow of a field together with the weighted sum that a stepper makes of it, as one pass over the cells.

use super::{Function, System};
use crate::formula::{Leaf, each};

/// A sum of the rate, the state that it is taken at, and three other vectors.
#[derive(Clone, Copy)]
pub struct Blend<'a> {
    pub weights: [f64; Blend::TERMS],
    pub others: [&'a [f64]; 3],
}

impl Blend<'_> {
    pub const TERMS: usize = 5;

    /// Turns the `rate` at `state` into the sum.
    pub fn apply(&self, state: &[f64], rate: &mut [f64]) {
        let ([a, b, c, d, e], [first, second, third]) = (self.weights, self.others);
        each(rate, [state, first, second, third], |rate, [y, p, q, r]| (a * rate + b * y) + (c * p + d * q) + e * r);
    }
}

impl System {
    pub fn blend_flow(&mut self, t: f64, state: &[f64], blend: &Blend, out: &mut [f64]) {
        if self.cells() == 1 || self.touches_zero(state) {
            self.flow(t, state, out);
            return blend.apply(state, out);
        }
        let function = self.blended.unwrap_or_else(|| self.compile_blend());
        self.pinned.clear();
        let context = &mut self.context;
        context.scalars[0] = t;
        context.scalars[context.offsets.weights..][..Blend::TERMS].copy_from_slice(&blend.weights);
        self.functions[function.0].0.evaluate_with(context, state, blend.others, out);
    }

    fn compile_blend(&mut self) -> Function {
        let equations = &mut self.equations;
        let graph = &mut equations.graph;
        let weights: Vec<_> = (0..Blend::TERMS).map(|term| graph.leaf(Leaf::Weight(term))).collect();
        let mut sums = Vec::new();
        for (field, (&rate, &state)) in equations.smooth_rates.iter().zip(&equations.fields).enumerate() {
            let [first, second, third] = [0, 1, 2].map(|vector| graph.leaf(Leaf::Other { vector, field }));
            // A field that never changes stays exact.
            let is_constant = graph.value(rate) == Some(0.0);
            sums.push(if is_constant { state } else { graph.dot(&weights, &[rate, state, first, second, third]) });
        }
        let function = self.function(&sums);
        *self.blended.insert(function)
    }
}
