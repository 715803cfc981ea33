//! Where each layer's weights lie in one flat list, so that a network can be sized before any memory is taken.

use std::cell::RefCell;
use std::ops::Range;

use burn::tensor::Tensor;
use rand::{Rng, RngExt};

use super::{tensor, values};

/// One matrix of a [`Plan`].
#[derive(Clone, Copy, Debug)]
pub struct Slot(usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Uniform(f32, f32),
    Constant(f32),
    /// A running mean that training keeps, and no gradient moves.
    Statistic(f32),
}

impl Start {
    /// Uniform within ±1/√inputs.
    pub fn for_inputs(inputs: usize) -> Self {
        let bound = (inputs as f32).sqrt().recip();
        Self::Uniform(-bound, bound)
    }
}

struct Entry {
    range: Range<usize>,
    shape: [usize; 2],
    start: Start,
}

#[derive(Default)]
pub struct Plan {
    entries: Vec<Entry>,
    /// Floats that one pass keeps for its gradient, for each point of each sample.
    kept: f64,
    /// The enclosing [`Plan::repeated`] factors.
    factors: Vec<f64>,
}

impl Plan {
    pub fn add(&mut self, shape: [usize; 2], start: Start) -> Slot {
        // A size that overflows is far past the memory limit, and is refused as such.
        let range = self.length()..self.length().saturating_add(shape[0].saturating_mul(shape[1]));
        self.entries.push(Entry { range, shape, start });
        Slot(self.entries.len() - 1)
    }

    /// Notes that a layer leaves this many floats for each point it runs on.
    pub fn keep(&mut self, floats: usize) {
        self.kept += floats as f64 * self.factors.iter().product::<f64>();
    }

    /// For layers that run on `factor` times the points: in a loop, or on a coarser grid.
    pub fn repeated<T>(&mut self, factor: f64, build: impl FnOnce(&mut Self) -> T) -> T {
        self.factors.push(factor);
        let built = build(self);
        self.factors.pop();
        built
    }

    pub fn kept(&self) -> f64 {
        self.kept
    }

    /// Of the whole list, statistics included.
    pub fn length(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.range.end)
    }

    /// The parts of the list that gradients train.
    pub fn trained(&self) -> impl Iterator<Item = Range<usize>> {
        let trained = self.entries.iter().filter(|entry| !matches!(entry.start, Start::Statistic(_)));
        trained.map(|entry| entry.range.clone())
    }

    pub fn range(&self, slot: Slot) -> Range<usize> {
        self.entries[slot.0].range.clone()
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Vec<f32> {
        let mut weights = Vec::with_capacity(self.length());
        for entry in &self.entries {
            weights.extend(entry.range.clone().map(|_| match entry.start {
                Start::Uniform(low, high) => rng.random_range(low..high),
                Start::Constant(value) | Start::Statistic(value) => value,
            }));
        }
        weights
    }
}

/// The weights as tensors, for one evaluation or one gradient.
pub struct Pass<'a> {
    plan: &'a Plan,
    tensors: Vec<Tensor<2>>,
    pub training: bool,
    /// What this batch showed for each running statistic.
    seen: RefCell<Vec<(Slot, Vec<f32>)>>,
}

impl<'a> Pass<'a> {
    pub fn new(plan: &'a Plan, weights: &[f32], training: bool) -> Self {
        let load = |entry: &Entry| {
            let loaded = tensor(weights[entry.range.clone()].to_vec(), entry.shape);
            if training { loaded.autodiff().require_grad() } else { loaded }
        };
        Self { plan, tensors: plan.entries.iter().map(load).collect(), training, seen: RefCell::default() }
    }

    pub fn get(&self, slot: Slot) -> Tensor<2> {
        self.tensors[slot.0].clone()
    }

    pub fn observe(&self, slot: Slot, statistic: Tensor<2>) {
        self.seen.borrow_mut().push((slot, values(statistic.inner())));
    }

    /// Moves the running statistics a tenth of the way to what this pass saw.
    pub fn update_statistics(&self, weights: &mut [f32]) {
        for (slot, seen) in self.seen.take() {
            weights[self.plan.range(slot)].iter_mut().zip(seen).for_each(|(mean, seen)| *mean += 0.1 * (seen - *mean));
        }
    }

    /// The derivative of a loss by the whole list of weights.
    pub fn gradient(&self, loss: Tensor<1>) -> Vec<f32> {
        let mut gradients = loss.backward();
        let mut flat = Vec::with_capacity(self.plan.length());
        for (entry, tensor) in self.plan.entries.iter().zip(&self.tensors) {
            flat.extend(tensor.grad_remove(&mut gradients).map(values).unwrap_or_default());
            flat.resize(entry.range.end, 0.0);
        }
        flat
    }
}
