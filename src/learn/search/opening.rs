//! Turning a task into a stage that the problem can afford, or passing over it.

use rand::RngExt;

use super::plan::{self, Effort, Task};
use super::stage::Running;
use super::workshop::{Job, TOLERABLE};
use super::{Search, coarse};
use crate::learn::optimise::Objective;
use crate::learn::shooting::{Shooting, Span, work_of_evaluation};
use crate::learn::{Optimiser, Stage, Strategy, prepare};

/// From a free run with a scaled loss below this, the whole run is fitted directly.
const WITHIN_REACH: f64 = 0.01;
/// The work of an iteration that is hardly noticed, of one that is, and of one that is not worth waiting for.
const SHORT_WORK: f64 = 2e8;
const DEAR_WORK: f64 = 5e8;
const LONG_WORK: f64 = 1e10;
const FEWEST_LEGS: f64 = 6.0;
const SCATTERED_POINTS: usize = 40;

fn whole(effort: Effort) -> Job {
    Job { stage: Stage::Whole, span: plan::WHOLE, effort, is_frugal: false }
}

impl Search {
    pub(super) fn open(&mut self, task: Task) -> Option<Running> {
        let job = match task {
            Task::Reseed => {
                let (problem, settings) = (&self.workshop.fine.problem, &self.workshop.settings);
                self.unknowns = prepare::first_unknowns(problem, settings.initialisation, &mut self.random);
                self.prior = prepare::prior(problem, &self.unknowns, settings.regularise);
                return None;
            }
            Task::Scatter => {
                self.scatter();
                return None;
            }
            Task::Guess | Task::Collocate | Task::Recollocate => {
                let stage = if task == Task::Guess { Stage::Guess } else { Stage::Collocation };
                return self.workshop.pretraining(stage, task == Task::Recollocate, &self.unknowns, &self.prior);
            }
            Task::Approach(span, effort) => return self.open_approach(span, effort),
            Task::Correct => return self.open_correction(),
            Task::Adjust => self.exceeds(DEAR_WORK).then_some(Job { is_frugal: true, ..whole(Effort::Thorough) })?,
            Task::Conclude => {
                let score = self.judge.score(&self.unknowns);
                let is_done = (score.is_noise() && self.exceeds(DEAR_WORK))
                    || (score.scaled_loss < TOLERABLE && self.exceeds(LONG_WORK));
                (!is_done).then_some(whole(Effort::Final))?
            }
            Task::Polish => Job { span: plan::polish(&self.workshop.fine.problem), ..whole(Effort::Polish) },
        };
        Some(self.workshop.solving(&self.workshop.fine, job, &self.prior))
    }

    fn open_approach(&mut self, span: Span, effort: Effort) -> Option<Running> {
        let stage = match span {
            Span { horizon: ..1.0, .. } => Stage::Horizon,
            Span { leg: Some(_), .. } => Stage::Shooting,
            _ => Stage::Coarse,
        };
        if self.workshop.settings.strategy == Strategy::Automatic
            && stage != Stage::Coarse
            && self.free_cost() < WITHIN_REACH
        {
            return None;
        }
        let is_frugal = self.workshop.coarse.is_none() && self.exceeds(DEAR_WORK);
        let job = Job { stage, span: self.affordable(span, is_frugal), effort, is_frugal };
        Some(self.workshop.solving(self.workshop.near(), job, &self.prior))
    }

    fn open_correction(&mut self) -> Option<Running> {
        let (score, before) = (self.judge.score(&self.unknowns), self.corrected_from);
        if score.scaled_loss > before {
            self.unknowns.clone_from(&self.entry);
        }
        let workshop = &self.workshop;
        let corrected =
            || coarse::corrected(&workshop.fine.problem, &self.judge.misfits, workshop.near(), &self.unknowns);
        let Some(ground) = (score.scaled_loss < 0.8 * before).then(corrected).flatten() else {
            // The fine grid's own derivatives are dear, and could only fit the noise.
            self.tasks.retain(|&task| task == Task::Conclude && !score.is_noise());
            return None;
        };
        self.corrected_from = score.scaled_loss;
        Some(workshop.solving(&ground, Job { stage: Stage::Coarse, ..whole(Effort::Thorough) }, &self.prior))
    }

    /// Each parameter is tried at up to a hundred times more or less than its value.
    fn scatter(&mut self) {
        let ground = self.workshop.near();
        let mut objective = Shooting::new(ground, plan::short_legs(ground), Vec::new());
        let (centre, mut least) = (self.unknowns.clone(), f64::INFINITY);
        // Solving the centre first tells the objective how many steps are usual.
        let _ = objective.cost(&centre);
        for _ in 0..SCATTERED_POINTS {
            let mut point = centre.clone();
            for unknown in &mut point[..ground.problem.parameter_count()] {
                let size = if *unknown == 0.0 { self.random.random_range(-1.0..1.0) } else { *unknown };
                *unknown = size * 10_f64.powf(self.random.random_range(-2.0..2.0));
            }
            if let Some(cost) = objective.cost(&point).ok().filter(|cost| *cost < least) {
                (self.unknowns, least) = (point, cost);
            }
        }
        self.spent += objective.work();
    }

    /// Whether the default recipe is training a network in a field whose Jacobian takes more than this work.
    fn exceeds(&mut self, work: f64) -> bool {
        let (problem, settings) = (&self.workshop.fine.problem, &self.workshop.settings);
        let is_default =
            (settings.strategy, settings.optimiser) == (Strategy::Automatic, Optimiser::LevenbergMarquardt);
        is_default && problem.has_networks() && problem.space().is_some() && {
            self.judge.score(&self.unknowns);
            self.judge.last_work * self.jacobian_in_solves(false) > work
        }
    }

    fn jacobian_in_solves(&self, is_frugal: bool) -> f64 {
        let problem = &self.workshop.fine.problem;
        work_of_evaluation(problem, prepare::movable(problem, is_frugal).len()) / work_of_evaluation(problem, 0)
    }

    /// The span with so few of its legs that an iteration stays short. A few are solved to see what they cost.
    pub(super) fn affordable(&mut self, span: Span, is_frugal: bool) -> Span {
        let (problem, Some(leg), None) = (&self.workshop.fine.problem, span.leg, &self.workshop.coarse) else {
            return span;
        };
        let legs: f64 = (0..problem.data.runs.len()).map(|run| span.horizon * problem.span(run) / leg).sum();
        let (fewest, before) = ((FEWEST_LEGS / legs).min(1.0), self.spent);
        if fewest < 1.0 {
            self.cost(Span { solved: fewest, ..span }, &self.unknowns.clone());
        }
        let work = (self.spent - before) / fewest * self.jacobian_in_solves(is_frugal);
        Span { solved: (SHORT_WORK / work).max(fewest).min(1.0), ..span }
    }
}
