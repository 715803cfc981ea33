//! Painting a value onto a field.

use serde::{Deserialize, Serialize};

use crate::model::Space;

/// The share of the radius that is painted in full. The rim fades, since a step would be stiff and would ring.
const CORE: f64 = 0.4;

/// One straight piece of a brush's path. Places are shares of the domain, so a stroke suits any grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub state: usize,
    pub from: [f64; 2],
    pub to: [f64; 2],
    /// As a share of the longest side.
    pub radius: f64,
    pub value: f64,
}

impl Stroke {
    /// Pulls the cells near the stroke towards `value`, across periodic edges too.
    pub fn paint(&self, space: &Space, cells: &mut [f64], value: f64) {
        let axes = 0..space.points.len();
        let longest = space.size.iter().copied().fold(0.0, f64::max);
        let radius = axes.clone().map(|axis| space.spacing(axis)).fold(self.radius * longest, f64::max);
        // For each axis: half of the stroke, and every cell's offset from its middle.
        let (mut half, mut offsets) = ([0.0; 2], [vec![0.0], vec![0.0]]);
        for axis in axes {
            let (middle, count) = ((self.from[axis] + self.to[axis]) / 2.0, space.points[axis]);
            let offset = |index: usize| {
                let share = (index as f64 + 0.5) / count as f64 - middle;
                space.size[axis] * if space.is_periodic(axis) { share - share.round() } else { share }
            };
            offsets[axis] = (0..count).map(offset).collect();
            half[axis] = (self.to[axis] - middle) * space.size[axis];
        }
        let length = (half[0] * half[0] + half[1] * half[1]).max(f64::MIN_POSITIVE);
        let columns = offsets[0].iter().zip(cells.chunks_mut(offsets[1].len()));
        for (x, column) in columns.filter(|(x, _)| x.abs() < half[0].abs() + radius) {
            for (y, cell) in offsets[1].iter().zip(column) {
                let along = ((x * half[0] + y * half[1]) / length).clamp(-1.0, 1.0);
                let distance = ((x - along * half[0]).powi(2) + (y - along * half[1]).powi(2)).sqrt();
                let depth = ((1.0 - distance / radius) / (1.0 - CORE)).clamp(0.0, 1.0);
                *cell += depth * depth * (3.0 - 2.0 * depth) * (value - *cell);
            }
        }
    }
}
