//! Finds the separator and the header of a table from its first lines.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::dates::is_date;
use super::error::DataError;
use super::headers::{names_time, words};
use super::numbers::{is_gap, is_number};

/// How many records are inspected. Instruments can write a long preamble.
const INSPECTED_RECORDS: usize = 500;

pub(super) fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn first_records(text: &str, separator: u8) -> Vec<StringRecord> {
    let records = reader(text, separator).into_records().map_while(Result::ok);
    let trimmed = |mut record: StringRecord| {
        record.trim();
        record
    };
    records.take(INSPECTED_RECORDS).map(trimmed).collect()
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || is_date(cell)
}

/// Whether a record holds nothing: empty cells, or a rule drawn with dashes.
pub(super) fn is_blank(record: &StringRecord) -> bool {
    record.as_slice().chars().all(|c| c.is_whitespace() || matches!(c, '-' | '=' | '_'))
}

pub(super) fn is_comment(record: &StringRecord) -> bool {
    record.get(0).is_some_and(|cell| cell.starts_with('#') && !is_gap(cell))
}

/// The separator that splits the most lines into cells with a value among them. A comma loses
/// ties, since it also splits decimals, and a space is the last resort.
pub(super) fn separator(text: &str) -> u8 {
    let split_lines = |separator: &u8| {
        let records = first_records(text, *separator);
        records.iter().filter(|record| record.len() > 1 && record.iter().any(is_value)).count()
    };
    let marked = [b',', b'|', b';', b'\t'].map(|separator| (separator, split_lines(&separator)));
    let most = marked.iter().map(|(_, lines)| *lines).max().unwrap_or(0);
    match marked.iter().rfind(|(_, lines)| 2 * lines > most) {
        Some((separator, _)) => *separator,
        None if split_lines(&b' ') > 0 => b' ',
        None => b',',
    }
}

/// Where the column names and the rows below them are.
pub(super) struct Header {
    pub(super) names: Vec<String>,
    /// The number of records before the first row of data.
    pub(super) preamble: usize,
}

/// Finds the names among the title, metadata, unit and comment rows that may precede the data.
pub(super) fn header(text: &str, separator: u8) -> Result<Header, DataError> {
    let records = first_records(text, separator);
    let filled = |record: &StringRecord| record.iter().filter(|cell| !cell.is_empty()).count();
    let holds_data = |record: &StringRecord| !is_comment(record) && record.iter().any(is_value);
    let holds_names = |record: &StringRecord| {
        let values = record.iter().filter(|cell| is_value(cell)).count();
        let named = record.iter().filter(|cell| !is_gap(cell)).count() - values;
        !is_blank(record) && named > 0 && (values == 0 || record.iter().any(|cell| cell == "t"))
    };
    let Some(last_data) = records.iter().rposition(|record| holds_data(record) && !holds_names(record)) else {
        let empty = records.iter().all(is_blank);
        return Err(DataError::new(if empty { "the table is empty" } else { "the table has no rows of numbers" }));
    };
    let first_full = records.iter().position(|record| record.iter().filter(|cell| is_value(cell)).count() > 1);
    // Metadata can fill as many cells as the header does, so a name for time counts first.
    let rank = |index: &usize| {
        let record = &records[*index];
        let timed = filled(record) > 1 && record.iter().any(|cell| names_time(&words(cell)));
        (
            timed,
            first_full.is_none_or(|full| *index < full),
            filled(record) > 1 && !is_comment(record),
            filled(record),
            std::cmp::Reverse(*index),
        )
    };
    let candidates = (0..last_data).filter(|&index| holds_names(&records[index]));
    let Some(found) = candidates.max_by_key(rank) else {
        let line = records[0].position().map_or(1, csv::Position::line);
        return Err(DataError::at(line, "the columns have no names; add a first row such as t,x,v"));
    };
    let below = records[found + 1..].iter().take_while(|record| !holds_data(record)).count();
    let mut names: Vec<String> = records[found].iter().map(str::to_owned).collect();
    if is_comment(&records[found]) {
        names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
    }
    Ok(Header { names, preamble: found + 1 + below })
}
