//! A search for formulas that can be taken one short step at a time.

use super::findings::{Ambiguity, Findings};
use super::search::{Search, Target};
use super::tree::Sum;
use super::trial::{Filling, Setting, Trial, complexity, keys};
use super::verdict::Scales;
use super::{finalists, probe, rivals};
use crate::data::Dataset;
use crate::learn::{Fit, LearnError};

const MAX_INPUTS: usize = 16;
const MAX_OUTPUTS: usize = 12;
const MAX_ROUNDS: usize = 5;
/// The error of linearising around a network and around a formula, as a share of the term's size.
const DOUBTS: [f64; 2] = [3e-3, 1e-5];

/// Each list holds what is still to do, last first.
enum Phase {
    /// With the length of the legs to linearise on, if not on whole runs.
    Probe(Option<f64>),
    Search(Vec<Target>),
    Refit(Vec<Vec<Sum>>),
    /// Refits the proposal's rivals, after the last round.
    Challenge(Vec<Vec<Sum>>),
    Done,
}

/// The model that a round linearises around.
struct Base {
    filling: Filling,
    /// None for the networks.
    formulas: Option<Vec<Sum>>,
    cost: f64,
}

pub struct Discovery {
    setting: Setting,
    seed: u64,
    phase: Phase,
    round: usize,
    base: Base,
    network_cost: f64,
    /// The length of legs, for as long as no model follows the data through whole runs.
    leg: Option<f64>,
    has_probed_legs: bool,
    /// This round's, one for each term.
    searches: Vec<Search>,
    trials: Vec<Trial>,
    ambiguity: Option<Ambiguity>,
}

/// Searches to the end.
pub fn discover(fit: &Fit, data: &Dataset, seed: u64) -> Result<Findings, LearnError> {
    let mut discovery = Discovery::new(fit, data, seed)?;
    while discovery.step() {}
    Ok(discovery.findings())
}

impl Discovery {
    pub fn new(fit: &Fit, data: &Dataset, seed: u64) -> Result<Self, LearnError> {
        let setting = Setting::new(fit, data)?;
        let unknowns = &setting.unknowns;
        if unknowns.len() > MAX_OUTPUTS || unknowns.iter().any(|unknown| unknown.inputs.len() > MAX_INPUTS) {
            let cause = format!("formulas are sought for up to {MAX_OUTPUTS} terms of up to {MAX_INPUTS} inputs each");
            return Err(LearnError::Input(cause));
        }
        let filling = Filling { model: fit.model.clone(), starts: fit.starts.clone() };
        let (mut leg, mut cost) = (None, setting.cost(&filling, None));
        if cost > 0.01 {
            let on_legs = setting.cost(&filling, Some(setting.short_leg()));
            if 3.0 * on_legs < cost {
                (leg, cost) = (Some(setting.short_leg()), on_legs);
            }
        }
        Ok(Self {
            phase: if unknowns.is_empty() { Phase::Done } else { Phase::Probe(leg) },
            setting,
            seed,
            round: 0,
            base: Base { filling, formulas: None, cost },
            network_cost: cost,
            leg,
            has_probed_legs: false,
            searches: Vec::new(),
            trials: Vec::new(),
            ambiguity: None,
        })
    }

