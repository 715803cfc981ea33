//! The backward pass: the adjoint λ′ = −Jᵀλ runs from the last sample to the start, through the
//! jumps, and the gradient is the integral of λᵀ·∂f/∂p. The variants follow Ma and others (2021),
//! "A comparison of automatic differentiation and continuous sensitivity analysis for derivatives
//! of differential equation solutions".

use super::path::Path;
use super::tape::{Mark, Tape, check_size};
use super::{GradientError, Method, quadrature};
use crate::formula::each;
use crate::solve::step::{Integrator, Layout, Limits, Ode, largest};
use crate::solve::{self, System};

/// A step of the adjoint covers at most this many of the solution, so that it passes over nothing.
const MAX_PIECES: usize = 8;
/// The backward pass gives up after this many times the work of the forward one, and this much more.
const MAX_WORK: (f64, f64) = (200.0, 1e5);
/// Backsolve has lost the state when it is this many tolerances off.
const MAX_DRIFT: f64 = 1e4;

/// The adjoint equation in the time s = −t. Its vector is the state if that is solved again, then λ,
/// then the gradient if that is integrated too.
struct Adjoint<'a> {
    system: &'a mut System,
    /// None if the state is solved again.
    path: Option<&'a Path>,
    /// The times between two marks. At a jump, this says which side is meant.
    window: [f64; 2],
    state: Vec<f64>,
    rates: Vec<f64>,
}

impl Adjoint<'_> {
    fn move_to(&mut self, t: f64, y: &[f64], by_scalars: bool) {
        match self.path {
            Some(path) => {
                path.evaluate(path.piece(t.min(self.window[1]).max(self.window[0].next_up())), t, &mut self.state)
            }
            None => self.state.copy_from_slice(&y[..self.rates.len()]),
        }
        self.system.linearise_flow(t, &self.state, &mut self.rates, by_scalars);
    }

    /// Where λ lies in the vector.
    fn place(&self) -> std::ops::Range<usize> {
        let start = if self.path.is_some() { 0 } else { self.state.len() };
        start..start + self.state.len()
    }
}

impl Ode for Adjoint<'_> {
    fn rate(&mut self, s: f64, y: &[f64], out: &mut [f64]) {
        let place = self.place();
        let (leading, gradient) = out.split_at_mut(place.end);
        self.move_to(-s, y, !gradient.is_empty());
        each(&mut leading[..place.start], [&self.rates], |_, [rate]| -rate);
        gradient.fill(0.0);
        self.system.pull_flow(&y[place.clone()], &mut leading[place], gradient);
        // The first entry is by the time, which is not wanted.
        gradient.iter_mut().take(1).for_each(|by_time| *by_time = 0.0);
    }

    fn system(&mut self) -> &mut System {
        self.system
    }

    fn linearise(&mut self, s: f64, y: &[f64]) {
        self.move_to(-s, y, false);
    }

    fn is_adjoint(&self) -> bool {
        true
    }
}

pub struct Backward<'a> {
    pub cotangent: Vec<f64>,
    /// By the time, then by each coefficient.
    pub gradient: Vec<f64>,
    pub bytes: usize,
    pub trace: Option<Vec<(f64, Vec<f64>)>>,
    method: Method,
    tolerance: f64,
    tape: &'a Tape,
    ode: Adjoint<'a>,
    integrator: Integrator,
    /// The adjoint over its last step, or for the quadrature method since the last mark.
    adjoint_path: Path,
}

impl<'a> Backward<'a> {
    pub fn new(system: &'a mut System, tape: &'a Tape, method: Method, limits: Limits, traces: bool) -> Self {
        let (size, gradient) = (system.size(), vec![0.0; 1 + system.coefficients().len()]);
        let solves_again = method == Method::Backsolve;
        let extra = if solves_again || method == Method::Interpolating { gradient.len() } else { 0 };
        let layout = Layout { directions: solves_again.into(), extra, ..Layout::of(system) };
        let limits =
            Limits { method: if solves_again { Some(solve::Method::Explicit) } else { limits.method }, ..limits };
        let path = Some(&tape.path).filter(|_| !solves_again);
        Self {
            cotangent: vec![0.0; size],
            bytes: size_of::<f64>() * (layout.length() - extra + gradient.len()),
            gradient,
            trace: traces.then(Vec::new),
            method,
            tolerance: limits.tolerance,
            tape,
            ode: Adjoint { system, path, window: [0.0; 2], state: vec![0.0; size], rates: vec![0.0; size] },
            integrator: Integrator::new(layout, limits),
            adjoint_path: Path::new(size),
        }
    }

    pub fn run(&mut self) -> Result<(), GradientError> {
        let tape = self.tape;
        let Some(last) = tape.marks.iter().rposition(|(_, mark)| matches!(mark, Mark::Sample { .. })) else {
            return Ok(());
        };
        let mut now = tape.marks[last].0;
        for (t, mark) in tape.marks[..=last].iter().rev() {
            let (arriving, leaving) = match mark {
                Mark::Sample { state, .. } => (Some(state), Some(state)),
                Mark::Jump(jump) => (Some(&jump.after), Some(&jump.before)),
                Mark::Pinned(_) => (None, None),
            };
            self.travel([*t, now], arriving)?;
            now = *t;
            match mark {
                Mark::Sample { cotangent, .. } => each(&mut self.cotangent, [cotangent], |sum, [part]| sum + part),
                Mark::Jump(jump) => jump.pull(self.ode.system, &mut self.cotangent, &mut self.gradient[1..]),
                Mark::Pinned(entries) => entries.iter().for_each(|&entry| self.cotangent[entry] = 0.0),
            }
            leaving.into_iter().for_each(|state| self.ode.state.copy_from_slice(state));
            self.note(now);
        }
        self.travel([tape.start, now], Some(&tape.start_state))?;
        let integrated = &self.integrator.state()[self.ode.place().end..];
        each(&mut self.gradient[..integrated.len()], [integrated], |sum, [part]| sum + part);
        Ok(())
    }

