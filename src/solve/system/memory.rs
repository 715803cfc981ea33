//! The linearisations of an ODE's run, kept so that a backward pass need not make them again.

use std::ops::Range;

use super::System;
use super::kernel::Operation;

/// Beyond this many numbers, the rest of a run is evaluated again as that of a field is.
const MOST_NUMBERS: usize = 4 << 20;

#[derive(Clone, Default)]
pub struct Memory {
    pub is_on: bool,
    starts: Vec<usize>,
    /// For each evaluation: the time, the state, the rate, the factors, then each network's trace.
    numbers: Vec<f64>,
}

impl Memory {
    pub fn clear(&mut self) {
        self.starts.clear();
        self.numbers.clear();
    }

    /// How many evaluations it holds.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.numbers.as_slice())
    }

    /// The latest of some evaluations that was made at this point, and its rate.
    pub fn find(&self, among: Range<usize>, t: f64, state: &[f64]) -> Option<(usize, &[f64])> {
        among.rev().find_map(|index| {
            let numbers = &self.numbers[self.starts[index]..];
            let is_same = numbers[0] == t && numbers[1..].iter().zip(state).all(|(kept, value)| kept == value);
            is_same.then(|| (index, &numbers[1 + state.len()..][..state.len()]))
        })
    }
}

impl System {
    /// Keeps the flow's last linearisation, if the memory is on and the system is small.
    pub fn remember(&mut self, t: f64, state: &[f64], rate: &[f64]) {
        let Memory { is_on, starts, numbers } = &mut self.memory;
        let (kernel, linear) = &self.functions[self.variant.rates.0];
        let is_wanted = *is_on && self.context.cells() == 1 && self.pinned.is_empty() && numbers.len() < MOST_NUMBERS;
        let Some(linear) = linear.as_ref().filter(|_| is_wanted) else { return };
        starts.push(numbers.len());
        numbers.push(t);
        [state, rate, &linear.factors].into_iter().flatten().for_each(|&number| numbers.push(number));
        for stage in &kernel.stages {
            if let Operation::Network(_, trace) = &stage.operation {
                trace.keep(numbers);
            }
        }
    }

    /// Readies `pull_flow` at an evaluation that the memory holds.
    pub fn recall(&mut self, index: usize) {
        let kept = &self.memory.numbers[self.memory.starts[index] + 1 + 2 * self.fields()..];
        let (kernel, linear) = &mut self.functions[self.variant.rates.0];
        let Some(linear) = linear else { return };
        let (factors, mut traces) = kept.split_at(linear.factors.len());
        linear.factors.copy_from_slice(factors);
        for stage in &mut kernel.stages {
            if let Operation::Network(_, trace) = &mut stage.operation {
                traces = trace.put_back(traces);
            }
        }
        self.pinned.clear();
    }
}
