//! Training on the coarsest grid that still resolves the data, at a fraction of the cost.
//!
//! What the coarse model gets wrong is then measured against the full one and moved into its data, so
//! that both have the same misfit (defect correction; Stetter 1978).

use std::rc::Rc;

use crate::data::{Dataset, Run};
use crate::learn::LearnError;
use crate::learn::grid::gather;
use crate::learn::problem::Problem;
use crate::learn::score::Judge;
use crate::learn::shooting::Ground;
use crate::learn::tracks::{COVERAGE, Tracks};
use crate::model::Space;
use crate::solve::System;
use crate::solve::space::Grid;

/// The share of a state's variance that may be lost within the coarse cells.
const UNRESOLVED: f64 = 1e-3;

/// A coarse space, whose cells are blocks of a fine one's.
struct Blocks {
    space: Space,
    /// The fine one, then the coarse one.
    grids: [Grid; 2],
}

impl Blocks {
    fn new(fine: &Space, points: &[usize]) -> Self {
        let space = Space { points: points.to_vec(), ..fine.clone() };
        Self { grids: [fine, &space].map(|space| Grid::new(Some(space))), space }
    }

    fn average(&self, plane: &[f64]) -> Vec<f64> {
        self.grids[0].restrict(plane, &self.grids[1])
    }

    /// The start is left out, since a sharp one may be smoothed away at once. Noise is told from lost
    /// detail by its being unrelated from one cell to the next.
    fn resolve(&self, Ground { problem, tracks }: &Ground, column: usize) -> bool {
        let (mut lost, mut related, mut count) = (0.0, 0.0, 0.0);
        for track in tracks.runs.iter().map(|run| &run[column]) {
            for plane in (1..track.times.len()).step_by(track.times.len() / 30 + 1).map(|index| track.plane(index)) {
                let (means, mut previous) = (self.average(plane), 0.0);
                for (value, block) in plane.iter().zip(self.grids[0].parents(&self.grids[1])) {
                    let detail = (value - means[block]) / problem.scales[column].spread;
                    (lost, related, previous) = (lost + detail * detail, related + detail * previous, detail);
                }
                count += plane.len() as f64;
            }
        }
        lost < 0.1 * count && related.abs() < UNRESOLVED * count
    }

    /// A run's training rows on the coarse grid, with these columns in place of its own.
    fn restrict(&self, fine: &Space, run: &Run, values: &[Vec<f64>]) -> Run {
        let source = Run { values: values.to_vec(), ..run.clone() };
        let (axes, cells) = (fine.points.len(), self.space.cells());
        let mut coarse = Run {
            parameters: run.parameters.clone(),
            positions: vec![Vec::new(); axes],
            values: vec![Vec::new(); values.len()],
            ..Run::default()
        };
        for (t, rows) in run.training_frames() {
            coarse.times.extend(std::iter::repeat_n(t, cells));
            for (axis, positions) in coarse.positions.iter_mut().enumerate() {
                let stride: usize = self.space.points[axis + 1..].iter().product();
                positions.extend(
                    (0..cells).map(|cell| self.space.coordinate(axis, cell / stride % self.space.points[axis])),
                );
            }
            for (column, values) in coarse.values.iter_mut().enumerate() {
                let plane = gather(Some(fine), &source, rows.clone(), column, COVERAGE);
                values.extend(plane.map_or_else(|| vec![f64::NAN; cells], |plane| self.average(&plane)));
            }
        }
        coarse
    }

    /// Runs that are wholly held out are dropped.
    fn restrict_all<'a>(
        &self,
        fine: &Space,
        data: &Dataset,
        values: impl Iterator<Item = &'a Vec<Vec<f64>>>,
    ) -> Dataset {
        let runs = data.runs.iter().zip(values).filter(|(run, _)| !run.training_rows().is_empty());
        let runs = runs.map(|(run, values)| self.restrict(fine, run, values)).collect();
        Dataset { states: data.states.clone(), runs, ..Dataset::default() }
    }
}

/// The points of the coarsest grid that resolves the data, if that has at most a quarter of the cells.
pub fn resolving_points(fine: &Ground) -> Option<Vec<usize>> {
    let space = fine.problem.space()?;
    let largest = *space.points.iter().max()?;
    let divided = |factor: usize| {
        space.points.iter().map(|&points| if points % factor == 0 { points / factor } else { 1 }).collect()
    };
    let mut candidates: Vec<Vec<usize>> = (2..=largest).filter(|factor| largest % factor == 0).map(divided).collect();
    candidates.retain(|points| 4 * points.iter().product::<usize>() <= space.cells());
    candidates.sort_by_key(|points| points.iter().product::<usize>());
    candidates.into_iter().find(|points| {
        let blocks = Blocks::new(space, points);
        (0..fine.problem.fields.len()).all(|column| blocks.resolve(fine, column))
    })
}

pub fn coarsen(fine: &Problem, points: &[usize]) -> Result<Option<Ground>, LearnError> {
    let Some(space) = fine.space() else { return Ok(None) };
    let blocks = Blocks::new(space, points);
    let data = blocks.restrict_all(space, &fine.data, fine.data.runs.iter().map(|run| &run.values));
    let mut problem = fine.clone();
    problem.system = System::coarsened(&fine.model, points)?;
    problem.model.space = Some(blocks.space);
    let problem = problem.with_data(Rc::new(data));
    Ok(Some(Ground { tracks: Rc::new(Tracks::new(&problem)), problem: Rc::new(problem) }))
}

/// The coarse ground, with data that it misses at these unknowns just as the fine model misses the real data.
pub fn corrected(fine: &Problem, fine_misfits: &[Vec<Vec<f64>>], coarse: &Ground, unknowns: &[f64]) -> Option<Ground> {
    let blocks = Blocks::new(fine.space()?, &coarse.problem.space()?.points);
    let mut data = blocks.restrict_all(fine.space()?, &fine.data, fine_misfits.iter());
    let mut judge = Judge::new(&coarse.problem);
    if !judge.score(unknowns).loss.is_finite() {
        return None;
    }
    let observed = coarse.problem.data.runs.iter().flat_map(|run| run.values.iter().flatten());
    let solved = observed.zip(judge.misfits.iter().flatten().flatten()).map(|(value, misfit)| value + misfit);
    for (fine_misfit, solved) in data.runs.iter_mut().flat_map(|run| run.values.iter_mut().flatten()).zip(solved) {
        *fine_misfit = solved - *fine_misfit;
    }
    Some(Ground {
        problem: Rc::new(Problem::clone(&coarse.problem).with_data(Rc::new(data))),
        tracks: coarse.tracks.clone(),
    })
}