    fn note(&mut self, t: f64) {
        let fields = self.cotangent.chunks(self.ode.system.cells()).take(self.ode.system.states());
        if let Some(trace) = &mut self.trace {
            trace.push((t, fields.map(|field| field.iter().sum()).collect()));
        }
    }

    /// Takes the cotangent back from `to` to `from`, where the state is known to be `expected`.
    fn travel(&mut self, [from, to]: [f64; 2], expected: Option<&Vec<f64>>) -> Result<(), GradientError> {
        if from >= to {
            return Ok(());
        }
        if self.method == Method::Reverse {
            return self.reverse_steps([from, to]);
        }
        let place = self.ode.place();
        self.ode.window = [from, to];
        let vector = self.integrator.jump(-to);
        vector[..place.start].copy_from_slice(&self.ode.state[..place.start]);
        vector[place.clone()].copy_from_slice(&self.cotangent);
        while self.integrator.time() < -from {
            self.adjoint_step(from)?;
        }
        self.integrate_gradient();
        let (state, adjoint) = self.integrator.state()[..place.end].split_at(place.start);
        self.cotangent.copy_from_slice(adjoint);
        self.ode.state[..place.start].copy_from_slice(state);
        match expected {
            Some(expected) if self.is_lost(expected, MAX_DRIFT * self.tolerance) => Err(GradientError::Unstable(from)),
            _ => Ok(()),
        }
    }

    fn reverse_steps(&mut self, [from, to]: [f64; 2]) -> Result<(), GradientError> {
        let steps = &self.tape.steps;
        let within = steps.partition_point(|step| step.start < from)..steps.partition_point(|step| step.start < to);
        for step in steps[within].iter().rev() {
            if !self.integrator.pull(self.ode.system, step, &mut self.cotangent, &mut self.gradient) {
                return Err(GradientError::Backward(step.end));
            }
            self.note(step.start);
        }
        Ok(())
    }

    /// Whether the state that is solved again is further from `expected` than a share of its peak.
    fn is_lost(&self, expected: &[f64], share: f64) -> bool {
        let (cells, state) = (self.ode.system.cells(), &self.integrator.state()[..self.ode.place().start]);
        let floor = 1e-12 * largest(&self.tape.peaks);
        state
            .iter()
            .zip(expected)
            .enumerate()
            .any(|(entry, (a, b))| (a - b).abs() > share * self.tape.peaks[entry / cells] + floor)
    }

    fn adjoint_step(&mut self, from: f64) -> Result<(), GradientError> {
        let start = self.integrator.time();
        let reach =
            self.ode.path.map_or(from, |path| path.spans[path.piece(-start).saturating_sub(MAX_PIECES)][0].max(from));
        let outcome = self.integrator.step(&mut self.ode, -reach);
        let (end, statistics) = (self.integrator.time(), self.integrator.statistics());
        let is_endless = statistics.evaluations > MAX_WORK.0 * self.tape.work + MAX_WORK.1;
        if outcome.is_err() || is_endless || self.is_lost(&self.tape.start_state, 10.0) {
            return Err(if self.method == Method::Backsolve {
                GradientError::Unstable(-end)
            } else {
                GradientError::Backward(-end)
            });
        }
        if self.trace.is_some() {
            let mut vector = vec![0.0; self.ode.place().end];
            for s in [0.25, 0.5, 0.75, 1.0].map(|share| start + share * (end - start)) {
                self.integrator.interpolate(s, &mut vector);
                self.cotangent.copy_from_slice(&vector[self.ode.place()]);
                self.note(-s);
            }
        }
        if matches!(self.method, Method::Quadrature | Method::Gauss) {
            let tolerance = Some(self.tolerance).filter(|_| statistics.method == solve::Method::Exponential);
            self.adjoint_path.extend([start, end], tolerance, &mut |s, out| self.integrator.interpolate(s, out));
            self.bytes = self.bytes.max(self.adjoint_path.bytes());
            check_size(self.bytes + self.tape.bytes)?;
        }
        if self.method == Method::Gauss {
            self.integrate_gradient();
        }
        Ok(())
    }

    /// Integrates λᵀ·∂f/∂p along the stored adjoint, between the breaks of both paths, and drops it.
    fn integrate_gradient(&mut self) {
        let (path, mut scratch) = (&self.tape.path, self.cotangent.clone());
        for (piece, &[start, end]) in self.adjoint_path.spans.iter().enumerate() {
            let mut integrand = |t: f64, weight: f64, sum: &mut [f64]| {
                self.adjoint_path.evaluate(piece, -t, &mut self.cotangent);
                each(&mut self.cotangent, [], |value, []| weight * value);
                self.ode.move_to(t, &[], true);
                self.ode.system.pull_flow(&self.cotangent, &mut scratch, sum);
                sum[0] = 0.0;
            };
            for span in &path.spans[path.piece((-end).next_up())..=path.piece(-start)] {
                let span = [span[0].max(-end), span[1].min(-start)];
                if self.method == Method::Gauss {
                    quadrature::gauss(span, &mut integrand, &mut self.gradient);
                } else {
                    quadrature::kronrod(span, self.tolerance, &mut integrand, &mut self.gradient);
                }
            }
        }
        self.adjoint_path.clear();
    }
}
