//! The truncated Fourier transform of real lines, and its transpose.
//!
//! Phases are measured from a line's middle, so the cosines are even about it and the sines odd. Folding the line
//! there halves the work. The choice of origin cancels between a transform and its inverse.

use std::f64::consts::TAU;

use wide::f32x4;

use super::kernels::store;

/// The rows and columns of a product that stay in registers.
const ROWS: usize = 4;
const COLUMNS: usize = 8;

type Block = [f32x4; 2];

/// A constant matrix, laid out `[block of columns][row]`.
struct Table {
    blocks: Vec<Block>,
    rows: usize,
    blocks_in_row: usize,
}

impl Table {
    fn new(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let padded = |row: usize, column: usize| if column < columns { entry(row, column) as f32 } else { 0.0 };
        let lanes = |row: usize, first: usize| f32x4::from_array(std::array::from_fn(|lane| padded(row, first + lane)));
        let block = |first: usize| (0..rows).map(move |row| [lanes(row, first), lanes(row, first + 4)]);
        let blocks = (0..columns).step_by(COLUMNS).flat_map(block).collect();
        Self { blocks, rows, blocks_in_row: columns.div_ceil(COLUMNS) }
    }

    /// Room for what [`Table::multiply`] gives.
    fn products(&self) -> Vec<Block> {
        vec![[f32x4::ZERO; 2]; ROWS * self.blocks_in_row]
    }

    /// Each of `left` times this matrix, one after another.
    fn multiply(&self, left: [&[f32]; ROWS], products: &mut [Block]) {
        let [a, b, c, d] = left;
        for (index, block) in self.blocks.chunks_exact(self.rows).enumerate() {
            let mut sums = [[f32x4::ZERO; 2]; ROWS];
            for (((([low, high], &a), &b), &c), &d) in block.iter().zip(a).zip(b).zip(c).zip(d) {
                for (sum, factor) in sums.iter_mut().zip([a, b, c, d].map(f32x4::splat)) {
                    *sum = [sum[0] + factor * *low, sum[1] + factor * *high];
                }
            }
            for (row, sum) in sums.into_iter().enumerate() {
                products[row * self.blocks_in_row + index] = sum;
            }
        }
    }
}

/// The real and imaginary parts of gain(k) exp(−ikx), over half a line.
pub struct Waves {
    pub points: usize,
    pub modes: usize,
    to_modes: [Table; 2],
    to_points: [Table; 2],
}

impl Waves {
    pub fn new(points: usize, modes: usize, gain: impl Fn(usize) -> f64) -> Self {
        let wave = |part: usize, k: usize, point: usize| {
            let (sine, cosine) =
                (-TAU * k as f64 * (point as f64 - (points - 1) as f64 / 2.0) / points as f64).sin_cos();
            gain(k) * [cosine, sine][part]
        };
        // A middle point is folded onto itself, and so counted twice.
        let share = |point: usize| if 2 * point + 1 == points { 0.5 } else { 1.0 };
        let half = points.div_ceil(2);
        Self {
            points,
            modes,
            to_modes: [0, 1].map(|part| Table::new(half, modes, |point, k| share(point) * wave(part, k, point))),
            to_points: [0, 1].map(|part| Table::new(modes, half, |k, point| wave(part, k, point))),
        }
    }

