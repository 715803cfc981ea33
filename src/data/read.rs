//! From a table and the roles of its columns to a data set.

use indexmap::IndexMap;

use super::columns::Columns;
use super::dataset::{Dataset, Run};
use super::error::{DataError, quoted};
use super::headers::words;
use super::matching::{Matching, Role};
use super::numbers::is_gap;
use super::table::Table;
use crate::model::Model;

pub const MAX_RUNS: usize = 10_000;

/// Reads a file with the columns matched automatically.
pub fn read(bytes: &[u8], model: &Model) -> Result<Dataset, DataError> {
    let table = Table::parse(bytes)?;
    let matching = Matching::guess(&table, model);
    matching.check_expected(&table, model)?;
    table.dataset(&matching, model)
}

impl Table {
    pub fn dataset(&self, matching: &Matching, model: &Model) -> Result<Dataset, DataError> {
        matching.check(self, model)?;
        let column_of = |role: Role| matching.column(&role);
        let has_values = |(_, column): &(String, usize)| !self.columns[*column].iter().all(is_gap);
        let states = model
            .states
            .iter()
            .filter_map(|state| Some((state.name.clone(), column_of(Role::State(state.name.clone()))?)));
        let (states, state_columns): (Vec<String>, Vec<usize>) = states.filter(has_values).unzip();
        let place: Vec<usize> = [Role::Time].into_iter().chain(Role::axes(model)).filter_map(column_of).collect();

        let mut notes = self.notes(matching);
        let unobserved: Vec<&str> = model
            .states
            .iter()
            .map(|state| state.name.as_str())
            .filter(|name| !states.iter().any(|state| state == name))
            .collect();
        notes.extend((!unobserved.is_empty()).then(|| format!("Not observed: {}.", unobserved.join(", "))));
        let rows = self.observed_rows(place[0], &state_columns, &mut notes)?;
        let columns = Columns::new(self, &rows, &[&place[..], &state_columns].concat());
        place.iter().chain(&column_of(Role::Run)).try_for_each(|&column| columns.require(column))?;
        let (times, origin) = columns.times(place[0])?;
        notes.extend(origin.map(|date| format!("t is in days since {date}.")));
        let numbers =
            |used: &[usize]| used.iter().map(|&column| columns.numbers(column)).collect::<Result<Vec<_>, _>>();
        let all = Run { times, positions: numbers(&place[1..])?, values: numbers(&state_columns)?, ..Run::default() };
        check_positions(&columns, &place[1..], &all, model)?;

        let groups = group_by_run(&columns, column_of(Role::Run), rows.len())?;
        let mut runs: Vec<Run> = groups.iter().map(|(name, rows)| sorted_run(&all, name, rows.clone())).collect();
        for (column, role) in matching.roles.iter().enumerate() {
            if let Role::Parameter(name) = role {
                let values = columns.numbers(column)?;
                for (run, rows) in runs.iter_mut().zip(groups.values()) {
                    run.parameters.push((name.clone(), single_value(&columns, column, &values, rows)?));
                }
            }
        }
        Ok(Dataset { states, runs, simulated: false, notes })
    }

    fn notes(&self, matching: &Matching) -> Vec<String> {
        let matched =
            matching.columns(self).into_iter().map(|(name, header)| format!("{name} is column {}.", quoted(&header)));
        let unused = self
            .headers
            .iter()
            .zip(&matching.roles)
            .filter(|(header, role)| **role == Role::Ignored && !header.is_empty());
        let unused: Vec<String> = unused.map(|(header, _)| quoted(header)).collect();
        matched.chain((!unused.is_empty()).then(|| format!("Ignored: {}.", unused.join(", ")))).collect()
    }

    /// The rows that observe something, less any totals at the foot.
    fn observed_rows(&self, time: usize, states: &[usize], notes: &mut Vec<String>) -> Result<Vec<usize>, DataError> {
        let is_summary = |row: usize| {
            let label = [0, time].map(|column| words(&self.columns[column][row]));
            let is_named = label
                .iter()
                .flatten()
                .any(|word| ["total", "totals", "sum", "mean", "average"].contains(&word.as_str()));
            is_named && !self.columns[time][row].contains(|c: char| c.is_ascii_digit())
        };
        let mut rows: Vec<usize> = (0..self.rows()).collect();
        while let Some(row) = rows.pop_if(|row| is_summary(*row)) {
            notes.push(format!("Line {} is a summary, and is left out.", self.lines[row]));
        }
        rows.retain(|&row| states.iter().any(|&column| !is_gap(&self.columns[column][row])));
        if rows.is_empty() {
            return Err(DataError::new("the columns of the states hold no values"));
        }
        Ok(rows)
    }
}

fn check_positions(columns: &Columns, axes: &[usize], all: &Run, model: &Model) -> Result<(), DataError> {
    let Some(space) = &model.space else { return Ok(()) };
    for (axis, &column) in axes.iter().enumerate().filter(|(axis, _)| space.walls[*axis].is_some()) {
        let size = space.size[axis];
        let mut cells = all.positions[axis].iter().zip(columns.cells(column));
        if let Some((_, cell)) = cells.find(|(position, _)| (*position / size - 0.5).abs() > 0.5001) {
            return Err(columns.error(column, cell, &format!("is outside the model's walls at 0 and {size}")));
        }
    }
    Ok(())
}

/// The rows of each run, in the order in which runs first appear.
fn group_by_run<'a>(
    columns: &Columns<'a>,
    run: Option<usize>,
    rows: usize,
) -> Result<IndexMap<&'a str, Vec<usize>>, DataError> {
    let Some(run) = run else { return Ok(IndexMap::from([("1", (0..rows).collect())])) };
    let mut groups: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (row, (line, name)) in columns.cells(run).enumerate() {
        groups.entry(name).or_default().push(row);
        if groups.len() > MAX_RUNS {
            return Err(DataError::at(line, format!("the table has more than {MAX_RUNS} runs")));
        }
    }
    Ok(groups)
}

fn sorted_run(all: &Run, name: &str, mut rows: Vec<usize>) -> Run {
    let keys = || std::iter::once(&all.times).chain(&all.positions);
    rows.sort_by(|&a, &b| {
        keys().map(|key| key[a]).partial_cmp(keys().map(|key| key[b])).unwrap_or(std::cmp::Ordering::Equal)
    });
    let pick = |column: &Vec<f64>| rows.iter().map(|&row| column[row]).collect();
    Run {
        name: name.to_owned(),
        times: pick(&all.times),
        positions: all.positions.iter().map(pick).collect(),
        values: all.values.iter().map(pick).collect(),
        ..Run::default()
    }
}

/// A parameter's value in one run. It need not be repeated on every row.
fn single_value(columns: &Columns, column: usize, values: &[f64], rows: &[usize]) -> Result<f64, DataError> {
    let error = |row: usize, cause: &str| columns.error(column, columns.cell(column, row), cause);
    let mut given = rows.iter().filter(|&&row| !values[row].is_nan());
    let value =
        values[*given.next().ok_or_else(|| error(rows[0], "leaves a parameter without a value in this run"))?];
    match given.find(|&&row| values[row] != value) {
        Some(&row) => Err(error(
            row,
            &format!("differs from {value} earlier in the run; a column matched to `run` separates experiments"),
        )),
        None => Ok(value),
    }
}
