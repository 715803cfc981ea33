//! Blanks out part of a formula, for a network to learn.

use std::ops::Range;

use indexmap::IndexSet;
use toml_edit::{InlineTable, Value};

use super::{Edited, push, remove, set};
use crate::formula::{Expr, Function, Kind};
use crate::model::{Formula, Model, ModelError};

/// A formula of the model, by the name on its left.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Equation(String),
    Term(String),
}

impl Place {
    pub fn formula<'a>(&self, model: &'a Model) -> Option<&'a Formula> {
        match self {
            Self::Equation(name) => model.state_index(name).map(|index| &model.states[index].rate),
            Self::Term(name) => term(model, name),
        }
    }

    fn path(&self) -> [&str; 2] {
        match self {
            Self::Equation(name) => ["equations", name],
            Self::Term(name) => ["terms", name],
        }
    }
}

/// Makes the part at `span` of a formula a named term, and the output of a network.
///
/// The term keeps its formula, so the solution stays the same and can serve as data. The network reads the
/// states that the part depends on. It replaces any untrained network that only stood ready for a known term.
pub fn blank(text: &str, place: &Place, span: Range<usize>) -> Edited {
    let model = Model::parse(text)?;
    let found =
        place.formula(&model).and_then(|whole| Some((whole, whole.expr.parts().find(|part| part.span == span)?)));
    let (formula, part) = found.ok_or_else(|| ModelError::unplaced("that is not a whole part of a formula"))?;
    let mut text = text.to_string();

    let is_output = |name: &String| model.learn.networks.iter().any(|network| network.outputs.contains(name));
    let name = match (&part.kind, place) {
        (_, Place::Term(name)) if part.span == formula.expr.span => name.clone(),
        (Kind::Name(name), _) if term(&model, name).is_some() || is_output(name) => name.clone(),
        _ => {
            let name = unused_name(&model, "g");
            let shorter = format!("{}{name}{}", &formula.text[..span.start], &formula.text[span.end..]);
            text = set(&set(&text, &place.path(), shorter)?, &["terms", &name], &formula.text[span])?;
            name
        }
    };
    if is_output(&name) {
        return Ok(text);
    }

    for (index, network) in model.learn.networks.iter().enumerate().rev() {
        if network.trained.is_none() && network.outputs.iter().all(|output| term(&model, output).is_some()) {
            text = remove(&text, &["learn", "networks", &index.to_string()])?;
        }
    }
    let mut inputs = Vec::new();
    for (name, formula) in inputs_of(&model, part) {
        if let Some(formula) = formula {
            text = set(&text, &["terms", &name], formula)?;
        }
        inputs.push(name);
    }
    let network = [("inputs", Value::from_iter(inputs)), ("outputs", Value::from_iter([name]))];
    push(&text, &["learn", "networks"], InlineTable::from_iter(network))
}

fn term<'a>(model: &'a Model, name: &str) -> Option<&'a Formula> {
    model.terms.iter().find(|term| term.name == name).map(|term| &term.formula)
}

fn unused_name(model: &Model, stem: &str) -> String {
    let is_taken = |name: &String| {
        model.state_index(name).is_some()
            || model.parameter_index(name).is_ok()
            || term(model, name).is_some()
            || model.learn.networks.iter().any(|network| network.outputs.contains(name))
    };
    let mut names = std::iter::once(stem.into()).chain((2..).map(|count| format!("{stem}{count}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// The names that a network must read to stand in for `part`, each with its formula if it is a new term.
/// A network sees one cell, so whatever looks at other cells has to be an input of its own.
fn inputs_of(model: &Model, part: &Expr) -> Vec<(String, Option<String>)> {
    let (mut names, mut spatial, mut waiting) = (IndexSet::new(), IndexSet::new(), vec![part]);
    while let Some(next) = waiting.pop() {
        match &next.kind {
            Kind::Call(function, _) if is_spatial(*function) => drop(spatial.insert(next.to_string())),
            Kind::Name(name) if names.insert(name.as_str()) => waiting.extend(term(model, name).map(|term| &term.expr)),
            _ => waiting.extend(next.children()),
        }
    }
    let states = model.states.iter().map(|state| state.name.as_str());
    let axes = model.space.as_ref().map_or(0, |space| space.points.len());
    let direct = states.clone().chain(["t", "x", "y"].into_iter().take(1 + axes)).filter(|name| names.contains(name));
    let mut inputs: Vec<_> = direct.map(|name| (name.to_string(), None)).collect();
    for formula in spatial {
        let words: Vec<_> = formula.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let taken = inputs.iter().any(|(name, _)| *name == words.join("_"));
        let stem = if taken { format!("{}_{}", words.join("_"), inputs.len()) } else { words.join("_") };
        inputs.push((unused_name(model, &stem), Some(formula)));
    }
    if inputs.is_empty() { states.map(|name| (name.to_string(), None)).collect() } else { inputs }
}

fn is_spatial(function: Function) -> bool {
    matches!(function, Function::Lap | Function::InvLap | Function::Mean) || function.derivative().is_some()
}
