//! Edits to a model file that keep the rest of its text, comments and layout included.

mod blank;
mod outline;

pub use blank::{Place, blank};
pub use outline::{Content, Field, outline};
pub use toml_edit::Value;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::{ModelError, Parameter};
use crate::formula::{Expr, Kind};

type Edited = Result<String, ModelError>;

/// Sets the value at a path of keys, in which numbers index lists. Missing tables are made.
pub fn set(text: &str, path: &[impl AsRef<str>], value: impl Into<Value>) -> Edited {
    change(text, |file| put(file, path, value.into()))
}

pub fn remove(text: &str, path: &[impl AsRef<str>]) -> Edited {
    change(text, |file| {
        let (key, parents) = path.split_last()?;
        match (descend(file, parents)?, key.as_ref().parse::<usize>()) {
            (Item::ArrayOfTables(tables), Ok(index)) if index < tables.len() => drop(tables.remove(index)),
            (Item::Value(Value::Array(items)), Ok(index)) if index < items.len() => drop(items.remove(index)),
            (table, _) => drop(table.as_table_like_mut()?.remove(key.as_ref())),
        }
        Some(())
    })
}

/// Adds a table to the list of tables at `path`, such as `[[events]]`.
pub fn push(text: &str, path: &[impl AsRef<str>], table: InlineTable) -> Edited {
    change(text, |file| push_table(file, path, table))
}

/// What is typed into a field: a number if it reads as one, or else a formula.
pub fn typed(input: &str) -> Value {
    let number = input.parse::<Value>().ok().filter(|value| value.is_integer() || value.is_float());
    number.filter(|_| !input.contains([' ', '#'])).unwrap_or_else(|| input.into())
}

/// Writes a parameter's value. A slider whose ends were left to follow the value is pinned to those given.
pub fn set_parameter(text: &str, parameter: &Parameter) -> Edited {
    change(text, |file| {
        let path = ["parameters", &parameter.name];
        if !descend(file, &path)?.is_table_like() {
            put(file, &path, InlineTable::new().into())?;
        }
        let entry = descend(file, &path)?;
        put(entry, &["value"], number(parameter.value))?;
        for (key, end) in [("min", parameter.min), ("max", parameter.max)] {
            if entry.get(key).is_none() {
                put(entry, &[key], number(end))?;
            }
        }
        Some(())
    })
}

pub fn set_grid(text: &str, points: &[usize]) -> Edited {
    set(text, &["space", "points"], points.iter().map(|&count| count as i64).collect::<Value>())
}

/// The name that a mistake says is unknown, which the user may have meant as a new parameter.
pub fn unknown_name<'a>(text: &'a str, mistake: &ModelError) -> Option<&'a str> {
    text.get(mistake.span.clone()).filter(|name| mistake.cause.starts_with(&format!("unknown name `{name}`")))
}

fn number(value: f64) -> Value {
    let short = typed(&Expr::from(Kind::Number(value)).to_string());
    if short.is_str() { value.into() } else { short }
}

fn change(text: &str, edit: impl FnOnce(&mut Item) -> Option<()>) -> Edited {
    let mut document: DocumentMut = text.parse().map_err(|error| not_toml(text, &error))?;
    edit(document.as_item_mut())
        .ok_or_else(|| ModelError::unplaced("that part of the file has to be edited as text"))?;
    Ok(document.to_string())
}

fn not_toml(text: &str, error: &toml_edit::TomlError) -> ModelError {
    ModelError::at(text, error.span().unwrap_or_default(), format!("not valid TOML: {}", error.message()))
}

/// The item at `path`, made an empty table if there is none: a section at the top, and inline further down.
fn descend<'a>(file: &'a mut Item, path: &[impl AsRef<str>]) -> Option<&'a mut Item> {
    path.iter().enumerate().try_fold(file, |item, (depth, key)| match key.as_ref().parse::<usize>() {
        Ok(index) if !item.is_table_like() => item.get_mut(index),
        _ => {
            let mut section = Table::new();
            section.set_implicit(true);
            let empty = if depth == 0 { section.into() } else { InlineTable::new().into() };
            Some(item.as_table_like_mut()?.entry(key.as_ref()).or_insert(empty))
        }
    })
}

fn put(file: &mut Item, path: &[impl AsRef<str>], mut value: Value) -> Option<()> {
    let (key, parents) = path.split_last()?;
    let parent = descend(file, parents)?;
    if let Some(inline) = parent.as_inline_table_mut().filter(|inline| !inline.contains_key(key.as_ref())) {
        inline.insert(key.as_ref(), value);
        inline.fmt();
        return Some(());
    }
    let slot = descend(parent, &[key])?;
    if let Some(old) = slot.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *slot = Item::Value(value);
    Some(())
}

fn push_table(file: &mut Item, path: &[impl AsRef<str>], table: InlineTable) -> Option<()> {
    let (key, parents) = path.split_last()?;
    let parent: &mut dyn TableLike = descend(file, parents)?.as_table_like_mut()?;
    match parent.entry(key.as_ref()).or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(tables) => tables.push(table.into_table()),
        list => list.as_array_mut()?.push(table),
    }
    Some(())
}
