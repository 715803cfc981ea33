//! A model and its data, with everything to be fitted laid out as one vector of unknowns.
//!
//! The unknowns are the fitted parameters, each network's weights, and then, where they are fitted, each run's
//! first values. Each is measured in a unit of its own size, so that one damping or step size suits them all.

mod check;
mod start;
mod timing;

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::start::Restart;
use super::LearnError;
use super::grid::gather;
use super::optimise::Columns;
use crate::data::{Dataset, Run};
use crate::model::{Initial, Model, Space};
use crate::network::{Mlp, Scale};
use crate::solve::{Options, Solver, System, Wrt};

/// Where each run starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StartRule {
    Model,
    Data,
}

impl fmt::Display for StartRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Model => "Runs start from the model's initial values.",
            Self::Data => {
                "Each run starts from its own first row; unobserved states start from the model's initial values."
            }
        })
    }
}

#[derive(Clone)]
pub struct Problem {
    /// With its time span set by the data.
    pub model: Model,
    pub system: System,
    pub data: Rc<Dataset>,
    pub rule: StartRule,
    /// The field of each observed state.
    pub fields: Vec<usize>,
    /// The mean and deviation of each observed state over the training rows.
    pub scales: Vec<Scale>,
    /// For each unknown that all runs share, the system's coefficient and its unit.
    pub shared: Vec<(usize, f64)>,
    /// `[run][observed state]`: its values at the start, where the data give them.
    firsts: Vec<Vec<Option<Vec<f64>>>>,
}

impl Problem {
    pub fn new(model: &Model, data: Rc<Dataset>) -> Result<Self, LearnError> {
        check::check(model, &data)?;
        let rule = timing::start_rule(model, &data)?;
        let model = timing::spanning(model, &data, rule);
        let field = |name: &String| {
            model
                .state_index(name)
                .ok_or_else(|| LearnError::Input(format!("the data hold `{name}`, which is not a state of the model")))
        };
        let scale = |column: usize| {
            Scale::of(
                &data.runs.iter().flat_map(|run| &run.values[column][run.training_rows()]).copied().collect::<Vec<_>>(),
            )
        };
        let mut shared = Vec::new();
        for name in &model.learn.parameters {
            let index = model.parameter_index(name)?;
            let parameter = &model.parameters[index];
            let sizes = [parameter.value.abs(), (parameter.max - parameter.min) / 2.0];
            shared.push((index, sizes.into_iter().find(|size| size.is_normal()).unwrap_or(1.0)));
        }
        let system = System::new(&model)?;
        shared.extend((model.parameters.len()..system.coefficients().len()).map(|index| (index, 1.0)));
        let problem = Self {
            fields: data.states.iter().map(field).collect::<Result<_, _>>()?,
            scales: (0..data.states.len()).map(scale).collect(),
            firsts: Vec::new(),
            data: data.clone(),
            model,
            system,
            rule,
            shared,
        };
        Ok(problem.with_data(data))
    }

    /// The same unknowns, units and weighting, for other data.
    pub fn with_data(self, data: Rc<Dataset>) -> Self {
        let first = |run: &Run, column: usize| {
            // A lone value is fitted, so a later one will do for a guess; a field has to be known at the start.
            let frames = run.frames().take(if self.space().is_some() { 1 } else { usize::MAX });
            let usable = run.training_rows().end;
            let mut frames = frames.take_while(|(_, rows)| rows.start == 0 || rows.end <= usable);
            frames.find_map(|(_, rows)| gather(self.space(), run, rows, column, 0.0))
        };
        let columns = if self.rule == StartRule::Data { 0..self.fields.len() } else { 0..0 };
        let firsts = data.runs.iter().map(|run| columns.clone().map(|column| first(run, column)).collect()).collect();
        Self { firsts, data, ..self }
    }

    pub fn space(&self) -> Option<&Space> {
        self.model.space.as_ref()
    }

    pub fn parameter_count(&self) -> usize {
        self.model.learn.parameters.len()
    }

    pub fn networks(&self) -> impl Iterator<Item = &Mlp> {
        self.model.learn.networks.iter().filter_map(|network| network.trained.as_ref())
    }

    pub fn has_networks(&self) -> bool {
        self.networks().next().is_some()
    }

    /// The unknowns of each network's last layer.
    pub fn last_layers(&self) -> Vec<Range<usize>> {
        let mut first = self.parameter_count();
        let last_layer = |mlp: &Mlp| {
            let layer = first + mlp.last_layer().start..first + mlp.last_layer().end;
            first = layer.end;
            layer
        };
        self.networks().map(last_layer).collect()
    }

    pub fn has_hidden_states(&self) -> bool {
        self.fields.len() < self.model.states.len()
    }

