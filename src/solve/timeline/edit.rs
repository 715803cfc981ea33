//! What a user did to a run. With the model, this list determines every frame. Links store it.

use serde::{Deserialize, Serialize};

use crate::{model::Model, solve::brush::Stroke};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    /// A frame at this very time shows the change.
    pub time: f64,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Set { parameter: usize, value: f64 },
    Stroke(Stroke),
}

/// Adds an edit that is no earlier than the rest. A slider's new value replaces one set at the same time.
pub fn append(edits: &mut Vec<Edit>, new: Edit) {
    if let Change::Set { parameter: moved, .. } = new.change {
        edits.retain(|old| {
            old.time != new.time || !matches!(old.change, Change::Set { parameter, .. } if parameter == moved)
        });
    }
    edits.push(new);
}

/// Where the sliders stood at `time`.
pub fn parameters_at(model: &Model, edits: &[Edit], time: f64) -> Vec<f64> {
    let mut values: Vec<f64> = model.parameters.iter().map(|parameter| parameter.value).collect();
    for edit in edits.iter().take_while(|edit| edit.time <= time) {
        if let Change::Set { parameter, value } = edit.change {
            values[parameter] = value;
        }
    }
    values
}

/// Whether edits from outside, such as a link's, are in order and belong to this model.
pub fn check(edits: &[Edit], model: &Model) -> Result<(), String> {
    let fits = |edit: &Edit| match &edit.change {
        Change::Set { parameter, value } => *parameter < model.parameters.len() && value.is_finite(),
        Change::Stroke(stroke) => model.space.is_some() && stroke.state < model.states.len(),
    };
    if edits.iter().all(|edit| edit.time >= model.time.start && fits(edit)) && edits.is_sorted_by_key(|edit| edit.time)
    {
        Ok(())
    } else {
        Err("The strokes and slider changes do not belong to this model.".into())
    }
}
