//! A table's columns as numbers.

use super::dates;
use super::error::{DataError, quoted};
use super::numbers::{Mark, is_ambiguous, is_gap, is_number};
use super::table::Table;

/// Reads some rows of a table, with one decimal mark for the columns that do not show their own.
pub(crate) struct Columns<'a> {
    table: &'a Table,
    rows: &'a [usize],
    mark: Option<Mark>,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(table: &'a Table, rows: &'a [usize], used: &[usize]) -> Self {
        let mark = Mark::shown_by(used.iter().flat_map(|&column| &table.columns[column]));
        Self { table, rows, mark }
    }

    pub(crate) fn cells(&self, column: usize) -> impl Iterator<Item = (u64, &'a str)> {
        (0..self.rows.len()).map(move |index| self.cell(column, index))
    }

    /// Its line and its text.
    pub(crate) fn cell(&self, column: usize, index: usize) -> (u64, &'a str) {
        (self.table.lines[self.rows[index]], &self.table.columns[column][self.rows[index]])
    }

    pub(crate) fn error(&self, column: usize, (line, cell): (u64, &str), cause: &str) -> DataError {
        DataError::at(line, format!("{} in column {} {cause}", quoted(cell), quoted(&self.table.headers[column])))
    }

    /// With NaN for a gap.
    pub(crate) fn numbers(&self, column: usize) -> Result<Vec<f64>, DataError> {
        let mark = self.mark_of(column)?;
        let number = |(line, cell)| match mark.read(cell) {
            Some(value) => Ok(value),
            None if is_gap(cell) => Ok(f64::NAN),
            None if is_number(cell) => {
                Err(self.error(column, (line, cell), "has another decimal mark than the cells above"))
            }
            None => Err(self.error(column, (line, cell), "is not a number; a missing value is a blank or NA")),
        };
        self.cells(column).map(number).collect()
    }

    /// That every row has a value here.
    pub(crate) fn require(&self, column: usize) -> Result<(), DataError> {
        match self.cells(column).find(|(_, cell)| is_gap(cell)) {
            Some((line, _)) => Err(DataError::at(
                line,
                format!("the row has values, but none in column {}", quoted(&self.table.headers[column])),
            )),
            None => Ok(()),
        }
    }

    /// Numbers as they are; or dates as days, with the date that they count from.
    pub(crate) fn times(&self, column: usize) -> Result<(Vec<f64>, Option<&'a str>), DataError> {
        match self.cells(column).next() {
            Some((_, cell)) if dates::is_date(cell) => {
                let (days, origin) = dates::days(&self.cells(column).collect::<Vec<_>>())?;
                Ok((days, Some(origin)))
            }
            Some((line, cell)) if cell.contains(':') => Err(self.error(
                column,
                (line, cell),
                "is a time of day; add the date, or give elapsed time as a number",
            )),
            _ => Ok((self.numbers(column)?, None)),
        }
    }

    fn mark_of(&self, column: usize) -> Result<Mark, DataError> {
        if let Some(mark) = Mark::shown_by(self.cells(column).map(|(_, cell)| cell)).or(self.mark) {
            return Ok(mark);
        }
        // Semicolons go with decimal commas, and other separators with points.
        let (usual, unusual) = if self.table.separator == b';' { (Mark::Comma, '.') } else { (Mark::Point, ',') };
        match self.cells(column).find(|(_, cell)| cell.contains(unusual) && is_ambiguous(cell)) {
            Some(cell) => Err(self.error(column, cell, "could be a decimal or thousands; save it without thousands separators, or with another number of decimals")),
            None => Ok(usual),
        }
    }
}
