//! The top level of a model file, and its simple sections.

use std::collections::HashMap;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::entry::{Entry, Result, Table};
use super::{Event, FORMAT, Learn, Model, ModelError, Parameter, Space, State, Term, Time, View};
use crate::formula::{self, Kind};

const MAX_BYTES: usize = 16 << 20;
/// Of parameters, of terms, of states and of events.
const MAX_ENTRIES: usize = 2000;
const MAX_SAMPLES: f64 = 1e7;
const KEYS: [&str; 14] = [
    "format",
    "title",
    "description",
    "seed",
    "nonnegative",
    "parameters",
    "space",
    "terms",
    "equations",
    "initial",
    "time",
    "events",
    "view",
    "learn",
];

/// The names that a file defines, for checking the places that refer to them.
pub struct Names<'a> {
    pub parameters: Vec<&'a str>,
    pub terms: Vec<&'a str>,
    pub states: Vec<&'a str>,
}

pub fn model(text: &str) -> Result<Model> {
    if text.len() > MAX_BYTES {
        return Err(ModelError::unplaced(format!("a model file can have at most {} MB", MAX_BYTES >> 20)));
    }
    let document = DeTable::parse(text).map_err(|error| {
        ModelError::at(text, error.span().unwrap_or_default(), format!("not valid TOML: {}", error.message()))
    })?;
    let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    let root = Entry::root(text, &document);
    check_format(&root)?;
    let file = root.table(&KEYS)?;

    let parameters = file.or_default("parameters", section)?;
    let terms = file.or_default("terms", section)?;
    let equations = section(file.require("equations")?)?;
    if equations.is_empty() {
        return Err(file.require("equations")?.key_error("`equations` needs at least one, such as u = \"-u\""));
    }
    let names = Names { parameters: keys(&parameters), terms: keys(&terms), states: keys(&equations) };
    let space = file.optional("space", |entry| Space::read(entry, &names.states))?;
    let axes = space.as_ref().map_or(0, |space| space.points.len());
    check_definitions([("parameter", &parameters), ("term", &terms), ("state", &equations)], axes)?;

    let events = file.or_default("events", |entry| entry.list(|event| Event::read(event, &names)))?;
    if events.len() > MAX_ENTRIES {
        return Err(file.require("events")?.key_error(format!("a model can have at most {MAX_ENTRIES} events")));
    }
    Ok(Model {
        title: file.or_default("title", Entry::text)?,
        description: file.or_default("description", Entry::text)?,
        seed: file.or_default("seed", Entry::deserialize)?,
        parameters: parameters.iter().map(parameter).collect::<Result<_>>()?,
        terms: terms
            .iter()
            .map(|term| Ok(Term { name: term.key.into(), formula: term.formula()? }))
            .collect::<Result<_>>()?,
        states: states(&file, &equations, &names)?,
        time: time(file.require("time")?)?,
        view: file.or_default("view", |entry| view(entry, &names))?,
        learn: file.or_default("learn", |entry| Learn::read(entry, &names, axes))?,
        space,
        events,
        source: text.into(),
    })
}

/// Comes before everything else, since a newer file may have keys that this version does not know.
fn check_format(root: &Entry) -> Result<()> {
    let Some(entry) = root.entries()?.into_iter().find(|entry| entry.key == "format") else { return Ok(()) };
    match entry.whole(1..=1_000_000)? as u64 {
        ..=FORMAT => Ok(()),
        newer => Err(entry
            .error(format!("format {newer} is newer than this Lacuna, which reads format {FORMAT}; update Lacuna"))),
    }
}

fn section<'a>(entry: &Entry<'a>) -> Result<Vec<Entry<'a>>> {
    let entries = entry.entries()?;
    match entries.get(MAX_ENTRIES) {
        Some(extra) => Err(extra.key_error(format!("`{}` can have at most {MAX_ENTRIES} entries", entry.key))),
        None => Ok(entries),
    }
}

fn keys<'a>(entries: &[Entry<'a>]) -> Vec<&'a str> {
    entries.iter().map(|entry| entry.key).collect()
}

/// Why `name` cannot be defined in a model with this many axes, if it cannot.
pub fn unusable_name(name: &str, axes: usize) -> Option<String> {
    if ["t", "pi", "π"].contains(&name) || ["x", "y"][..axes].contains(&name) {
        return Some(format!("`{name}` already has a meaning in formulas; choose another name"));
    }
    let is_name = formula::parse(name).is_ok_and(|expr| expr.kind == Kind::Name(name.into()));
    (!is_name).then(|| format!("`{name}` cannot be a name: use letters, digits and `_`, and start with a letter"))
}

