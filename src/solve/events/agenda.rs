//! What is due to happen, and what firing it does to the state and the regime.

use super::Cause;
use super::crossing::{Search, side_of};
use super::jump::{Action, Jump, Timing};
use super::schedule::Schedule;
use crate::model::{Direction, Watch};
use crate::solve::System;
use crate::solve::step::Integrator;

/// Crossings pile up when this many follow each other within this share of the span.
const PILE: (u32, f64) = (3, 1e-6);
/// A jump that leaves less than this share of a guard's speed has stopped it.
const STOPPED: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    schedule: Schedule,
    /// What is due at the present time, the first last.
    due: Vec<Cause>,
    /// How often each event has fired.
    firings: Vec<u64>,
    /// For each guard, when it last crossed, and how many crossings in a row came quickly.
    piles: Vec<(f64, u32)>,
    search: Search,
}

impl Agenda {
    /// Starts afresh at `t`, where events are still to fire. Counts of firings go on if `resumed`.
    pub fn begin(&mut self, system: &mut System, t: f64, state: &[f64], resumed: bool) -> Result<(), String> {
        self.schedule = Schedule::new(system, t)?;
        self.due.clear();
        self.firings.truncate(if resumed { self.firings.len() } else { 0 });
        self.firings.resize(system.equations.actions.len(), 0);
        self.piles = vec![(f64::NEG_INFINITY, 0); system.equations.guards.len()];
        let were_resting = if resumed { system.resting().to_vec() } else { Vec::new() };
        let kept: Vec<_> = were_resting.into_iter().map(|guard| (guard, leave(system, guard))).collect();
        system.rest_on(Vec::new());
        update_sides(system, t, state, vec![f64::NAN; self.piles.len()]);
        // A state at rest lies on its guard, where round-off alone would pick the side.
        let mut values = Vec::new();
        system.guard_values(t, state, &mut values);
        for (guard, side) in
            kept.into_iter().filter(|&(guard, _)| values[guard].abs() <= 1e-9 * crate::solve::step::largest(state))
        {
            system.sides()[guard] = side;
        }
        Ok(())
    }

    pub fn next_time(&self) -> f64 {
        self.schedule.next_time()
    }

    /// The time of the first crossing in the step just taken from `start`. Its causes become due.
    pub fn watch(&mut self, system: &mut System, integrator: &mut Integrator, start: f64) -> Option<f64> {
        let (time, causes) = if self.piles.is_empty() { None } else { self.search.first(system, integrator, start) }?;
        self.due = causes;
        Some(time)
    }

    /// Fires the next thing that is due at `t`, in the order of the file, if there is any.
    pub fn fire(&mut self, system: &mut System, t: f64, state: &[f64]) -> Option<Jump> {
        self.due.extend(std::iter::from_fn(|| self.schedule.pop_due(t, &system.time)));
        self.due.last()?;
        let place = |cause: &Cause| match *cause {
            Cause::Clock { clock, .. } => system.equations.clocks[clock].event,
            Cause::Guard { guard, .. } => event_of(system.equations.guards[guard].watch),
            Cause::Rest(_) => Some(usize::MAX),
        };
        self.due.sort_by_key(|cause| std::cmp::Reverse(place(cause)));
        let cause = self.due.pop()?;
        let mut jump = Jump::new(system, t, state);
        match cause {
            Cause::Clock { clock, tick } => {
                jump.timing = Timing::Clock { clock, tick };
                let event = system.equations.clocks[clock].event;
                self.change(system, &mut jump, event, |system| system.set_struck(clock, true));
            }
            Cause::Guard { guard, .. } if system.resting().contains(&guard) => {
                leave(system, guard);
            }
            Cause::Guard { guard, side, band } => self.cross(system, &mut jump, guard, side, band),
            Cause::Rest(guard) => rest(system, &mut jump, guard),
        }
        jump.regimes[1] = system.regime();
        Some(jump)
    }

