//! A column of dates as time.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

use super::error::{DataError, quoted};

/// Two-digit years come first, since `%Y` would read them as the first century.
const DAY_FORMATS: [&str; 19] = [
    "%d.%m.%y",
    "%d/%m/%y",
    "%m/%d/%y",
    "%d-%b-%y",
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
    "%Y-%m",
    "%Y/%m",
    "%B %Y",
];
const CLOCK_FORMATS: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
const SECONDS_PER_DAY: f64 = 86_400.0;

pub(super) fn is_date(cell: &str) -> bool {
    DAY_FORMATS.iter().any(|format| moment(cell, format).is_some())
}

/// Days since the earliest of these cells, each given with its line, and that earliest cell.
pub(super) fn days<'a>(cells: &[(u64, &'a str)]) -> Result<(Vec<f64>, &'a str), DataError> {
    let mut readings: Vec<Vec<NaiveDateTime>> =
        DAY_FORMATS.iter().map(|format| cells.iter().map_while(|(_, cell)| moment(cell, format)).collect()).collect();
    let longest = readings.iter().map(Vec::len).max().unwrap_or(0);
    if let Some((line, cell)) = cells.get(longest) {
        return Err(DataError::at(*line, format!("{} is not a date like those above it", quoted(cell))));
    }
    readings.retain(|reading| reading.len() == longest);
    let moments = &readings[0];
    for other in &readings[1..] {
        if let Some(row) = (0..longest).find(|&row| other[row] != moments[row]) {
            let (line, cell) = cells[row];
            let (one, another) = (moments[row].date(), other[row].date());
            let cause = format!("{} could be {one} or {another}; write dates as year-month-day", quoted(cell));
            return Err(DataError::at(line, cause));
        }
    }
    let earliest = (0..longest).min_by_key(|&row| moments[row]).unwrap_or(0);
    let since = |moment: &NaiveDateTime| (*moment - moments[earliest]).as_seconds_f64() / SECONDS_PER_DAY;
    Ok((moments.iter().map(since).collect(), cells[earliest].1))
}

/// A date in the given format, with or without a time of day. Times with an offset become UTC.
fn moment(cell: &str, format: &str) -> Option<NaiveDateTime> {
    let (day, rest) = if format.contains("%d") {
        NaiveDate::parse_and_remainder(cell, format).ok()?
    } else {
        (NaiveDate::parse_from_str(&format!("1 {cell}"), &format!("%d {format}")).ok()?, "")
    };
    if day < NaiveDate::from_ymd_opt(1000, 1, 1)? {
        return None;
    }
    if rest.is_empty() {
        return Some(day.into());
    }
    let clock = rest.strip_prefix(['T', ' ', ','])?.trim();
    CLOCK_FORMATS.iter().find_map(|format| {
        let local = NaiveTime::parse_from_str(clock, format).map(|time| day.and_time(time));
        let with_offset = || DateTime::parse_from_str(&format!("{day} {clock}"), &format!("%F {format} %#z"));
        local.or_else(|_| with_offset().map(|moment| moment.naive_utc())).ok()
    })
}
