//! A filling of the unknown terms, set against the data through the solver.

use std::rc::Rc;

use super::findings::Candidate;
use super::tree::{Key, Sum};
use crate::data::Dataset;
use crate::formula::{Expr, Kind, rounded};
use crate::learn::optimise::{Levenberg, Minimiser, Objective, Prior};
use crate::learn::problem::Problem;
use crate::learn::score::Judge;
use crate::learn::shooting::{Ground, Shooting, Span};
use crate::learn::tracks::Tracks;
use crate::learn::{Fit, LearnError, fit};
use crate::model::{Model, Parameter};
use crate::solve::Options;

/// More rows than this change no choice of formula.
const ROWS: usize = 20_000;
const MAX_ITERATIONS: usize = 30;
/// The work of a solve that takes about a millisecond.
const QUICK_WORK: f64 = 1e6;
/// Significant digits to try, until rounding no longer shows in the loss.
const DIGITS: [usize; 3] = [5, 7, 10];

/// A term to find.
pub struct Unknown {
    pub name: String,
    pub inputs: Vec<String>,
}

/// What every trial shares.
pub struct Setting {
    pub unknowns: Vec<Unknown>,
    pub data: Rc<Dataset>,
    pub tracks: Rc<Tracks>,
    /// Scaled losses below this are the error of a solver, ours or the one that made the data.
    pub floor: f64,
    /// How many values a comparison rests on.
    pub values: usize,
    /// Whether a solve is so cheap that many formulas can be refitted.
    pub is_quick: bool,
    /// The parameters that the user fits.
    fitted: usize,
}

/// A model with its fitted first values.
#[derive(Clone)]
pub struct Filling {
    pub model: Model,
    pub starts: Vec<Vec<f64>>,
}

/// Formulas whose constants were fitted to the data.
#[derive(Clone)]
pub struct Trial {
    pub formulas: Vec<Sum>,
    /// Its constants are parameters here.
    pub filling: Filling,
    /// The mean square of the scaled residuals that were minimised.
    pub cost: f64,
    /// Between neighbouring residuals.
    pub correlation: f64,
    /// How many numbers were fitted.
    pub freedom: usize,
    pub candidate: Candidate,
}

pub fn complexity(formulas: &[Sum]) -> usize {
    formulas.iter().map(Sum::complexity).sum()
}

pub fn replaced(formulas: &[Sum], term: usize, formula: Sum) -> Vec<Sum> {
    let mut formulas = formulas.to_vec();
    formulas[term] = formula;
    formulas
}

pub fn keys(formulas: &[Sum]) -> Vec<Key> {
    formulas.iter().map(Sum::key).collect()
}

impl Setting {
    pub fn new(fit: &Fit, data: &Dataset) -> Result<Self, LearnError> {
        let networks = fit.model.learn.networks.iter();
        let unknowns = networks.flat_map(|network| {
            network.outputs.iter().map(|name| Unknown { name: name.clone(), inputs: network.inputs.clone() })
        });
        let data = Rc::new(data.clone());
        let problem = Rc::new(Problem::new(&fit.model, data.clone())?);
        let mut judge = Judge::new(&problem);
        judge.score(&problem.unknowns(&fit.starts));
        let tolerance = Options::default().limits(&problem.system).tolerance;
        Ok(Self {
            unknowns: unknowns.collect(),
            tracks: Rc::new(Tracks::new(&problem)),
            floor: (30.0 * tolerance).clamp(1e-4, 3e-3).powi(2),
            values: (fit.values as f64 * (ROWS as f64 / data.rows() as f64).min(1.0)) as usize,
            is_quick: judge.last_work < QUICK_WORK,
            fitted: fit.model.learn.parameters.len(),
            data,
        })
    }

    pub fn ground(&self, model: &Model) -> Result<Ground, LearnError> {
        Ok(Ground { problem: Rc::new(Problem::new(model, self.data.clone())?), tracks: self.tracks.clone() })
    }

    pub fn short_leg(&self) -> f64 {
        2.0 * self.tracks.pace
    }

    /// Whole runs, or legs of this length that each start on the data.
    pub fn span(leg: Option<f64>) -> Span {
        Span { leg, rows: ROWS, ..Span::WHOLE }
    }

    pub fn cost(&self, filling: &Filling, leg: Option<f64>) -> f64 {
        let cost = |ground: Ground| {
            Shooting::new(&ground, Self::span(leg), Vec::new()).cost(&ground.problem.unknowns(&filling.starts)).ok()
        };
        self.ground(&filling.model).ok().and_then(cost).filter(|cost| cost.is_finite()).unwrap_or(f64::INFINITY)
    }

    /// The filling's model, in which only the user's parameters are fitted.
    pub fn with_fixed_constants(&self, filling: &Filling) -> Model {
        let mut model = filling.model.clone();
        model.learn.parameters.truncate(self.fitted);
        model
    }

    /// The filling's model with these formulas, whose constants become fitted parameters.
    fn model_with(&self, formulas: &[Sum], base: &Filling) -> Model {
        let mut model = base.model.clone();
        let constants = model.learn.parameters.split_off(self.fitted);
        model.parameters.retain(|parameter| !constants.contains(&parameter.name));
        model.learn.networks.clear();
        for (unknown, formula) in self.unknowns.iter().zip(formulas) {
            let expr =
                formula.spelled(&unknown.inputs, &mut |value| Expr::from(Kind::Name(add_parameter(&mut model, value))));
            model.set_term(&unknown.name, expr);
        }
        model
    }

