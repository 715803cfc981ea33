//! Finds the first time within a step at which a guard leaves its side.

use super::Cause;
use crate::model::Watch;
use crate::solve::System;
use crate::solve::step::Integrator;

/// The side that a guard's value lies on. Zero is a side of its own, so that leaving it is no crossing.
pub fn side_of(watch: Watch, value: f64) -> f64 {
    match watch {
        Watch::Floor => value.floor(),
        _ if value == 0.0 => 0.0,
        _ => value.signum(),
    }
}

/// The values that belong to a side.
fn bounds(watch: Watch, side: f64) -> [f64; 2] {
    match watch {
        Watch::Floor => [side, side + 1.0],
        _ => [if side < 0.0 { f64::NEG_INFINITY } else { 0.0 }, if side > 0.0 { f64::INFINITY } else { 0.0 }],
    }
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    state: Vec<f64>,
    /// For each guard, the values that it may take.
    bounds: Vec<[f64; 2]>,
    /// The guards at the start, middle and end of a part of the step, and at one more time.
    values: [Vec<f64>; 4],
}

struct Probe<'a> {
    system: &'a mut System,
    integrator: &'a mut Integrator,
    state: &'a mut [f64],
}

impl Probe<'_> {
    fn read(&mut self, t: f64, values: &mut Vec<f64>) {
        self.integrator.interpolate(t, self.state);
        self.system.guard_values(t, self.state, values);
    }
}

fn has_left(value: f64, [low, high]: [f64; 2]) -> bool {
    value < low || value > high
}

/// Where the parabola through three equally spaced values turns, from −1 to 1, and its value there.
fn vertex([a, b, c]: [f64; 3]) -> Option<(f64, f64)> {
    let place = (a - c) / (2.0 * (a - 2.0 * b + c));
    (place.abs() < 1.0).then_some((place, b + place * (c - a) / 4.0))
}

impl Search {
    /// The first time in the step since `start` at which guards have left their sides, and which.
    pub fn first(&mut self, system: &mut System, integrator: &mut Integrator, start: f64) -> Option<(f64, Vec<Cause>)> {
        let (end, parts) = (integrator.time(), if system.cells() == 1 { 4 } else { 2 });
        self.state.resize(system.size(), 0.0);
        let mut probe = Probe { system, integrator, state: &mut self.state };
        let [first, middle, last, other] = &mut self.values;
        probe.read(start, last);
        self.bounds.clear();
        for (guard, &value) in last.iter().enumerate() {
            // Round-off can leave a guard just beyond its side; only going further is a crossing.
            let [low, high] = bounds(probe.system.equations.guards[guard].watch, probe.system.sides()[guard]);
            self.bounds.push([low.min(value), high.max(value)]);
        }
        let any_left =
            |values: &[f64]| values.iter().zip(&self.bounds).any(|(&value, &bounds)| has_left(value, bounds));
        let half = (end - start) / f64::from(2 * parts);
        for part in 1..=parts {
            let centre = start + f64::from(2 * part - 1) * half;
            let finish = if part == parts { end } else { centre + half };
            std::mem::swap(first, last);
            probe.read(centre, middle);
            probe.read(finish, last);
            let mut beyond = if any_left(middle) { Some(centre) } else { any_left(last).then_some(finish) };
            // A guard may cross and come back between the samples. It then turns near its bound.
            for (guard, &bounds) in self.bounds.iter().enumerate() {
                let samples = [first[guard], middle[guard], last[guard]];
                let slack = (samples[0] - 2.0 * samples[1] + samples[2]).abs();
                let turn = vertex(samples)
                    .filter(|(_, value)| has_left(value - slack, bounds) || has_left(value + slack, bounds));
                if let Some(t) =
                    turn.map(|(place, _)| centre + place * half).filter(|&t| beyond.is_none_or(|found| t < found))
                {
                    probe.read(t, other);
                    beyond = any_left(other).then_some(t).or(beyond);
                }
            }
            let Some(mut far) = beyond else { continue };
            let mut near = (centre - half).max(start);
            for _ in 0..64 {
                let between = 0.5 * (near + far);
                if between <= near || between >= far {
                    break;
                }
                probe.read(between, other);
                *(if any_left(other) { &mut far } else { &mut near }) = between;
            }
            // Guards that cross within round-off of the first count as crossing with it.
            probe.read(near, first);
            probe.read(far, middle);
            probe.read(end.min(far + probe.system.time.round_off(far)), last);
            let causes = self.bounds.iter().enumerate().filter_map(|(guard, &bounds)| {
                let value = [middle[guard], last[guard]].into_iter().find(|&value| has_left(value, bounds))?;
                let side = side_of(probe.system.equations.guards[guard].watch, value);
                Some(Cause::Guard { guard, side, band: 2.0 * value.abs() + first[guard].abs() })
            });
            return Some((far, causes.collect()));
        }
        None
    }
}
