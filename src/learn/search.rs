//! Working through one attempt's stages, and getting round those that cannot be solved.

use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::optimise::{Objective, Prior};
use super::plan::{self, Attempt, Effort, Task};
use super::score::Judge;
use super::shooting::{Shooting, Span, work_of_evaluation};
use super::stage::{Ending, Running};
use super::workshop::{TOLERABLE, Workshop};
use super::{Initialisation, Stage, Strategy, coarse, prepare};
use crate::solve::step::largest;

/// From a free run with a scaled loss below this, the whole run is fitted directly.
const WITHIN_REACH: f64 = 0.01;
const WELL_FITTED: f64 = 0.1;
/// Only exponential growth makes a state move by this many deviations for a unit change of one unknown.
const CHAOTIC_SLOPE: f64 = 1e5;
const REDRAWS: usize = 3;
const RESCUES: usize = 10;
/// The work of an iteration that is hardly noticed, and of one that is not worth waiting for.
const SHORT_WORK: f64 = 2e8;
const LONG_WORK: f64 = 1e10;
const FEWEST_LEGS: f64 = 12.0;

pub struct Search {
    pub workshop: Workshop,
    pub judge: Judge,
    pub unknowns: Vec<f64>,
    pub prior: Prior,
    pub stage: Stage,
    pub iterations: usize,
    /// The iterations that went through the solver.
    pub solved_iterations: usize,
    /// The cost and unknowns of the longest legs that were fitted well.
    best_on_legs: Option<(f64, Vec<f64>)>,
    random: Pcg64,
    tasks: Attempt,
    running: Option<(Task, Running)>,
    /// The unknowns when the running stage began.
    entry: Vec<f64>,
    /// The scaled loss when the last correction began.
    corrected_from: f64,
    rescues: usize,
    /// Whether any stage of this attempt has been solved yet.
    afoot: bool,
    spent: f64,
}

impl Search {
    pub fn new(workshop: Workshop) -> Self {
        let (problem, settings) = (&workshop.fine.problem, &workshop.settings);
        let mut random = Pcg64::seed_from_u64(settings.seed);
        let mut draw = || prepare::first_unknowns(problem, settings.initialisation, &mut random);
        let (mut judge, mut unknowns) = (Judge::new(problem), draw());
        // Weights that beat the baseline by luck would hide what training does, so they are drawn again.
        for _ in 0..REDRAWS {
            if problem.has_networks()
                && problem.space().is_none()
                && judge.score(&unknowns).loss < workshop.baseline_loss
            {
                unknowns = draw();
            }
        }
        Self {
            judge,
            prior: prepare::prior(problem, &unknowns, settings.regularise),
            stage: Stage::Start,
            iterations: 0,
            solved_iterations: 0,
            best_on_legs: None,
            tasks: Attempt::new(),
            running: None,
            entry: Vec::new(),
            corrected_from: f64::INFINITY,
            rescues: 0,
            afoot: false,
            spent: 0.0,
            workshop,
            unknowns,
            random,
        }
    }

    pub fn begin(&mut self, attempt: Attempt) {
        (self.tasks, self.corrected_from, self.rescues, self.afoot) = (attempt, f64::INFINITY, 0, false);
    }

    /// The work of training so far, without that of scoring.
    pub fn work(&self) -> f64 {
        self.spent + self.running.as_ref().map_or(0.0, |(_, running)| running.objective.work())
    }

    pub fn is_between_stages(&self) -> bool {
        self.running.is_none()
    }

