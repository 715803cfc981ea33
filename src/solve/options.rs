//! What a caller may ask of a run, and the defaults that follow from the model.

use super::step::Limits;
use super::{Method, System, Wrt};
use crate::formula::Depends;

/// The default tolerances: without space, with it, and for a field that plays live.
const TOLERANCES: [f64; 3] = [1e-8, 3e-5, 5e-4];

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The error allowed in one step, relative to the size of each state.
    pub tolerance: Option<f64>,
    /// With a loose tolerance, this makes the steps equal.
    pub longest_step: Option<f64>,
    /// Chosen automatically if absent.
    pub method: Option<Method>,
    /// The directions of the tangents.
    pub wrt: Vec<Wrt>,
    /// Whether the tangents' errors steer the step size too. If not, they leave the steps as they are.
    pub control_tangents: bool,
    /// The run fails after this many steps and events.
    pub max_steps: Option<u64>,
    /// The caller ends a step on every time that it samples.
    pub steps_onto_samples: bool,
}

impl Options {
    pub fn limits(&self, system: &System) -> Limits {
        let (time, equations) = (system.time, &system.equations);
        let default = TOLERANCES[if system.has_space() { 1 + usize::from(time.live) } else { 0 }];
        // A long step could pass over a pulse that the rates or a guard make of the time.
        let watched = equations.smooth_rates.iter().chain(equations.guards.iter().map(|guard| &guard.value));
        let is_driven = watched.into_iter().any(|&id| equations.graph.depends(id).on(Depends::TIME));
        let longest_step = if is_driven { time.save.min(time.span() / 100.0) } else { time.span() };
        Limits {
            tolerance: self.tolerance.or(time.tolerance).unwrap_or(default),
            control_all: self.control_tangents,
            longest_step: self.longest_step.unwrap_or(longest_step),
            span: time.span(),
            method: self.method,
            // A field's steps are held by stability, where a higher order gains nothing.
            interpolates: !self.steps_onto_samples || system.has_space() || !equations.guards.is_empty(),
        }
    }
}
