//! What a training run has to work with, and how it makes each kind of stage from that.

use std::rc::Rc;

use super::coarse;
use super::plan::Effort;
use super::stage::{Enough, Running};
use crate::data::Dataset;
use crate::gradient::Method;
use crate::learn::adjoint::Adjoint;
use crate::learn::optimise::{Adam, Lbfgs, Levenberg, Minimiser, Objective, Prior};
use crate::learn::pretrain::collocation::{match_guess, match_slopes};
use crate::learn::pretrain::regression::Regression;
use crate::learn::pretrain::survey::{Snapshot, survey};
use crate::learn::problem::Problem;
use crate::learn::shooting::{Ground, Shooting, Span};
use crate::learn::tracks::Tracks;
use crate::learn::{Initialisation, LearnError, Optimiser, Settings, Stage, Strategy, prepare, score};
use crate::model::Model;
use crate::solve::Options;

/// A network whose scaled loss is this small is as good as the solver's accuracy warrants.
pub const EXACT: f64 = 1e-7;
/// The largest scaled loss that is ever settled for, when more would take long.
pub const TOLERABLE: f64 = 1e-3;
/// With fewer unknowns than this, the fine grid's own derivatives are cheap enough.
const FEWEST_FOR_COARSE: usize = 8;
/// With more numbers than this in the tangents, a backward pass gives a gradient sooner.
const MOST_TANGENTS: usize = 2000;

/// A stage that goes through the solver.
#[derive(Clone, Copy)]
pub struct Job {
    pub stage: Stage,
    pub span: Span,
    pub effort: Effort,
    /// Whether to move only the last layers, since a large field's derivatives are dear.
    pub is_frugal: bool,
}

pub struct Workshop {
    pub settings: Settings,
    pub fine: Ground,
    pub coarse: Option<Ground>,
    pub values: usize,
    pub baseline_loss: f64,
    /// Taken on [`Self::near`].
    snapshots: Vec<Snapshot>,
}

impl Workshop {
    pub fn new(model: &Model, data: &Dataset, settings: &Settings) -> Result<Self, LearnError> {
        if !(settings.learning_rate > 0.0 && settings.learning_rate.is_finite()) {
            return Err(LearnError::Input(format!(
                "the learning rate must be above zero, not {}",
                settings.learning_rate
            )));
        }
        let (mut model, data) = (prepare::untrained(model, settings)?, Rc::new(data.clone()));
        let problem = Rc::new(Problem::new(&model, data.clone())?);
        let fine = Ground { tracks: Rc::new(Tracks::new(&problem)), problem: problem.clone() };
        let may_coarsen = settings.strategy == Strategy::Automatic && problem.shared.len() >= FEWEST_FOR_COARSE;
        let points = may_coarsen.then(|| coarse::resolving_points(&fine)).flatten();
        let coarsen = |problem: &Problem| points.as_ref().map_or(Ok(None), |points| coarse::coarsen(problem, points));
        let mut workshop = Self {
            settings: settings.clone(),
            coarse: coarsen(&problem)?,
            values: score::value_count(&problem),
            baseline_loss: score::baseline_loss(&problem),
            snapshots: Vec::new(),
            fine,
        };
        if !workshop.baseline_loss.is_finite() {
            return Err(LearnError::Input(
                "the data hold values too large to square; give them in larger units".into(),
            ));
        }
        if !problem.has_networks() {
            return Ok(workshop);
        }
        workshop.snapshots = survey(workshop.near(), &problem.unknowns(&[]));
        if settings.normalise {
            prepare::normalise(&mut model, workshop.near(), &workshop.snapshots);
            workshop.fine.problem = Rc::new(Problem::new(&model, data)?);
            workshop.coarse = coarsen(&workshop.fine.problem)?;
        }
        if settings.initialisation == Initialisation::Guess {
            // A mistake in the guess is bad input, to be refused before training starts.
            match_guess(&workshop.near().problem, &workshop.snapshots, &problem.unknowns(&[]), &settings.guess)?;
        }
        Ok(workshop)
    }

