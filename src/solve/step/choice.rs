//! Chooses the method. It counts work, not seconds, so that every run repeats exactly.
//!
//! The explicit method runs until stability holds it back. The stiff method that suits the Jacobian
//! then takes over, and stays for as long as it is the cheaper of the two.

use super::Method;
use super::explicit::STABLE_PACE;
use crate::solve::System;
use crate::solve::system::Stiffness;

/// Steps between two looks at the Jacobian.
const WINDOW: u32 = 12;
/// How many times stiffer than the rest the linear terms must be to pay for Fourier transforms.
const TRANSFORM_RATIO: f64 = 40.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    pub method: Method,
    pub radius: f64,
    steps_left: u32,
    work: f64,
    advance: f64,
    /// Looks to let pass before a stiff method is tried again, and how many the last failure earned.
    wait: u32,
    patience: u32,
}

impl Choice {
    pub fn record(&mut self, work: f64, advance: f64) {
        (self.work, self.advance) = (self.work + work, self.advance + advance);
        self.steps_left = self.steps_left.saturating_sub(1);
    }

    pub fn is_due(&self) -> bool {
        self.steps_left == 0
    }

    /// Forgets the measured costs, as after a change of parameters.
    pub fn reconsider(&mut self) {
        *self = Self { method: self.method, ..Self::default() };
    }

    /// `system` has just been linearised at the present point.
    pub fn review(&mut self, system: &mut System, forced: Option<Method>) {
        let stiffness = system.stiffness();
        self.radius = stiffness.radius;
        let (pace, explicit_pace) = (self.work / self.advance, STABLE_PACE * stiffness.radius);
        let is_stiff = match self.method {
            // Nothing is measured yet. Slow reactions beside fast linear terms need no trial.
            _ if self.advance == 0.0 => {
                self.method != Method::Explicit || is_mostly_linear(system, stiffness, self.method)
            }
            Method::Explicit => {
                self.wait = self.wait.saturating_sub(1);
                pace < 2.0 * explicit_pace && self.wait == 0
            }
            _ if pace > explicit_pace => {
                self.patience = (2 * self.patience).clamp(2, 32);
                self.wait = self.patience;
                false
            }
            _ => true,
        };
        self.method = forced
            .unwrap_or_else(|| if is_stiff { stiff_method(system, stiffness, self.method) } else { Method::Explicit });
        let is_far_from_stiff = self.method == Method::Explicit && pace > 4.0 * explicit_pace;
        (self.steps_left, self.work, self.advance) = (if is_far_from_stiff { 8 * WINDOW } else { WINDOW }, 0.0, 0.0);
    }
}

pub fn is_possible(method: Method, system: &mut System) -> bool {
    match method {
        Method::Exponential => system.cells() > 1 && system.grid().periodic == [true; 2],
        Method::Implicit => system.band_width().is_some(),
        _ => true,
    }
}

fn is_mostly_linear(system: &mut System, stiffness: Stiffness, present: Method) -> bool {
    let is_dispersive = stiffness.damping < stiffness.linear / 2.0;
    let ratio = if system.grid().spectral || is_dispersive { 2.0 } else { TRANSFORM_RATIO };
    // A lower bar for staying keeps the choice from flickering.
    let ratio = if present == Method::Exponential { ratio / 3.0 } else { ratio };
    is_possible(Method::Exponential, system) && stiffness.linear > ratio * stiffness.remainder
}

fn stiff_method(system: &mut System, stiffness: Stiffness, present: Method) -> Method {
    if is_mostly_linear(system, stiffness, present) {
        Method::Exponential
    } else if is_possible(Method::Implicit, system) {
        Method::Implicit
    } else if stiffness.damping > stiffness.radius / 4.0 {
        Method::Chebyshev
    } else {
        Method::Explicit
    }
}
