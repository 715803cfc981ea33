//! Derivatives of a loss on a run's samples, by six methods.

mod adjoint;
mod compare;
mod path;
mod quadrature;
mod tape;

use serde::{Deserialize, Serialize};

pub use compare::{Outcome, Question};

use self::adjoint::Backward;
use self::tape::{Keep, Tape};
use crate::formula::dot;
use crate::solve::{Options, SolveError, Solver, System, Wrt};

/// The default tolerance, and that for steps of order 7. Both give an ordinary gradient some six digits.
const TOLERANCES: [f64; 2] = [1e-6, 1e-5];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Carries a tangent for each direction through the solver's steps.
    #[default]
    Forward,
    /// Runs the solver's own steps backwards.
    Reverse,
    /// Solves the adjoint equation, and the model again beside it, backwards (Chen and others 2018).
    Backsolve,
    /// Solves the adjoint equation and the gradient together, along the stored solution.
    Interpolating,
    /// Stores the adjoint too, and then integrates the gradient adaptively.
    Quadrature,
    /// Integrates the gradient by Gauss's rule within each step of the adjoint.
    Gauss,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Forward, Self::Reverse, Self::Backsolve, Self::Interpolating, Self::Quadrature, Self::Gauss];

    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Reverse => "reverse",
            Self::Backsolve => "backsolve",
            Self::Interpolating => "interpolating",
            Self::Quadrature => "quadrature",
            Self::Gauss => "gauss",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum GradientError {
    #[error(transparent)]
    Solve(#[from] SolveError),
    #[error(
        "backsolve is unstable here: solved backwards, the state is lost by t ≈ {0:.4}, as damping and diffusion magnify errors in that direction; use another method"
    )]
    Unstable(f64),
    #[error("the backward pass cannot be followed past t ≈ {0:.4}; try the forward method")]
    Backward(f64),
    #[error("storing this run would take more than {0} MB; use the forward method, a shorter run or a coarser grid")]
    TooLarge(usize),
    #[error(
        "the rates jump at a different moment in each cell, which no method here differentiates; smooth the jump, say with tanh"
    )]
    Jumps,
    #[error("the derivative does not settle as the tolerance tightens; the run may be chaotic, or end on an event")]
    Unsettled,
    #[error("the gradient is not finite")]
    NotFinite,
}

#[derive(Clone, Debug, Default)]
pub struct Gradient {
    /// One for each of the options' `wrt`.
    pub values: Vec<f64>,
    /// The size of what was integrated and stored.
    pub bytes: usize,
    /// If asked for: times from the last to the first, and at each the adjoint of each state, summed
    /// over cells. A jump appears as two entries at one time.
    pub adjoint: Vec<(f64, Vec<f64>)>,
}

/// Given a sample's index and state, writes the loss's derivative by that state into zeros.
pub type Slope<'a> = &'a mut dyn FnMut(usize, &[f64], &mut [f64]);

/// Can be used again after its system's coefficients change.
#[derive(Clone)]
pub struct Differentiator {
    method: Method,
    options: Options,
    solver: Solver,
    /// Whether to fill in [`Gradient::adjoint`].
    pub traces: bool,
}

impl Differentiator {
    pub fn new(system: System, method: Method, mut options: Options) -> Self {
        (options.control_tangents, options.steps_onto_samples) = (true, method == Method::Reverse);
        let default = TOLERANCES[usize::from(!options.limits(&system).interpolates)];
        let tolerance = options.tolerance.unwrap_or(system.time.tolerance.unwrap_or(default).min(default));
        // Backsolve magnifies its errors, so it starts with smaller ones.
        options.tolerance = Some(if method == Method::Backsolve { (tolerance / 100.0).max(1e-14) } else { tolerance });
        let wrt = match method {
            Method::Forward => options.wrt.clone(),
            Method::Reverse => vec![Wrt::Everything],
            _ => Vec::new(),
        };
        Self { method, solver: Solver::new(system, Options { wrt, ..options.clone() }), options, traces: false }
    }

    pub fn system_mut(&mut self) -> &mut System {
        self.solver.system_mut()
    }

    /// Differentiates a loss on the samples at ascending `times`. The run begins at a given time and
    /// state, or else as the model says.
    pub fn gradient(
        &mut self,
        start: Option<(f64, &[f64])>,
        times: &[f64],
        slope: Slope,
    ) -> Result<Gradient, GradientError> {
        match start {
            Some((t, state)) => self.solver.start_at(t, state)?,
            None => self.solver.start()?,
        }
        let keep = match self.method {
            Method::Forward => return finite(self.forward(times, slope)?),
            Method::Reverse => Keep::Steps,
            Method::Backsolve => Keep::Marks,
            _ => Keep::Path,
        };
        let limits = self.options.limits(self.solver.system());
        let tape = Tape::record(&mut self.solver, times, slope, keep, limits.tolerance)?;
        let system = self.solver.system_mut();
        let mut backward = Backward::new(system, &tape, self.method, limits, self.traces);
        backward.run()?;
        let Backward { cotangent, mut gradient, bytes, trace, .. } = backward;
        if start.is_none() {
            let (function, mut scratch) = (system.start_function(), cotangent.clone());
            system.linearise(function, system.time.start, &[], &mut scratch, true);
            system.pull(function, &cotangent, &mut scratch, &mut gradient);
        }
        let mut values = system.seeds(&self.options.wrt).along(&gradient[1..]);
        for (value, wrt) in values.iter_mut().zip(&self.options.wrt) {
            *value += cotangent[wrt.start_entries(cotangent.len())].iter().sum::<f64>();
        }
        finite(Gradient { values, bytes: bytes + tape.bytes, adjoint: trace.unwrap_or_default() })
    }

    fn forward(&mut self, times: &[f64], slope: Slope) -> Result<Gradient, SolveError> {
        let (size, cells, directions) =
            (self.solver.system().size(), self.solver.system().cells(), self.options.wrt.len());
        let (mut values, mut cotangent) = (vec![0.0; directions], vec![0.0; size]);
        for (index, &t) in times.iter().enumerate() {
            let sample = self.solver.sample(t)?;
            cotangent.fill(0.0);
            slope(index, sample.state, &mut cotangent);
            for (plane, tangent) in sample.tangents.chunks_exact(cells).enumerate() {
                values[plane % directions] += dot(&cotangent[plane / directions * cells..][..cells], tangent);
            }
        }
        Ok(Gradient { values, bytes: size_of::<f64>() * size * (1 + directions), adjoint: Vec::new() })
    }
}

fn finite(gradient: Gradient) -> Result<Gradient, GradientError> {
    if gradient.values.iter().all(|value| value.is_finite()) { Ok(gradient) } else { Err(GradientError::NotFinite) }
}
