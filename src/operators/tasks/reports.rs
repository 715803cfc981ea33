//! Epidemic counts from Johns Hopkins daily reports for the US, or from one tidy table.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveDate};

use super::{COUNTS, Corpus};
use crate::data::{Columns, DataError, Table, words};
use crate::operators::{OperatorError, Result, require};

const MOST_REGIONS: usize = 1024;
const MOST_DAYS: usize = 4000;

/// The words by which each column is known, the likeliest first.
const DATE: &[&str] = &["date", "day", "time", "t"];
const REGION: &[&str] = &["county", "state", "province", "region", "location", "country", "area"];
const COUNT_WORDS: [&[&str]; 3] = [&["confirmed", "cases"], &["recovered", "recoveries"], &["deaths", "dead"]];
/// Words that mark a column as something other than a cumulative count.
const DERIVED: &[&str] = &["new", "daily", "per", "rate", "ratio"];

/// A date as it was written, and the counts of each region on it. NaN is a blank.
#[derive(Default)]
struct Day {
    label: String,
    regions: BTreeMap<String, [f64; 3]>,
}

type Days = BTreeMap<i64, Day>;

impl Corpus {
    /// Reads files, each given with its name.
    pub fn from_reports(files: &[(String, Vec<u8>)]) -> Result<Self> {
        let mut days = Days::new();
        for (name, bytes) in files {
            read(name, bytes, files.len() == 1, &mut days)
                .map_err(|error| OperatorError::BadInput(format!("{name}: {error}")))?;
        }
        let regions: BTreeSet<&String> = days.values().flat_map(|day| day.regions.keys()).collect();
        require(regions.len() <= MOST_REGIONS && days.len() <= MOST_DAYS, || {
            let (regions, days) = (regions.len(), days.len());
            format!("there are {regions} regions and {days} days; the limits are {MOST_REGIONS} and {MOST_DAYS}")
        })?;
        for ((before, earlier), (after, later)) in days.iter().zip(days.iter().skip(1)) {
            require(after - before == 1, || {
                format!("there is no report between {} and {}; every day needs one", earlier.label, later.label)
            })?;
        }

        // A name that is misspelt once would pass for a region of its own.
        for &region in &regions {
            let mut reports = days.values().filter(|day| day.regions.contains_key(region));
            if let (Some(day), None) = (reports.next(), reports.next()) {
                require(days.len() == 1, || {
                    format!("the region {region:?} has a row only for {}; check its spelling, or remove it", day.label)
                })?;
            }
        }

        // Once nobody reports a count any more, carrying it forward would make it trivial to forecast.
        let days: Vec<&Day> = days.values().collect();
        let last_report =
            |count: usize| days.iter().rposition(|day| day.regions.values().any(|counts| counts[count] > 0.0));
        let (end, stopped) = (0..COUNTS.len())
            .filter_map(|count| Some((last_report(count)? + 1, COUNTS[count])))
            .min()
            .ok_or_else(|| OperatorError::BadInput("the reports hold no count above zero".into()))?;

        let (mut latest, mut counts) = (vec![0.0; COUNTS.len() * regions.len()], Vec::new());
        for day in &days[..end] {
            for (place, region) in regions.iter().enumerate() {
                let reported = day.regions.get(*region).into_iter().flatten().enumerate();
                for (count, &value) in reported.filter(|(_, value)| **value > 0.0) {
                    latest[count * regions.len() + place] = value as f32;
                }
            }
            counts.extend(&latest);
        }
        // The total tells two files with the same dates apart.
        let cases: f64 = latest[..regions.len()].iter().map(|&count| f64::from(count)).sum();
        let mut origin = format!("Your reports of {cases:.0} cases");
        if end < days.len() {
            origin += &format!(", up to the last with a count of {stopped}");
        }
        let dates: Vec<String> = days[..end].iter().map(|day| day.label.clone()).collect();
        Self::by_date(&counts, regions.into_iter().cloned().collect(), &dates, &origin)
    }
}

