//! Chooses the method. It counts work, not seconds, so that every run repeats exactly.
//!
//! The explicit method runs until stability holds it back. The stiff method that suits the Jacobian
//! then takes over, and stays for as long as it is the cheaper of the two.

use super::explicit::STABLE_PACE;
use super::{Limits, Method};
use crate::solve::System;
use crate::solve::system::Stiffness;

/// Steps between two looks at the Jacobian.
const WINDOW: u32 = 12;
/// How many times stiffer than the rest the linear terms must be to pay for Fourier transforms.
const TRANSFORM_RATIO: f64 = 40.0;

/// From this many numbers on, a banded solve is dear enough to try Chebyshev's method first.
const LONG_LINE: usize = 8192;
/// Or from this many, if the rates cost little beside that solve and the tolerance suits a method of order 2.
const CHEAP_LINE: usize = 256;
const LOOSE_TOLERANCE: f64 = 5e-7;
/// With more stages than this in a step, the implicit method is worth a try.
const MANY_STAGES: f64 = 60.0;
/// The implicit method's work is scalar, and counts this many times against Chebyshev's.
const SCALAR_COST: f64 = 3.0;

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
    /// The work for a unit of time when Chebyshev's method last ran.
    chebyshev_pace: f64,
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
    pub fn review(&mut self, system: &mut System, limits: &Limits) {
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
        if self.method == Method::Chebyshev && self.advance > 0.0 {
            self.chebyshev_pace = pace;
        }
        self.method = match limits.method {
            Some(forced) => forced,
            None if is_stiff => self.stiff_method(system, stiffness, limits.tolerance),
            None => Method::Explicit,
        };
        let is_far_from_stiff = self.method == Method::Explicit && pace > 4.0 * explicit_pace;
        self.steps_left = match self.method {
            // A few steps show whether stability holds a field back, and each is dear.
            Method::Explicit if self.advance == 0.0 && system.cells() > 1 => WINDOW / 3,
            _ if is_far_from_stiff => 8 * WINDOW,
            _ => WINDOW,
        };
        (self.work, self.advance) = (0.0, 0.0);
    }

    fn stiff_method(&self, system: &mut System, stiffness: Stiffness, tolerance: f64) -> Method {
        let is_damped = stiffness.damping > stiffness.radius / 4.0;
        let needs_implicit = match self.method {
            Method::Chebyshev => self.work > MANY_STAGES * f64::from(WINDOW),
            Method::Implicit => SCALAR_COST * self.work <= self.chebyshev_pace * self.advance,
            _ => false,
        };
        if is_mostly_linear(system, stiffness, self.method) {
            Method::Exponential
        } else if is_possible(Method::Implicit, system) && (!is_damped || needs_implicit || !is_long(system, tolerance))
        {
            Method::Implicit
        } else if is_damped {
            Method::Chebyshev
        } else {
            Method::Explicit
        }
    }
}

pub fn is_possible(method: Method, system: &mut System) -> bool {
    match method {
        Method::Exponential => system.cells() > 1 && system.grid().periodic == [true; 2],
        Method::Implicit => system.band_width().is_some(),
        _ => true,
    }
}

fn is_long(system: &System, tolerance: f64) -> bool {
    system.size() >= LONG_LINE
        || system.size() >= CHEAP_LINE && tolerance >= LOOSE_TOLERANCE && system.has_cheap_rates()
}

fn is_mostly_linear(system: &mut System, stiffness: Stiffness, present: Method) -> bool {
    let is_dispersive = stiffness.damping < stiffness.linear / 2.0;
    let ratio = if system.grid().spectral || is_dispersive { 2.0 } else { TRANSFORM_RATIO };
    // A lower bar for staying keeps the choice from flickering.
    let ratio = if present == Method::Exponential { ratio / 3.0 } else { ratio };
    is_possible(Method::Exponential, system) && stiffness.linear > ratio * stiffness.remainder
}
