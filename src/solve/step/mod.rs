//! Error-controlled steps of a smooth system, by whichever method is cheapest.

mod banded;
mod chebyshev;
mod choice;
mod explicit;
mod exponential;
mod growth;
mod implicit;
mod integrator;
mod norm;
mod pairs;
mod phi;
mod reverse;
mod spectra;
mod steppers;

use serde::{Deserialize, Serialize};

pub use integrator::{Failure, Integrator, Limits, Snapshot, Statistics};
pub use norm::largest;
pub use reverse::StepRecord;

use self::norm::Norm;
use self::reverse::{Sweep, pull_stages};
use super::System;
use super::system::Blend;
use crate::formula::{each, weighted_sum};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Tsitouras's Runge-Kutta pair, for whatever is not stiff.
    #[default]
    Explicit,
    /// Runge-Kutta-Chebyshev, for moderately stiff diffusion.
    Chebyshev,
    /// Exponential Runge-Kutta, for very stiff or dispersive linear terms on a periodic grid.
    Exponential,
    /// Diagonally implicit Runge-Kutta, for stiff ODEs and stiff systems in 1D.
    Implicit,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Explicit, Self::Chebyshev, Self::Exponential, Self::Implicit];

    pub fn name(self) -> &'static str {
        match self {
            Self::Explicit => "explicit Runge-Kutta",
            Self::Chebyshev => "Runge-Kutta-Chebyshev",
            Self::Exponential => "exponential Runge-Kutta",
            Self::Implicit => "implicit Runge-Kutta",
        }
    }
}

/// A vector is `fields` planes, then `directions` planes for each field, then `extra` numbers whose
/// rates do not depend on themselves.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub fields: usize,
    pub cells: usize,
    pub directions: usize,
    pub extra: usize,
}

impl Layout {
    pub fn of(system: &System) -> Self {
        Self { fields: system.fields(), cells: system.cells(), directions: 0, extra: 0 }
    }

    /// The length of the leading fields.
    pub fn size(self) -> usize {
        self.fields * self.cells
    }

    pub fn length(self) -> usize {
        self.size() * (1 + self.directions) + self.extra
    }

    /// Spare room keeps vectors of a power of two from lying a power of two apart, where they
    /// would all compete for the same few lines of the cache.
    fn zeros(self) -> Vec<f64> {
        let mut zeros = vec![0.0; self.length() + self.length().min(40)];
        zeros.truncate(self.length());
        zeros
    }
}

/// What is integrated: a system's flow, alone or with its tangents, or its adjoint.
pub trait Ode {
    fn rate(&mut self, t: f64, y: &[f64], out: &mut [f64]);

    /// A weighted sum of the rate, `y` and other vectors, which a flow can make in one pass.
    fn blend(&mut self, t: f64, y: &[f64], blend: &Blend, out: &mut [f64]) {
        self.rate(t, y, out);
        blend.apply(y, out);
    }

    fn system(&mut self) -> &mut System;

    /// Linearises the system's flow at the point that `t` and `y` stand for.
    fn linearise(&mut self, t: f64, y: &[f64]);

    /// An adjoint runs in the time −t, with the transposed Jacobian.
    fn is_adjoint(&self) -> bool {
        false
    }
}

/// One step, as it is attempted and then interpolated.
#[derive(Clone, Debug, Default)]
struct Step {
    t: f64,
    h: f64,
    /// `t + h`, but exactly the time to stop at if there is one.
    end: f64,
    /// A bound on the Jacobian's spectral radius.
    radius: f64,
    /// How many leading entries the rates depend on.
    coupled: usize,
    /// The same method has just ended a step where this one starts.
    follows: bool,
    start: Vec<f64>,
    start_rate: Vec<f64>,
    finish: Vec<f64>,
    finish_rate: Vec<f64>,
    error: Vec<f64>,
}

/// The outcome of an attempt.
struct Attempt {
    /// In units of the tolerance. Not finite if the attempt broke down.
    error: f64,
    /// In evaluations of the rates.
    work: f64,
}

trait Stepper {
    /// The power of the step size in the error estimate.
    fn error_order(&self) -> f64;

    /// Fills in `finish` and `finish_rate`.
    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt;

    /// Turns the cotangent of the finish into that of the start, for a step just attempted on `sweep`.
    fn pull(&mut self, step: &Step, sweep: &mut Sweep, cotangent: &mut [f64]);

    /// The leading entries of the solution, a fraction `theta` into the step just attempted.
    fn interpolate(&mut self, step: &Step, theta: f64, out: &mut [f64]) {
        let (blend, bulge) = (theta * theta * (3.0 - 2.0 * theta), step.h * theta * (1.0 - theta));
        // Cubic Hermite, in a form that keeps a constant exactly constant.
        let inputs = [&step.start, &step.finish, &step.start_rate, &step.finish_rate].map(Vec::as_slice);
        each(out, inputs, |_, [y0, y1, f0, f1]| y0 + blend * (y1 - y0) + bulge * ((1.0 - theta) * f0 - theta * f1));
    }
}

/// out = start + h·Σ weight·rate.
#[inline]
fn advance<'a>(out: &mut [f64], start: &'a [f64], h: f64, terms: impl Iterator<Item = (f64, &'a [f64])>) {
    weighted_sum(out, 0.0, terms.map(|(weight, rate)| (h * weight, rate)).chain([(1.0, start)]));
}
