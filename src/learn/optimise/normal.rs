//! The normal equations JᵀJ x = b, gathered a block of rows at a time.
//!
//! Each run's own unknowns touch only its rows, so they are eliminated run by run (the Schur complement),
//! and the cost grows linearly with the number of runs. Vectors follow [`Columns::all`].

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::{Columns, Objective};
use crate::formula::{add_scaled, dot};
use crate::solve::SolveError;

const BLOCK_ROWS: usize = 256;
/// The Jacobian itself is kept only up to this many entries (32 MB).
const KEPT_ENTRIES: usize = 1 << 22;

/// An objective's residuals r and their Jacobian J at one point.
pub struct Normal {
    columns: Columns,
    shared: DMatrix<f64>,
    /// For each run, the columns of JᵀJ that belong to its own unknowns.
    borders: Vec<DMatrix<f64>>,
    /// Jᵀr
    pub slope: Vec<f64>,
    pub sum_of_squares: f64,
    pub rows: usize,
    jacobian: Option<Vec<Block>>,
}

/// Consecutive rows of one run.
struct Block {
    run: usize,
    entries: Vec<f64>,
}

impl Normal {
    pub fn at(objective: &mut dyn Objective, unknowns: &[f64]) -> Result<Self, SolveError> {
        let columns = objective.columns().clone();
        let (shared, width) = (columns.shared.len(), columns.width());
        let mut normal = Self {
            shared: DMatrix::zeros(shared, shared),
            borders: vec![DMatrix::zeros(width, columns.own); columns.runs],
            slope: vec![0.0; columns.count()],
            sum_of_squares: 0.0,
            rows: 0,
            jacobian: Some(Vec::new()),
            columns,
        };
        let mut block = Block { run: 0, entries: Vec::new() };
        objective.visit(unknowns, true, &mut |run, residual, row| {
            if run != block.run || block.entries.len() == BLOCK_ROWS * width {
                normal.absorb(std::mem::replace(&mut block, Block { run, entries: Vec::new() }));
            }
            block.entries.extend_from_slice(row);
            add_row(&normal.columns, run, residual, row, &mut normal.slope);
            normal.sum_of_squares += residual * residual;
            normal.rows += 1;
        })?;
        normal.absorb(block);
        Ok(normal)
    }

    fn absorb(&mut self, block: Block) {
        let (shared, width) = (self.columns.shared.len(), self.columns.width());
        let transposed = DMatrix::from_column_slice(width, block.entries.len() / width, &block.entries);
        let rows = transposed.transpose();
        self.shared.gemm(1.0, &transposed.rows(0, shared), &rows.columns(0, shared), 1.0);
        if let Some(border) = self.borders.get_mut(block.run) {
            border.gemm(1.0, &transposed, &rows.columns(shared, self.columns.own), 1.0);
        }
        match &mut self.jacobian {
            Some(blocks) if self.rows * width <= KEPT_ENTRIES => blocks.push(block),
            kept => *kept = None,
        }
    }

    /// The mean of JᵀJ's diagonal.
    pub fn typical_curvature(&self) -> f64 {
        let own = |border: &DMatrix<f64>| border.rows(self.shared.nrows(), self.columns.own).trace();
        (self.shared.trace() + self.borders.iter().map(own).sum::<f64>())
            / (self.shared.nrows() + self.own_in_use()) as f64
    }

    /// How many of the runs' own unknowns have any effect.
    pub fn own_in_use(&self) -> usize {
        let shared = self.shared.nrows();
        let in_use =
            |border: &DMatrix<f64>| (0..self.columns.own).filter(|&own| border[(shared + own, own)] > 0.0).count();
        self.borders.iter().map(in_use).sum()
    }

    /// A shared unknown's entry on JᵀJ's diagonal.
    pub fn curvature(&self, index: usize) -> Option<f64> {
        self.shared.get((index, index)).copied()
    }

    /// Jᵀ(`residuals` − J `step`), unless the Jacobian was too large to keep.
    pub fn slope_less_step(&self, residuals: &[f64], step: &[f64]) -> Option<Vec<f64>> {
        let (shared, own) = (self.columns.shared.len(), self.columns.own);
        let (mut slope, mut residuals) = (vec![0.0; step.len()], residuals.iter());
        for block in self.jacobian.as_ref()? {
            let step = [&step[..shared], &step[shared + block.run * own..][..own]].concat();
            for (row, residual) in block.entries.chunks_exact(step.len()).zip(&mut residuals) {
                add_row(&self.columns, block.run, residual - dot(row, &step), row, &mut slope);
            }
        }
        Some(slope)
    }

    /// Factors JᵀJ with `diagonal(i)` added to its i-th diagonal entry, if that is positive definite.
    pub fn factor(&self, diagonal: impl Fn(usize) -> f64) -> Option<Factor> {
        let (shared, own) = (self.columns.shared.len(), self.columns.own);
        let shifted = |mut matrix: DMatrix<f64>, first: usize| {
            (0..matrix.nrows()).for_each(|index| matrix[(index, index)] += diagonal(first + index));
            matrix
        };
        let mut reduced = shifted(self.shared.clone(), 0);
        let mut runs = Vec::new();
        for (run, border) in self.borders.iter().enumerate().filter(|_| own > 0) {
            let corner = shifted(border.rows(shared, own).into_owned(), shared + run * own).cholesky()?;
            let coupling = corner.solve(&border.rows(0, shared).transpose());
            reduced.gemm(-1.0, &border.rows(0, shared), &coupling, 1.0);
            runs.push((corner, coupling));
        }
        Some(Factor { reduced: reduced.cholesky()?, runs })
    }
}

fn add_row(columns: &Columns, run: usize, factor: f64, row: &[f64], sum: &mut [f64]) {
    let (shared, own) = row.split_at(columns.shared.len());
    add_scaled(factor, shared, sum);
    add_scaled(factor, own, &mut sum[shared.len() + run * own.len()..]);
}

pub struct Factor {
    reduced: Cholesky<f64, Dyn>,
    /// For each run, its own block, and how its solution moves with the shared one.
    runs: Vec<(Cholesky<f64, Dyn>, DMatrix<f64>)>,
}

impl Factor {
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let (shared, own) = right.split_at(self.reduced.l_dirty().nrows());
        let own: Vec<_> =
            own.chunks(own.len().checked_div(self.runs.len()).unwrap_or(1)).map(DVector::from_column_slice).collect();
        let mut shared = DVector::from_column_slice(shared);
        for ((_, coupling), own) in self.runs.iter().zip(&own) {
            shared.gemv_tr(-1.0, coupling, own, 1.0);
        }
        self.reduced.solve_mut(&mut shared);
        let mut solution = shared.as_slice().to_vec();
        for ((corner, coupling), own) in self.runs.iter().zip(&own) {
            solution.extend((corner.solve(own) - coupling * &shared).iter());
        }
        solution
    }

    /// The diagonal of the inverse, for the shared unknowns.
    pub fn variances(&self) -> Vec<f64> {
        let lower = self.reduced.l_dirty();
        let variance = |index: usize| {
            // The solution of L x = eᵢ is zero above i, so only the trailing triangle takes part.
            let size = lower.nrows() - index;
            let mut column = DVector::zeros(size);
            column[0] = 1.0;
            lower.view((index, index), (size, size)).solve_lower_triangular_unchecked_mut(&mut column);
            column.norm_squared()
        };
        (0..lower.nrows()).map(variance).collect()
    }
}
