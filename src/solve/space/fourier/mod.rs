//! The Fourier transform of a real field.
//!
//! Every four real columns go down the rows as two complex lines. Half of the resulting rows then go
//! across. A field of one dimension is folded into rows, and turned between the two steps.

mod lines;
mod waves;

use std::f64::consts::TAU;

pub use waves::Waves;

use self::lines::{Lines, root};
use crate::formula::each;

pub type Complex = nalgebra::Complex<f64>;

/// A spectrum holds about half of the modes, since the others are their conjugates.
#[derive(Clone)]
pub struct Fourier {
    shape: [usize; 2],
    /// The rows and columns that are transformed.
    folded: [usize; 2],
    down: Lines,
    across: Lines,
    /// For a field of one dimension, the turn of each entry between the steps.
    turns: Vec<Waves>,
    /// `[row][four columns]`, before and after going down.
    packed: [Vec<Waves>; 2],
    /// `[column][two rows]`, as a spectrum is, padded to a multiple of four columns.
    halfway: Vec<Waves>,
}

/// How many pairs of rows hold the wavenumbers from zero to half of `rows`.
fn pairs(rows: usize) -> usize {
    rows / 4 + 1
}

/// The folding with the least padding, where a short inner loop counts as padding too.
fn fold(length: usize) -> [usize; 2] {
    let shapes = (1..=length.isqrt()).filter(|&side| length.is_multiple_of(side));
    let shapes = shapes.flat_map(|side| [[length / side, side], [side, length / side]]);
    let cost = |&[rows, columns]: &[usize; 2]| rows * (columns.div_ceil(4) + 1) + columns * (pairs(rows) + 1);
    shapes.min_by_key(cost).unwrap_or([1, 1])
}

impl Fourier {
    pub fn new(shape: [usize; 2]) -> Self {
        let (cells, is_line) = (shape[0] * shape[1], shape.contains(&1));
        let folded @ [rows, columns] = if is_line { fold(cells) } else { shape };
        let turn = |entry: usize| {
            let (pair, column) = ((entry % pairs(rows)) as u64, (entry / pairs(rows)) as u64);
            Waves::of([0, 1].map(|lane| root((2 * pair + lane) * column, cells)))
        };
        Self {
            shape,
            folded,
            down: Lines::new(rows, columns.div_ceil(4)),
            across: Lines::new(columns, pairs(rows)),
            turns: (0..if is_line { pairs(rows) * columns } else { 0 }).map(turn).collect(),
            packed: [(); 2].map(|()| vec![Waves::ZERO; rows * columns.div_ceil(4)]),
            halfway: vec![Waves::ZERO; columns.next_multiple_of(4) * pairs(rows)],
        }
    }

    /// The length of a spectrum.
    pub fn entries(&self) -> usize {
        pairs(self.folded[0]) * self.folded[1]
    }

    /// The phase that each mode gains from row to row and from column to column, in (−π, π]. An
    /// entry of a spectrum is two modes.
    pub fn angles(&self) -> impl Iterator<Item = [f64; 2]> + use<> {
        let (shape, rows) = (self.shape, self.folded[0]);
        let angle =
            |k: usize, n: usize| TAU * (((k % n) as f64 - if 2 * (k % n) > n { n as f64 } else { 0.0 }) / n as f64);
        (0..2 * self.entries()).map(move |mode| {
            let (down, across) = (mode % (2 * pairs(rows)), mode / (2 * pairs(rows)));
            let numbers = if shape.contains(&1) { [down + rows * across; 2] } else { [down, across] };
            [angle(numbers[0], shape[0]), angle(numbers[1], shape[1])]
        })
    }

