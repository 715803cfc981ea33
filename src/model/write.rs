//! A model back to the text of a file.

use toml::{Table, Value};

use super::space::SIDES;
use super::{Condition, Direction, Event, FORMAT, Formula, Initial, Model, Parameter, Space, Stencil, Trigger, Wall};

/// A key, and its value unless that is the default.
type Line<'a> = (&'a str, Option<Value>);

impl Model {
    pub fn to_toml(&self) -> String {
        let Self { time, view, learn, .. } = self;
        let mut file = File::default();
        let nonnegative: Vec<_> =
            self.states.iter().filter(|state| state.nonnegative).map(|state| state.name.clone()).collect();
        file.section(
            "",
            [
                ("format", Some(Value::Integer(FORMAT as i64))),
                ("title", unless_default(&self.title)),
                ("description", unless_default(&self.description)),
                ("seed", unless_default(&self.seed)),
                ("nonnegative", unless_default(&nonnegative)),
            ],
        );
        file.section("[parameters]", self.parameters.iter().map(|entry| (entry.name.as_str(), Some(parameter(entry)))));
        file.section("[space]", self.space.iter().flat_map(space));
        file.section("[terms]", self.terms.iter().map(|term| (term.name.as_str(), Some(formula(&term.formula)))));
        file.section("[equations]", self.states.iter().map(|state| (state.name.as_str(), Some(formula(&state.rate)))));
        file.section("[initial]", self.states.iter().map(|state| (state.name.as_str(), Some(formula(&state.initial)))));
        for entry in &self.events {
            file.section("[[events]]", event(entry));
        }
        file.section(
            "[time]",
            [
                ("start", unless_default(&time.start)),
                ("end", Some(time.end.into())),
                ("save", Some(time.save.into())),
                ("live", unless_default(&time.live)),
                ("tolerance", unless_default(&time.tolerance)),
            ],
        );
        file.section(
            "[view]",
            [
                ("group", unless_default(&view.group)),
                ("show", unless_default(&view.show)),
                ("phase", unless_default(&view.phase)),
                ("map", unless_default(&view.map)),
                ("mass", unless_default(&view.mass)),
                ("speed", unless_default(&view.speed)),
                ("probe", unless_default(&view.probe)),
            ],
        );
        file.section(
            "[learn]",
            [
                ("observe", unless_default(&learn.observe)),
                ("parameters", unless_default(&learn.parameters)),
                ("start", unless_default(&learn.start)),
                ("truth", unless_default(&learn.truth)),
                ("columns", unless_default(&learn.columns)),
                ("goal", unless_default(&learn.goal)),
                ("initial", learn.initial.and_then(|initial| word(&Initial::WORDS, initial))),
            ],
        );
        for network in &learn.networks {
            file.section(
                "[[learn.networks]]",
                [
                    ("inputs", unless_default(&network.inputs)),
                    ("outputs", unless_default(&network.outputs)),
                    ("hidden", unless_default(&network.hidden)),
                ],
            );
            let trained = network.trained.as_ref().and_then(|mlp| Table::try_from(mlp).ok()).unwrap_or_default();
            file.section(
                "[learn.networks.trained]",
                trained.iter().map(|(key, value)| (key.as_str(), Some(value.clone()))),
            );
        }
        file.0
    }
}

#[derive(Default)]
struct File(String);

impl File {
    /// Leaves out a section that has nothing in it.
    fn section<'a>(&mut self, header: &str, lines: impl IntoIterator<Item = Line<'a>>) {
        let mut header = (!header.is_empty()).then(|| format!("\n{header}\n"));
        for (key, value) in lines {
            if let Some(value) = value {
                self.0 += &header.take().unwrap_or_default();
                // Names are letters, digits and `_`, but a bare key must be ASCII.
                let key = if key.is_ascii() { key.into() } else { Value::from(key).to_string() };
                self.0 += &format!("{key} = {value}\n");
            }
        }
    }
}

fn unless_default<T: Default + PartialEq + serde::Serialize>(value: &T) -> Option<Value> {
    Value::try_from(value).ok().filter(|_| *value != T::default())
}

fn word<T: PartialEq>(words: &[(&str, T)], meaning: T) -> Option<Value> {
    words.iter().find(|(_, known)| *known == meaning).map(|(word, _)| (*word).into())
}

fn table<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Value {
    Value::Table(lines.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
}

fn formula(formula: &Formula) -> Value {
    formula.text.as_str().into()
}

fn parameter(parameter: &Parameter) -> Value {
    if *parameter == Parameter::new(&parameter.name, parameter.value) {
        return parameter.value.into();
    }
    let numbers = [("value", parameter.value), ("min", parameter.min), ("max", parameter.max)];
    table(
        numbers
            .map(|(key, number)| (key, Some(number.into())))
            .into_iter()
            .chain([("log", unless_default(&parameter.log))]),
    )
}

fn space(space: &Space) -> [Line<'static>; 4] {
    let sides = SIDES.iter().zip(&space.walls).flat_map(|(names, walls)| names.iter().zip(walls.iter().flatten()));
    let sides: Vec<_> = sides.map(|(name, side)| (*name, Some(wall(side)))).collect();
    let alike = sides.len() == 2 * space.size.len() && sides.iter().all(|(_, side)| *side == sides[0].1);
    let boundary = if alike { sides[0].1.clone() } else { (!sides.is_empty()).then(|| table(sides)) };
    [
        ("size", unless_default(&space.size)),
        ("points", unless_default(&space.points)),
        ("boundary", boundary),
        ("stencil", (space.stencil == Stencil::Spectral).then(|| "spectral".into())),
    ]
}

fn wall(wall: &Wall) -> Value {
    let condition = |condition: &Condition| match condition {
        Condition::Neumann => "neumann".into(),
        Condition::Dirichlet => "dirichlet".into(),
        Condition::Robin(coefficients) => {
            table([("robin", Some(Value::Array(coefficients.iter().map(formula).collect())))])
        }
    };
    match wall {
        Wall::All(all) => condition(all),
        Wall::Each(each) => table(each.iter().map(|(state, own)| (state.as_str(), Some(condition(own))))),
    }
}

fn event(event: &Event) -> Vec<Line<'static>> {
    let mut lines = match &event.trigger {
        Trigger::At(times) => vec![("at", Some(Value::Array(times.iter().map(formula).collect())))],
        Trigger::Every { start, every, end } => {
            let parts = [("start", start.as_ref()), ("every", Some(every)), ("end", end.as_ref())];
            vec![("at", Some(table(parts.map(|(key, part)| (key, part.map(formula))))))]
        }
        Trigger::When { formula: when, direction } => {
            vec![("when", Some(formula(when))), ("direction", word(&Direction::WORDS, *direction))]
        }
        Trigger::Rate(rate) => vec![("rate", Some(formula(rate)))],
    };
    lines.push(("set", Some(table(event.set.iter().map(|(name, value)| (name.as_str(), Some(formula(value))))))));
    lines
}
