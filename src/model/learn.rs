//! The `[learn]` section: what is observed, what is fitted, and which terms networks stand in for.

use std::ops::Range;

use indexmap::IndexMap;

use super::entry::{Entry, Result};
use super::gallery;
use super::read::{Names, unusable_name};
use crate::network::{MAX_DEPTH, MAX_WIDTH, Mlp};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Learn {
    /// The states that the data hold; if empty, all that the data have.
    pub observe: Vec<String>,
    pub parameters: Vec<String>,
    /// Where fitted parameters start, if not at their values.
    pub start: IndexMap<String, f64>,
    /// The built-in model whose solution is the data.
    pub truth: Option<String>,
    /// From the model's names (and `t`, `x`, `y`, `run`) to the data's columns.
    pub columns: IndexMap<String, String>,
    pub goal: Option<f64>,
    /// Where each run starts; if absent, the data decide.
    pub initial: Option<Initial>,
    pub networks: Vec<Network>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Initial {
    Model,
    Data,
}

impl Initial {
    pub const WORDS: [(&str, Self); 2] = [("model", Self::Model), ("data", Self::Data)];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub hidden: Option<Vec<usize>>,
    /// When present, it fills the outputs in place of their formulas.
    pub trained: Option<Mlp>,
    /// The bytes of the file that list its outputs.
    pub span: Range<usize>,
}

impl Learn {
    pub(super) fn read(entry: &Entry, names: &Names, axes: usize) -> Result<Self> {
        let keys = ["observe", "parameters", "start", "truth", "columns", "goal", "initial", "networks"];
        let table = entry.table(&keys)?;
        let parameters = table
            .or_default("parameters", |entry| distinct(entry, |name| name.name("parameter", &names.parameters)))?;
        let fitted: Vec<_> = parameters.iter().map(String::as_str).collect();
        let start = |entry: &Entry| Ok((entry.key_name("parameter listed in `parameters`", &fitted)?, entry.number()?));
        let place = &["x", "y"][..axes];
        let mapped = [&["t", "run"], place, &names.states, &names.parameters].concat();
        let column = |entry: &Entry| Ok((entry.key_name("state, a parameter, `t` or `run`", &mapped)?, entry.text()?));
        let built_in: Vec<_> = gallery::MODELS.iter().map(|(name, _)| *name).collect();
        let inputs = [&["t"], place, &names.states, &names.terms, &names.parameters].concat();
        let mut outputs = Vec::new();
        let mut network = |entry: &Entry| Network::read(entry, &inputs, &mut outputs, names, axes);
        Ok(Self {
            observe: table.or_default("observe", |entry| distinct(entry, |name| name.name("state", &names.states)))?,
            start: table.or_default("start", Entry::entries)?.iter().map(start).collect::<Result<_>>()?,
            truth: table.optional("truth", |entry| entry.name("built-in model", &built_in))?,
            columns: table.or_default("columns", Entry::entries)?.iter().map(column).collect::<Result<_>>()?,
            goal: table.optional("goal", Entry::positive)?,
            initial: table.optional("initial", |entry| entry.choice(&Initial::WORDS))?,
            networks: table.or_default("networks", |entry| entry.list(&mut network))?,
            parameters,
        })
    }
}

impl Network {
    /// `taken` gathers the outputs of all networks, since each term can have only one.
    fn read(entry: &Entry, inputs: &[&str], taken: &mut Vec<String>, names: &Names, axes: usize) -> Result<Self> {
        let table = entry.table(&["inputs", "outputs", "hidden", "trained"])?;
        let output = |entry: &Entry| {
            let name = entry.text()?;
            if names.states.contains(&name.as_str()) || names.parameters.contains(&name.as_str()) {
                return Err(
                    entry.error(format!("a network stands in for a term, and `{name}` is a state or a parameter"))
                );
            }
            if taken.contains(&name) {
                return Err(entry.error(format!("`{name}` is already the output of a network")));
            }
            taken.push(name.clone());
            unusable_name(&name, axes).map_or(Ok(name), |cause| Err(entry.error(cause)))
        };
        let network = Self {
            inputs: distinct(table.require("inputs")?, |name| name.name("state or term", inputs))?,
            outputs: table.require("outputs")?.list(output)?,
            hidden: table.optional("hidden", |entry| entry.list(|width| width.whole(1..=MAX_WIDTH)))?,
            trained: table.optional("trained", Entry::deserialize)?,
            span: table.require("outputs")?.span(),
        };
        for (key, count) in [("inputs", network.inputs.len()), ("outputs", network.outputs.len())] {
            if !(1..=MAX_WIDTH).contains(&count) {
                return Err(table.require(key)?.must_be(&format!("a list of 1 to {MAX_WIDTH} names")));
            }
        }
        if network.hidden.as_ref().is_some_and(|hidden| hidden.len() > MAX_DEPTH) {
            return Err(table.require("hidden")?.must_be(&format!("a list of at most {MAX_DEPTH} widths")));
        }
        match &network.trained {
            Some(mlp) if (mlp.inputs(), mlp.outputs()) != (network.inputs.len(), network.outputs.len()) => {
                let cause = format!(
                    "these weights are for {} inputs and {} outputs; remove them or train again",
                    mlp.inputs(),
                    mlp.outputs()
                );
                Err(table.require("trained")?.key_error(cause))
            }
            _ => Ok(network),
        }
    }
}

fn distinct(entry: &Entry, read: impl Fn(&Entry) -> Result<String>) -> Result<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    entry.list(|item| {
        let name = read(item)?;
        if seen.insert(name.clone()) { Ok(name) } else { Err(item.error(format!("`{name}` is listed twice"))) }
    })
}
