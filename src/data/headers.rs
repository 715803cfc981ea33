//! What a column's header suggests about its contents.

const TIME_WORDS: [&str; 4] = ["time", "date", "datetime", "timestamp"];
const TIME_UNITS: [&str; 7] = ["year", "month", "week", "day", "hour", "minute", "second"];

/// Words that mark a column as something derived from a state, and not the state.
const DERIVED: [&str; 14] =
    ["sd", "std", "se", "sem", "err", "error", "sigma", "var", "ci", "lower", "upper", "dot", "rate", "log"];

/// The runs of letters and digits in a header, in lower case.
pub(crate) fn words(header: &str) -> Vec<String> {
    let pieces = header.split(|c: char| !c.is_alphanumeric());
    pieces.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn same_word(word: &str, name: &str) -> bool {
    word == name || name.len() > 2 && (word.strip_suffix('s') == Some(name) || name.strip_suffix('s') == Some(word))
}

/// Whether a header says "time" or "date" outright.
pub(super) fn says_time(header: &[String]) -> bool {
    header.iter().any(|word| TIME_WORDS.iter().any(|time| same_word(word, time)))
}

/// Whether a header could be that of the time column: `t`, `time_h`, `Year`.
pub(super) fn names_time(header: &[String]) -> bool {
    let is_unit = |word: &String| word == "t" || TIME_UNITS.iter().any(|unit| same_word(word, unit));
    says_time(header) || header.first().is_some_and(is_unit)
}

/// Whether a header is a name with a unit or a description: `hare_thousands`, `x (m)`,
/// `Snowshoe hares`. Short names must come first, since units are short words too.
pub(super) fn describes(header: &[String], name: &str) -> bool {
    let name = words(name);
    if name.is_empty() || header.iter().any(|word| DERIVED.contains(&word.as_str()) && !name.contains(word)) {
        return false;
    }
    let places = if name.concat().len() > 3 { header.len() } else { 1 };
    let matches = |window: &[String]| window.iter().zip(&name).all(|(word, name)| same_word(word, name));
    header.windows(name.len()).take(places).any(matches)
}
