//! Takes one accepted step at a time, and controls the step size.

use serde::{Deserialize, Serialize};

use super::choice::{Choice, is_possible};
use super::steppers::Steppers;
use super::{Layout, Method, Norm, Ode, Step, StepRecord, Sweep, chebyshev, exponential, growth, largest};
use crate::solve::System;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub tolerance: f64,
    /// Whether tangents and extra numbers steer the step size too.
    pub control_all: bool,
    pub longest_step: f64,
    /// The length of a typical run.
    pub span: f64,
    pub method: Option<Method>,
    /// If no step is ever interpolated, an explicit method of higher order serves.
    pub interpolates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The rate of this entry is not finite at the present point.
    Undefined(usize),
    /// No step is short enough. If `undefined`, the shortest met values that were not finite.
    Stuck {
        undefined: bool,
    },
    Unsuitable(Method),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub steps: u64,
    pub rejections: u64,
    /// The work done, in evaluations of the rates.
    pub evaluations: f64,
    /// That of the last step.
    pub method: Method,
}

#[derive(Clone, Copy, Debug, Default)]
struct Control {
    /// Zero before the first step.
    h: f64,
    /// The last step's error and length.
    last: (f64, f64),
    choice: Choice,
    statistics: Statistics,
}

/// All that decides the coming steps.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub time: f64,
    pub state: Vec<f64>,
    control: Control,
    peaks: Vec<f64>,
    /// The implicit method's last rate, which an evaluation would not give back exactly.
    rate: Option<Vec<f64>>,
}

/// Where the present state is, which saves copying it from step to step.
#[derive(Clone, Copy, PartialEq)]
enum Held {
    Jumped,
    Start,
    Finish,
}

#[derive(Clone)]
pub struct Integrator {
    limits: Limits,
    time: f64,
    held: Held,
    jumped: Vec<f64>,
    /// The last step ended exactly here, so its last rate still holds.
    continues: bool,
    control: Control,
    norm: Norm,
    step: Step,
    steppers: Steppers,
}

impl Integrator {
    pub fn new(layout: Layout, limits: Limits) -> Self {
        let zeros = || layout.zeros();
        Self {
            limits,
            time: 0.0,
            held: Held::Jumped,
            jumped: zeros(),
            continues: false,
            control: Control::default(),
            norm: Norm::new(layout, limits.tolerance, limits.control_all),
            step: Step {
                start: zeros(),
                start_rate: zeros(),
                finish: zeros(),
                finish_rate: zeros(),
                error: zeros(),
                coupled: layout.length() - layout.extra,
                ..Step::default()
            },
            steppers: Steppers::new(layout, limits.interpolates),
        }
    }

    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn state(&self) -> &[f64] {
        match self.held {
            Held::Jumped => &self.jumped,
            Held::Start => &self.step.start,
            Held::Finish => &self.step.finish,
        }
    }

    pub fn statistics(&self) -> Statistics {
        self.control.statistics
    }

    /// Moves to time `t`, where the caller sets the state. The last step can still be interpolated.
    pub fn jump(&mut self, t: f64) -> &mut [f64] {
        (self.time, self.continues) = (t, false);
        match std::mem::replace(&mut self.held, Held::Jumped) {
            Held::Jumped => (),
            Held::Start => self.jumped.copy_from_slice(&self.step.start),
            Held::Finish => self.jumped.copy_from_slice(&self.step.finish),
        }
        &mut self.jumped
    }

    /// Forgets all earlier steps.
    pub fn reset(&mut self) {
        self.control = Control::default();
    }

    /// Looks at the Jacobian before the next step, as after a change of parameters.
    pub fn reconsider(&mut self) {
        self.control.choice.reconsider();
    }

