//! The rates that hold between two events: switches frozen, resting states held, and nonnegative
//! states kept from going below zero.

use super::rest::Rest;
use super::{Function, Seeds, System};
use crate::formula::each;

/// The discrete part of a solution's state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Regime {
    /// The side of each guard, then whether each clock has struck.
    switches: Vec<f64>,
    resting: Vec<usize>,
}

/// The functions that hold while the state rests on some guards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Variant {
    pub rates: Function,
    /// A guard that is rested on watches for the moment of leaving instead.
    pub guards: Function,
    /// Puts the state exactly at rest on the last of those guards.
    pub settle: Function,
    /// Two values for each of those guards, which are zero at rest.
    pub constraints: Function,
}

impl System {
    /// None if there is no way to rest on one of the guards.
    pub(super) fn variant(&mut self, resting: &[usize]) -> Option<Variant> {
        let mut rates = self.equations.smooth_rates.clone();
        let mut guards: Vec<_> = self.equations.guards.iter().map(|guard| guard.value).collect();
        let (mut settle, mut constraints) = (Vec::new(), Vec::new());
        for &guard in resting {
            let rest = Rest::new(&mut self.equations, &rates, guard).filter(|_| !self.has_space)?;
            (rates, guards[guard], settle) = (rest.rates, rest.pressure, rest.settle);
            constraints.extend(rest.constraints);
        }
        let [rates, guards, settle, constraints] = [rates, guards, settle, constraints].map(|ids| self.function(&ids));
        Some(Variant { rates, guards, settle, constraints })
    }

    pub fn present(&self) -> Variant {
        self.variant
    }

    pub fn resting(&self) -> &[usize] {
        &self.resting
    }

    /// Returns false, and changes nothing, if the state cannot rest on these guards.
    pub fn rest_on(&mut self, guards: Vec<usize>) -> bool {
        guards == self.resting
            || self.variant(&guards).map(|variant| (self.variant, self.resting) = (variant, guards)).is_some()
    }

    pub fn sides(&mut self) -> &mut [f64] {
        &mut self.context.scalars[self.context.offsets.sides..self.context.offsets.struck]
    }

    pub fn set_struck(&mut self, clock: usize, struck: bool) {
        self.context.scalars[self.context.offsets.struck + clock] = if struck { 1.0 } else { -1.0 };
    }

    fn switches(&self) -> std::ops::Range<usize> {
        self.context.offsets.sides..self.context.offsets.struck + self.equations.clocks.len()
    }

    pub fn regime(&self) -> Regime {
        Regime { switches: self.context.scalars[self.switches()].to_vec(), resting: self.resting.clone() }
    }

    pub fn set_regime(&mut self, regime: &Regime) {
        let switches = self.switches();
        self.context.scalars[switches].copy_from_slice(&regime.switches);
        self.rest_on(regime.resting.clone());
    }

    fn any_nonnegative(&self, state: &[f64], test: impl Fn(f64) -> bool) -> bool {
        let cells = self.cells();
        // Without an early exit the loop over cells vectorises.
        self.nonnegative
            .iter()
            .any(|field| state[field * cells..][..cells].iter().fold(false, |any, &value| any | test(value)))
    }

    pub(super) fn touches_zero(&self, state: &[f64]) -> bool {
        self.any_nonnegative(state, |value| value <= 0.0)
    }

    pub fn is_below_zero(&self, state: &[f64]) -> bool {
        self.any_nonnegative(state, |value| value < 0.0)
    }

    /// Raises nonnegative states to zero.
    pub fn clamp(&self, state: &mut [f64]) {
        let cells = self.cells();
        for field in &self.nonnegative {
            each(&mut state[field * cells..][..cells], [], |value, []| if value < 0.0 { 0.0 } else { value });
        }
    }

    /// Calls `evaluate` with nonnegative states raised to zero, then stops their rates from pushing
    /// below it (Shampine, Thompson, Kierzenka and Byrne 2005).
    #[inline]
    fn within_bounds(&mut self, state: &[f64], out: &mut [f64], evaluate: impl FnOnce(&mut Self, &[f64], &mut [f64])) {
        let cells = self.cells();
        self.pinned.clear();
        if !self.touches_zero(state) {
            return evaluate(self, state, out);
        }
        let mut clamped = std::mem::take(&mut self.clamped);
        state.clone_into(&mut clamped);
        self.clamp(&mut clamped);
        evaluate(self, &clamped, out);
        self.clamped = clamped;
        let entries = self.nonnegative.iter().flat_map(|field| field * cells..(field + 1) * cells);
        self.pinned.extend(entries.filter(|&entry| state[entry] <= 0.0 && out[entry] < 0.0));
        self.pinned.iter().for_each(|&entry| out[entry] = 0.0);
    }

    /// The rates in the present regime.
    #[inline]
    pub fn flow(&mut self, t: f64, state: &[f64], out: &mut [f64]) {
        self.within_bounds(state, out, |system, state, out| system.evaluate(system.variant.rates, t, state, out));
    }

    pub fn linearise_flow(&mut self, t: f64, state: &[f64], out: &mut [f64], by_scalars: bool) {
        self.within_bounds(state, out, |system, state, out| {
            system.linearise(system.variant.rates, t, state, out, by_scalars)
        });
    }

    /// The entries that the last flow held at zero.
    pub fn pinned(&self) -> &[usize] {
        &self.pinned
    }

    pub fn zero_pinned(&self, tangents: &mut [f64]) {
        let (cells, width) = (self.cells(), tangents.len() / self.fields());
        for entry in &self.pinned {
            tangents[entry / cells * width..][..width]
                .iter_mut()
                .skip(entry % cells)
                .step_by(cells)
                .for_each(|value| *value = 0.0);
        }
    }

    pub fn push_flow(&mut self, seeds: &Seeds, tangents: &[f64], out: &mut [f64]) {
        self.push(self.variant.rates, seeds, tangents, out);
        self.zero_pinned(out);
    }

    pub fn pull_flow(&mut self, cotangent: &[f64], out: &mut [f64], gradient: &mut [f64]) {
        if self.pinned.is_empty() {
            return self.pull(self.variant.rates, cotangent, out, gradient);
        }
        let mut free = cotangent.to_vec();
        self.zero_pinned(&mut free);
        self.pull(self.variant.rates, &free, out, gradient);
    }

    /// The value of each guard.
    pub fn guard_values(&mut self, t: f64, state: &[f64], out: &mut Vec<f64>) {
        let (guards, cells) = (self.equations.guards.len(), self.cells());
        out.resize(guards * cells, 0.0);
        self.evaluate(self.variant.guards, t, state, out);
        (0..guards).for_each(|guard| out[guard] = out[guard * cells]);
        out.truncate(guards);
    }

    /// How fast a guard changes along the flow. Leaves the guards linearised there.
    pub fn guard_speed(&mut self, guard: usize, t: f64, state: &[f64]) -> f64 {
        let (mut rates, mut values) = (vec![0.0; state.len()], vec![0.0; self.equations.guards.len() * self.cells()]);
        self.flow(t, state, &mut rates);
        self.linearise(self.variant.guards, t, state, &mut values, true);
        self.push(self.variant.guards, &Seeds::default().delayed(&[1.0]), &rates, &mut values);
        values[guard * self.cells()]
    }
}
