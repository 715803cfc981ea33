//! A record of one jump, and its derivative.
//!
//! If a change delays the jump by δ, the state flows on for δ before it and has δ less to flow
//! after it: s⁺ = A(s⁻ + f⁻·δ) − f⁺·δ, where A is the derivative of the action (Hiskens and Pai 2000).

use crate::formula::{Leaf, Node, dot, each};
use crate::solve::System;
use crate::solve::system::{Function, Regime, Seeds};

#[derive(Clone, Copy, Debug)]
pub(super) enum Timing {
    Fixed,
    Clock { clock: usize, tick: u64 },
    Guard(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Event { event: usize, firing: u64 },
    Settle(Function),
}

#[derive(Clone, Debug)]
pub struct Jump {
    pub time: f64,
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    /// Before and after.
    pub regimes: [Regime; 2],
    pub(super) timing: Timing,
    action: Option<Action>,
}

/// The derivatives of a jump's time.
struct Delay {
    /// Empty if the state has no effect.
    by_state: Vec<f64>,
    by_coefficient: Vec<f64>,
}

impl Action {
    fn function(self, system: &mut System) -> Function {
        match self {
            Self::Event { event, firing } => system.event_function(event, firing),
            Self::Settle(function) => function,
        }
    }
}

impl Jump {
    pub(super) fn new(system: &System, time: f64, state: &[f64]) -> Self {
        let regimes = [system.regime(), Regime::default()];
        Self { time, before: state.to_vec(), after: state.to_vec(), regimes, timing: Timing::Fixed, action: None }
    }

    pub(super) fn act(&mut self, system: &mut System, action: Action) {
        let function = action.function(system);
        system.evaluate(function, self.time, &self.before, &mut self.after);
        self.action = Some(action);
    }

    /// The model's event that fired, unless this was only a switch.
    pub fn event(&self) -> Option<usize> {
        match self.action {
            Some(Action::Event { event, .. }) => Some(event),
            _ => None,
        }
    }

    /// None if nothing can move the jump.
    fn delay(&self, system: &mut System) -> Option<Delay> {
        match self.timing {
            Timing::Fixed => None,
            Timing::Clock { clock, tick } => {
                let clock = system.equations.clocks[clock];
                let mut by_coefficient = Vec::new();
                for (id, weight) in
                    [(clock.first, 1.0)].into_iter().chain(clock.repeat.map(|[period, _]| (period, tick as f64)))
                {
                    for (leaf, slope) in system.equations.graph.partials(id) {
                        if let Node::Leaf(Leaf::Parameter(index)) = *system.equations.graph.node(leaf) {
                            by_coefficient.resize(system.coefficients().len(), 0.0);
                            by_coefficient[index] += weight * system.constants(&[slope])[0];
                        }
                    }
                }
                (!by_coefficient.is_empty()).then_some(Delay { by_state: Vec::new(), by_coefficient })
            }
            Timing::Guard(guard) => {
                system.set_regime(&self.regimes[0]);
                let mut cotangent = vec![0.0; system.equations.guards.len() * system.cells()];
                let speed = system.guard_speed(guard, self.time, &self.before);
                cotangent[guard * system.cells()] = Some(-speed.recip()).filter(|factor| factor.is_finite())?;
                let (mut by_state, mut gradient) =
                    (vec![0.0; system.size()], vec![0.0; 1 + system.coefficients().len()]);
                system.pull(system.present().guards, &cotangent, &mut by_state, &mut gradient);
                Some(Delay { by_state, by_coefficient: gradient.split_off(1) })
            }
        }
    }

    /// The rates just before (side 0) or after (side 1).
    fn rates(&self, system: &mut System, side: usize) -> Vec<f64> {
        let mut rates = vec![0.0; system.size()];
        system.set_regime(&self.regimes[side]);
        system.flow(self.time, [&self.before, &self.after][side], &mut rates);
        rates
    }

    fn linearise(&self, system: &mut System) -> Option<Function> {
        let function = self.action?.function(system);
        system.linearise(function, self.time, &self.before, &mut vec![0.0; self.before.len()], true);
        Some(function)
    }

    /// Carries tangents across, and leaves the system in the regime after the jump.
    pub fn push(&self, system: &mut System, seeds: &Seeds, tangents: &mut [f64]) {
        let (cells, directions) = (system.cells(), seeds.directions);
        let delays = self.delay(system).map_or_else(Vec::new, |delay| {
            let mut delays = seeds.along(&delay.by_coefficient);
            for (plane, tangent) in tangents.chunks_exact(cells).enumerate().filter(|_| !delay.by_state.is_empty()) {
                delays[plane % directions] += dot(&delay.by_state[plane / directions * cells..][..cells], tangent);
            }
            delays
        });
        let shift = |system: &mut System, tangents: &mut [f64], side: usize, sign: f64| {
            if !delays.is_empty() {
                let rates = self.rates(system, side);
                for (plane, tangent) in tangents.chunks_exact_mut(cells).enumerate() {
                    let delay = sign * delays[plane % directions];
                    each(tangent, [&rates[plane / directions * cells..]], |value, [rate]| value + delay * rate);
                }
            }
        };
        shift(system, tangents, 0, 1.0);
        if let Some(function) = self.linearise(system) {
            let before = tangents.to_vec();
            system.push(function, &seeds.delayed(&delays), &before, tangents);
        }
        shift(system, tangents, 1, -1.0);
        system.set_regime(&self.regimes[1]);
    }

    /// Carries a cotangent back, adding to the gradient by each coefficient, and leaves the system
    /// in the regime before the jump.
    pub fn pull(&self, system: &mut System, cotangent: &mut [f64], gradient: &mut [f64]) {
        let (delay, after) = (self.delay(system), cotangent.to_vec());
        // The time comes first, then the coefficients.
        let mut direct = vec![0.0; 1 + gradient.len()];
        if let Some(function) = self.linearise(system) {
            system.pull(function, &after, cotangent, &mut direct);
            each(gradient, [&direct[1..]], |sum, [part]| sum + part);
        }
        if let Some(Delay { by_state, by_coefficient }) = delay {
            let by_time = direct[0] + dot(&self.rates(system, 0), cotangent) - dot(&self.rates(system, 1), &after);
            each(&mut cotangent[..by_state.len()], [&by_state], |sum, [slope]| sum + by_time * slope);
            each(gradient, [&by_coefficient], |sum, [slope]| sum + by_time * slope);
        }
        system.set_regime(&self.regimes[0]);
    }
}
