//! One derivative by every method, each checked against finite differences.

use std::error::Error;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::source;
use crate::{
    data::Dataset,
    formula::extent,
    gradient::{Differentiator, GradientError, Method, Outcome, Question},
    learn::{Settings, Trainer, small_run, synthetic},
    model::{Model, Time},
    solve::{Options, SolveError, Solver, System, Wrt},
};

/// A quick method is repeated for this long.
const TIMING_SECONDS: f64 = 0.06;
const TICK_SECONDS: f64 = 1e-3;
const MOST_ADJOINT_POINTS: usize = 20_000;

/// What to differentiate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A state's value at a time or else at the end, or its mean for a field, by a parameter.
    State { of: String, wrt: String, at: Option<f64> },
    /// The training loss by every weight: those in the file, or else random ones.
    Loss,
}

#[derive(Serialize, Deserialize)]
pub struct Reference {
    pub finite_difference: f64,
    /// How many derivatives each method gives.
    pub directions: usize,
    pub end: f64,
    pub note: Option<String>,
}

pub struct Inquiry {
    target: Target,
    methods: std::array::IntoIter<Method, 6>,
}

enum Target {
    State(Question),
    Loss(Loss),
}

impl Inquiry {
    pub fn new(text: &str, subject: &Subject) -> Result<(Self, Reference), Box<dyn Error>> {
        let whole = Model::parse(text)?;
        let small = small_run(&whole)?;
        let note = small.as_ref().and_then(source::describe);
        let mut model = small.unwrap_or(whole);
        let (finite_difference, directions, target) = match subject {
            Subject::State { of, wrt, at } => {
                let Time { start, end, .. } = model.time;
                model.time.end = at.filter(|&at| at > start).map_or(end, |at| at.min(end));
                let question = Question::new(&model, of, wrt)?;
                (question.finite_difference()?, 1, Target::State(question))
            }
            Subject::Loss => {
                let loss = Loss::new(&model)?;
                (loss.finite_difference()?, loss.weights.len(), Target::Loss(loss))
            }
        };
        Ok((
            Self { target, methods: Method::ALL.into_iter() },
            Reference { finite_difference, directions, end: model.time.end, note },
        ))
    }

    fn answer(&self, method: Method) -> Result<Outcome, GradientError> {
        match &self.target {
            Target::State(question) => timed(|traced| question.answer(method, traced)),
            Target::Loss(loss) => {
                let wrt = loss.weights.clone().map(Wrt::Coefficient).collect();
                let options = Options { wrt, tolerance: loss.system.time.tolerance, ..Options::default() };
                let mut differentiator = Differentiator::new(loss.system.clone(), method, options);
                timed(|traced| loss.answer(&mut differentiator, traced))
            }
        }
    }
}

/// The traced answer, with the best time of its repeats, or their mean if that is below a browser's clock tick.
fn timed(mut answer: impl FnMut(bool) -> Result<Outcome, GradientError>) -> Result<Outcome, GradientError> {
    let mut outcome = answer(true)?;
    if outcome.seconds < TIMING_SECONDS {
        let (started, mut seconds) = (Instant::now(), Vec::new());
        while seconds.is_empty() || started.elapsed().as_secs_f64() < TIMING_SECONDS {
            seconds.push(answer(false)?.seconds);
        }
        let (best, _) = extent(seconds.iter().copied());
        outcome.seconds = if best > TICK_SECONDS { best } else { seconds.iter().sum::<f64>() / seconds.len() as f64 };
    }
    let stride = outcome.adjoint.len().div_ceil(MOST_ADJOINT_POINTS).max(1);
    outcome.adjoint = outcome.adjoint.into_iter().step_by(stride).collect();
    Ok(outcome)
}

impl Iterator for Inquiry {
    type Item = Result<Outcome, String>;

    /// The answer of each of [`Method::ALL`] in turn, or its reason for giving none.
    fn next(&mut self) -> Option<Self::Item> {
        let method = self.methods.next()?;
        Some(self.answer(method).map_err(|cause| cause.to_string()))
    }
}

/// The mean squared difference between a model with networks and its simulated data.
/// The number that is checked is the derivative as all weights move together.
struct Loss {
    system: System,
    weights: std::ops::Range<usize>,
    data: Dataset,
    fields: Vec<usize>,
    times: Vec<f64>,
}

impl Loss {
    fn new(model: &Model) -> Result<Self, Box<dyn Error>> {
        if model.learn.networks.is_empty() {
            return Err("the model has no network; blank out a term in the Learn tab".into());
        }
        let data = synthetic::make(model, &synthetic::Recipe::default())?;
        let system = if model.learn.networks.iter().all(|network| network.trained.is_some()) {
            System::new(model)?
        } else {
            System::new(&Trainer::new(model, &data, &Settings::default())?.fit_at(0).model)?
        };
        Ok(Self {
            weights: model.parameters.len()..system.coefficients().len(),
            fields: data.states.iter().filter_map(|name| model.state_index(name)).collect(),
            times: data.runs[0].frames().map(|(t, _)| t).collect(),
            system,
            data,
        })
    }

    /// Each observed entry of a sample's state, with its difference from the data.
    fn residuals(&self, sample: usize, state: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        let cells = self.system.cells();
        self.fields.iter().zip(&self.data.runs[0].values).flat_map(move |(field, values)| {
            (field * cells..)
                .zip(&values[sample * cells..][..cells])
                .map(|(entry, value)| (entry, state[entry] - value))
        })
    }

    fn count(&self) -> f64 {
        (self.data.rows() * self.fields.len()) as f64
    }

    fn answer(&self, differentiator: &mut Differentiator, traced: bool) -> Result<Outcome, GradientError> {
        differentiator.traces = traced;
        let factor = 2.0 / self.count();
        let started = Instant::now();
        let gradient = differentiator.gradient(None, &self.times, &mut |sample, state, slope| {
            self.residuals(sample, state).for_each(|(entry, residual)| slope[entry] = factor * residual);
        })?;
        let seconds = started.elapsed().as_secs_f64();
        Ok(Outcome { value: gradient.values.iter().sum(), seconds, bytes: gradient.bytes, adjoint: gradient.adjoint })
    }

    fn finite_difference(&self) -> Result<f64, SolveError> {
        const NUDGE: f64 = 1e-6;
        let loss_at = |shift: f64| {
            let mut system = self.system.clone();
            self.weights
                .clone()
                .for_each(|index| system.set_coefficient(index, self.system.coefficients()[index] + shift));
            let tolerance = Some(if system.has_space() { 1e-9 } else { 1e-12 });
            let (mut solver, mut sum) = (Solver::new(system, Options { tolerance, ..Options::default() }), 0.0);
            solver.start()?;
            for (sample, &t) in self.times.iter().enumerate() {
                sum += self
                    .residuals(sample, solver.sample(t)?.state)
                    .map(|(_, residual)| residual * residual)
                    .sum::<f64>();
            }
            Ok::<_, SolveError>(sum / self.count())
        };
        Ok((loss_at(NUDGE)? - loss_at(-NUDGE)?) / (2.0 * NUDGE))
    }
}