    /// Applies an event and a switch, then brings the other guards up to date.
    fn change(&mut self, system: &mut System, jump: &mut Jump, event: Option<usize>, switch: impl FnOnce(&mut System)) {
        let mut before = Vec::new();
        system.guard_values(jump.time, &jump.before, &mut before);
        if let Some(event) = event {
            jump.act(system, Action::Event { event, firing: self.firings[event] });
            self.firings[event] += 1;
        }
        switch(system);
        let resting = system.resting().to_vec();
        let [was, is] = [&jump.before, &jump.after].map(|state| {
            let mut constraints = vec![0.0; 2 * resting.len()];
            system.evaluate(system.present().constraints, jump.time, state, &mut constraints);
            constraints
        });
        let mut after = Vec::new();
        system.guard_values(jump.time, &jump.after, &mut after);
        for (index, &guard) in resting.iter().enumerate() {
            let [speed_kept, place_kept] = [0, 1].map(|part| was[2 * index + part] == is[2 * index + part]);
            if !(speed_kept && place_kept && after[guard] * system.sides()[guard] > 0.0) {
                leave(system, guard);
                before[guard] = if place_kept { is[2 * index + 1] } else { f64::NAN };
            }
        }
        update_sides(system, jump.time, &jump.after, before);
    }

    fn cross(&mut self, system: &mut System, jump: &mut Jump, guard: usize, side: f64, band: f64) {
        let (t, watch, from) = (jump.time, system.equations.guards[guard].watch, system.sides()[guard]);
        let leaves_zero = from == 0.0 && watch != Watch::Floor;
        let event = match watch {
            Watch::Event { direction: Direction::Up, .. } if side < 0.0 => None,
            Watch::Event { direction: Direction::Down, .. } if side > 0.0 => None,
            _ => event_of(watch).filter(|_| !leaves_zero),
        };
        if !leaves_zero {
            jump.timing = Timing::Guard(guard);
        }
        let arriving = if event.is_some() { system.guard_speed(guard, t, &jump.before) } else { 0.0 };
        self.change(system, jump, event, |system| system.sides()[guard] = side);
        let mut turned_back = watch == Watch::Sign;
        if event.is_some() {
            let mut values = Vec::new();
            system.guard_values(t, &jump.after, &mut values);
            // Still on the guard, the state belongs to the side that it is now heading for.
            let leaving = system.guard_speed(guard, t, &jump.after);
            let is_on_guard = values[guard].abs() <= band;
            turned_back = is_on_guard && (leaving * side < 0.0 || leaving.abs() < STOPPED * arriving.abs());
            system.sides()[guard] = if turned_back {
                -side
            } else if is_on_guard {
                side
            } else {
                side_of(watch, values[guard])
            };
        }
        let (last, count) = &mut self.piles[guard];
        let is_quick = t - std::mem::replace(last, t) <= PILE.1 * system.time.span();
        *count = if is_quick && turned_back { *count + 1 } else { 0 };
        if *count >= PILE.0 {
            *count = 0;
            self.due.push(Cause::Rest(guard));
        }
    }
}

fn event_of(watch: Watch) -> Option<usize> {
    match watch {
        Watch::Event { index, .. } => Some(index),
        _ => None,
    }
}

/// Puts each guard whose value is no longer the one in `before` on its new side. A jump across a
/// guard is no crossing. Guards can depend on each other's sides, so this repeats until all agree.
fn update_sides(system: &mut System, t: f64, state: &[f64], mut before: Vec<f64>) {
    let mut values = Vec::new();
    for _ in 0..before.len() {
        system.guard_values(t, state, &mut values);
        if values == before {
            break;
        }
        for guard in (0..values.len()).filter(|&guard| values[guard] != before[guard]) {
            system.sides()[guard] = side_of(system.equations.guards[guard].watch, values[guard]);
        }
        std::mem::swap(&mut values, &mut before);
    }
}

/// Holds the state on a guard, if the flow pushes into it and there is a way to.
fn rest(system: &mut System, jump: &mut Jump, guard: usize) {
    let earlier = system.resting().to_vec();
    let pushing = if system.equations.guards[guard].watch == Watch::Sign { -1.0 } else { -system.sides()[guard] };
    if !system.rest_on([&earlier[..], &[guard]].concat()) {
        return;
    }
    let mut values = Vec::new();
    system.guard_values(jump.time, &jump.before, &mut values);
    if values[guard] * pushing > 0.0 {
        system.sides()[guard] = pushing;
        jump.act(system, Action::Settle(system.present().settle));
    } else {
        system.rest_on(earlier);
    }
}

/// Ends the rest on a guard, and returns its side: that which the state came from, or for a
/// switch the one that it moves to next.
fn leave(system: &mut System, guard: usize) -> f64 {
    let others = system.resting().iter().copied().filter(|&other| other != guard).collect();
    system.rest_on(others);
    let side = if system.equations.guards[guard].watch == Watch::Sign { 0.0 } else { -system.sides()[guard] };
    system.sides()[guard] = side;
    side
}
