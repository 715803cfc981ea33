//! The data of a job: the model's own solution, or the user's table.

use std::error::Error;

use super::{News, Preview, Reading, Source};
use crate::{
    data::{DataError, Dataset, Matching, Role, Table},
    learn::{small_run, synthetic},
    model::Model,
};

const PREVIEW_ROWS: usize = 4;

/// The model to train, which for a large field is a smaller one, and its data.
pub fn load(
    model: &Model,
    source: &Source,
    table: Option<&Result<Table, DataError>>,
    tell: &mut dyn FnMut(News),
) -> Result<(Model, Dataset), Box<dyn Error>> {
    match source {
        Source::Simulated(recipe) => {
            let small = small_run(model)?;
            let mut data = synthetic::make(small.as_ref().unwrap_or(model), recipe)?;
            data.notes.extend(small.as_ref().and_then(describe));
            Ok((small.unwrap_or_else(|| model.clone()), data))
        }
        Source::Table { reading, held_out } => {
            let table = table.ok_or("there is no table yet")?.as_ref().map_err(Clone::clone)?;
            let mut data = read(table, model, reading, tell)?;
            data.hold_out(*held_out);
            Ok((model.clone(), data))
        }
    }
}

pub fn describe(small: &Model) -> Option<String> {
    let points: Vec<_> = small.space.as_ref()?.points.iter().map(usize::to_string).collect();
    Some(format!("This is a small run of {} cells of the same size.", points.join(" × ")))
}

/// The preview goes out even if the table cannot be used, so that the user can correct the matching.
fn read(
    table: &Table,
    model: &Model,
    reading: &Reading,
    tell: &mut dyn FnMut(News),
) -> Result<Dataset, Box<dyn Error>> {
    let matching = reading.matching.clone().unwrap_or_else(|| Matching::guess(table, model));
    let data = table.dataset(&matching, model);
    tell(News::Preview(Preview {
        headers: table.headers.clone(),
        first_rows: table.preview(PREVIEW_ROWS),
        rows: table.rows(),
        matching: matching.clone(),
        notes: data.iter().flat_map(|data| data.notes.clone()).collect(),
        runs: data.iter().flat_map(|data| &data.runs).map(|run| run.name.clone()).collect(),
    }));
    let has_state = matching.roles.iter().any(|role| matches!(role, Role::State(_)));
    if matching.column(&Role::Time).is_none() || !has_state {
        let needed = if has_state { "the time" } else { "a state of the model" };
        return Err(format!("no column is taken for {needed}. Choose one under its header.").into());
    }
    let mut data = data?;
    if let Some(run) = reading.only_run.filter(|&run| run < data.runs.len()) {
        data.runs = vec![data.runs.swap_remove(run)];
    }
    Ok(data)
}
