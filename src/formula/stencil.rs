//! Second-order central differences, wrapped around or mirrored at the edges.

use std::ops::{Add, Mul, Range, Sub};

use super::each;

/// How a plane's cells lie in rows and columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mesh {
    pub shape: [usize; 2],
    pub periodic: [bool; 2],
}

/// Consecutive cells whose neighbours all lie at the same distances.
#[derive(Clone, Debug)]
pub struct Run {
    pub cells: Range<usize>,
    /// To the cell itself, then up, down, left and right. With several cells, the last two are −1 and 1.
    pub shifts: [isize; 5],
}

impl Mesh {
    /// Visits runs that cover some cells. Long ones pass over the ends of rows, which then follow
    /// one by one with their true neighbours.
    #[inline(always)]
    pub fn visit_runs(self, cells: Range<usize>, mut visit: impl FnMut(Run)) {
        let [rows, columns] = self.shape;
        let shifts = |dimension: usize, index: usize| {
            let last = self.shape[dimension] - 1;
            let around = if self.periodic[dimension] { last as isize } else { 0 };
            let size = if dimension == 0 { columns as isize } else { 1 };
            [size * if index == 0 { around } else { -1 }, size * if index == last { -around } else { 1 }]
        };
        let (mut row, end) = (cells.start / columns, cells.end.div_ceil(columns));
        while row < end {
            let (first, [up, down]) = (row, shifts(0, row));
            row = if row == 0 { 1 } else { (rows - 1).clamp(row + 1, end) };
            let inner = (first * columns + 1).max(cells.start)..(row * columns - 1).min(cells.end);
            if !inner.is_empty() {
                visit(Run { cells: inner, shifts: [0, up, down, -1, 1] });
            }
            for column in [0, columns - 1] {
                let [left, right] = shifts(1, column);
                for cell in (first..row).map(|row| row * columns + column) {
                    if cells.contains(&cell) {
                        visit(Run { cells: cell..cell + 1, shifts: [0, up, down, left, right] });
                    }
                }
            }
        }
    }
}

/// The weight of each dimension, or of the one named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    First(usize, f64),
    Second(usize, f64),
    Laplacian([f64; 2]),
    SquareLaplacian(f64),
}

impl Difference {
    /// `cell` gives a neighbour, counted as in [`Run::shifts`].
    #[inline(always)]
    pub(super) fn of<T>(self, number: impl Fn(f64) -> T, cell: impl Fn(usize) -> T) -> T
    where
        T: Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
    {
        let around = |dimension: usize| cell(1 + 2 * dimension) + cell(2 + 2 * dimension);
        let second = |dimension, weight| number(weight) * (around(dimension) - (cell(0) + cell(0)));
        match self {
            Self::First(dimension, weight) => number(weight) * (cell(2 + 2 * dimension) - cell(1 + 2 * dimension)),
            Self::Second(dimension, weight) => second(dimension, weight),
            Self::Laplacian([down, across]) => second(0, down) + second(1, across),
            Self::SquareLaplacian(weight) => number(weight) * (around(0) + around(1) - number(4.0) * cell(0)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stencil {
    pub mesh: Mesh,
    pub difference: Difference,
}

impl Stencil {
    /// Fills `out` with the differences of a whole `field`, from the cell `first` on.
    pub fn apply(&self, field: &[f64], first: usize, out: &mut [f64]) {
        use Difference::{First, Laplacian, Second, SquareLaplacian};
        // Each arm gets a loop of its own, with no branch inside.
        match self.difference {
            First(0, weight) => self.sweep(field, first, out, || First(0, weight)),
            First(_, weight) => self.sweep(field, first, out, || First(1, weight)),
            Second(0, weight) => self.sweep(field, first, out, || Second(0, weight)),
            Second(_, weight) => self.sweep(field, first, out, || Second(1, weight)),
            Laplacian(weights) => self.sweep(field, first, out, || Laplacian(weights)),
            SquareLaplacian(weight) => self.sweep(field, first, out, || SquareLaplacian(weight)),
        }
    }

    #[inline(always)]
    fn sweep(&self, field: &[f64], first: usize, out: &mut [f64], difference: impl Fn() -> Difference) {
        self.mesh.visit_runs(
            first..first + out.len(),
            #[inline(always)]
            |Run { cells, shifts }| {
                let from = |neighbour: usize| &field[cells.start.wrapping_add_signed(shifts[neighbour])..];
                match &mut out[cells.start - first..cells.end - first] {
                    [only] => *only = difference().of(|number| number, |neighbour| from(neighbour)[0]),
                    out => each(out, [from(0), from(1), from(2), from(3), from(4)], |_, values| {
                        difference().of(|number| number, |neighbour| values[neighbour])
                    }),
                }
            },
        );
    }
}
