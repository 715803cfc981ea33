//! A run of a system: steps, with events fired between them.

mod failures;

use super::events::{Agenda, Jump};
use super::flow::Flow;
use super::step::{Integrator, Layout, Snapshot, StepRecord, largest};
use super::system::Regime;
use super::{Options, SolveError, Statistics, System, Wrt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Step,
    /// This event of the model has fired. The time has not moved.
    Event(usize),
    /// The rates have switched. The time has not moved.
    Switch,
}

pub struct Sample<'a> {
    pub state: &'a [f64],
    /// Laid out `[field][direction][cell]`.
    pub tangents: &'a [f64],
}

/// All that a solver needs to carry on exactly as it did, apart from the coefficients.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    snapshot: Snapshot,
    regime: Regime,
    progress: Progress,
}

#[derive(Clone, Debug, Default)]
struct Progress {
    agenda: Agenda,
    /// Steps and events since the start.
    count: u64,
    /// The time and count when the run last gained a hundredth of its span.
    milestone: (f64, u64),
    /// The size of each field at the start.
    first_sizes: Vec<f64>,
    /// The value that each parameter which events change had at the start.
    given: Vec<f64>,
}

#[derive(Clone)]
pub struct Solver {
    flow: Flow,
    integrator: Integrator,
    wrt: Vec<Wrt>,
    max_steps: u64,
    progress: Progress,
    sample: Vec<f64>,
    jump: Option<Jump>,
    pinned: Vec<usize>,
}

impl Checkpoint {
    pub fn time(&self) -> f64 {
        self.snapshot.time
    }

    pub fn state(&self) -> &[f64] {
        &self.snapshot.state
    }
}

impl Solver {
    pub fn new(system: System, options: Options) -> Self {
        let layout = Layout { directions: options.wrt.len(), ..Layout::of(&system) };
        Self {
            integrator: Integrator::new(layout, options.limits(&system)),
            flow: Flow { seeds: system.seeds(&options.wrt), system },
            max_steps: options.max_steps.unwrap_or(u64::MAX),
            wrt: options.wrt,
            progress: Progress::default(),
            sample: vec![0.0; layout.length()],
            jump: None,
            pinned: Vec::new(),
        }
    }

    pub fn system(&self) -> &System {
        &self.flow.system
    }

    /// A change of coefficients takes effect at the next start or `resume`.
    pub fn system_mut(&mut self) -> &mut System {
        &mut self.flow.system
    }

    /// Replaces [`Options::max_steps`].
    pub fn limit_steps(&mut self, max_steps: Option<u64>) {
        self.max_steps = max_steps.unwrap_or(u64::MAX);
    }

    pub fn time(&self) -> f64 {
        self.integrator.time()
    }

    pub fn state(&self) -> &[f64] {
        &self.integrator.state()[..self.system().size()]
    }

    pub fn statistics(&self) -> Statistics {
        self.integrator.statistics()
    }

    /// Starts from the model's initial state.
    pub fn start(&mut self) -> Result<(), SolveError> {
        let Flow { system, seeds } = &mut self.flow;
        let (start, mut state, mut tangents) =
            (system.start_function(), vec![0.0; system.size()], vec![0.0; system.size() * seeds.directions]);
        if seeds.directions == 0 {
            system.evaluate(start, system.time.start, &[], &mut state);
        } else {
            system.linearise(start, system.time.start, &[], &mut state, true);
            system.push(start, seeds, &tangents.clone(), &mut tangents);
        }
        self.start_afresh(self.system().time.start, &state, tangents)
    }

    /// Starts from a given state. Events at `t` are still to fire.
    pub fn start_at(&mut self, t: f64, state: &[f64]) -> Result<(), SolveError> {
        self.start_afresh(t, state, vec![0.0; state.len() * self.flow.seeds.directions])
    }

    fn start_afresh(&mut self, t: f64, state: &[f64], mut tangents: Vec<f64>) -> Result<(), SolveError> {
        let (cells, wrt) = (self.system().cells(), &self.wrt);
        for (direction, &wrt_entry) in wrt.iter().enumerate() {
            for entry in wrt_entry.start_entries(state.len()) {
                tangents[(entry / cells * wrt.len() + direction) * cells + entry % cells] += 1.0;
            }
        }
        self.integrator.reset();
        self.progress.count = 0;
        self.progress.first_sizes = state.chunks(cells).map(largest).collect();
        self.begin(t, state, &tangents, false)
    }

    /// Starts from a given state and tangents, keeping the step size and method found so far.
    pub fn start_with(&mut self, t: f64, state: &[f64], tangents: &[f64]) -> Result<(), SolveError> {
        self.progress.count = 0;
        self.begin(t, state, tangents, true)
    }