fn check_definitions(sections: [(&str, &[Entry]); 3], axes: usize) -> Result<()> {
    let mut kinds = HashMap::new();
    for (kind, entries) in sections {
        for entry in entries {
            let clash =
                kinds.insert(entry.key, kind).map(|other| format!("`{}` is both a {other} and a {kind}", entry.key));
            if let Some(cause) = clash.or_else(|| unusable_name(entry.key, axes)) {
                return Err(entry.key_error(cause));
            }
        }
    }
    Ok(())
}

fn parameter(entry: &Entry) -> Result<Parameter> {
    if !entry.is_table() {
        return Ok(Parameter::new(entry.key, entry.number()?));
    }
    let table = entry.table(&["value", "min", "max", "log"])?;
    let mut parameter = Parameter::new(entry.key, table.require("value")?.number()?);
    parameter.log = table.or_default("log", Entry::flag)?;
    if parameter.log {
        (parameter.min, parameter.max) = (parameter.value / 100.0, parameter.value * 100.0);
    }
    parameter.min = table.optional("min", Entry::number)?.unwrap_or(parameter.min);
    parameter.max =
        table.optional("max", Entry::number)?.unwrap_or(parameter.max.max(parameter.min + parameter.min.abs()));
    if parameter.log && parameter.min <= 0.0 {
        return Err(entry.error(format!("`{}` has a logarithmic slider, so its `min` must be above zero", entry.key)));
    }
    if parameter.min >= parameter.max {
        return Err(entry.error(format!("the `min` of `{}` must be below its `max`", entry.key)));
    }
    Ok(parameter)
}

fn states(file: &Table, equations: &[Entry], names: &Names) -> Result<Vec<State>> {
    let nonnegative = file.or_default("nonnegative", |entry| entry.list(|name| name.name("state", &names.states)))?;
    let mut initial = HashMap::new();
    for entry in file.or_default("initial", section)? {
        initial.insert(entry.key_name("state", &names.states)?, entry.formula()?);
    }
    let state = |entry: &Entry| {
        let name = entry.key.to_string();
        let rate = entry.formula()?;
        let initial =
            initial.remove(&name).ok_or_else(|| entry.key_error(format!("`{name}` needs a value in [initial]")))?;
        Ok(State { rate, initial, nonnegative: nonnegative.contains(&name), name })
    };
    equations.iter().map(state).collect()
}

fn time(entry: &Entry) -> Result<Time> {
    let table = entry.table(&["start", "end", "save", "live", "tolerance"])?;
    let start = table.or_default("start", Entry::number)?;
    let end = table.require("end")?.number()?;
    let span = end - start;
    if !span.is_finite() || span <= 1e-9 * start.abs() {
        return Err(table.require("end")?.must_be(&format!("after the start, {start}")));
    }
    let save = table.optional("save", Entry::positive)?.unwrap_or(span / 200.0);
    if span / save > MAX_SAMPLES {
        return Err(table.require("save")?.error(format!("this `save` makes more than {MAX_SAMPLES} samples")));
    }
    let tolerance = table.optional("tolerance", |entry| {
        Some(entry.number()?)
            .filter(|value| Time::TOLERANCES.contains(value))
            .ok_or_else(|| entry.must_be("from 1e-14 to 0.1"))
    })?;
    Ok(Time { start, end, save, live: table.or_default("live", Entry::flag)?, tolerance })
}

fn view(entry: &Entry, names: &Names) -> Result<View> {
    let table = entry.table(&["show", "phase", "map", "mass", "speed", "group", "probe"])?;
    let state = |entry: &Entry| entry.name("state", &names.states);
    Ok(View {
        show: table.or_default("show", |entry| entry.list(state))?,
        phase: table.optional("phase", |entry| entry.array(state))?,
        map: table.optional("map", |entry| entry.array(|name| name.name("parameter", &names.parameters)))?,
        mass: table.optional("mass", state)?,
        speed: table.optional("speed", Entry::positive)?,
        group: table.optional("group", Entry::text)?,
        probe: table.optional("probe", |entry| entry.list(Entry::number))?,
    })
}
