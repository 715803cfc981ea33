//! Linear least squares that grows a column at a time, by Gram-Schmidt.

use crate::formula::{add_scaled, dot};

/// A column is dependent if less than this share of its squared length is new.
pub const INDEPENDENT: f64 = 1e-14;

/// The space that some columns span.
#[derive(Default)]
pub struct Span {
    pub directions: Vec<Vec<f64>>,
    /// Each column's coordinates along the directions up to its own.
    triangle: Vec<Vec<f64>>,
}

impl Span {
    /// Adds a column, unless it is not finite or depends on the others.
    pub fn push(&mut self, mut column: Vec<f64>) -> bool {
        let before = dot(&column, &column);
        let mut coordinates = self.remove_from(&mut column);
        let after = dot(&column, &column);
        let is_new = before.is_finite() && after > INDEPENDENT * before;
        if is_new {
            let length = after.sqrt();
            column.iter_mut().for_each(|value| *value /= length);
            coordinates.push(length);
            self.directions.push(column);
            self.triangle.push(coordinates);
        }
        is_new
    }

    /// Adds up to so many of these columns, each time the one with the largest share that is new,
    /// for as long as that share exceeds `novelty`. Returns their indices.
    pub fn push_most_novel(&mut self, columns: Vec<Vec<f64>>, most: usize, novelty: f64) -> Vec<usize> {
        let mut new_parts = columns.clone();
        for part in &mut new_parts {
            let length = dot(part, part).sqrt();
            part.iter_mut().for_each(|value| *value /= length);
            self.remove_from(part);
        }
        let next = || {
            let shares = new_parts.iter().map(|part| dot(part, part)).enumerate();
            let (index, _) = shares.filter(|(_, share)| *share > novelty).max_by(|a, b| a.1.total_cmp(&b.1))?;
            self.push(columns[index].clone()).then_some(())?;
            let direction = self.directions.last()?;
            new_parts.iter_mut().for_each(|part| add_scaled(-dot(direction, part), direction, part));
            Some(index)
        };
        std::iter::from_fn(next).take(most).collect()
    }

    /// Turns slopes along the columns into slopes along the directions.
    pub fn restate(&self, slopes: &mut [f64]) {
        for (index, column) in self.triangle.iter().enumerate() {
            slopes[index] = (slopes[index] - dot(&column[..index], &slopes[..index])) / column[index];
        }
    }

    /// Leaves what is orthogonal to the span, and returns the coordinates of the rest.
    pub fn remove_from(&self, vector: &mut [f64]) -> Vec<f64> {
        let remove = |direction: &Vec<f64>| {
            let along = dot(direction, vector);
            add_scaled(-along, direction, vector);
            along
        };
        self.directions.iter().map(remove).collect()
    }

    /// The weights of the columns that come closest to a vector, which becomes the remainder.
    pub fn solve(&self, vector: &mut [f64]) -> Vec<f64> {
        let mut weights = self.remove_from(vector);
        for (index, column) in self.triangle.iter().enumerate().rev() {
            weights[index] /= column[index];
            add_scaled(-weights[index], column, &mut weights[..index]);
        }
        weights
    }
}
