//! What each field task's data are.

use super::{Layout, Task};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Training,
    Test,
}

/// How a gallery model is changed to give a task's data. Its first state is the field to predict.
pub struct Recipe {
    pub(super) model: &'static str,
    /// The name of that field, for labels.
    pub field: &'static str,
    pub length: f64,
    pub(super) dimensions: usize,
    /// Points along each axis in the solve, and in the data.
    pub(super) solved: usize,
    pub(super) kept: usize,
    /// Each is drawn uniformly from its range.
    pub(super) parameters: &'static [(&'static str, f64, f64)],
    pub(super) initial: Option<&'static str>,
    /// The field's rate without its nonlinear terms.
    pub(super) linear: &'static str,
    /// The time of the first frame, and between frames.
    pub(super) first: f64,
    pub spacing: f64,
    pub frames: usize,
    /// Training and test trajectories, and the solver's tolerance for each.
    pub(super) counts: [usize; 2],
    pub(super) tolerances: [f64; 2],
    pub(super) longest_step: Option<f64>,
    /// For a set that is slow to solve, and so comes ready-made: the step to which its values are rounded.
    pub(super) rounding: Option<f32>,
    /// The size of a typical start, as the range to draw one in.
    pub drawing: (f64, f64),
}

const BURGERS: Recipe = Recipe {
    model: "burgers",
    field: "u",
    length: std::f64::consts::TAU,
    dimensions: 1,
    solved: 256,
    kept: 128,
    parameters: &[("nu", 0.1, 0.1)],
    initial: Some("randomfield(25, 5, 2)"),
    linear: "nu*dxx(u)",
    first: 0.0,
    spacing: 1.0,
    frames: 2,
    counts: [1000, 200],
    tolerances: [1e-5, 1e-5],
    longest_step: None,
    rounding: None,
    drawing: (-1.5, 1.5),
};

const KDV: Recipe = Recipe {
    model: "kdv",
    length: 1.0,
    solved: 64,
    kept: 64,
    parameters: &[],
    initial: Some("randomfield(49, 7, 2.5)"),
    linear: "-dxxx(u)",
    // A shifted copy teaches an FNO nothing, so with a few hundred runs it learns them by heart.
    counts: [1000, 100],
    // Over equal steps the errors in its fast waves cancel, to 1e-4. As many adaptive steps leave up to 5e-3.
    tolerances: [0.1, 0.1],
    longest_step: Some(2.5e-4),
    rounding: Some(1.0 / 8192.0),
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
    kept: 32,
    parameters: &[("nu", 1e-3, 1e-3), ("stirring", 0.1, 0.1)],
    initial: None,
    linear: "nu*lap(w) + f",
    first: 1.0,
    spacing: 1.0,
    frames: 20,
    counts: [128, 24],
    tolerances: [2e-4, 2e-5],
    longest_step: None,
    rounding: Some(1.0 / 1024.0),
    drawing: (-0.7, 0.7),
};

const CURING: Recipe = Recipe {
    model: "curing",
    field: "T",
    length: 10.0,
    dimensions: 1,
    // A pulsating front needs cells of 5 µm.
    solved: 2048,
    kept: 256,
    parameters: &[("T_0", 0.0, 30.0), ("alpha_0", 0.01, 0.1)],
    initial: None,
    linear: "0.15e6/(980*1600)*lap(T)",
    first: 0.04,
    spacing: 0.04,
    frames: 110,
    counts: [32, 12],
    tolerances: [1e-3, 1e-3],
    longest_step: None,
    rounding: Some(1.0 / 64.0),
    drawing: (0.0, 30.0),
};

impl Task {
    /// `None` for the epidemic, which is no field equation.
    pub fn recipe(self) -> Option<&'static Recipe> {
        [&BURGERS, &KDV, &KS, &NAVIER_STOKES, &CURING].get(self as usize).copied()
    }

    /// Whether its data come ready-made, in `www/operators`.
    pub fn has_set(self) -> bool {
        self.recipe().is_some_and(|recipe| recipe.rounding.is_some())
    }
}

impl Recipe {
    pub fn count(&self, part: Part) -> usize {
        self.counts[part as usize]
    }

    /// Of frames with `refinement` times the usual points along each axis.
    pub fn layout(&self, refinement: usize) -> Layout {
        Layout { fields: 1, axes: vec![self.kept * refinement; self.dimensions] }
    }

    pub fn time(&self, frame: usize) -> f64 {
        self.first + frame as f64 * self.spacing
    }

    pub(super) fn summary(&self) -> String {
        let [training, test] = self.counts;
        let grid = |points: usize| vec![points.to_string(); self.dimensions].join("×");
        let (solved, kept) = (grid(self.solved), grid(self.kept));
        format!("Simulated: {training} training and {test} test runs, solved on {solved} points and kept on {kept}.")
    }
}
