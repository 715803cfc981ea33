//! Trajectories from the gallery's model files and our own solver.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Part, Recipe};
use crate::formula;
use crate::model::{Formula, Model, gallery};
use crate::operators::{OperatorError, Result};
use crate::solve::{Options, Solver, System};

fn formula(text: &str) -> Result<Formula> {
    formula::parse(text).map(Formula::from).map_err(|error| OperatorError::Failed(error.to_string()))
}

impl Recipe {
    fn model(&self, seed: u64, points: usize) -> Result<Model> {
        let mut model = Model::parse(gallery::text(self.model).unwrap_or_default())?;
        if let Some(space) = &mut model.space {
            (space.size, space.points) = (vec![self.length; self.dimensions], vec![points; self.dimensions]);
        }
        let mut rng = Pcg64::seed_from_u64(seed);
        for &(name, low, high) in self.parameters {
            model.set(name, low + (high - low) * rng.random::<f64>())?;
        }
        if let Some(initial) = self.initial {
            model.states[0].initial = formula(initial)?;
        }
        (model.seed, model.time.end, model.time.live) = (seed, self.time(self.frames - 1), false);
        model.learn.networks.clear();
        Ok(model)
    }

    fn options(&self, part: Part) -> Options {
        Options {
            tolerance: Some(self.tolerances[part as usize]),
            longest_step: self.longest_step,
            ..Options::default()
        }
    }

    fn course(&self, model: &Model, options: Options, kept: usize) -> Result<Course> {
        let solver = Solver::new(System::new(model)?, options);
        let (solved, walled) = model.space.as_ref().map_or((1, false), |s| (s.points[0], s.walls[0].is_some()));
        // Between walls the values lie at cell centres, so the one nearest the coarse centre is kept.
        let stride = solved / kept;
        let along = (0..kept).map(|index| index * stride + if walled { stride / 2 } else { 0 });
        let cells = match self.dimensions {
            1 => along.collect(),
            _ => along.clone().flat_map(|ix| along.clone().map(move |iy| ix * solved + iy)).collect(),
        };
        Ok(Course { solver, cells, spacing: self.spacing, origin: 0.0, taken: 0 })
    }

    /// Training and test trajectories have even and odd seeds, so that they never meet.
    pub fn trajectory(&self, part: Part, index: usize, refinement: usize) -> Result<Vec<f32>> {
        let kept = self.kept * refinement;
        let model = self.model(2 * index as u64 + part as u64, self.solved.max(kept))?;
        let mut course = self.course(&model, self.options(part), kept)?;
        course.solver.start()?;
        course.origin = self.first;
        course.take(self.frames)
    }

    /// A run from a field given on the data's grid, which is its first frame unless the task's frames start later.
    pub fn from_drawing(&self, drawing: &[f32], context: usize) -> Result<Course> {
        let model = self.model(1, self.solved)?;
        let mut course = self.course(&model, self.options(Part::Training), self.kept)?;
        let periodic = model.space.as_ref().is_some_and(|space| space.walls[0].is_none());
        let mut state = System::new(&model)?.initial_state();
        let mut field = self.refined(drawing, periodic);
        if periodic {
            // These equations keep their mean, and it is zero in all the data.
            let mean = field.iter().sum::<f64>() / field.len() as f64;
            field.iter_mut().for_each(|value| *value -= mean);
        }
        state[..field.len()].copy_from_slice(&field);
        course.solver.start_at(0.0, &state)?;
        course.origin = if context > 1 { self.first } else { 0.0 };
        Ok(course)
    }

    /// Linear interpolation onto the solver's grid.
    fn refined(&self, field: &[f32], periodic: bool) -> Vec<f64> {
        let (n, stride) = (self.kept, self.solved / self.kept);
        let stretch = |line: &[f64]| -> Vec<f64> {
            let value = |index: usize| {
                let (left, share) = (index / stride, (index % stride) as f64 / stride as f64);
                let right = if periodic { (left + 1) % n } else { (left + 1).min(n - 1) };
                line[left] + share * (line[right] - line[left])
            };
            (0..self.solved).map(value).collect()
        };
        let mut field: Vec<f64> = field.iter().map(|&value| value.into()).collect();
        for _ in 0..self.dimensions {
            // Each pass stretches the last axis, and makes it the first.
            let lines: Vec<Vec<f64>> = field.chunks(n).map(stretch).collect();
            field = (0..self.solved).flat_map(|index| lines.iter().map(move |line| line[index])).collect();
        }
        field
    }

    /// What solves the equation's linear part alone, on the data's grid.
    pub(super) fn linear_part(&self) -> Result<Course> {
        let mut model = self.model(0, self.kept)?;
        model.states.iter_mut().for_each(|state| state.rate = 0.0.into());
        model.states[0].rate = formula(self.linear)?;
        self.course(&model, Options { tolerance: Some(1e-5), ..Options::default() }, self.kept)
    }
}

/// A solver that hands out frames.
pub struct Course {
    solver: Solver,
    /// The solver's cells that the data keep.
    cells: Vec<usize>,
    spacing: f64,
    /// The time of the first frame, and how many have been taken.
    origin: f64,
    taken: usize,
}

impl Course {
    pub fn take(&mut self, frames: usize) -> Result<Vec<f32>> {
        let mut values = Vec::with_capacity(frames * self.cells.len());
        for _ in 0..frames {
            let state = self.solver.sample(self.origin + self.taken as f64 * self.spacing)?.state;
            values.extend(self.cells.iter().map(|&cell| state[cell] as f32));
            self.taken += 1;
        }
        Ok(values)
    }

    /// Starts again from a frame on the solver's own grid. The next frame taken is the one after it.
    pub(super) fn restart(&mut self, time: f64, frame: &[f32]) -> Result<()> {
        let mut state = self.solver.system_mut().initial_state();
        state.iter_mut().zip(frame).for_each(|(cell, &value)| *cell = value.into());
        (self.origin, self.taken) = (time, 1);
        Ok(self.solver.start_at(time, &state)?)
    }
}