    /// Does a little work: one solve with tangents, one refit, or a few milliseconds of search.
    /// False once the search is over.
    pub fn step(&mut self) -> bool {
        self.phase = match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Probe(leg) => self.probe(leg),
            Phase::Search(targets) => self.search(targets),
            Phase::Refit(mut waiting) => {
                if self.refit_next(&mut waiting) {
                    Phase::Refit(waiting)
                } else {
                    self.end_round()
                }
            }
            Phase::Challenge(mut waiting) => {
                if self.refit_next(&mut waiting) {
                    Phase::Challenge(waiting)
                } else {
                    self.conclude()
                }
            }
            Phase::Done => Phase::Done,
        };
        !matches!(self.phase, Phase::Done)
    }

    pub fn findings(&self) -> Findings {
        let (front, best) = (self.scales().front(&self.trials), self.proposal());
        Findings {
            proposed: best.and_then(|best| front.iter().position(|&trial| std::ptr::eq(trial, best))),
            candidates: front.into_iter().map(|trial| trial.candidate.clone()).collect(),
            ambiguity: self.ambiguity.clone(),
            progress: self.progress(),
        }
    }

    /// From 0 to 1. Most searches take two rounds.
    pub fn progress(&self) -> f64 {
        let within_round = match self.phase {
            Phase::Probe(_) => 0.0,
            Phase::Search(_) => 0.25,
            Phase::Refit(_) | Phase::Challenge(_) => 0.7,
            Phase::Done => return 1.0,
        };
        1.0 - 0.4_f64.powf(self.round as f64 + within_round)
    }

    fn scales(&self) -> Scales {
        Scales::new(&self.setting, &self.trials)
    }

    fn proposal(&self) -> Option<&Trial> {
        self.scales().best(&self.trials)
    }

    fn probe(&mut self, leg: Option<f64>) -> Phase {
        self.has_probed_legs |= leg.is_some();
        let doubt =
            if self.base.formulas.is_some() { DOUBTS[1] } else { DOUBTS[0] / 10_f64.powi(self.round.min(1) as i32) };
        let Ok(Some(mut targets)) = probe::targets(&self.setting, &self.base.filling, leg, doubt) else {
            return self.challenge();
        };
        targets.reverse();
        self.searches.clear();
        Phase::Search(targets)
    }

    fn search(&mut self, mut targets: Vec<Target>) -> Phase {
        if self.searches.last_mut().is_some_and(Search::step) {
            return Phase::Search(targets);
        }
        let Some(target) = targets.pop() else {
            let others = self.proposal().map(|proposal| &proposal.formulas[..]);
            return Phase::Refit(finalists::choose(&self.setting, &self.searches, others, &self.trials));
        };
        let known: Vec<Sum> = self.trials.iter().map(|trial| trial.formulas[self.searches.len()].clone()).collect();
        let seed = self.seed.wrapping_add(self.round as u64);
        self.searches.push(Search::new(target, self.scales().search_price(), &known, seed));
        Phase::Search(targets)
    }

    /// False if nothing was waiting.
    fn refit_next(&mut self, waiting: &mut Vec<Vec<Sum>>) -> bool {
        let Some(formulas) = waiting.pop() else { return false };
        let is_exact_and_simpler =
            |trial: &Trial| trial.cost <= self.setting.floor && trial.candidate.complexity < complexity(&formulas);
        if self.round == 0 && self.trials.iter().any(is_exact_and_simpler) {
            return true;
        }
        let rival = self.trials.iter().map(|trial| trial.cost).fold(self.base.cost, f64::min);
        if let Some(trial) = self.setting.refit(&formulas, &self.base.filling, self.leg, rival) {
            match self.trials.iter_mut().find(|earlier| keys(&earlier.formulas) == keys(&trial.formulas)) {
                Some(earlier) if trial.cost < earlier.cost => *earlier = trial,
                Some(_) => {}
                None => self.trials.push(trial),
            }
        }
        true
    }

    /// Goes on from the proposal, unless this round only confirmed it or nothing could improve on it.
    fn end_round(&mut self) -> Phase {
        self.round += 1;
        let has_lengthened = self.lengthen_legs();
        let Some(Trial { formulas, filling, cost, correlation, .. }) = self.proposal().cloned() else {
            return self.conclude();
        };
        let is_confirmed =
            !has_lengthened && self.base.formulas.as_deref().is_some_and(|base| keys(base) == keys(&formulas));
        let is_final = cost <= self.setting.floor && formulas.iter().all(|formula| formula.constants().len() <= 1);
        let is_fair = cost < (10.0 * self.base.cost).max(1e-4);
        // Far from the data a whole run is a poor guide, while short legs stay nearly linear in the term.
        if correlation > 0.7 && cost > 100.0 * self.setting.floor && !self.has_probed_legs {
            return Phase::Probe(Some(self.setting.short_leg()));
        }
        if is_confirmed || is_final || self.round >= MAX_ROUNDS || !is_fair && self.round > 2 {
            return self.challenge();
        }
        if is_fair {
            self.base = Base { filling, formulas: Some(formulas), cost };
        }
        Phase::Probe(self.leg)
    }

    /// Moves on to whole runs if the proposal can be brought to follow them, since they tell more.
    fn lengthen_legs(&mut self) -> bool {
        let (Some(mut leg), Some(mut trial)) = (self.leg, self.proposal().cloned()) else { return false };
        let spans = self.setting.data.runs.iter().map(|run| run.times[run.rows() - 1] - run.times[0]);
        let (longest, tolerable) = (spans.fold(0.0, f64::max), (3.0 * trial.cost).max(1e-4));
        loop {
            leg *= 4.0;
            let next = Some(leg).filter(|leg| *leg < longest);
            let longer = self.setting.refit(&trial.formulas, &trial.filling, next, tolerable);
            let Some(longer) = longer.filter(|longer| longer.cost < tolerable) else { return false };
            trial = longer;
            if next.is_none() {
                (self.leg, self.base.cost, self.network_cost, self.trials) =
                    (None, trial.cost, trial.cost, vec![trial]);
                return true;
            }
        }
    }

    fn challenge(&self) -> Phase {
        let suspects =
            self.proposal().map(|proposal| rivals::suspects(&self.searches, &proposal.formulas, &self.trials));
        Phase::Challenge(suspects.unwrap_or_default())
    }

    fn conclude(&mut self) -> Phase {
        self.ambiguity = match self.proposal() {
            Some(proposal) => rivals::shortfall(&self.setting, proposal, self.network_cost)
                .or_else(|| rivals::ambiguity(&self.setting, &self.searches, proposal, &self.trials)),
            None => {
                Some(rivals::doubt("No formula was found with which the model can be solved over the data.".into()))
            }
        };
        Phase::Done
    }
}
