//! Reverse differentiation of one step: the step is taken again, and its stages are then run backwards.

use std::ops::Range;

use super::{Method, Ode};
use crate::formula::{copy, weighted_sum};
use crate::solve::System;

/// What it takes to repeat a step exactly.
#[derive(Clone, Debug)]
pub struct StepRecord {
    pub start: f64,
    pub end: f64,
    /// Where the system's memory may hold its evaluations.
    pub remembered: Range<usize>,
    pub(super) method: Method,
    pub(super) radius: f64,
    /// The state, its rate, and the peak of each field, one after the other.
    pub(super) numbers: Vec<f64>,
}

impl StepRecord {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.numbers.as_slice())
    }
}

/// A flow that remembers where it was evaluated, and can then pull cotangents back through those points.
pub struct Sweep<'a> {
    system: &'a mut System,
    /// By the time, then by each coefficient.
    gradient: &'a mut [f64],
    remembered: Range<usize>,
    /// The time of each evaluation, and its place in the system's memory if it has one.
    visits: Vec<(f64, Option<usize>)>,
    states: Vec<f64>,
    scratch: Vec<f64>,
}

impl Ode for Sweep<'_> {
    fn rate(&mut self, t: f64, y: &[f64], out: &mut [f64]) {
        match self.visit(t, y) {
            Some(rate) => copy(out, rate),
            None => self.system.flow(t, y, out),
        }
    }

    fn system(&mut self) -> &mut System {
        self.system
    }

    fn linearise(&mut self, t: f64, y: &[f64]) {
        self.system.linearise_flow(t, y, &mut self.scratch, true);
    }
}

impl<'a> Sweep<'a> {
    pub fn new(system: &'a mut System, gradient: &'a mut [f64], record: &StepRecord) -> Self {
        let size = system.size();
        Self {
            system,
            gradient,
            remembered: record.remembered.clone(),
            visits: Vec::with_capacity(8),
            states: Vec::with_capacity(8 * size),
            scratch: vec![0.0; size],
        }
    }

    /// Notes a point, and gives the rate there if that is known.
    pub fn visit(&mut self, t: f64, y: &[f64]) -> Option<&[f64]> {
        let (place, rate) = self.system.memory.find(self.remembered.clone(), t, y).unzip();
        self.visits.push((t, place));
        self.states.extend_from_slice(y);
        rate
    }

    /// Pulls back through the point of the last `linearise`.
    pub fn pull(&mut self, cotangent: &[f64], out: &mut [f64]) {
        self.system.pull_flow(cotangent, out, self.gradient);
    }

    /// Pulls back through an evaluation, counted from the one at the step's start.
    pub fn pull_at(&mut self, evaluation: usize, cotangent: &[f64], out: &mut [f64]) {
        let state = &self.states[evaluation * out.len()..][..out.len()];
        match self.visits[evaluation] {
            (_, Some(place)) => self.system.recall(place),
            (t, None) => self.system.linearise_flow(t, state, &mut self.scratch, true),
        }
        self.pull(cotangent, out);
    }
}

/// Runs a Runge-Kutta method backwards. `rows` lie below the diagonal, from the second stage on, and
/// `stage` turns the cotangent of a stage's rate into that of its state.
pub fn pull_stages(
    rows: &[&[f64]],
    weights: &[f64],
    h: f64,
    cotangent: &mut [f64],
    mut stage: impl FnMut(usize, &mut [f64], &mut [f64]),
) {
    let size = cotangent.len();
    let mut buffer = vec![0.0; (weights.len() + 1) * size];
    let (of_rate, of_states) = buffer.split_at_mut(size);
    for (index, weight) in weights.iter().enumerate().rev() {
        let (own, later) = of_states[index * size..].split_at_mut(size);
        let uses = rows[index..].iter().enumerate().map(|(user, row)| (h * row[index], &later[user * size..]));
        weighted_sum(of_rate, 0.0, uses.chain([(h * weight, &*cotangent)]));
        stage(index, of_rate, own);
    }
    weighted_sum(of_rate, 0.0, of_states.chunks_exact(size).chain([&*cotangent]).map(|part| (1.0, part)));
    cotangent.copy_from_slice(of_rate);
}
