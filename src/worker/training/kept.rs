//! A finished training as links and saved work keep it: the fitted model file, and a record of the rest.
//!
//! The record is JSON that the page never reads. Users store it, so its fields may only be added to.

use std::error::Error;

use serde::{Deserialize, Serialize};

use super::Step;
use crate::{
    learn::{Fit, Stage},
    model::Model,
};

/// The loss curve is thinned to about this many points.
const MOST_STEPS: usize = 100;
const MISFIT: &str = "the stored network does not belong to this model and data. Press Train for a new one.";

/// JSON has no infinity, so a loss or an error that is infinite is absent.
#[derive(Serialize, Deserialize)]
struct Record {
    finish: String,
    loss: Option<f64>,
    held_out_loss: Option<f64>,
    scaled_loss: Option<f64>,
    standard_errors: Vec<(String, Option<f64>)>,
    starts: Vec<Vec<f64>>,
    steps: Vec<Point>,
}

/// Seconds, iteration, stage, loss and held-out loss.
type Point = (f32, usize, Stage, Option<f32>, Option<f32>);

pub struct Trained {
    pub fit: Fit,
    pub finish: String,
    pub steps: Vec<Step>,
}

impl Trained {
    pub fn record(&self) -> String {
        let Fit { loss, held_out_loss, scaled_loss, standard_errors, starts, .. } = &self.fit;
        let (stride, last) = (self.steps.len().div_ceil(MOST_STEPS), self.steps.len() - 1);
        let kept = self.steps.iter().enumerate().filter(|(index, _)| index % stride == 0 || *index == last);
        let short = |loss: f64| loss as f32;
        let steps = kept.map(|(_, &Step { seconds, iteration, stage, loss, held_out_loss })| {
            (short(seconds), iteration, stage, Some(short(loss)), held_out_loss.map(short))
        });
        let record = Record {
            finish: self.finish.clone(),
            loss: Some(*loss),
            held_out_loss: *held_out_loss,
            scaled_loss: Some(*scaled_loss),
            standard_errors: standard_errors.iter().map(|(name, error)| (name.clone(), Some(*error))).collect(),
            starts: starts.clone(),
            steps: steps.collect(),
        };
        serde_json::to_string(&record).expect("a record has no maps")
    }

    /// `fit` is the untrained one of the same job. What is stored may come from anywhere, so it is checked against that.
    pub fn read(mut fit: Fit, file: &str, record: &str) -> Result<Self, Box<dyn Error>> {
        let (fitted, record): (Model, Record) = (Model::parse(file)?, serde_json::from_str(record).or(Err(MISFIT))?);
        if outline(&fitted) != outline(&fit.model)
            || !record.starts.iter().map(Vec::len).eq(fit.starts.iter().map(Vec::len))
            || record.steps.is_empty()
        {
            return Err(MISFIT.into());
        }
        for (name, value) in &mut fit.parameters {
            *value = fitted.parameters[fitted.parameter_index(name)?].value;
        }
        (fit.model.parameters, fit.model.learn) = (fitted.parameters, fitted.learn);
        let or_infinite = |value: Option<f64>| value.unwrap_or(f64::INFINITY);
        let errors = record.standard_errors.into_iter().map(|(name, error)| (name, or_infinite(error)));
        let steps = record.steps.into_iter().map(|(seconds, iteration, stage, loss, held_out_loss)| Step {
            seconds: seconds.into(),
            iteration,
            stage,
            loss: or_infinite(loss.map(f64::from)),
            held_out_loss: held_out_loss.map(f64::from),
        });
        let fit = Fit {
            loss: or_infinite(record.loss),
            held_out_loss: record.held_out_loss,
            scaled_loss: or_infinite(record.scaled_loss),
            standard_errors: errors.collect(),
            starts: record.starts,
            ..fit
        };
        Ok(Self { fit, finish: record.finish, steps: steps.collect() })
    }
}

fn outline(model: &Model) -> impl PartialEq {
    let networks = model.learn.networks.iter().map(|each| (&each.inputs, &each.outputs, each.trained.is_some()));
    let parameters = model.parameters.iter().map(|parameter| &parameter.name);
    (networks.collect::<Vec<_>>(), parameters.collect::<Vec<_>>(), &model.learn.parameters, &model.learn.observe)
}
