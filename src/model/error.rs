use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::formula::FormulaError;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelError {
    /// From 1; zero when the cause has no place in the file.
    pub line: usize,
    pub column: usize,
    /// Bytes of the file.
    pub span: Range<usize>,
    pub cause: String,
}

impl ModelError {
    pub fn unplaced(cause: impl Into<String>) -> Self {
        Self { line: 0, column: 0, span: 0..0, cause: cause.into() }
    }

    pub fn at(source: &str, span: Range<usize>, cause: impl Into<String>) -> Self {
        let Some(before) = source.get(..span.start) else { return Self::unplaced(cause) };
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { line: before.matches('\n').count() + 1, column, span, cause: cause.into() }
    }

    /// Places an error in the formula `text`, which stands at `span` of the file.
    pub(super) fn in_formula(source: &str, span: &Range<usize>, text: &str, error: FormulaError) -> Self {
        let Some(quoted) = source.get(span.clone()).filter(|quoted| !quoted.is_empty()) else {
            return Self::unplaced(format!("in `{text}`: {error}"));
        };
        // Escapes make the file's bytes differ from the formula's; then the whole string is marked.
        let offset = quoted.find(text).filter(|_| !error.span.is_empty()).map(|found| span.start + found);
        let span = offset.map_or(span.clone(), |offset| offset + error.span.start..offset + error.span.end);
        Self::at(source, span, error.cause)
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.line > 0 {
            write!(f, "line {}, column {}: ", self.line, self.column)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ModelError {}
