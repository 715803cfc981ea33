//! Loops that burn's general operations run several times slower, each with its derivative.

use wide::f32x4;

/// GELU(x + bias) and its slope, with one bias for each row.
pub fn gelu(input: &[f32], biases: &[f32]) -> (Vec<f32>, Vec<f32>) {
    // erf(z) = 1 − (1 + a₁z + … + a₆z⁶)⁻¹⁶ to 3e-7 (Abramowitz and Stegun 7.1.28), here in terms of x = z√2.
    const A: [f32; 6] = [0.049_867_347, 0.021_141_006, 0.003_277_626, 0.000_038_003_6, 0.000_048_890_6, 0.000_005_383];
    let (mut values, mut slopes) = (vec![0.0; input.len()], vec![0.0; input.len()]);
    let length = input.len() / biases.len();
    let rows = input.chunks(length).zip(values.chunks_mut(length).zip(slopes.chunks_mut(length)));
    for ((input, (values, slopes)), bias) in rows.zip(biases) {
        for (x, (value, slope)) in input.iter().zip(values.iter_mut().zip(slopes)) {
            let x = x + bias;
            // Beyond this the tail is nothing, and its powers would be slow subnormal numbers.
            let z = if x.abs() < 6.0 { x.abs() } else { 6.0 };
            let sum = 1.0 + z * (A[0] + z * (A[1] + z * (A[2] + z * (A[3] + z * (A[4] + z * A[5])))));
            let rise =
                A[0] + z * (2.0 * A[1] + z * (3.0 * A[2] + z * (4.0 * A[3] + z * (5.0 * A[4] + z * (6.0 * A[5])))));
            let inverse = 1.0 / sum;
            let fourth = (inverse * inverse) * (inverse * inverse);
            let tail = (fourth * fourth) * (fourth * fourth);
            let share = 0.5 + (0.5 - 0.5 * tail).copysign(x);
            *value = x * share;
            *slope = share + 8.0 * x * tail * inverse * rise;
        }
    }
    (values, slopes)
}

/// A complex matrix for each of `modes` modes, laid out `[row][column][real, imaginary][mode]`.
#[derive(Clone, Copy)]
pub struct Matrices<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    pub modes: usize,
}

/// Four modes' real and imaginary parts, laid out `[group of modes][line][place in the line]`.
pub struct Lines {
    lanes: Vec<[f32x4; 2]>,
    count: usize,
    length: usize,
    modes: usize,
}

impl Matrices<'_> {
    pub fn by_rows(self) -> Lines {
        self.lines([self.rows, self.columns], [self.columns, 1])
    }

    pub fn by_columns(self) -> Lines {
        self.lines([self.columns, self.rows], [1, self.columns])
    }

    fn lines(self, [count, length]: [usize; 2], strides: [usize; 2]) -> Lines {
        let modes = self.modes;
        let mut lanes = vec![[f32x4::ZERO; 2]; modes.div_ceil(4) * count * length];
        for line in 0..count {
            for place in 0..length {
                let entry = &self.values[(line * strides[0] + place * strides[1]) * 2 * modes..][..2 * modes];
                let (real, imaginary) = entry.split_at(modes);
                for (group, (real, imaginary)) in real.chunks(4).zip(imaginary.chunks(4)).enumerate() {
                    lanes[(group * count + line) * length + place] = [load(real), load(imaginary)];
                }
            }
        }
        Lines { lanes, count, length, modes }
    }
}

#[inline(always)]
fn load(values: &[f32]) -> f32x4 {
    f32x4::from_array(match values.first_chunk() {
        Some(&full) => full,
        None => std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0)),
    })
}

#[inline(always)]
pub fn store(lanes: f32x4, values: &mut [f32]) {
    match values.first_chunk_mut() {
        Some(full) => *full = lanes.to_array(),
        None => values.iter_mut().zip(lanes.to_array()).for_each(|(value, lane)| *value = lane),
    }
}

/// For each mode, the matrix of products of a left line with a right one. A sign of −1 conjugates that side.
pub fn products(left: &Lines, right: &Lines, [left_sign, right_sign]: [f32; 2]) -> Vec<f32> {
    let (modes, length) = (left.modes, left.length);
    let mut output = vec![0.0; left.count * right.count * 2 * modes];
    let groups = left.lanes.chunks(left.count * length).zip(right.lanes.chunks(right.count * length));
    for (group, (rows, columns)) in groups.enumerate() {
        let mut entries = output.chunks_exact_mut(2 * modes);
        for row in rows.chunks_exact(length) {
            for (column, entry) in columns.chunks_exact(length).zip(&mut entries) {
                let mut sums = [f32x4::ZERO; 4];
                for ([a, b], [c, d]) in row.iter().zip(column) {
                    sums = [sums[0] + *a * *c, sums[1] + *b * *d, sums[2] + *a * *d, sums[3] + *b * *c];
                }
                let (real, imaginary) = entry.split_at_mut(modes);
                store(sums[0] - sums[1] * (left_sign * right_sign), &mut real[4 * group..]);
                store(sums[2] * right_sign + sums[3] * left_sign, &mut imaginary[4 * group..]);
            }
        }
    }
    output
}

/// The taps of a convolution over pictures of `shape`, with zeros beyond the edges.
#[derive(Clone, Copy, Debug)]
pub struct Stencil {
    pub shape: [usize; 2],
    pub taps: [usize; 2],
    pub dilation: usize,
}

impl Stencil {
    pub fn size(&self) -> usize {
        self.taps[0] * self.taps[1]
    }

    /// Visits each run of points that a tap reads, as its start in `[channel][point]`, its start in
    /// `[channel][tap][point]`, and its length.
    pub fn runs(&self, channels: usize, points: usize, mut visit: impl FnMut(usize, usize, usize)) {
        let [height, width] = self.shape;
        for (channel, tap) in (0..channels).flat_map(|channel| (0..self.size()).map(move |tap| (channel, tap))) {
            let reach = |index: usize, taps: usize| (index as isize - taps as isize / 2) * self.dilation as isize;
            let (down, across) = (reach(tap / self.taps[1], self.taps[0]), reach(tap % self.taps[1], self.taps[1]));
            let length = width.saturating_sub(across.unsigned_abs());
            for row in 0..points / width {
                if length > 0 && (0..height as isize).contains(&((row % height) as isize + down)) {
                    let from = channel * points + row.wrapping_add_signed(down) * width + across.max(0) as usize;
                    visit(
                        from,
                        (channel * self.size() + tap) * points + row * width + (-across).max(0) as usize,
                        length,
                    );
                }
            }
        }
    }
}
