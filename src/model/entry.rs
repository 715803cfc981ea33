//! Typed access to TOML values that remembers where each stands in the file.

use std::ops::{Range, RangeInclusive};

use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::DeValue;

use super::{Formula, ModelError};
use crate::formula::{self, Kind, suggestion};

pub type Result<T> = std::result::Result<T, ModelError>;

#[derive(Clone)]
pub struct Entry<'a> {
    source: &'a str,
    pub key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

/// A table whose keys have been checked.
pub struct Table<'a> {
    owner: Entry<'a>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn require(&self, key: &str) -> Result<&Entry<'a>> {
        self.get(key).ok_or_else(|| self.owner.key_error(format!("{} needs `{key}`", self.owner.label())))
    }

    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Entry<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn or_default<T: Default>(&self, key: &str, read: impl FnOnce(&Entry<'a>) -> Result<T>) -> Result<T> {
        Ok(self.optional(key, read)?.unwrap_or_default())
    }
}

impl<'a> Entry<'a> {
    pub fn root(source: &'a str, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { source, key: "", key_span: 0..0, value }
    }

    fn label(&self) -> String {
        if self.key.is_empty() { "the model file".into() } else { format!("`{}`", self.key) }
    }

    pub fn span(&self) -> Range<usize> {
        self.value.span()
    }

    pub fn error(&self, cause: impl Into<String>) -> ModelError {
        ModelError::at(self.source, self.span(), cause)
    }

    pub fn key_error(&self, cause: impl Into<String>) -> ModelError {
        ModelError::at(self.source, self.key_span.clone(), cause)
    }

    pub fn must_be(&self, what: &str) -> ModelError {
        self.error(format!("{} must be {what}", self.label()))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// The entries of a table with any keys, in the file's order.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.must_be("a table"))?;
        let entries =
            table.iter().map(|(key, value)| Self { key: key.get_ref(), key_span: key.span(), value, ..*self });
        Ok(entries.collect())
    }

    pub fn table(&self, keys: &[&str]) -> Result<Table<'a>> {
        let entries = self.entries()?;
        if let Some(wrong) = entries.iter().find(|entry| !keys.contains(&entry.key)) {
            let mut hint = suggestion(wrong.key, keys.iter().copied());
            if hint.is_empty() {
                hint = format!("; its keys are {}", keys.join(", "));
            }
            return Err(wrong.key_error(format!("unknown key `{}` in {}{hint}", wrong.key, self.label())));
        }
        Ok(Table { owner: self.clone(), entries })
    }

    /// The items of an array. A single value is a list of one.
    pub fn list<T>(&self, mut read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        match self.value.get_ref().as_array() {
            Some(items) => items.iter().map(|value| read(&Self { value, key_span: value.span(), ..*self })).collect(),
            None => Ok(vec![read(self)?]),
        }
    }

    pub fn array<T, const N: usize>(&self, read: impl FnMut(&Self) -> Result<T>) -> Result<[T; N]> {
        self.list(read)?.try_into().map_err(|_| self.must_be(&format!("a list of {N}")))
    }

    pub fn text(&self) -> Result<String> {
        self.value.get_ref().as_str().map(Into::into).ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.get_ref().as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(self.value.clone().into_deserializer())
            .map_err(|error| ModelError::at(self.source, error.span().unwrap_or(self.span()), error.message()))
    }

    /// One of the given words.
    pub fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.value.get_ref().as_str().unwrap_or_default();
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, choice)| choice.clone()).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
            self.must_be(&format!("one of {}", names.join(", ")))
        })
    }

    /// One of the `known` names, each of which is a `kind` of thing.
    pub fn name(&self, kind: &str, known: &[&str]) -> Result<String> {
        let name = self.text()?;
        unknown(&name, kind, known).map_or(Ok(name), |cause| Err(self.error(cause)))
    }

    pub fn key_name(&self, kind: &str, known: &[&str]) -> Result<String> {
        unknown(self.key, kind, known).map_or(Ok(self.key.into()), |cause| Err(self.key_error(cause)))
    }

    /// A formula in quotes, or a plain number.
    pub fn formula(&self) -> Result<Formula> {
        let text = match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(_) | DeValue::Float(_) => match self.deserialize::<f64>()? {
                value if value.is_finite() => formula::Expr::from(Kind::Number(value)).to_string(),
                _ => return Err(self.must_be("finite")),
            },
            _ => return Err(self.must_be("a number, or a formula in quotes")),
        };
        let expr =
            formula::parse(&text).map_err(|error| ModelError::in_formula(self.source, &self.span(), &text, error))?;
        Ok(Formula { text, expr, span: self.span() })
    }

    /// A number, or a formula with no names.
    pub fn number(&self) -> Result<f64> {
        let Formula { text, expr, span } = self.formula()?;
        let values = formula::evaluate(&expr, &[]).map_err(|mut error| {
            error.cause =
                format!("{} must be a constant, so it cannot use `{}`", self.label(), &text[error.span.clone()]);
            ModelError::in_formula(self.source, &span, &text, error)
        })?;
        Some(values[0]).filter(|value| value.is_finite()).ok_or_else(|| self.must_be("finite"))
    }

    pub fn positive(&self) -> Result<f64> {
        Some(self.number()?).filter(|&value| value > 0.0).ok_or_else(|| self.must_be("above zero"))
    }

    pub fn whole(&self, range: RangeInclusive<usize>) -> Result<usize> {
        let value = self.number()?;
        if value.fract() == 0.0 && (*range.start() as f64..=*range.end() as f64).contains(&value) {
            return Ok(value as usize);
        }
        Err(self.must_be(&format!("a whole number from {} to {}", range.start(), range.end())))
    }
}

fn unknown(name: &str, kind: &str, known: &[&str]) -> Option<String> {
    (!known.contains(&name)).then(|| format!("`{name}` is not a {kind}{}", suggestion(name, known.iter().copied())))
}