    /// Carries on after the state or the coefficients were edited at `t`.
    pub fn resume(&mut self, t: f64, state: &[f64]) -> Result<(), SolveError> {
        let (system, mut state) = (&self.flow.system, state.to_vec());
        // A parameter that events change lives in the state, so a new value has to be put there.
        let hidden = state.chunks_mut(system.cells()).skip(system.states());
        for ((field, &index), &given) in hidden.zip(&system.equations.changing).zip(&self.progress.given) {
            if system.coefficients()[index] != given {
                field.fill(system.coefficients()[index]);
            }
        }
        self.integrator.reconsider();
        self.begin(t, &state, &vec![0.0; state.len() * self.flow.seeds.directions], true)
    }

    fn begin(&mut self, t: f64, state: &[f64], tangents: &[f64], resumed: bool) -> Result<(), SolveError> {
        let (system, progress) = (&mut self.flow.system, &mut self.progress);
        let (own_state, own_tangents) = self.integrator.jump(t).split_at_mut(state.len());
        own_state.copy_from_slice(state);
        own_tangents.copy_from_slice(tangents);
        system.clamp(own_state);
        progress.milestone = (t, progress.count);
        progress.given = system.equations.changing.iter().map(|&index| system.coefficients()[index]).collect();
        progress.agenda.begin(system, t, own_state, resumed).map_err(|cause| SolveError { time: t, cause })?;
        self.check_finite("at the start")
    }

    /// Fires the next event that is due, or else takes one step.
    pub fn step(&mut self) -> Result<Stop, SolveError> {
        self.step_before(f64::INFINITY)
    }

    /// The same, but the step ends at `limit` at the latest.
    pub fn step_before(&mut self, limit: f64) -> Result<Stop, SolveError> {
        self.count_step()?;
        let (t, size, time) = (self.time(), self.system().size(), self.system().time);
        let Flow { system, seeds } = &mut self.flow;
        self.jump = self.progress.agenda.fire(system, t, &self.integrator.state()[..size]);
        if let Some(jump) = &self.jump {
            let (state, tangents) = self.integrator.jump(t).split_at_mut(size);
            state.copy_from_slice(&jump.after);
            if seeds.directions > 0 {
                jump.push(system, seeds, tangents);
            }
            let stop = jump.event().map_or(Stop::Switch, Stop::Event);
            self.keep_nonnegative();
            return self.check_finite("after an event").map(|()| stop);
        }
        let end = if time.end - t > time.round_off(t) { time.end } else { f64::INFINITY };
        let stop = self.progress.agenda.next_time().min(end).min(limit);
        self.integrator.step(&mut self.flow, stop).map_err(|failure| self.explain(failure))?;
        if let Some(root) = self.progress.agenda.watch(&mut self.flow.system, &mut self.integrator, t) {
            self.integrator.interpolate(root, &mut self.sample);
            self.integrator.jump(root).copy_from_slice(&self.sample);
        }
        self.keep_nonnegative();
        Ok(Stop::Step)
    }

    /// The step that the last call to `step` took.
    pub fn step_record(&self) -> StepRecord {
        self.integrator.record()
    }

    /// The entries of the state that the last call to `step` raised to zero and holds there.
    pub fn pinned(&self) -> &[usize] {
        &self.pinned
    }

    /// The record of the event or switch that the last call to `step` fired.
    pub fn take_jump(&mut self) -> Option<Jump> {
        self.jump.take()
    }

    /// Steps as far as `t`, which never decreases. At an event's time, this is the state just before it.
    pub fn sample(&mut self, t: f64) -> Result<Sample<'_>, SolveError> {
        while !self.has_reached(t) {
            self.step()?;
        }
        let mut sample = std::mem::take(&mut self.sample);
        self.interpolate(t, &mut sample);
        self.sample = sample;
        let (state, tangents) = self.sample.split_at(self.flow.system.size());
        Ok(Sample { state, tangents })
    }

    pub fn has_reached(&self, t: f64) -> bool {
        self.time() >= t - self.system().time.round_off(t)
    }

    /// The state at a time within the last step, followed by its tangents if `out` has room.
    pub fn interpolate(&mut self, t: f64, out: &mut [f64]) {
        if t >= self.time() - self.system().time.round_off(t) {
            out.copy_from_slice(&self.integrator.state()[..out.len()]);
        } else {
            self.integrator.interpolate(t, out);
            self.flow.system.clamp(out);
        }
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            snapshot: self.integrator.snapshot(),
            regime: self.system().regime(),
            progress: self.progress.clone(),
        }
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        self.integrator.restore(&checkpoint.snapshot);
        self.flow.system.set_regime(&checkpoint.regime);
        self.progress = checkpoint.progress.clone();
    }

    /// A state that is held at zero forgets how it got there, so its tangents become zero too.
    fn keep_nonnegative(&mut self) {
        let (t, system) = (self.time(), &mut self.flow.system);
        self.pinned.clear();
        if system.is_below_zero(self.integrator.state()) {
            let (state, tangents) = self.integrator.jump(t).split_at_mut(system.size());
            system.clamp(state);
            system.flow(t, state, &mut self.sample[..state.len()]);
            system.zero_pinned(tangents);
            self.pinned.extend(system.pinned());
        }
    }
}
