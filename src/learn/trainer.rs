//! A training run that can be taken one short step at a time.

use std::collections::VecDeque;

use web_time::Instant;

use super::score::Score;
use super::search::Search;
use super::search::plan::{self, Attempt, Task};
use super::search::stage::Ending;
use super::search::workshop::{EXACT, TOLERABLE, Workshop};
use super::{Finish, Fit, LearnError, Optimiser, Record, Settings, StartRule, fit};
use crate::data::Dataset;
use crate::model::Model;

/// Each time this much more work has been done, a network's loss may be ten times larger and still do.
const PATIENCE: f64 = 1.5e9;
/// Training ends after this much work, or after that of so many free runs if that is more.
const MOST_WORK: f64 = 2e10;
const MOST_FREE_RUNS: f64 = 300.0;

/// A free run of less work than this is no wait.
const QUICK_SCORE: f64 = 1.5e8;

pub struct Trainer {
    search: Search,
    attempts: VecDeque<Attempt>,
    has_retried: bool,
    history: Vec<Record>,
    finish: Option<Finish>,
    /// The least work that a successful free run has taken.
    free_run_work: Option<f64>,
    seconds: f64,
}

impl Trainer {
    pub fn new(model: &Model, data: &Dataset, settings: &Settings) -> Result<Self, LearnError> {
        let clock = Instant::now();
        let workshop = Workshop::new(model, data, settings)?;
        let mut attempts = plan::attempts(workshop.near(), settings, workshop.coarse.is_some());
        let mut search = Search::new(workshop);
        search.begin(attempts.pop_front().unwrap_or_default());
        let mut trainer = Self {
            search,
            attempts,
            has_retried: false,
            history: Vec::new(),
            finish: None,
            free_run_work: None,
            seconds: 0.0,
        };
        let score = trainer.score();
        if trainer.search.unknowns.is_empty() {
            trainer.finish = Some(failure(&score).unwrap_or(Finish::Converged));
        }
        trainer.record(clock);
        Ok(trainer)
    }

    /// Trains a little, and adds a record to the history. Does nothing once training is over.
    pub fn step(&mut self) {
        if self.finish.is_some() {
            return;
        }
        let clock = Instant::now();
        let (work, iterations) = (self.search.work(), self.search.iterations);
        // Iterations that are cheaper than scoring are taken several at a time.
        let mut ending = None;
        while ending.is_none() && !self.is_out_of_iterations() {
            ending = self.search.advance();
            let is_worth_scoring =
                self.search.is_between_stages() || self.search.work() - work >= self.search.judge.last_work;
            // The first iterations change the most, so a few are scored for whoever is watching.
            let is_milestone = self.search.iterations.is_power_of_two() && self.search.judge.last_work < QUICK_SCORE;
            if self.search.iterations > iterations && (is_worth_scoring || is_milestone) {
                break;
            }
        }
        let score = self.score();
        if let Some(finish) = self.reason_to_finish(&score, ending) {
            self.finish = Some(self.settle(finish, &score));
        }
        self.record(clock);
    }

    /// Why training is over, once it is.
    pub fn finish(&self) -> Option<&Finish> {
        self.finish.as_ref()
    }

    /// Starts with the untrained state, and ends with the result so far.
    pub fn history(&self) -> &[Record] {
        &self.history
    }

    /// What each observed state's mean scores.
    pub fn baseline_loss(&self) -> f64 {
        self.search.workshop.baseline_loss
    }

    pub fn start_rule(&self) -> StartRule {
        self.search.workshop.fine.problem.rule
    }

    /// Whether a model made the data.
    pub fn is_simulated(&self) -> bool {
        self.search.workshop.fine.problem.data.simulated
    }

    /// The fit as it stood at an entry of the history, without standard errors.
    pub fn fit_at(&self, record: usize) -> Fit {
        Fit::new(&self.search.workshop, &self.history[record.min(self.history.len() - 1)])
    }

    /// The result so far.
    pub fn fit(&self) -> Fit {
        let Search { workshop, unknowns, prior, .. } = &self.search;
        Fit { standard_errors: fit::standard_errors(&workshop.fine, unknowns, prior), ..self.fit_at(usize::MAX) }
    }

    fn score(&mut self) -> Score {
        self.search.judge.score(&self.search.unknowns)
    }

