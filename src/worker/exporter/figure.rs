//! The numbers that a figure draws.

use std::fmt::{Display, LowerExp};

use serde::{Deserialize, Serialize};

use crate::{data::Array, solve::timeline::Cells};

#[derive(Serialize, Deserialize)]
pub struct Curves {
    pub axes: [String; 2],
    pub curves: Vec<(String, Vec<(f64, f64)>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Field {
    /// Each one's name, and the centres of its cells.
    pub axes: [(String, Vec<f64>); 2],
    pub name: String,
    /// Laid out `[across][up]`.
    pub values: Cells,
}

impl Curves {
    /// One row for each point, beside its curve's name.
    pub(super) fn csv(&self) -> String {
        let mut csv = header(&["series", &self.axes[0], &self.axes[1]]);
        for (name, (_, points)) in self.names().iter().zip(&self.curves) {
            let name = text(name);
            csv.extend(points.iter().map(|&(x, y)| format!("{name},{},{}\n", number(x), number(y))));
        }
        csv
    }

    /// One array of two columns for each curve.
    pub(super) fn arrays(&self) -> Vec<Array> {
        let arrays = self.names().into_iter().zip(&self.curves).map(|(name, (_, points))| Array {
            name,
            shape: vec![points.len(), 2],
            values: points.iter().flat_map(|&(x, y)| [x, y]).collect(),
        });
        arrays.collect()
    }

    fn names(&self) -> Vec<String> {
        distinct(self.curves.iter().map(|(name, _)| name.as_str()))
    }
}

impl Field {
    pub(super) fn csv(&self) -> String {
        let [(across, xs), (up, ys)] = &self.axes;
        let places = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
        let mut csv = header(&[across, up, &self.name]);
        let rows = places.zip(&self.values.0);
        csv.extend(rows.map(|((x, y), &value)| format!("{},{},{}\n", number(x), number(y), number(value))));
        csv
    }

    pub(super) fn arrays(&self) -> Vec<Array> {
        let [(across, xs), (up, ys)] = &self.axes;
        let names = distinct([across, up, &self.name].map(String::as_str));
        let values = self.values.0.iter().map(|&value| value.into()).collect();
        let field = Array { name: names[2].clone(), shape: vec![xs.len(), ys.len()], values };
        vec![Array::list(&names[0], xs.clone()), Array::list(&names[1], ys.clone()), field]
    }
}

/// The names, with a number after each repeat.
fn distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for name in names {
        let mut choices = [name.to_owned()].into_iter().chain((2..).map(|count| format!("{name} {count}")));
        taken.extend(choices.find(|choice| !taken.contains(choice)));
    }
    taken
}

fn header(names: &[&str]) -> String {
    distinct(names.iter().copied()).iter().map(|name| text(name)).collect::<Vec<_>>().join(",") + "\n"
}

/// A cell that stays text: a spreadsheet would run one that begins like a formula, unless an apostrophe comes first.
fn text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if name.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    } else {
        format!("{guard}{name}")
    }
}

/// The shortest digits that read back exactly, or a blank for a gap.
fn number<T: Copy + Into<f64> + Display + LowerExp>(value: T) -> String {
    match value.into().abs() {
        0.0 | 1e-5..1e15 => value.to_string(),
        size if size.is_finite() => format!("{value:e}"),
        _ => String::new(),
    }
}
