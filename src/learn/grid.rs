//! Between the positions of data and the cells of a grid.

use std::ops::Range;

use crate::data::Run;
use crate::model::Space;

/// A position this near to a node, in cells, is on it: files round their coordinates.
const SNAP: f64 = 1e-3;

/// The cells that linear interpolation at one position draws on, with their weights.
pub struct Probe {
    parts: [(usize, f64); 4],
    count: usize,
}

impl Probe {
    pub fn at(space: Option<&Space>, run: &Run, row: usize) -> Self {
        let mut probe = Self { parts: [(0, 1.0); 4], count: 1 };
        let Some(space) = space else { return probe };
        for (axis, positions) in run.positions.iter().enumerate() {
            let (near, far) = neighbours(space, axis, positions[row]);
            let (points, count) = (space.points[axis], probe.count);
            for index in 0..count {
                let (cell, weight) = probe.parts[index];
                probe.parts[index] = (cell * points + near.0, weight * near.1);
                if let Some(far) = far {
                    probe.parts[probe.count] = (cell * points + far.0, weight * far.1);
                    probe.count += 1;
                }
            }
        }
        probe
    }

    pub fn parts(&self) -> &[(usize, f64)] {
        &self.parts[..self.count]
    }

    pub fn read(&self, plane: &[f64]) -> f64 {
        self.parts().iter().map(|&(cell, weight)| weight * plane[cell]).sum()
    }

    pub fn nearest_cell(&self) -> usize {
        self.parts().iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |part| part.0)
    }
}

type Node = (usize, f64);

fn neighbours(space: &Space, axis: usize, position: f64) -> (Node, Option<Node>) {
    let points = space.points[axis] as i64;
    let place = (position - space.coordinate(axis, 0)) / space.spacing(axis);
    let wrap = |index: f64| (index as i64).rem_euclid(points) as usize;
    if (place - place.round()).abs() < SNAP || points == 1 {
        return ((wrap(place.round()), 1.0), None);
    }
    let mut below = place.floor();
    if !space.is_periodic(axis) {
        let edge = place.clamp(0.0, (points - 1) as f64);
        if let Some(reflection) = space.reflection(axis).filter(|_| edge != place) {
            return ((wrap(edge), 1.0 - (place - edge).abs() * (1.0 - reflection)), None);
        }
        below = below.clamp(0.0, (points - 2) as f64);
    }
    ((wrap(below), 1.0 - (place - below)), Some((wrap(below + 1.0), place - below)))
}

/// One state's values at one time, laid on the grid: replicates and nearby positions are averaged, and gaps
/// are filled. `None` if there are data near less than `coverage` of the cells, or none.
pub fn gather(space: Option<&Space>, run: &Run, rows: Range<usize>, column: usize, coverage: f64) -> Option<Vec<f64>> {
    let cells = space.map_or(1, Space::cells);
    let needed = (coverage * cells as f64).max(1.0) as usize;
    if 4 * rows.len() < needed {
        return None;
    }
    let mut sums = vec![(0.0, 0.0); cells];
    for (row, value) in rows.filter_map(|row| Some((row, run.value(column, row)?))) {
        for &(cell, weight) in Probe::at(space, run, row).parts().iter().filter(|part| part.1 > 0.0) {
            sums[cell] = (sums[cell].0 + weight * value, sums[cell].1 + weight);
        }
    }
    if sums.iter().filter(|sum| sum.1 > 0.0).count() < needed {
        return None;
    }
    let mut values: Vec<f64> = sums.iter().map(|(sum, weight)| sum / weight).collect();
    if let Some(space) = space {
        fill_gaps(space, &mut values);
    }
    Some(values)
}

/// Relaxes each NaN towards the mean of its neighbours, which interpolates smoothly between the known cells.
fn fill_gaps(space: &Space, values: &mut [f64]) {
    const SWEEPS: usize = 60;
    let gaps: Vec<usize> = (0..values.len()).filter(|&cell| values[cell].is_nan()).collect();
    let mean = values.iter().filter(|value| !value.is_nan()).sum::<f64>() / (values.len() - gaps.len()) as f64;
    gaps.iter().for_each(|&cell| values[cell] = mean);
    let neighbour = |cell: usize, axis: usize, step: isize| {
        let (points, stride) = (space.points[axis] as isize, space.points[axis + 1..].iter().product::<usize>());
        let index = (cell / stride) as isize % points;
        let next = if space.is_periodic(axis) {
            (index + step).rem_euclid(points)
        } else {
            (index + step).clamp(0, points - 1)
        };
        cell.saturating_add_signed((next - index) * stride as isize)
    };
    let axes = space.points.len();
    for _ in 0..SWEEPS {
        for &cell in &gaps {
            let around = (0..axes).map(|axis| values[neighbour(cell, axis, -1)] + values[neighbour(cell, axis, 1)]);
            values[cell] = around.sum::<f64>() / (2 * axes) as f64;
        }
    }
}

/// Whether to take item `index` when about `share` of them are wanted. The golden ratio spreads them
/// evenly, and never falls in step with a grid's rows or a signal's period.
pub fn is_picked(index: usize, share: f64) -> bool {
    share >= 1.0 || (index as f64 * 0.618_033_988_749_895).fract() < share
}