    /// From `[line][point]` to `[line][real, imaginary][mode]`.
    pub fn analyse(&self, values: &[f32]) -> Vec<f32> {
        let (points, modes, groups) = (self.points, self.modes, self.points.div_ceil(8));
        let mut spectrum = vec![0.0; values.len() / points * 2 * modes];
        let [mut even, mut odd] = [(); 2].map(|()| vec![f32x4::ZERO; ROWS * groups]);
        let mut products = self.to_modes[0].products();
        for (lines, spectra) in values.chunks(ROWS * points).zip(spectrum.chunks_mut(ROWS * 2 * modes)) {
            let folds = even.chunks_exact_mut(groups).zip(odd.chunks_exact_mut(groups));
            for (line, (even, odd)) in lines.chunks_exact(points).zip(folds) {
                fold(line, even, odd);
            }
            for (part, folded) in [&even, &odd].into_iter().enumerate() {
                let rows = std::array::from_fn(|row| bytemuck::cast_slice(&folded[row * groups..][..groups]));
                self.to_modes[part].multiply(rows, &mut products);
                for (line, product) in spectra.chunks_exact_mut(2 * modes).zip(products.chunks(products.len() / ROWS)) {
                    let places = line[part * modes..][..modes].chunks_mut(4);
                    places.zip(product.as_flattened()).for_each(|(place, &lanes)| store(lanes, place));
                }
            }
        }
        spectrum
    }

    /// The transpose of [`Waves::analyse`].
    pub fn synthesise(&self, spectrum: &[f32]) -> Vec<f32> {
        let (points, modes, blocks) = (self.points, self.modes, self.to_points[0].blocks_in_row);
        let mut values = vec![0.0; spectrum.len() / (2 * modes) * points];
        let [mut even, mut odd] = self.to_points.each_ref().map(Table::products);
        for (spectra, lines) in spectrum.chunks(ROWS * 2 * modes).zip(values.chunks_mut(ROWS * points)) {
            let last = lines.len() / points - 1;
            let rows = |part: usize| std::array::from_fn(|row| &spectra[(2 * row.min(last) + part) * modes..][..modes]);
            self.to_points[0].multiply(rows(0), &mut even);
            self.to_points[1].multiply(rows(1), &mut odd);
            for (line, (even, odd)) in lines.chunks_exact_mut(points).zip(even.chunks(blocks).zip(odd.chunks(blocks))) {
                unfold(even.as_flattened(), odd.as_flattened(), line);
            }
        }
        values
    }
}

#[inline(always)]
fn reversed(lanes: f32x4) -> f32x4 {
    let [a, b, c, d] = lanes.to_array();
    f32x4::from_array([d, c, b, a])
}

/// The sums and differences of a line's first half and its mirror image.
fn fold(line: &[f32], even: &mut [f32x4], odd: &mut [f32x4]) {
    let whole = line.len() / 8;
    let ends = line.as_chunks().0.iter().zip(line.as_rchunks().1.iter().rev());
    for ((even, odd), (&left, &right)) in even[..whole].iter_mut().zip(&mut *odd).zip(ends) {
        let (left, right) = (f32x4::from_array(left), reversed(f32x4::from_array(right)));
        (*even, *odd) = (left + right, left - right);
    }
    let (even, odd): (&mut [f32], &mut [f32]) = (bytemuck::cast_slice_mut(even), bytemuck::cast_slice_mut(odd));
    for point in 4 * whole..line.len().div_ceil(2) {
        let (left, right) = (line[point], line[line.len() - 1 - point]);
        (even[point], odd[point]) = (left + right, left - right);
    }
}

/// The line that has this even part and this odd part over its first half.
fn unfold(even: &[f32x4], odd: &[f32x4], line: &mut [f32]) {
    let (points, whole) = (line.len(), line.len() / 8);
    let (first, second) = line.split_at_mut(points / 2);
    let ends = first.as_chunks_mut().0.iter_mut().zip(second.as_rchunks_mut().1.iter_mut().rev());
    for ((left, right), (&even, &odd)) in ends.zip(even.iter().zip(odd)) {
        (*left, *right) = ((even + odd).to_array(), reversed(even - odd).to_array());
    }
    let (even, odd): (&[f32], &[f32]) = (bytemuck::cast_slice(even), bytemuck::cast_slice(odd));
    for point in 4 * whole..points.div_ceil(2) {
        (line[point], line[points - 1 - point]) = (even[point] + odd[point], even[point] - odd[point]);
    }
}
