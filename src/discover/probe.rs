//! What the data say about each unknown term, to first order around a fitted model.
//!
//! A trained network can be far off the true term wherever that hardly affects the solution. So its
//! values are not matched as they are. Bumps of height zero are added to it, and one solve with
//! tangents gives the loss as a quadratic in their heights. That yields a better estimate of the term
//! and its covariance, in which any formula's misfit predicts its loss without a solve.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};

use super::basis::Basis;
use super::footprint::footprints;
use super::search::Target;
use super::trial::{Filling, Setting, add_parameter};
use crate::formula::{Expr, Kind, add_scaled, dot};
use crate::learn::optimise::{Columns, Normal, Objective, Sink};
use crate::learn::shooting::Shooting;
use crate::learn::{Footprint, LearnError};
use crate::solve::SolveError;

/// Keeps the normal equations solvable, as a share of the curvature.
const RIDGE: f64 = 1e-13;

/// Residuals whose slopes in the bumps' heights are restated for orthonormal mixtures of the bumps.
struct Orthonormal<'a> {
    shooting: Shooting,
    bases: &'a [Basis],
    first_height: usize,
}

impl Objective for Orthonormal<'_> {
    fn columns(&self) -> &Columns {
        self.shooting.columns()
    }

    fn work(&self) -> f64 {
        self.shooting.work()
    }

    fn visit(&mut self, unknowns: &[f64], with_slopes: bool, sink: Sink) -> Result<(), SolveError> {
        let mut restated = Vec::new();
        self.shooting.visit(unknowns, with_slopes, &mut |run, residual, slopes| {
            slopes.clone_into(&mut restated);
            let mut first = self.first_height;
            for basis in self.bases {
                basis.span.restate(&mut restated[first..][..basis.size()]);
                first += basis.size();
            }
            sink(run, residual, &restated);
        })
    }
}

/// A target for each unknown term, with all else that is fitted left free to compensate.
/// `doubt` is the error of linearising, as a share of the term's size.
pub fn targets(
    setting: &Setting,
    filling: &Filling,
    leg: Option<f64>,
    doubt: f64,
) -> Result<Option<Vec<Target>>, LearnError> {
    let footprints = footprints(setting, filling, leg)?;
    let size = |inputs: usize| [24, 40, 56][inputs.min(3) - 1].min(160 / footprints.len());
    let bases: Vec<Basis> =
        footprints.iter().map(|footprint| Basis::new(&footprint.inputs, size(footprint.inputs.len()))).collect();
    if bases.iter().any(|basis| basis.size() == 0) {
        return Ok(None);
    }
    let (normal, first_height) = linearise(setting, filling, leg, &bases)?;

    let heights = first_height..first_height + bases.iter().map(Basis::size).sum::<usize>();
    let curvature = |index: usize| normal.curvature(index).filter(|curvature| curvature.is_normal());
    let mut blocks = Vec::new();
    for basis in &bases {
        let first = blocks.last().map_or(heights.start, |block: &Range<usize>| block.end);
        blocks.push(first..first + basis.size());
    }
    let ridge = |index: usize| {
        let peers = blocks.iter().find(|block| block.contains(&index)).cloned().unwrap_or(index..index + 1);
        RIDGE * peers.filter_map(curvature).reduce(f64::max).unwrap_or(1.0)
    };
    let Some(factor) = [1.0, 1e3, 1e6].iter().find_map(|boost| normal.factor(|index| boost * ridge(index))) else {
        return Ok(None);
    };
    let step = factor.solve(&normal.slope);
    let variance = noise(setting, &normal, dot(&step, &normal.slope), heights.len());

    let target = |((basis, footprint), block): ((&Basis, &Footprint), &Range<usize>)| {
        let mut values: Vec<f64> = basis.chosen.iter().map(|&sample| footprint.outputs[0][sample]).collect();
        let slack = doubt * doubt * dot(&values, &values);
        let estimate = basis
            .span
            .remove_from(&mut values)
            .into_iter()
            .zip(&step[block.clone()])
            .map(|(now, step)| now - step)
            .collect();
        let covariance_with = |index: usize| {
            let mut unit = vec![0.0; step.len()];
            unit[index] = variance;
            let mut column = factor.solve(&unit);
            column[index] = column[index] * (1.0 + 1e-12) + slack;
            DVector::from_column_slice(&column[block.clone()])
        };
        whitened(basis, estimate, DMatrix::from_columns(&block.clone().map(covariance_with).collect::<Vec<_>>()))
    };
    Ok(bases.iter().zip(&footprints).zip(&blocks).map(target).collect())
}

/// The normal equations with the bumps added, and the index of the first bump's height in them.
fn linearise(
    setting: &Setting,
    filling: &Filling,
    leg: Option<f64>,
    bases: &[Basis],
) -> Result<(Normal, usize), LearnError> {
    let mut model = setting.with_fixed_constants(filling);
    let first_height = model.learn.parameters.len();
    for (unknown, basis) in setting.unknowns.iter().zip(bases) {
        let renamed = format!("{} so far", unknown.name);
        let outputs = model.learn.networks.iter_mut().flat_map(|network| &mut network.outputs);
        let names = outputs.chain(model.terms.iter_mut().map(|term| &mut term.name));
        names.filter(|name| **name == unknown.name).for_each(|name| name.clone_from(&renamed));
        let heights: Vec<String> = (0..basis.size()).map(|_| add_parameter(&mut model, 0.0)).collect();
        model.set_term(&unknown.name, basis.added_to(Expr::from(Kind::Name(renamed)), &unknown.inputs, &heights));
    }
    let ground = setting.ground(&model)?;
    let shooting = Shooting::new(&ground, Setting::span(leg), (0..model.learn.parameters.len()).collect());
    let normal =
        Normal::at(&mut Orthonormal { shooting, bases, first_height }, &ground.problem.unknowns(&filling.starts))?;
    Ok((normal, first_height))
}

/// The variance to allow each residual: the noise, a share of what the linear step is trusted
/// to explain, and the solver's error. The last two do not average out over the rows.
fn noise(setting: &Setting, normal: &Normal, explained: f64, heights: usize) -> f64 {
    let (rows, fitted) = (normal.rows as f64, normal.slope.len() as f64);
    let scatter = if rows > 2.0 * fitted {
        (normal.sum_of_squares - explained).max(0.0) / (rows - fitted)
    } else {
        normal.sum_of_squares / rows
    };
    scatter + (0.01 * explained.abs() + 0.1 * setting.floor * rows) / heights as f64
}

/// The estimate's coordinates, mixed so that their errors are independent and of size 1.
fn whitened(basis: &Basis, estimate: Vec<f64>, covariance: DMatrix<f64>) -> Option<Target> {
    let size = basis.size();
    let mixing = covariance.cholesky()?.l().solve_lower_triangular(&DMatrix::identity(size, size))?;
    let weights = |row: usize| {
        let mut weights = vec![0.0; basis.chosen.len()];
        basis
            .span
            .directions
            .iter()
            .enumerate()
            .for_each(|(column, direction)| add_scaled(mixing[(row, column)], direction, &mut weights));
        weights
    };
    let weights = (0..size).map(weights).collect();
    let averages: Vec<f64> = (&mixing * DVector::from_vec(estimate)).as_slice().to_vec();
    averages.iter().all(|average| average.is_finite()).then(|| Target {
        points: basis.points.clone(),
        weights,
        averages,
    })
}