fn refusal(cause: impl Into<String>) -> DataError {
    DataError { line: None, cause: cause.into() }
}

fn read(name: &str, bytes: &[u8], alone: bool, days: &mut Days) -> std::result::Result<(), DataError> {
    let table = Table::parse(bytes)?;
    let headers: Vec<Vec<String>> = table.headers.iter().map(|header| words(header)).collect();
    let find = |names: &[&str]| {
        let says = |header: &[String], name: &str| header.iter().any(|word| word == name);
        let is = |header: &[String], name| says(header, name) && !DERIVED.iter().any(|word| says(header, word));
        names.iter().find_map(|name| headers.iter().position(|header| is(header, name)))
    };
    let need = |names: &[&str]| {
        find(names).ok_or_else(|| {
            refusal(format!("no column is named `{}`; a table needs date, region, {}", names[0], COUNTS.join(", ")))
        })
    };
    let (region, confirmed) = (find(REGION).map_or_else(|| need(&["region"]), Ok)?, need(COUNT_WORDS[0])?);
    let counted = [Some(confirmed), find(COUNT_WORDS[1]), find(COUNT_WORDS[2])];
    let rows: Vec<usize> = (0..table.rows()).collect();
    let columns = Columns::new(&table, &rows, &counted.into_iter().flatten().collect::<Vec<_>>());
    let mut values = Vec::new();
    for column in counted {
        values.push(column.map_or(Ok(vec![f64::NAN; rows.len()]), |column| counts(&columns, column))?);
    }

    // For each row its day and that day's label, or nothing if the row is left out.
    let dates: Vec<Option<(i64, String)>> = if let (Some(_), Some(code)) = (find(&["update"]), find(&["fips"])) {
        let date = date_of(name)?;
        // Codes up to 56 are the states, and the District of Columbia is 11.
        let is_state = |code: f64| code <= 56.0 && code != 11.0;
        let day = |code| is_state(code).then(|| (date.num_days_from_ce().into(), date.to_string()));
        let dates: Vec<_> = columns.numbers(code)?.into_iter().map(day).collect();
        if dates.iter().all(Option::is_none) {
            return Err(refusal("it lists no US state; use the reports in csse_covid_19_daily_reports_us"));
        }
        dates
    } else if alone {
        let date = need(DATE)?;
        columns.require(date)?;
        columns.require(region)?;
        let day = |(day, (_, label)): (f64, (u64, &str))| Some((day.floor() as i64, label.to_owned()));
        columns.times(date)?.0.into_iter().zip(columns.cells(date)).map(day).collect()
    } else {
        return Err(refusal("this is not a Johns Hopkins daily report; give a tidy table on its own"));
    };

    for (row, (date, cell)) in dates.into_iter().zip(columns.cells(region)).enumerate() {
        let Some((number, label)) = date else { continue };
        let day = days.entry(number).or_insert_with(|| Day { label, ..Day::default() });
        let name = cell.1.split_whitespace().collect::<Vec<_>>().join(" ");
        if day.regions.insert(name, [0, 1, 2].map(|count| values[count][row])).is_some() {
            return Err(columns.error(region, cell, &format!("has a second row for {}", day.label)));
        }
    }
    Ok(())
}

fn counts(columns: &Columns, column: usize) -> std::result::Result<Vec<f64>, DataError> {
    let values = columns.numbers(column)?;
    match values.iter().zip(columns.cells(column)).find(|(value, _)| **value < 0.0 || **value > 1e12) {
        Some((_, cell)) => Err(columns.error(column, cell, "is not a cumulative count")),
        None => Ok(values),
    }
}

/// A daily report's own column of dates is often a day late, so its name decides.
fn date_of(name: &str) -> std::result::Result<NaiveDate, DataError> {
    NaiveDate::parse_and_remainder(name, "%m-%d-%Y")
        .map(|(date, _)| date)
        .map_err(|_| refusal("a daily report takes its date from its name, such as 04-12-2020.csv"))
}
