//! Trajectories from the gallery's model files and our own solver.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Layout, Task};
use crate::formula;
use crate::model::{Formula, Model, gallery};
use crate::operators::{OperatorError, Result};
use crate::solve::{Options, Solver, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Training,
    Test,
}

/// How a gallery model is changed to give a task's data. Its first state is the field to predict.
pub struct Recipe {
    model: &'static str,
    /// The name of that field, for labels.
    pub field: &'static str,
    pub length: f64,
    dimensions: usize,
    /// Points along each axis in the solve, and in the data.
    solved: usize,
    stored: usize,
    /// Each is drawn uniformly from its range.
    parameters: &'static [(&'static str, f64, f64)],
    initial: Option<&'static str>,
    /// The field's rate without its nonlinear terms.
    linear: &'static str,
    /// The time of the first frame, and between frames.
    first: f64,
    pub spacing: f64,
    pub frames: usize,
    /// Training and test trajectories, and the solver's tolerance for each.
    counts: [usize; 2],
    tolerances: [f64; 2],
    /// The size of a typical start, as the range to draw one in.
    pub drawing: (f64, f64),
}

const BURGERS: Recipe = Recipe {
    model: "burgers",
    field: "u",
    length: std::f64::consts::TAU,
    dimensions: 1,
    solved: 256,
    stored: 128,
    parameters: &[("nu", 0.1, 0.1)],
    initial: Some("randomfield(25, 5, 2)"),
    linear: "nu*dxx(u)",
    first: 0.0,
    spacing: 1.0,
    frames: 2,
    counts: [1000, 200],
    tolerances: [1e-5, 1e-5],
    drawing: (-1.5, 1.5),
};

const KDV: Recipe = Recipe {
    model: "kdv",
    length: 1.0,
    solved: 64,
    stored: 64,
    parameters: &[],
    initial: Some("randomfield(49, 7, 2.5)"),
    linear: "-dxxx(u)",
    counts: [160, 12],
    // Its fast waves make tight solves slow, and only the test has to resolve the tiny nonlinear part.
    tolerances: [1e-4, 1e-5],
    drawing: (-0.7, 0.7),
    ..BURGERS
};

const KS: Recipe = Recipe {
    model: "ks",
    length: 64.0,
    solved: 128,
    parameters: &[("nu", 1.0, 1.0)],
    initial: None,
    linear: "-dxx(u) - nu*dxxxx(u)",
    first: 200.0,
    frames: 101,
    counts: [48, 8],
    drawing: (-3.0, 3.0),
    ..BURGERS
};

const NAVIER_STOKES: Recipe = Recipe {
    model: "navier-stokes",
    field: "w",
    length: 1.0,
    dimensions: 2,
    solved: 64,
    stored: 32,
    parameters: &[("nu", 1e-3, 1e-3), ("stirring", 0.1, 0.1)],
    initial: None,
    linear: "nu*lap(w) + f",
    first: 1.0,
    spacing: 1.0,
    frames: 20,
    counts: [128, 24],
    tolerances: [2e-4, 2e-5],
    drawing: (-0.7, 0.7),
};

const CURING: Recipe = Recipe {
    model: "curing",
    field: "T",
    length: 10.0,
    dimensions: 1,
    // A pulsating front needs cells of 5 µm.
    solved: 2048,
    stored: 256,
    parameters: &[("T_0", 0.0, 30.0), ("alpha_0", 0.01, 0.1)],
    initial: None,
    linear: "0.15e6/(980*1600)*lap(T)",
    first: 0.04,
    spacing: 0.04,
    frames: 110,
    counts: [24, 6],
    tolerances: [1e-3, 1e-3],
    drawing: (0.0, 30.0),
};

impl Task {
    /// `None` for the epidemic, which is no field equation.
    pub fn recipe(self) -> Option<&'static Recipe> {
        [&BURGERS, &KDV, &KS, &NAVIER_STOKES, &CURING].get(self as usize).copied()
    }
}

fn formula(text: &str) -> Result<Formula> {
    formula::parse(text).map(Formula::from).map_err(|error| OperatorError::Failed(error.to_string()))
}

impl Recipe {
    pub fn count(&self, part: Part) -> usize {
        self.counts[part as usize]
    }

    /// Of frames with `refinement` times the usual points along each axis.
    pub fn layout(&self, refinement: usize) -> Layout {
        Layout { fields: 1, axes: vec![self.stored * refinement; self.dimensions] }
    }

    pub fn time(&self, frame: usize) -> f64 {
        self.first + frame as f64 * self.spacing
    }

    pub(super) fn summary(&self) -> String {
        let [training, test] = self.counts;
        let grid = |points: usize| vec![points.to_string(); self.dimensions].join(" × ");
        let (solved, stored) = (grid(self.solved), grid(self.stored));
        format!("Simulated: {training} training and {test} test runs, solved on {solved} points and kept on {stored}.")
    }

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

    fn course(&self, model: &Model, tolerance: f64, kept: usize) -> Result<Course> {
        let solver = Solver::new(System::new(model)?, Options { tolerance: Some(tolerance), ..Options::default() });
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
        let kept = self.stored * refinement;
        let model = self.model(2 * index as u64 + part as u64, self.solved.max(kept))?;
        let mut course = self.course(&model, self.tolerances[part as usize], kept)?;
        course.solver.start()?;
        course.origin = self.first;
        course.take(self.frames)
    }

    /// A run from a field given on the data's grid, which is its first frame unless the task's frames start later.
    pub fn from_drawing(&self, drawing: &[f32], context: usize) -> Result<Course> {
        let model = self.model(1, self.solved)?;
        let mut course = self.course(&model, self.tolerances[Part::Training as usize], self.stored)?;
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
        let (n, stride) = (self.stored, self.solved / self.stored);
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
        let mut model = self.model(0, self.stored)?;
        model.states.iter_mut().for_each(|state| state.rate = 0.0.into());
        model.states[0].rate = formula(self.linear)?;
        self.course(&model, 1e-5, self.stored)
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
