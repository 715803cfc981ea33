//! Second-order central differences, wrapped around or mirrored at the edges.

use super::Grid;
use crate::formula::each;

/// The sum of the second differences along the chosen dimensions.
pub fn second(grid: &Grid, along: [bool; 2], field: &[f64], out: &mut [f64]) {
    let [a, b] = [0, 1].map(|d| f64::from(along[d]) / grid.spacing[d].powi(2));
    if a == b {
        sweep(grid, field, out, |[centre, up, down, left, right]| a * ((up + down) + (left + right) - 4.0 * centre));
    } else {
        sweep(grid, field, out, |[centre, up, down, left, right]| {
            a * (up + down - 2.0 * centre) + b * (left + right - 2.0 * centre)
        });
    }
}

pub fn first(grid: &Grid, dimension: usize, transposed: bool, field: &[f64], out: &mut [f64]) {
    let weight = if transposed { -0.5 } else { 0.5 } / grid.spacing[dimension];
    if dimension == 0 {
        sweep(grid, field, out, |[_, up, down, _, _]| weight * (down - up));
    } else {
        sweep(grid, field, out, |[_, _, _, left, right]| weight * (right - left));
    }
    if transposed && !grid.periodic[dimension] {
        // The transpose of a mirrored ghost cell is a negated one.
        let [rows, columns] = grid.shape;
        let (count, stride, across) = [(columns, 1, (rows - 1) * columns), (rows, columns, columns - 1)][dimension];
        for near in (0..count).map(|index| index * stride) {
            out[near] += 2.0 * weight * field[near];
            out[near + across] -= 2.0 * weight * field[near + across];
        }
    }
}

/// Applies `rule` to each cell and its neighbours: centre, up, down, left, right.
#[inline(always)]
fn sweep(grid: &Grid, field: &[f64], out: &mut [f64], rule: impl Fn([f64; 5]) -> f64) {
    let neighbours = |dimension: usize, index: usize| {
        let last = grid.shape[dimension] - 1;
        let (before_first, after_last) = if grid.periodic[dimension] { (last, 0) } else { (0, last) };
        (if index == 0 { before_first } else { index - 1 }, if index == last { after_last } else { index + 1 })
    };
    let columns = grid.shape[1];
    let row = |index: usize| &field[index * columns..][..columns];
    for (index, out) in out.chunks_exact_mut(columns).enumerate() {
        let (above, below) = neighbours(0, index);
        let (centre, up, down) = (row(index), row(above), row(below));
        if columns > 2 {
            each(&mut out[1..columns - 1], [&centre[1..], &up[1..], &down[1..], centre, &centre[2..]], |_, cells| {
                rule(cells)
            });
        }
        for edge in [0, columns - 1] {
            let (left, right) = neighbours(1, edge);
            out[edge] = rule([centre[edge], up[edge], down[edge], centre[left], centre[right]]);
        }
    }
}