    pub fn snapshot(&self) -> Snapshot {
        let carries = self.continues && self.control.statistics.method == Method::Implicit;
        let rate = carries.then(|| self.step.finish_rate.clone());
        Snapshot {
            time: self.time,
            state: self.state().to_vec(),
            control: self.control,
            peaks: self.norm.peaks.clone(),
            rate,
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.jump(snapshot.time).copy_from_slice(&snapshot.state);
        self.control = snapshot.control;
        self.norm.peaks.clone_from(&snapshot.peaks);
        self.step.h = 0.0;
        if let Some(rate) = &snapshot.rate {
            self.step.finish_rate.clone_from(rate);
            self.continues = true;
        }
    }

    /// The leading entries of the solution at a time within the last step.
    pub fn interpolate(&mut self, t: f64, out: &mut [f64]) {
        if self.step.h == 0.0 {
            return out.copy_from_slice(&self.state()[..out.len()]);
        }
        let theta = ((t - self.step.t) / self.step.h).clamp(0.0, 1.0);
        self.steppers.get(self.control.statistics.method).interpolate(&self.step, theta, out);
    }

    /// The last step of the leading fields, up to the present time.
    pub fn record(&self) -> StepRecord {
        let (Layout { fields, .. }, size) = (self.steppers.layout, self.steppers.layout.size());
        StepRecord {
            start: self.step.t,
            end: self.time,
            remembered: 0..0,
            method: self.control.statistics.method,
            radius: self.step.radius,
            numbers: [&self.step.start[..size], &self.step.start_rate[..size], &self.norm.peaks[..fields]].concat(),
        }
    }

    /// Pulls a cotangent back through a recorded step, adding to the gradient by the time and by
    /// each coefficient. Returns false if the step could not be taken again.
    pub fn pull(
        &mut self,
        system: &mut System,
        record: &StepRecord,
        cotangent: &mut [f64],
        gradient: &mut [f64],
    ) -> bool {
        let (step, size, mut sweep) = (&mut self.step, cotangent.len(), Sweep::new(system, gradient, record));
        (step.t, step.end, step.h) = (record.start, record.end, record.end - record.start);
        (step.radius, step.follows) = (record.radius, false);
        step.start.copy_from_slice(&record.numbers[..size]);
        step.start_rate.copy_from_slice(&record.numbers[size..2 * size]);
        self.norm.peaks.copy_from_slice(&record.numbers[2 * size..]);
        sweep.visit(step.t, &step.start);
        self.steppers.ready(record.method, &mut sweep);
        let stepper = self.steppers.get(record.method);
        let repeated = stepper.attempt(&mut sweep, step, &mut self.norm).error.is_finite();
        stepper.pull(step, &mut sweep, cotangent);
        repeated
    }

    /// Takes one step, which ends at `stop` or before it.
    pub fn step(&mut self, ode: &mut dyn Ode, stop: f64) -> Result<(), Failure> {
        self.begin(ode)?;
        let method = self.control.choice.method;
        let order = self.steppers.get(method).error_order();
        let (mut work, mut rejected) = (0.0, false);
        loop {
            let wanted = self.size_step(stop);
            let attempt = self.steppers.get(method).attempt(ode, &mut self.step, &mut self.norm);
            let (control, h) = (&mut self.control, self.step.h);
            work += attempt.work;
            if attempt.error <= 1.0 {
                let growth = growth::after_success((attempt.error, h), control.last, order);
                let next = h * growth.min(if rejected { 1.0 } else { 8.0 });
                // A step that a stop cut short says nothing against the longer one.
                control.h = if growth > 1.0 { next.max(wanted) } else { next };
                control.last = (attempt.error, h);
                self.accept(method, work);
                return Ok(());
            }
            control.statistics.rejections += 1;
            control.h = h * growth::after_failure(attempt.error, order);
            if control.h < (1e-15 * self.time.abs()).max(1e-30 * self.limits.span) {
                let undefined = largest(&self.step.finish).max(largest(&self.step.finish_rate)).is_infinite();
                (self.step.h, control.h) = (0.0, h);
                return Err(Failure::Stuck { undefined });
            }
            if method == Method::Chebyshev && !rejected {
                ode.linearise(self.time, &self.step.start);
                control.choice.radius = ode.system().stiffness().radius;
            }
            (rejected, self.step.follows) = (true, false);
        }
    }

    /// Sets up the start of a step, and the method to take it with.
    fn begin(&mut self, ode: &mut dyn Ode) -> Result<(), Failure> {
        let Self { step, control, limits, .. } = self;
        (step.t, step.h) = (self.time, 0.0);
        match std::mem::replace(&mut self.held, Held::Start) {
            Held::Jumped => std::mem::swap(&mut step.start, &mut self.jumped),
            Held::Start => (),
            Held::Finish => std::mem::swap(&mut step.start, &mut step.finish),
        }
        let continues = std::mem::take(&mut self.continues);
        if continues {
            std::mem::swap(&mut step.start_rate, &mut step.finish_rate);
        } else {
            ode.rate(step.t, &step.start, &mut step.start_rate);
            if let Some(entry) = step.start_rate.iter().position(|rate| !rate.is_finite()) {
                return Err(Failure::Undefined(entry));
            }
        }
        if control.choice.is_due() {
            if let Some(method) = limits.method.filter(|&method| !is_possible(method, ode.system())) {
                return Err(Failure::Unsuitable(method));
            }
            ode.linearise(step.t, &step.start);
            control.choice.review(ode.system(), limits);
            if control.choice.method == Method::Explicit && control.statistics.method != Method::Explicit {
                control.h = control.h.min(3.0 / control.choice.radius);
            }
        }
        if control.h == 0.0 {
            self.norm.reset(&step.start);
            control.h = (0.01 * limits.span)
                .min(0.5 / control.choice.radius)
                .max(1e-20 * limits.span)
                .max(1e-14 * step.t.abs());
            control.last = (0.5, 0.0);
        }
        step.follows = continues && control.statistics.method == control.choice.method;
        self.steppers.ready(control.choice.method, ode);
        Ok(())
    }

    /// Sets the step's length, and returns what it would have been without the stop.
    fn size_step(&mut self, stop: f64) -> f64 {
        let Control { h, choice, .. } = self.control;
        let h = match choice.method {
            Method::Chebyshev => h.min(chebyshev::longest_step(choice.radius)),
            Method::Exponential => exponential::rounded(h),
            _ => h,
        };
        let (wanted, left) = (h.min(self.limits.longest_step), stop - self.time);
        self.step.end =
            if left <= 1.02 * wanted { stop } else { (self.time + wanted.min(left / 2.0)).max(self.time.next_up()) };
        (self.step.h, self.step.radius) = (self.step.end - self.time, choice.radius);
        wanted
    }

    fn accept(&mut self, method: Method, work: f64) {
        (self.time, self.held, self.continues) = (self.step.end, Held::Finish, true);
        self.norm.accept();
        self.control.choice.record(work, self.step.h);
        let statistics = &mut self.control.statistics;
        *statistics = Statistics {
            steps: statistics.steps + 1,
            evaluations: statistics.evaluations + work,
            method,
            ..*statistics
        };
    }
}
