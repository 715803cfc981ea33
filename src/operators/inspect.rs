//! Ways to look at a trained operator: its spectrum, its weights, a finer grid, and a race against the solver.

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::tasks::{Corpus, Layout, Part, Recipe, Task, relative_error};
use super::tensor::Waves;
use super::{Architecture, Operator, OperatorError, Result, require};

/// How many times the points along each axis a finer grid has.
pub const FINER: usize = 2;

/// The given frames, and the truth and the prediction of those after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub layout: Layout,
    pub given: Vec<f32>,
    pub truth: Vec<f32>,
    /// Empty if there is no operator yet.
    pub prediction: Vec<f32>,
    pub error: f64,
}

impl Example {
    pub fn new(layout: &Layout, given: &[f32], truth: &[f32], operator: Option<&Operator>) -> Self {
        let horizon = truth.len() / layout.values();
        let prediction =
            operator.map_or_else(Vec::new, |operator| operator.predict(&[given], layout, horizon).remove(0));
        let error = relative_error(&prediction, truth);
        Self { layout: layout.clone(), given: given.to_vec(), truth: truth.to_vec(), prediction, error }
    }
}

/// The root mean square of the truth and of the error at each wavenumber, over the test set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spectrum {
    pub truth: Vec<f64>,
    pub error: Vec<f64>,
}

impl Spectrum {
    pub fn new(corpus: &Corpus, predictions: &[Vec<f32>]) -> Self {
        let truth: Vec<f32> = corpus.windows(corpus.task.horizon()).iter().flat_map(|w| w.truth).copied().collect();
        let error: Vec<f32> = predictions.iter().flatten().zip(&truth).map(|(guess, value)| guess - value).collect();
        Self { truth: amplitudes(&truth, &corpus.layout), error: amplitudes(&error, &corpus.layout) }
    }
}

/// In 2D, summed over rings.
fn amplitudes(frames: &[f32], layout: &Layout) -> Vec<f64> {
    let (n, points) = (layout.axes[0], layout.points());
    let modes = n / 2 + 1;
    // Each wavenumber stands for its negative too.
    let waves = Waves::new(n, modes, |k| if k == 0 || 2 * k == n { 1.0 } else { 2f64.sqrt() });
    let mut power = vec![0.0; modes];
    for frame in frames.chunks(points) {
        // The coefficients of cosines and sines, and in 2D of their products.
        let mut parts = waves.analyse(frame);
        if layout.axes.len() == 2 {
            let columns: Vec<f32> = (0..parts.len()).map(|index| parts[index % n * 2 * modes + index / n]).collect();
            parts = waves.analyse(&columns);
        }
        for (index, &part) in parts.iter().enumerate() {
            let [kx, ky] = [index, index / (2 * modes)].map(|k| (k % modes) as f64);
            if let Some(ring) = power.get_mut(kx.hypot(ky).round() as usize) {
                *ring += f64::from(part).powi(2);
            }
        }
    }
    power.iter().map(|power| (power / (frames.len() * points) as f64).sqrt()).collect()
}

/// The size of one Fourier layer's weights, laid out `[x][y]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightPicture {
    /// With one axis of modes, x is the wavenumber and y the output channel. With more, both are wavenumbers.
    pub by_channel: bool,
    pub shape: (usize, usize),
    pub values: Vec<f32>,
}

/// A test run on a finer grid, and the error on the same run at the trained resolution.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refined {
    pub example: Example,
    pub usual_error: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub example: Example,
    pub solver_seconds: f64,
    pub operator_seconds: f64,
}

fn recipe(task: Task) -> Result<&'static Recipe> {
    task.recipe().ok_or_else(|| OperatorError::BadInput("counts have no equation to solve".into()))
}

impl Operator {
    /// The root mean square over whatever the picture does not show.
    pub fn weight_pictures(&self) -> Vec<WeightPicture> {
        let axes = self.design.task.layout().axes.len() + usize::from(self.design.architecture == Architecture::Fno3d);
        let mut pictures = Vec::new();
        for layer in self.network.spectral() {
            let (weights, width, modes) = (&self.weights[self.plan.range(layer.weights)], layer.width, layer.modes);
            let kept = weights.len() / (2 * width * width);
            let shape = [(modes, width), (2 * modes, modes), (2 * modes, 2 * modes)][axes - 1];
            // Negative wavenumbers are stored last, and drawn first.
            let centred = |index: usize| (index + modes) % (2 * modes);
            let mut squares = vec![0.0; shape.0 * shape.1];
            for (index, weight) in weights.iter().enumerate() {
                let mode = index % kept;
                let (x, y) = match axes {
                    1 => (mode, index / (2 * kept * width)),
                    2 => (centred(mode / modes), mode % modes),
                    _ => (centred(mode / modes / (2 * modes)), centred(mode / modes % (2 * modes))),
                };
                squares[x * shape.1 + y] += weight * weight;
            }
            let share = 2.0 * squares.len() as f32 / weights.len() as f32;
            let values = squares.iter().map(|sum| (sum * share).sqrt()).collect();
            pictures.push(WeightPicture { by_channel: axes == 1, shape, values });
        }
        pictures
    }

    /// Solves a test run again on a finer grid.
    pub fn refine(&self, series: usize, start: usize) -> Result<Refined> {
        let (task, recipe) = (self.design.task, recipe(self.design.task)?);
        let (fine, usual) = (recipe.layout(FINER), recipe.layout(1));
        let frames = recipe.trajectory(Part::Test, series, FINER)?;
        let frames = &frames[start * fine.values()..][..(task.context() + task.horizon()) * fine.values()];
        let on_usual_grid = |index: &usize| {
            let (point, n) = (index % fine.points(), fine.axes[0]);
            (point / n).is_multiple_of(FINER) && point.is_multiple_of(FINER)
        };
        let thinned: Vec<f32> = (0..frames.len()).filter(on_usual_grid).map(|index| frames[index]).collect();
        let example = |frames: &[f32], layout: &Layout| {
            let (given, truth) = frames.split_at(task.context() * layout.values());
            Example::new(layout, given, truth, Some(self))
        };
        Ok(Refined { example: example(frames, &fine), usual_error: example(&thinned, &usual).error })
    }

    /// Both start from the frames that the solver makes of a drawing, and are timed over the same span.
    pub fn race(&self, drawing: &[f32]) -> Result<Race> {
        let (task, recipe) = (self.design.task, recipe(self.design.task)?);
        let layout = task.layout();
        require(drawing.len() == layout.points(), || format!("a start needs {} values", layout.points()))?;
        let mut course = recipe.from_drawing(drawing, task.context())?;
        let given = course.take(task.context())?;
        let started = Instant::now();
        let truth = course.take(task.horizon())?;
        let solver_seconds = started.elapsed().as_secs_f64();
        let example = Example::new(&layout, &given, &truth, Some(self));
        Ok(Race { example, solver_seconds, operator_seconds: started.elapsed().as_secs_f64() - solver_seconds })
    }
}
