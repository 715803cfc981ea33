//! LU factors of a band matrix, with partial pivoting. A dense matrix is one with a full band.

/// Row `i` holds columns `i − width` to `i + 2·width`; pivoting fills in the last `width` of them.
#[derive(Clone, Debug, Default)]
pub struct Banded {
    size: usize,
    width: usize,
    values: Vec<f64>,
    pivots: Vec<usize>,
}

impl Banded {
    /// Factors the matrix whose entries within the band `entry` gives. If it is singular, solutions
    /// are not finite.
    pub fn factor(&mut self, size: usize, width: usize, entry: impl Fn(usize, usize) -> f64) {
        (self.size, self.width) = (size, width);
        self.values.clear();
        self.values.resize(size * (3 * width + 1), 0.0);
        self.pivots.clear();
        for row in 0..size {
            for column in row.saturating_sub(width)..size.min(row + width + 1) {
                let at = self.at(row, column);
                self.values[at] = entry(row, column);
            }
        }
        for k in 0..size {
            let (below, reach) = (k + 1..size.min(k + width + 1), size.min(k + 2 * width + 1) - k);
            let magnitude = |row: usize| self.values[self.at(row, k)].abs();
            let pivot = below.clone().fold(k, |best, row| if magnitude(row) > magnitude(best) { row } else { best });
            let (diagonal, chosen) = (self.at(k, k), self.at(pivot, k));
            self.pivots.push(pivot);
            if pivot != k {
                (0..reach).for_each(|offset| self.values.swap(diagonal + offset, chosen + offset));
            }
            self.values[diagonal] = self.values[diagonal].recip();
            for row in below {
                let start = self.at(row, k);
                let (upper, lower) = self.values.split_at_mut(start);
                lower[0] *= upper[diagonal];
                let multiplier = lower[0];
                if multiplier != 0.0 {
                    lower[1..reach]
                        .iter_mut()
                        .zip(&upper[diagonal + 1..])
                        .for_each(|(value, above)| *value -= multiplier * above);
                }
            }
        }
    }

    fn at(&self, row: usize, column: usize) -> usize {
        row * 3 * self.width + self.width + column
    }

    pub fn solve(&self, x: &mut [f64]) {
        for (k, &pivot) in self.pivots.iter().enumerate() {
            x.swap(k, pivot);
            for row in k + 1..self.size.min(k + self.width + 1) {
                x[row] -= self.values[self.at(row, k)] * x[k];
            }
        }
        for k in (0..self.size).rev() {
            let (diagonal, known) = (self.at(k, k), &x[k + 1..self.size.min(k + 2 * self.width + 1)]);
            // The nearest unknown was found last, so it is used last.
            let rest = self.values[diagonal + 1..][..known.len()]
                .iter()
                .zip(known)
                .rev()
                .fold(x[k], |rest, (a, x)| rest - a * x);
            x[k] = rest * self.values[diagonal];
        }
    }
}