    /// The cheapest ground, on which the whole run is approached.
    pub fn near(&self) -> &Ground {
        self.coarse.as_ref().unwrap_or(&self.fine)
    }

    /// A stage that needs no solver, if the data give it anything to go on.
    /// When it `is_again`, what the first round could not match is taken for an error in the slopes.
    pub fn pretraining(&mut self, stage: Stage, is_again: bool, unknowns: &[f64], prior: &Prior) -> Option<Running> {
        if self.snapshots.is_empty() {
            self.snapshots = survey(self.near(), unknowns);
        }
        let problem = &self.near().problem;
        let examples = match stage {
            Stage::Guess => match_guess(problem, &self.snapshots, unknowns, &self.settings.guess).ok()?,
            _ => Some(match_slopes(problem, &self.snapshots, unknowns, is_again))
                .filter(|examples| !examples.is_empty())?,
        };
        let objective = Regression::new(problem, examples, prepare::movable(problem, false));
        let enough = Enough { iterations: 80, cost: EXACT, window: 4, gain: 0.05 };
        Some(Running::new(stage, Box::new(objective), Box::new(Levenberg::new(prior.clone())), enough))
    }

    pub fn solving(&self, ground: &Ground, Job { stage, span, effort, is_frugal }: Job, prior: &Prior) -> Running {
        let every = || (0..ground.problem.shared.len()).collect();
        // A first-order method needs this many times the iterations.
        let (minimiser, shared, patience): (Box<dyn Minimiser>, _, _) = match self.settings.optimiser {
            Optimiser::LevenbergMarquardt => {
                let minimiser = Levenberg::new(prior.clone());
                let minimiser = if effort == Effort::Polish { minimiser.undamped() } else { minimiser };
                (Box::new(minimiser), prepare::movable(&ground.problem, is_frugal), 1)
            }
            Optimiser::Lbfgs => (Box::new(Lbfgs::default()), every(), 6),
            Optimiser::Adam => (Box::new(Adam::new(self.settings.learning_rate)), every(), 15),
        };
        let mut enough = self.enough(effort);
        if is_frugal {
            enough.window = 2;
        }
        (enough.iterations, enough.window) = (enough.iterations.saturating_mul(patience), enough.window * patience);
        let shooting = Shooting::new(ground, span, shared);
        let is_backward = match self.settings.gradient {
            _ if self.settings.optimiser == Optimiser::LevenbergMarquardt => false,
            Some(method) => method != Method::Forward,
            None => ground.problem.shared.len() * ground.problem.system.size() > MOST_TANGENTS,
        };
        let objective: Box<dyn Objective> =
            if is_backward { Box::new(Adjoint::new(shooting, self.settings.gradient)) } else { Box::new(shooting) };
        Running::new(stage, objective, minimiser, enough)
    }

    fn enough(&self, effort: Effort) -> Enough {
        let last = self.settings.iterations.map_or(150, |_| usize::MAX);
        // Fitting one more number to pure noise gains about 1/N, so less than that is no evidence of progress.
        let insignificant = (1.0 / self.values as f64).clamp(0.004, 0.02);
        let solver_error = Options::default().limits(&self.fine.problem.system).tolerance.powi(2);
        match effort {
            Effort::Brief => Enough { iterations: 12, cost: 1e-5, window: 3, gain: 0.1 },
            Effort::Thorough => Enough { iterations: 40, cost: 0.3 * EXACT, window: 4, gain: 0.05 },
            Effort::Polish if self.fine.problem.has_networks() => {
                Enough { iterations: 12, cost: 0.0, window: 2, gain: 0.05 }
            }
            Effort::Polish => Enough { iterations: 10, cost: solver_error, window: 1, gain: 0.01 / self.values as f64 },
            Effort::Final if !self.settings.regularise => Enough { iterations: last, cost: 0.0, window: 10, gain: 0.0 },
            Effort::Final if self.fine.problem.has_networks() => {
                Enough { iterations: last, cost: 0.0, window: 4, gain: insignificant }
            }
            Effort::Final => Enough { iterations: last, cost: solver_error, window: 2, gain: 1e-7 },
        }
    }
}