    /// The coefficients of the field's Fourier series.
    pub fn forward(&mut self, field: &[f64], spectrum: &mut [Waves]) {
        let ([rows, columns], entries, scale) = (self.folded, self.entries(), 0.5 / field.len() as f64);
        let ([before, after], fours, pairs) = (&mut self.packed, columns.div_ceil(4), pairs(rows));
        for (numbers, cells) in stretches(before, self.folded).zip(field.chunks(stretch(self.folded))) {
            each(&mut numbers[..cells.len()], [cells], |_, [value]| scale * value);
            numbers[cells.len()..].iter_mut().for_each(|padding| *padding = 0.0);
        }
        self.down.transform(before, after);
        for pair in 0..pairs {
            let row = |k: usize| &after[if k < rows { k } else { 0 } * fours..][..fours];
            let (k, mut place) = (2 * pair, pair);
            let (own, opposite, next, next_opposite) = (row(k), row(rows - k), row(k + 1), row(rows - k - 1));
            for four in 0..fours {
                let [left, right] = untangle(own[four], opposite[four]);
                let [next_left, next_right] = untangle(next[four], next_opposite[four]);
                let out = &mut self.halfway[place..][..3 * pairs + 1];
                [out[0], out[pairs]] = left.transposed(next_left);
                [out[2 * pairs], out[3 * pairs]] = right.transposed(next_right);
                place += 4 * pairs;
            }
        }
        self.halfway.iter_mut().zip(&self.turns).for_each(|(entry, turn)| *entry = *entry * *turn);
        self.across.transform(&self.halfway[..entries], &mut spectrum[..entries]);
    }

    /// Sums the series. Both steps use the forward transform, with the order of the entries reversed.
    pub fn inverse(&mut self, spectrum: &[Waves], field: &mut [f64]) {
        let ([rows, columns], entries) = (self.folded, self.entries());
        let ([before, after], fours, pairs) = (&mut self.packed, columns.div_ceil(4), pairs(rows));
        self.across.transform(&spectrum[..entries], &mut self.halfway[..entries]);
        let start = |column: usize| pairs * if column == 0 || column >= columns { 0 } else { columns - column };
        for (column, turns) in self.turns.chunks_exact(pairs).enumerate() {
            self.halfway[start(column)..].iter_mut().zip(turns).for_each(|(entry, turn)| *entry = *entry * turn.conj());
        }
        for four in 0..fours {
            let column = |within: usize| &self.halfway[start(4 * four + within)..][..pairs];
            let (a, b, c, d) = (column(0), column(1), column(2), column(3));
            let mut put = |k: usize, real: Waves, imaginary: Waves| {
                if k == 0 || 2 * k == rows {
                    before[k * fours + four] = Waves { re: real.re, im: imaginary.re };
                } else if 2 * k < rows {
                    let [own, opposite] = real.with_turned(imaginary);
                    (before[(rows - k) * fours + four], before[k * fours + four]) = (own, opposite.conj());
                }
            };
            for pair in 0..pairs {
                let ([left, next_left], [right, next_right]) =
                    (a[pair].transposed(b[pair]), c[pair].transposed(d[pair]));
                put(2 * pair, left, right);
                put(2 * pair + 1, next_left, next_right);
            }
        }
        self.down.transform(before, after);
        for (numbers, cells) in stretches(after, self.folded).zip(field.chunks_mut(stretch(self.folded))) {
            cells.copy_from_slice(&numbers[..cells.len()]);
        }
    }
}

/// How many cells lie side by side in the packed field too: all, unless its rows are padded.
fn stretch([rows, columns]: [usize; 2]) -> usize {
    if columns.is_multiple_of(4) { rows * columns } else { columns }
}

fn stretches(packed: &mut [Waves], folded: [usize; 2]) -> impl Iterator<Item = &mut [f64]> {
    bytemuck::cast_slice_mut(packed).chunks_mut(stretch(folded).next_multiple_of(4))
}

/// Twice the transforms of the real and of the imaginary part of a line, from that of the whole at k and −k.
#[inline(always)]
fn untangle(a: Waves, b: Waves) -> [Waves; 2] {
    [Waves { re: a.re + b.re, im: a.im - b.im }, Waves { re: a.im + b.im, im: b.re - a.re }]
}