    /// How many first values are fitted for each run.
    pub fn own_count(&self) -> usize {
        if self.rule == StartRule::Data && self.space().is_none() { self.fields.len() } else { 0 }
    }

    pub fn columns(&self, shared: Vec<usize>) -> Columns {
        Columns { shared, own: self.own_count(), runs: self.data.runs.len(), first_own: self.shared.len() }
    }

    /// The unit of each entry of a row.
    pub fn units(&self, columns: &Columns) -> Vec<f64> {
        let own = self.scales[..columns.own].iter().map(|scale| scale.spread);
        columns.shared.iter().map(|&unknown| self.shared[unknown].1).chain(own).collect()
    }

    pub fn start_time(&self, run: usize) -> f64 {
        match self.rule {
            StartRule::Model => self.model.time.start,
            StartRule::Data => self.data.runs[run].times[0],
        }
    }

    /// From a run's start to its last training row.
    pub fn span(&self, run: usize) -> f64 {
        let data = &self.data.runs[run];
        data.times[data.training_rows()].last().map_or(0.0, |last| last - self.start_time(run))
    }

    pub fn longest_span(&self) -> f64 {
        (0..self.data.runs.len()).map(|run| self.span(run)).fold(0.0, f64::max)
    }

    /// The unknowns as the model has them, with these first values (`[run][observed state]`) or else the data's.
    pub fn unknowns(&self, starts: &[Vec<f64>]) -> Vec<f64> {
        let mut unknowns: Vec<f64> =
            self.shared.iter().map(|&(index, unit)| self.system.coefficients()[index] / unit).collect();
        for (run, firsts) in self.firsts.iter().enumerate() {
            for (column, first) in firsts.iter().enumerate().take(self.own_count()) {
                let given =
                    starts.get(run).and_then(|start| start.get(column)).or(first.as_ref().map(|plane| &plane[0]));
                unknowns.push(given.unwrap_or(&0.0) / self.scales[column].spread);
            }
        }
        unknowns
    }

    /// The fitted first value of an observed state in a run, if there is one.
    pub fn first_value(&self, unknowns: &[f64], run: usize, column: usize) -> Option<f64> {
        self.firsts[run].get(column)?.as_ref().filter(|_| self.own_count() > 0)?;
        let value = unknowns[self.shared.len() + run * self.own_count() + column] * self.scales[column].spread;
        Some(if self.model.states[self.fields[column]].nonnegative { value.max(0.0) } else { value })
    }

    /// The model with these unknowns in it.
    pub fn model_with(&self, unknowns: &[f64]) -> Model {
        let mut model = self.model.clone();
        let (parameters, mut weights) = unknowns.split_at(self.parameter_count());
        for (&(index, unit), unknown) in self.shared.iter().zip(parameters) {
            let parameter = &mut model.parameters[index];
            parameter.value = unit * unknown;
            (parameter.min, parameter.max) = (parameter.min.min(parameter.value), parameter.max.max(parameter.value));
            parameter.log &= parameter.min > 0.0;
        }
        for mlp in model.learn.networks.iter_mut().filter_map(|network| network.trained.as_mut()) {
            let (own, rest) = weights.split_at(mlp.weights().len());
            mlp.weights_mut().copy_from_slice(own);
            weights = rest;
        }
        if self.rule == StartRule::Data && self.data.runs.len() == 1 {
            model.learn.initial = Some(Initial::Data);
            for (column, &field) in self.fields.iter().enumerate() {
                if let Some(value) = self.first_value(unknowns, 0, column) {
                    model.states[field].initial = value.into();
                }
            }
        }
        model
    }

    /// Wild unknowns can make a model so rough that solving it would take minutes; such a run counts as failed.
    pub fn most_steps(&self) -> u64 {
        let rows = self.data.runs.iter().map(Run::rows).max().unwrap_or(0);
        let steps = ((100_000 + 50 * rows) / self.system.cells()).max(20_000) as u64;
        if self.has_networks() { steps } else { 20 * steps }
    }

    /// A solver whose tangents follow the rows of these columns, if any.
    pub fn solver(&self, columns: Option<&Columns>) -> Solver {
        let directions = |columns: &Columns| {
            let shared = columns.shared.iter().map(|&unknown| Wrt::Coefficient(self.shared[unknown].0));
            shared.chain(self.fields[..columns.own].iter().map(|&field| Wrt::Start(field))).collect()
        };
        Solver::new(
            self.system.clone(),
            Options {
                wrt: columns.map_or_else(Vec::new, directions),
                max_steps: Some(self.most_steps()),
                ..Options::default()
            },
        )
    }
}
