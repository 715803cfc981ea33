//! The times of the clocks, in order.

use super::Cause;
use crate::model::Time;
use crate::solve::System;

/// More than this over the model's span is taken for a mistake.
const MAX_TICKS: f64 = 1e8;

#[derive(Clone, Copy, Debug)]
struct Tick {
    time: f64,
    clock: usize,
    count: u64,
    /// The first time, the period and the last time, if the clock repeats.
    series: Option<[f64; 3]>,
}

/// The next tick of each clock, the soonest last.
#[derive(Clone, Debug, Default)]
pub struct Schedule(Vec<Tick>);

impl Tick {
    /// Times come from the count, so that round-off does not add up.
    fn numbered(self, count: u64, time: &Time) -> Option<Self> {
        let [first, period, last] = self.series?;
        let moment = first + count as f64 * period;
        (moment - time.round_off(moment) <= last).then_some(Self { time: moment, count, ..self })
    }
}

impl Schedule {
    /// Holds the ticks at `t` and later, and tells the system which clocks have struck before.
    pub fn new(system: &mut System, t: f64) -> Result<Self, String> {
        let (clocks, time) = (system.equations.clocks.clone(), system.time);
        let ids: Vec<_> = clocks
            .iter()
            .flat_map(|clock| [clock.first].into_iter().chain(clock.repeat.into_iter().flatten()))
            .collect();
        let mut values = system.constants(&ids).into_iter();
        let mut next = || values.next().filter(|value| !value.is_nan()).ok_or("an event's time is not a number");
        let (from, mut ticks) = (t - time.round_off(t), Vec::new());
        for (clock, entry) in clocks.iter().enumerate() {
            let first = next()?;
            system.set_struck(clock, first < from);
            let tick = Tick { time: first, clock, count: 0, series: None };
            if entry.repeat.is_none() {
                ticks.extend(Some(tick).filter(|_| first >= from));
                continue;
            }
            let (period, last) = (next()?, next()?);
            if period < (time.span() / MAX_TICKS).max(4.0 * time.round_off(t.abs().max(first.abs()))) {
                return Err(format!(
                    "an event repeats every {period}, which is too often; `every` must be well above zero"
                ));
            }
            let count = ((from - first) / period).ceil().max(0.0) as u64;
            ticks.extend(Tick { series: Some([first, period, last]), ..tick }.numbered(count, &time));
        }
        ticks.sort_by(|a, b| b.time.total_cmp(&a.time));
        Ok(Self(ticks))
    }

    pub fn next_time(&self) -> f64 {
        self.0.last().map_or(f64::INFINITY, |tick| tick.time)
    }

    /// Takes out a tick that is due at `t`, if there is one.
    pub fn pop_due(&mut self, t: f64, time: &Time) -> Option<Cause> {
        let tick = self.0.pop_if(|tick| tick.time <= t + time.round_off(t))?;
        if let Some(next) = tick.numbered(tick.count + 1, time) {
            self.0.insert(self.0.partition_point(|other| other.time > next.time), next);
        }
        Some(Cause::Clock { clock: tick.clock, tick: tick.count })
    }
}
