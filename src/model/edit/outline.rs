//! A file as a tree of fields. It need only be TOML, so a model with a mistake can be shown and mended.

use std::ops::Range;

use toml_edit::{Document, Item};

use super::{ModelError, not_toml};

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The keys that lead to it, with a list's items numbered from zero.
    pub path: Vec<String>,
    /// The bytes of the file that hold its value.
    pub span: Range<usize>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// A string without its quotes, or any other plain value as it was written.
    Text(String),
    Table(Vec<Field>),
    List(Vec<Field>),
}

impl Field {
    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn children(&self) -> &[Self] {
        match &self.content {
            Content::Text(_) => &[],
            Content::Table(children) | Content::List(children) => children,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children().iter().find(|child| child.key() == key)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }
}

pub fn outline(text: &str) -> Result<Field, ModelError> {
    let document = Document::parse(text).map_err(|error| not_toml(text, &error))?;
    Ok(field(text, Vec::new(), document.as_item()))
}

fn field(source: &str, path: Vec<String>, item: &Item) -> Field {
    let span = item.span().unwrap_or_default();
    let child = |key: String, item| field(source, [path.clone(), vec![key]].concat(), item);
    let content = if let Some(table) = item.as_table_like() {
        // Weights are no use as fields, and there are thousands.
        let entries = table.iter().filter(|(key, _)| *key != "trained");
        Content::Table(entries.map(|(key, item)| child(key.into(), item)).collect())
    } else if item.is_array() || item.is_array_of_tables() {
        Content::List((0..).map_while(|index: usize| Some(child(index.to_string(), item.get(index)?))).collect())
    } else {
        Content::Text(item.as_str().unwrap_or(&source[span.clone()]).into())
    };
    Field { path, span, content }
}
