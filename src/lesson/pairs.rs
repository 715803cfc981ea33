//! Settings as a lesson writes them: `noise = 0.05, strategy = whole, hidden = [8, 8]`.
//!
//! They are read and written by way of JSON, so that their names are those that links store.

use serde::{Serialize, de::DeserializeOwned};

use crate::formula::suggestion;

pub type Pair<'a> = (&'a str, &'a str);

/// Splits at the commas outside brackets and quotes, and each part at its first `sign`.
pub fn split(text: &str, sign: char) -> Result<Vec<Pair<'_>>, String> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = text.split(|character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' => depth += 1,
            ']' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && !is_quoted
    });
    let mut pairs = Vec::new();
    for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
        let (name, value) = part.split_once(sign).ok_or_else(|| {
            format!("`{part}` should be `name = value`; commas separate these, and decimals take a point")
        })?;
        pairs.push((name.trim().trim_matches('"'), value.trim()));
    }
    Ok(pairs)
}

pub fn flag(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

pub fn number(word: &str) -> Result<f64, String> {
    let value = word.replace('−', "-").parse().ok().filter(|value: &f64| value.is_finite());
    value.ok_or_else(|| format!("`{word}` is not a number"))
}

/// A JSON object, in which bare words have become strings.
pub fn to_json(pairs: &[Pair]) -> String {
    let quoted = |text: &str| format!("{:?}", text.trim_matches('"'));
    let members = pairs.iter().map(|&(name, value)| {
        let value = match (flag(value), number(value)) {
            (Some(flag), _) => flag.to_string(),
            // A seed has more digits than a float keeps.
            (_, Ok(number)) => value.parse::<u64>().map_or_else(|_| number.to_string(), |whole| whole.to_string()),
            _ if value.starts_with('[') || value == "null" => value.into(),
            _ => quoted(value),
        };
        format!("{}:{value}", quoted(name))
    });
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

pub fn members(json: &str) -> Vec<Pair<'_>> {
    let inside = json.trim().strip_prefix('{').and_then(|json| json.strip_suffix('}'));
    inside.and_then(|inside| split(inside, ':').ok()).unwrap_or_default()
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_vec(value).ok().and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default()
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    // The place would be in the JSON, which the author never saw.
    serde_json::from_slice(json.as_bytes())
        .map_err(|error| error.to_string().split(" at line ").next().unwrap_or_default().into())
}

/// The object `usual` with the values that `text` gives.
pub fn amend(usual: &str, text: &str) -> Result<String, String> {
    let mut all = members(usual);
    for (name, value) in split(text, '=')? {
        let Some(place) = all.iter().position(|(known, _)| *known == name) else {
            return Err(format!("there is no setting `{name}`{}", suggestion(name, all.iter().map(|pair| pair.0))));
        };
        all[place].1 = value;
    }
    Ok(to_json(&all))
}

/// The members of the object `now` that `usual` does not share.
pub fn differences(now: &str, usual: &str) -> String {
    let usual = members(usual);
    let differing = members(now).into_iter().filter(|pair| !usual.contains(pair));
    let written: Vec<_> = differing.map(|(name, value)| format!("{name} = {}", value.trim_matches('"'))).collect();
    written.join(", ")
}
