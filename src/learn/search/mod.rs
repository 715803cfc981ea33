//! Working through one attempt's stages, and getting round those that cannot be solved.

mod closing;
mod coarse;
mod opening;
pub mod plan;
pub mod stage;
pub mod workshop;

use rand::SeedableRng;
use rand_pcg::Pcg64;

use self::plan::{Attempt, Task};
use self::stage::{Ending, Running};
use self::workshop::Workshop;
use super::optimise::{Objective, Prior};
use super::score::Judge;
use super::shooting::{Shooting, Span};
use super::{Stage, prepare};

const REDRAWS: usize = 3;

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