    fn record(&mut self, clock: Instant) {
        let Score { loss, scaled_loss, held_out_loss, .. } = self.score();
        let work = loss.is_finite().then_some(self.search.judge.last_work);
        self.free_run_work = self.free_run_work.into_iter().chain(work).reduce(f64::min);
        self.seconds += clock.elapsed().as_secs_f64();
        let Search { iterations: iteration, stage, .. } = self.search;
        let unknowns = self.search.unknowns.clone();
        self.history.push(Record {
            seconds: self.seconds,
            iteration,
            stage,
            loss,
            held_out_loss,
            scaled_loss,
            unknowns,
        });
    }

    fn is_out_of_iterations(&self) -> bool {
        let Search { workshop, solved_iterations, .. } = &self.search;
        match workshop.settings.iterations {
            Some(limit) => *solved_iterations >= limit,
            None => self.search.work() > MOST_WORK.max(MOST_FREE_RUNS * self.free_run_work.unwrap_or(0.0)),
        }
    }

    fn has_met_goal(&self, score: &Score) -> bool {
        let Workshop { fine, settings, .. } = &self.search.workshop;
        let patient = settings.iterations.is_some() || settings.optimiser != Optimiser::LevenbergMarquardt;
        let slack = if patient { 1.0 } else { 10_f64.powf(self.search.work() / PATIENCE) };
        match fine.problem.model.learn.goal {
            Some(goal) => score.loss <= goal,
            None => fine.problem.has_networks() && score.scaled_loss <= TOLERABLE.min(EXACT * slack),
        }
    }

    fn reason_to_finish(&mut self, score: &Score, ending: Option<Ending>) -> Option<Finish> {
        if self.has_met_goal(score) {
            return Some(Finish::Goal);
        }
        if matches!(ending, Some(Ending::Sensitive)) {
            return Some(Finish::Sensitive);
        }
        if self.is_out_of_iterations() {
            return Some(Finish::Limit);
        }
        let ending = ending?;
        let is_poor = (score.scaled_loss > 0.03 && !score.is_noise())
            || (score.scaled_loss > 1e-4 && score.correlation.abs() > 0.5);
        let best = self.history.iter().map(|record| record.scaled_loss).fold(score.scaled_loss, f64::min);
        // A search far and wide is only for a fit that has failed outright, and only while it is cheap.
        let is_worthwhile = |attempt: &Attempt| {
            !attempt.contains(&Task::Scatter) || (best > 0.1 && self.search.work() < 2.0 * PATIENCE)
        };
        if is_poor && let Some(attempt) = self.attempts.pop_front().filter(is_worthwhile) {
            self.search.begin(attempt);
            self.has_retried = true;
            return None;
        }
        Some(match ending {
            Ending::Failed(cause) => Finish::Failed(cause.to_string()),
            Ending::Spent => Finish::Limit,
            _ => Finish::Converged,
        })
    }

    /// Goes back to the best unknowns that were seen, and says how things stand with them.
    fn settle(&mut self, finish: Finish, last: &Score) -> Finish {
        let best = self.history.iter().min_by(|a, b| a.scaled_loss.total_cmp(&b.scaled_loss));
        let has_networks = self.search.workshop.fine.problem.has_networks();
        // A slightly worse fit that came later is the smoother one, so it stays.
        let margin = if has_networks { 1.2 } else { 1.0 };
        let best = best.filter(|best| {
            !matches!(finish, Finish::Goal | Finish::Sensitive) && margin * best.scaled_loss < last.scaled_loss
        });
        let went_back = best.inspect(|best| self.search.unknowns.clone_from(&best.unknowns)).is_some();
        let score = self.score();
        match finish {
            _ if !score.loss.is_finite() => failure(&score).unwrap_or(finish),
            // It was a later, poorer attempt that ended so.
            Finish::Failed(_) | Finish::Limit if went_back && self.has_retried && !self.is_out_of_iterations() => {
                Finish::Converged
            }
            Finish::Converged if has_networks && score.is_noise() && score.scaled_loss > 1e-6 => Finish::Noise,
            _ => finish,
        }
    }
}

fn failure(score: &Score) -> Option<Finish> {
    score.failure.as_ref().filter(|_| !score.loss.is_finite()).map(|cause| Finish::Failed(cause.to_string()))
}
