//! Model files: reading, checking and writing them, and turning them into one graph of equations.

mod dealias;
pub mod edit;
mod entry;
mod equations;
mod error;
mod events;
pub mod gallery;
mod learn;
mod read;
mod scope;
mod space;
mod switches;
mod walls;
mod write;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

pub use equations::{Clock, Equations, Guard, Watch};
pub use error::ModelError;
pub use events::{Direction, Event, Trigger};
pub use learn::{Initial, Learn, Network};
pub use space::{Condition, Space, Stencil, Wall};

use crate::formula::{Expr, Kind, suggestion};

/// The newest version of the file format.
pub const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub title: String,
    pub description: String,
    /// Seeds `noise()`, `random()` and random events.
    pub seed: u64,
    pub parameters: Vec<Parameter>,
    pub space: Option<Space>,
    pub terms: Vec<Term>,
    pub states: Vec<State>,
    pub time: Time,
    pub events: Vec<Event>,
    pub view: View,
    pub learn: Learn,
    /// The text it was read from, so that later errors can name a line.
    pub source: Arc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    /// The ends of its slider. They do not bound the value.
    pub min: f64,
    pub max: f64,
    pub log: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub name: String,
    pub formula: Formula,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub name: String,
    pub rate: Formula,
    pub initial: Formula,
    pub nonnegative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub start: f64,
    pub end: f64,
    pub save: f64,
    pub live: bool,
    /// Replaces the solver's default.
    pub tolerance: Option<f64>,
}

/// How the page first shows the model. It has no effect on the solution.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The states to draw; all of them if empty.
    pub show: Vec<String>,
    pub phase: Option<[String; 2]>,
    /// The parameters along the axes of the stability map.
    pub map: Option<[String; 2]>,
    /// The state that an animated mass follows.
    pub mass: Option<String>,
    /// Model time for each second of play.
    pub speed: Option<f64>,
    /// The heading it stands under in the gallery.
    pub group: Option<String>,
    pub probe: Option<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub text: String,
    pub expr: Expr,
    /// The bytes of the file that hold it, quotes included. Empty if it was built in code.
    pub span: Range<usize>,
}

impl From<Expr> for Formula {
    fn from(expr: Expr) -> Self {
        Self { text: expr.to_string(), expr, span: 0..0 }
    }
}

impl From<f64> for Formula {
    fn from(value: f64) -> Self {
        Expr::from(Kind::Number(value)).into()
    }
}

impl Parameter {
    /// With a slider from zero to twice the value.
    pub fn new(name: impl Into<String>, value: f64) -> Self {
        let (min, max) = if value == 0.0 { (-1.0, 1.0) } else { (value.min(0.0) * 2.0, value.max(0.0) * 2.0) };
        Self { name: name.into(), value, min: min.max(f64::MIN), max: max.min(f64::MAX), log: false }
    }
}

impl Time {
    pub const TOLERANCES: RangeInclusive<f64> = 1e-14..=0.1;

    pub fn span(&self) -> f64 {
        self.end - self.start
    }

    /// Every `save` from the start, and the end.
    pub fn samples(&self) -> Vec<f64> {
        let count = (self.span() / self.save * (1.0 - 1e-12)).ceil().max(1.0) as usize;
        (0..count).map(|index| self.start + index as f64 * self.save).chain([self.end]).collect()
    }

    /// How far a time can be from `t` by round-off alone.
    pub fn round_off(&self, t: f64) -> f64 {
        1e-13 * t.abs().max(self.start.abs())
    }
}

impl Model {
    pub fn parse(text: &str) -> Result<Self, ModelError> {
        let model = read::model(text)?;
        Equations::new(&model)?;
        Ok(model)
    }

    pub fn cells(&self) -> usize {
        self.space.as_ref().map_or(1, Space::cells)
    }

    /// A term that has neither a formula nor a trained network, with the network that is to learn it.
    pub fn unknown_term(&self) -> Option<(&str, &Network)> {
        let untrained = self.learn.networks.iter().filter(|network| network.trained.is_none());
        let mut outputs =
            untrained.flat_map(|network| network.outputs.iter().map(move |name| (name.as_str(), network)));
        outputs.find(|(name, _)| self.terms.iter().all(|term| term.name != *name))
    }

    pub fn state_index(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }

    pub fn parameter_index(&self, name: &str) -> Result<usize, ModelError> {
        let names = self.parameters.iter().map(|parameter| parameter.name.as_str());
        names.clone().position(|known| known == name).ok_or_else(|| {
            ModelError::unplaced(format!("the model has no parameter `{name}`{}", suggestion(name, names)))
        })
    }

    pub fn set(&mut self, name: &str, value: f64) -> Result<(), ModelError> {
        let index = self.parameter_index(name)?;
        if !value.is_finite() {
            return Err(ModelError::unplaced(format!("`{name}` must be a finite number, not {value}")));
        }
        self.parameters[index].value = value;
        Ok(())
    }

    /// Gives a term this formula, adding the term if it is new.
    pub fn set_term(&mut self, name: &str, expr: Expr) {
        match self.terms.iter_mut().find(|term| term.name == name) {
            Some(term) => term.formula = expr.into(),
            None => self.terms.push(Term { name: name.into(), formula: expr.into() }),
        }
    }
}
