//! The `[[events]]` section.

use super::Formula;
use super::entry::{Entry, Result};
use super::read::Names;

const MAX_TIMES: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub trigger: Trigger,
    /// New values of states or parameters, all computed from the values before the event.
    pub set: Vec<(String, Formula)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    At(Vec<Formula>),
    /// From `start`, or else from the model's start, and up to `end` if there is one.
    Every {
        start: Option<Formula>,
        every: Formula,
        end: Option<Formula>,
    },
    When {
        formula: Formula,
        direction: Direction,
    },
    /// At random, with this probability for each unit of time.
    Rate(Formula),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Down,
    #[default]
    Both,
}

impl Direction {
    pub const WORDS: [(&str, Self); 3] = [("up", Self::Up), ("down", Self::Down), ("both", Self::Both)];
}

impl Event {
    pub(super) fn read(entry: &Entry, names: &Names) -> Result<Self> {
        let table = entry.table(&["at", "when", "direction", "rate", "set"])?;
        let trigger = match (table.get("at"), table.get("when"), table.get("rate")) {
            (Some(at), None, None) => read_times(at)?,
            (None, Some(when), None) => Trigger::When {
                formula: when.formula()?,
                direction: table.or_default("direction", |entry| entry.choice(&Direction::WORDS))?,
            },
            (None, None, Some(rate)) => Trigger::Rate(rate.formula()?),
            _ => return Err(entry.error("an event takes exactly one of `at`, `when` and `rate`")),
        };
        if let (Some(direction), None) = (table.get("direction"), table.get("when")) {
            return Err(direction.key_error("`direction` belongs to an event with `when`"));
        }
        let targets = [names.states.as_slice(), &names.parameters].concat();
        let assignment = |entry: &Entry| Ok((entry.key_name("state or parameter", &targets)?, entry.formula()?));
        let set = table.or_default("set", Entry::entries)?.iter().map(assignment).collect::<Result<_>>()?;
        Ok(Self { trigger, set })
    }
}

fn read_times(at: &Entry) -> Result<Trigger> {
    if !at.is_table() {
        let times = at.list(Entry::formula)?;
        return if times.len() > MAX_TIMES {
            Err(at.must_be(&format!("at most {MAX_TIMES} times")))
        } else {
            Ok(Trigger::At(times))
        };
    }
    let table = at.table(&["start", "every", "end"])?;
    Ok(Trigger::Every {
        start: table.optional("start", Entry::formula)?,
        every: table.require("every")?.formula()?,
        end: table.optional("end", Entry::formula)?,
    })
}