    /// Takes one iteration, or one step between stages. Returns how the attempt ended, if it did.
    pub fn advance(&mut self) -> Option<Ending> {
        let Some((task, mut running)) = self.running.take() else {
            let Some(task) = self.tasks.pop_front() else { return Some(Ending::Stalled) };
            self.running = self.open(task).map(|running| (task, running));
            if task != Task::Recollocate {
                self.entry.clone_from(&self.unknowns);
            }
            return None;
        };
        let done = running.iterations();
        let ending = running.iterate(&mut self.unknowns);
        if running.iterations() > done {
            let solved = !matches!(task, Task::Guess | Task::Collocate | Task::Recollocate);
            (self.stage, self.iterations, self.afoot) = (running.stage, self.iterations + 1, self.afoot || solved);
            self.solved_iterations += usize::from(solved);
        }
        let Some(ending) = ending else {
            self.running = Some((task, running));
            return None;
        };
        self.spent += running.objective.work();
        self.close(task, &running, ending)
    }

    fn open(&mut self, task: Task) -> Option<Running> {
        let (workshop, prior) = (&self.workshop, &self.prior);
        match task {
            Task::Reseed => {
                let (problem, settings) = (&workshop.fine.problem, &workshop.settings);
                self.unknowns = prepare::first_unknowns(problem, settings.initialisation, &mut self.random);
                self.prior = prepare::prior(problem, &self.unknowns, settings.regularise);
                None
            }
            Task::Guess => workshop.pretraining(Stage::Guess, false, &self.unknowns, prior),
            Task::Collocate | Task::Recollocate => {
                workshop.pretraining(Stage::Collocation, task == Task::Recollocate, &self.unknowns, prior)
            }
            Task::Approach(span, effort) => {
                let stage = match span {
                    Span { horizon: ..1.0, .. } => Stage::Horizon,
                    Span { leg: Some(_), .. } => Stage::Shooting,
                    _ => Stage::Coarse,
                };
                let is_automatic = workshop.settings.strategy == Strategy::Automatic;
                if is_automatic && stage != Stage::Coarse && self.free_cost() < WITHIN_REACH {
                    return None;
                }
                let span = self.affordable(span);
                Some(self.workshop.solving(stage, self.workshop.near(), span, effort, &self.prior))
            }
            Task::Correct => self.open_correction(),
            Task::Conclude => {
                let score = self.judge.score(&self.unknowns);
                let is_dear = workshop.fine.problem.has_networks()
                    && workshop.fine.problem.space().is_some()
                    && self.jacobian_work() > LONG_WORK;
                if is_dear && (score.scaled_loss < TOLERABLE || score.is_noise()) {
                    return None;
                }
                Some(workshop.solving(Stage::Whole, &workshop.fine, plan::WHOLE, Effort::Final, prior))
            }
            Task::Polish => Some(workshop.solving(
                Stage::Whole,
                &workshop.fine,
                plan::polish(&workshop.fine.problem),
                Effort::Polish,
                prior,
            )),
        }
    }

    /// About what one Jacobian of the whole run would cost on the fine grid.
    fn jacobian_work(&self) -> f64 {
        let problem = &self.workshop.fine.problem;
        let directions = prepare::movable(problem).len();
        self.judge.last_work * work_of_evaluation(problem, directions) / work_of_evaluation(problem, 0)
    }

    /// The span with so few of its legs that an iteration stays short.
    fn affordable(&self, span: Span) -> Span {
        let (problem, Some(leg), None) = (&self.workshop.fine.problem, span.leg, &self.workshop.coarse) else {
            return span;
        };
        let legs: f64 = (0..problem.data.runs.len()).map(|run| problem.span(run) / leg).sum();
        Span { solved: (SHORT_WORK / self.jacobian_work()).max(FEWEST_LEGS / legs).min(1.0), ..span }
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
        Some(workshop.solving(Stage::Coarse, &ground, plan::WHOLE, Effort::Thorough, &self.prior))
    }

