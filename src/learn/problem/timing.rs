//! The data set the span of a fit, and where its runs start.

use super::StartRule;
use crate::data::Dataset;
use crate::learn::LearnError;
use crate::model::{Initial, Model, Trigger};

fn first_and_last(data: &Dataset) -> (f64, f64) {
    let ends = data.runs.iter().map(|run| (run.times[0], run.times[run.rows() - 1]));
    ends.fold((f64::INFINITY, f64::NEG_INFINITY), |all, run| (all.0.min(run.0), all.1.max(run.1)))
}

fn begins_within(model: &Model, first: f64) -> bool {
    (model.time.start - model.time.round_off(first)..model.time.end).contains(&first)
}

pub fn start_rule(model: &Model, data: &Dataset) -> Result<StartRule, LearnError> {
    let (first, start) = (first_and_last(data).0, model.time.start);
    match model.learn.initial {
        Some(Initial::Model) if first < start - model.time.round_off(first) => Err(LearnError::Input(format!(
            "the data begin at t = {first}, before the model's start at {start}; move `start`, or set `initial = \"data\"` under [learn]"
        ))),
        Some(Initial::Model) => Ok(StartRule::Model),
        None if data.runs.len() == 1 && begins_within(model, first) => Ok(StartRule::Model),
        _ => Ok(StartRule::Data),
    }
}

/// The model, with a time span that covers the data.
pub fn spanning(model: &Model, data: &Dataset, rule: StartRule) -> Model {
    let (first, last) = first_and_last(data);
    let (mut spanning, old) = (model.clone(), model.time);
    let within = begins_within(model, first);
    let time = &mut spanning.time;
    if rule == StartRule::Data {
        time.start = first;
    }
    time.end = if within {
        old.end.max(last)
    } else if last > time.start {
        last
    } else {
        time.start + old.span()
    };
    if !within || time.span() > 10.0 * old.span() {
        time.save = old.save * time.span() / old.span();
    }
    if within && time.start != old.start {
        // A repeating event counts from the start, and must not move with it.
        for event in &mut spanning.events {
            if let Trigger::Every { start, .. } = &mut event.trigger {
                start.get_or_insert(old.start.into());
            }
        }
    }
    spanning
}
