//! Whether a model and data go together.

use crate::data::{Dataset, Run};
use crate::learn::LearnError;
use crate::model::Model;

pub fn check(model: &Model, data: &Dataset) -> Result<(), LearnError> {
    let refuse = |cause: String| Err(LearnError::Input(cause));
    let has_values =
        |run: &Run| run.values.iter().any(|column| column[run.training_rows()].iter().any(|value| !value.is_nan()));
    if !data.runs.iter().any(has_values) || data.runs.iter().any(|run| run.rows() == 0) {
        return refuse("the data hold no values to fit".into());
    }
    for run in &data.runs {
        if let Some((name, _)) = run.parameters.iter().find(|(name, _)| model.learn.parameters.contains(name)) {
            return refuse(format!("`{name}` cannot be fitted, since the data set it for each run"));
        }
        let axes = model.space.as_ref().map_or(0, |space| space.size.len());
        if run.positions.len() != axes {
            return refuse(format!("the model has {axes} space dimensions, and the data have {}", run.positions.len()));
        }
        let Some(space) = &model.space else { continue };
        for axis in (0..axes).filter(|&axis| !space.is_periodic(axis)) {
            let (size, slack) = (space.size[axis], 1e-3 * space.spacing(axis));
            if let Some(position) =
                run.positions[axis].iter().find(|position| !(-slack..=size + slack).contains(position))
            {
                return refuse(format!(
                    "the data have {} = {position}, outside the model's walls at 0 and {size}",
                    ["x", "y"][axis]
                ));
            }
        }
    }
    Ok(())
}