    fn close(&mut self, task: Task, running: &Running, ending: Ending) -> Option<Ending> {
        match (task, &ending) {
            (Task::Approach(..) | Task::Conclude, Ending::Failed(_))
                if running.iterations() == 0 && self.rescue(task) => {}
            (Task::Conclude, _) if running.cost > WELL_FITTED && self.return_to_legs_if_sensitive() => {
                return Some(Ending::Sensitive);
            }
            (Task::Conclude, _) if running.cost < 0.9 && plan::needs_polish(&self.workshop.fine.problem) => {
                self.tasks.push_front(Task::Polish)
            }
            (Task::Conclude, _) => return Some(ending),
            (Task::Polish, _) => return Some(Ending::Stalled),
            (Task::Recollocate, _) if self.workshop.settings.initialisation == Initialisation::Automatic => {
                // Slopes mislead where the samples are too far apart, or the states jump.
                let (entry, legs) = (self.entry.clone(), self.affordable(plan::short_legs(self.workshop.near())));
                if self.free_cost() > 0.5 && self.cost(legs, &self.unknowns.clone()) > self.cost(legs, &entry) {
                    self.unknowns = entry;
                }
            }
            (Task::Approach(Span { leg: Some(_), horizon: 1.0.., .. }, _), _) => {
                let tolerable =
                    self.best_on_legs.as_ref().map_or(WELL_FITTED, |best| WELL_FITTED.min(30.0 * best.0 + 1e-4));
                if running.cost < tolerable {
                    self.best_on_legs = Some((running.cost, self.unknowns.clone()));
                } else if self.return_to_legs_if_sensitive() {
                    return Some(Ending::Sensitive);
                }
            }
            _ => {}
        }
        None
    }

    /// Where errors grow exponentially, the best free run is a flat line that has lost the dynamics.
    fn return_to_legs_if_sensitive(&mut self) -> bool {
        let Some((_, unknowns)) = &self.best_on_legs else { return false };
        let (ground, last) = (self.workshop.near(), self.workshop.near().problem.shared.len().checked_sub(1));
        let mut free_run = Shooting::new(ground, plan::WHOLE, last.into_iter().collect());
        let (mut steepest, mut furthest) = (0.0_f64, 0.0_f64);
        let solved = free_run.visit(unknowns, true, &mut |_, residual, row| {
            (steepest, furthest) = (steepest.max(largest(row)), furthest.max(residual.abs()));
        });
        // A run that is merely unstable is as sensitive, but leaves the data's range.
        let is_sensitive = solved.is_ok() && steepest > CHAOTIC_SLOPE && furthest < 20.0;
        if is_sensitive {
            self.unknowns.clone_from(unknowns);
        }
        is_sensitive
    }

    /// Arranges another try at a task whose first solve failed: with quieter networks, or after a shorter horizon.
    fn rescue(&mut self, task: Task) -> bool {
        let Workshop { settings, fine, .. } = &self.workshop;
        self.rescues += 1;
        let may_quieten = settings.initialisation == Initialisation::Automatic && fine.problem.has_networks();
        if may_quieten && !self.afoot && self.rescues <= 3 {
            fine.problem.last_layers().into_iter().flatten().for_each(|unknown| self.unknowns[unknown] *= 0.1);
            self.tasks.push_front(task);
            return true;
        }
        if settings.strategy == Strategy::Whole || self.rescues > RESCUES {
            return false;
        }
        let span = if let Task::Approach(span, _) = task { span } else { plan::WHOLE };
        self.tasks.push_front(task);
        self.tasks.push_front(Task::Approach(Span { horizon: 0.6 * span.horizon, ..span }, Effort::Brief));
        true
    }

    /// The scaled loss of a free run on the cheapest ground.
    fn free_cost(&mut self) -> f64 {
        match &self.workshop.coarse {
            Some(_) => self.cost(plan::WHOLE, &self.unknowns.clone()),
            None => self.judge.score(&self.unknowns).scaled_loss,
        }
    }

    /// Infinite if it cannot be solved.
    fn cost(&mut self, span: Span, unknowns: &[f64]) -> f64 {
        let mut objective = Shooting::new(self.workshop.near(), span, Vec::new());
        let cost = objective.cost(unknowns).unwrap_or(f64::INFINITY);
        self.spent += objective.work();
        cost
    }
}