    /// Fits the formulas' constants, the user's parameters and the first values, from those of `base`.
    /// A fit that stays far above the `rival` cost is cut short. None if the model cannot be solved.
    pub fn refit(&self, formulas: &[Sum], base: &Filling, leg: Option<f64>, rival: f64) -> Option<Trial> {
        let ground = self.ground(&self.model_with(formulas, base)).ok()?;
        let problem = &ground.problem;
        let mut unknowns = problem.unknowns(&base.starts);
        let objective = |leg| Shooting::new(&ground, Self::span(leg), (0..problem.shared.len()).collect());
        let mut whole = objective(leg);
        let mut cost = whole.cost(&unknowns).unwrap_or(f64::INFINITY);
        if leg.is_none() && !unknowns.is_empty() && cost > (3.0 * rival).max(0.02) {
            // So far off, a free run is out of phase and its slopes mislead.
            let mut closer = unknowns.clone();
            self.minimise(&mut objective(Some(self.short_leg())), &mut closer, f64::INFINITY, 0.0);
            if let Some(lower) = whole.cost(&closer).ok().filter(|lower| *lower < cost) {
                (unknowns, cost) = (closer, lower);
            }
        }
        if !unknowns.is_empty() && cost.is_finite() {
            cost = self.minimise(&mut whole, &mut unknowns, cost, rival);
        }
        cost.is_finite().then(|| self.trial(formulas, &ground, &unknowns, cost, leg.is_some()))
    }

    fn minimise(&self, objective: &mut Shooting, unknowns: &mut Vec<f64>, mut cost: f64, rival: f64) -> f64 {
        let mut minimiser = Levenberg::new(free(unknowns)).undamped();
        for _ in 0..MAX_ITERATIONS {
            let Ok(Some(progress)) = minimiser.iterate(objective, unknowns) else { break };
            cost = progress.cost;
            let is_settled = progress.gain * (self.values as f64) < 0.05
                || cost < 1e-6 * self.floor
                || cost < self.floor && progress.gain < 0.5;
            let is_hopeless = cost * (1.0 - progress.gain).powi(8) > 1.5 * rival.max(self.floor);
            if is_settled || is_hopeless {
                break;
            }
        }
        cost
    }

    fn trial(&self, formulas: &[Sum], ground: &Ground, unknowns: &[f64], cost: f64, on_legs: bool) -> Trial {
        let problem = &ground.problem;
        let model = problem.model_with(unknowns);
        let mut judge = Judge::new(problem);
        let values: Vec<f64> = problem.shared.iter().map(|&(index, _)| model.parameters[index].value).collect();
        let mut formulas = formulas.to_vec();
        formulas
            .iter_mut()
            .flat_map(Sum::constants_mut)
            .zip(&values[self.fitted..])
            .for_each(|(constant, value)| *constant = *value);

        let mut rounded = |digits| {
            let mut unknowns = unknowns.to_vec();
            for index in self.fitted..values.len() {
                unknowns[index] = rounded(values[index], digits) / problem.shared[index].1;
            }
            (digits, judge.score(&unknowns))
        };
        let tolerable = if on_legs { f64::INFINITY } else { 1.01 * cost + 0.01 * self.floor };
        let mut shown = rounded(DIGITS[0]);
        for digits in &DIGITS[1..] {
            if shown.1.scaled_loss > tolerable {
                shown = rounded(*digits);
            }
        }
        let (digits, score) = shown;

        let start = |run| {
            (0..problem.own_count()).map(|column| problem.first_value(unknowns, run, column).unwrap_or(0.0)).collect()
        };
        let starts: Vec<Vec<f64>> = (0..self.data.runs.len()).map(start).collect();
        let errors =
            if self.fitted > 0 { fit::standard_errors(ground, unknowns, &free(unknowns)) } else { Default::default() };
        let spelled = |(unknown, formula): (&Unknown, &Sum)| {
            (unknown.name.clone(), formula.clone().tidied().rounded(&unknown.inputs, digits).to_string())
        };
        let candidate = Candidate {
            formulas: self.unknowns.iter().zip(&formulas).map(spelled).collect(),
            complexity: complexity(&formulas),
            loss: score.loss,
            held_out_loss: score.held_out_loss,
            scaled_loss: score.scaled_loss,
            parameters: model.learn.parameters.iter().cloned().zip(values).take(self.fitted).collect(),
            standard_errors: errors.into_iter().take(self.fitted).collect(),
            initial: if starts.len() == 1 {
                self.data.states.iter().cloned().zip(starts[0].clone()).collect()
            } else {
                Vec::new()
            },
            starts: starts.clone(),
        };
        Trial {
            formulas,
            filling: Filling { model, starts },
            cost,
            // The residuals of a leg share the noise of its start.
            correlation: if on_legs { 0.5 } else { score.correlation },
            freedom: unknowns.len(),
            candidate,
        }
    }
}

fn free(unknowns: &[f64]) -> Prior {
    Prior { centres: vec![0.0; unknowns.len()], precisions: vec![0.0; unknowns.len()] }
}

/// Adds a fitted parameter. Its name has a space, so that no user's can be the same.
pub fn add_parameter(model: &mut Model, value: f64) -> String {
    let name = format!("constant {}", model.parameters.len());
    model.parameters.push(Parameter::new(&name, value));
    model.learn.parameters.push(name.clone());
    name
}
