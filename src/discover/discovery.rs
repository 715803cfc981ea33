//! A search for formulas that can be taken one short step at a time.

use super::findings::{Ambiguity, Findings};
use super::search::{Found, Search, Target};
use super::tree::Sum;
use super::trial::{Filling, Setting, Trial, complexity, keys};
use super::verdict::{Scales, price};
use super::{probe, rivals};
use crate::data::Dataset;
use crate::learn::{Fit, LearnError};

const MAX_INPUTS: usize = 16;
const MAX_OUTPUTS: usize = 12;
const MAX_ROUNDS: usize = 4;
const GENERATIONS: usize = 10;
/// So many of a search's best formulas are refitted, beside its front.
const FINALISTS: usize = 4;
const RIVALS: usize = 3;

enum Phase {
    Probe,
    /// With the targets that have no search yet, last first.
    Search(Vec<Target>),
    /// With the formulas still to refit, last first.
    Refit(Vec<Vec<Sum>>),
    /// With the rivals still to refit, each for one of the terms.
    Challenge(Vec<(usize, Sum)>),
    Done,
}

pub struct Discovery {
    setting: Setting,
    seed: u64,
    phase: Phase,
    round: usize,
    /// The model that this round linearises around, and its formulas unless it is the networks.
    base: Filling,
    base_formulas: Option<Vec<Sum>>,
    base_cost: f64,
    /// The length of legs, for as long as no model follows the data through whole runs.
    leg: Option<f64>,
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
        if setting.unknowns.len() > MAX_OUTPUTS
            || setting.unknowns.iter().any(|unknown| unknown.inputs.len() > MAX_INPUTS)
        {
            return Err(LearnError::Input(format!(
                "formulas are sought for up to {MAX_OUTPUTS} terms of up to {MAX_INPUTS} inputs each"
            )));
        }
        let base = Filling { model: fit.model.clone(), starts: fit.starts.clone() };
        let phase = if setting.unknowns.is_empty() { Phase::Done } else { Phase::Probe };
        let short = Some(2.0 * setting.tracks.pace);
        let whole_cost = setting.cost(&base, None);
        let (leg, base_cost) = match whole_cost {
            cost if cost < 0.01 => (None, cost),
            cost => Some((short, setting.cost(&base, short)))
                .filter(|(_, on_legs)| 3.0 * on_legs < cost)
                .unwrap_or((None, cost)),
        };
        Ok(Self {
            setting,
            seed,
            phase,
            round: 0,
            base,
            base_formulas: None,
            base_cost,
            leg,
            searches: Vec::new(),
            trials: Vec::new(),
            ambiguity: None,
        })
    }

    /// Does a little work: one solve with tangents, one refit, or a few milliseconds of search.
    /// False once the search is over.
    pub fn step(&mut self) -> bool {
        self.phase = match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::Probe => self.probe(),
            Phase::Search(targets) => self.search(targets),
            Phase::Refit(mut waiting) => match waiting.pop() {
                Some(formulas) => {
                    let is_exact = |trial: &Trial| trial.cost <= self.setting.floor;
                    if !self
                        .trials
                        .iter()
                        .any(|trial| is_exact(trial) && trial.candidate.complexity < complexity(&formulas))
                    {
                        self.refit(&formulas);
                    }
                    Phase::Refit(waiting)
                }
                None => self.end_round(),
            },
            Phase::Challenge(mut waiting) => waiting.pop().map_or(Phase::Done, |(term, rival)| {
                self.challenge(term, rival);
                Phase::Challenge(waiting)
            }),
            Phase::Done => Phase::Done,
        };
        !matches!(self.phase, Phase::Done)
    }

    pub fn findings(&self) -> Findings {
        let scales = self.scales();
        let (front, best) = (scales.front(&self.trials), scales.best(&self.trials));
        let within_round = match self.phase {
            Phase::Probe => 0.0,
            Phase::Search(_) => 0.25,
            _ => 0.7,
        };
        Findings {
            proposed: best.and_then(|best| front.iter().position(|&trial| std::ptr::eq(trial, best))),
            candidates: front.into_iter().map(|trial| trial.candidate.clone()).collect(),
            ambiguity: self.ambiguity.clone(),
            // Most searches take two rounds.
            progress: if matches!(self.phase, Phase::Done) {
                1.0
            } else {
                1.0 - 0.4_f64.powf(self.round as f64 + within_round)
            },
        }
    }

    fn scales(&self) -> Scales {
        Scales::new(&self.setting, &self.trials)
    }

    fn proposal(&self) -> Option<&Trial> {
        self.scales().best(&self.trials)
    }

    fn probe(&mut self) -> Phase {
        let doubt =
            if self.base_formulas.is_some() { 1e-5 } else { tune("DOUBT", 3e-3) / 10_f64.powi(self.round as i32) };
        let Ok(Some(mut targets)) = probe::targets(&self.setting, &self.base, self.leg, doubt) else {
            return self.conclude();
        };
        targets.reverse();
        self.searches.clear();
        Phase::Search(targets)
    }

    fn search(&mut self, mut targets: Vec<Target>) -> Phase {
        if self.searches.last_mut().is_some_and(Search::step) {
            return Phase::Search(targets);
        }
        let Some(target) = targets.pop() else { return Phase::Refit(self.finalists()) };
        let known: Vec<Sum> = self.trials.iter().map(|trial| trial.formulas[self.searches.len()].clone()).collect();
        let seed = self.seed.wrapping_add(self.round as u64);
        self.searches.push(Search::new(
            target,
            price(&self.setting),
            &known,
            tune("GEN", GENERATIONS as f64) as usize,
            seed,
        ));
        Phase::Search(targets)
    }

    /// Each search's best formulas and its front, beside the best for the other terms. Last first.
    fn finalists(&self) -> Vec<Vec<Sum>> {
        let rankings: Vec<Vec<&Found>> = self.searches.iter().map(Search::ranking).collect();
        let leaders: Vec<Sum> = rankings
            .iter()
            .map(|ranking| ranking.first().map(|best| best.formula.clone()).unwrap_or_default())
            .collect();
        let mut finalists = vec![leaders.clone()];
        for (term, (search, ranking)) in self.searches.iter().zip(&rankings).enumerate() {
            let contenders = ranking
                .iter()
                .take(FINALISTS)
                .filter(|found| found.score < 2.0 * ranking[0].score && search.is_irreducible(found));
            let is_distinct =
                |found: &&Found| rivals::parting(&leaders[term], &found.formula, search.points()).is_some();
            for found in contenders.copied().filter(is_distinct).chain(search.front()) {
                if std::env::var("TRACE").is_ok() {
                    eprintln!(
                        "  found {:>10.1} {:>10.1} {}",
                        found.score,
                        found.misfit,
                        found.formula.rounded(&self.setting.unknowns[term].inputs, 4)
                    );
                }
                finalists.push(replaced(&leaders, term, found.formula.clone()));
            }
        }
        finalists.push(vec![Sum::default(); leaders.len()]);
        finalists.sort_by_key(|formulas| std::cmp::Reverse(complexity(formulas)));
        finalists
    }

    /// The index of the trial of these formulas, which is made unless that structure has had one.
    fn refit(&mut self, formulas: &[Sum]) -> Option<usize> {
        let key = keys(formulas);
        self.trials.iter().position(|trial| keys(&trial.formulas) == key).or_else(|| {
            let rival = self.trials.iter().map(|trial| trial.cost).fold(self.base_cost, f64::min);
            let trial = self.setting.refit(formulas, &self.base, self.leg, rival)?;
            if std::env::var("TRACE").is_ok() {
                eprintln!(
                    "  trial {:.4e} rho {:.2} c {} {:?}",
                    trial.cost, trial.correlation, trial.candidate.complexity, trial.candidate.formulas
                );
            }
            self.trials.push(trial);
            Some(self.trials.len() - 1)
        })
    }

    /// Goes on from the proposal, unless this round only confirmed it.
    fn end_round(&mut self) -> Phase {
        self.round += 1;
        let has_lengthened = self.leg.is_some() && self.lengthen_legs();
        if std::env::var("TRACE").is_ok() {
            eprintln!(
                "round {} leg {:?} base {:.4e} proposal {:?}",
                self.round,
                self.leg,
                self.base_cost,
                self.proposal().map(|p| &p.candidate.formulas)
            );
        }
        let Some(proposal) = self.proposal().cloned() else { return Phase::Done };
        let is_confirmed =
            !has_lengthened && self.base_formulas.as_deref().is_some_and(|base| keys(base) == keys(&proposal.formulas));
        let is_fair = proposal.cost < (10.0 * self.base_cost).max(1e-4);
        if is_confirmed || self.round == MAX_ROUNDS || !is_fair && self.round > 1 {
            return self.conclude();
        }
        if is_fair {
            (self.base, self.base_formulas, self.base_cost) =
                (proposal.filling, Some(proposal.formulas), proposal.cost);
        }
        Phase::Probe
    }

    /// Moves on to whole runs if the proposal can be brought to follow them, since they tell more.
    fn lengthen_legs(&mut self) -> bool {
        let (Some(mut trial), Some(mut leg)) = (self.proposal().cloned(), self.leg) else { return false };
        let longest =
            self.setting.data.runs.iter().map(|run| run.times[run.rows() - 1] - run.times[0]).fold(0.0, f64::max);
        let tolerable = (3.0 * trial.cost).max(1e-4);
        while leg < longest {
            leg *= 4.0;
            let longer =
                self.setting.refit(&trial.formulas, &trial.filling, Some(leg).filter(|leg| *leg < longest), tolerable);
            let Some(longer) = longer.filter(|longer| longer.cost < tolerable) else { return false };
            trial = longer;
        }
        (self.leg, self.base_cost, self.trials) = (None, trial.cost, vec![trial]);
        true
    }

    fn conclude(&self) -> Phase {
        let Some(proposal) = self.proposal() else { return Phase::Done };
        let of_term = |(term, search)| {
            rivals::suspects(search, &proposal.formulas[term], RIVALS).into_iter().map(move |rival| (term, rival))
        };
        let mut waiting: Vec<_> = self.searches.iter().enumerate().flat_map(of_term).collect();
        waiting.reverse();
        Phase::Challenge(waiting)
    }

    /// Refits a rival for one term, and records it if the data leave the choice open.
    fn challenge(&mut self, term: usize, rival: Sum) {
        let Some(before) = self.proposal().cloned() else { return };
        let Some(index) = self.refit(&replaced(&before.formulas, term, rival)) else { return };
        let scales = self.scales();
        let mut pair = [&before, &self.trials[index]];
        pair.sort_by(|a, b| scales.score(a).total_cmp(&scales.score(b)));
        let [proposal, rival] = pair;
        if proposal.candidate != before.candidate {
            self.ambiguity = None;
        }
        let (own, other) = (&proposal.formulas[term], &rival.formulas[term]);
        let is_open = rivals::is_open(
            own,
            other,
            scales.misfit(rival) - scales.misfit(proposal),
            scales.score(rival) - scales.score(proposal),
        );
        if let Some(parting) = rivals::parting(own, other, self.searches[term].points()).filter(|_| is_open) {
            let message = rivals::advice(&self.setting.unknowns[term], own, other, &parting);
            self.ambiguity
                .get_or_insert(Ambiguity { rivals: Vec::new(), message })
                .rivals
                .push(rival.candidate.clone());
        }
    }
}

fn replaced(formulas: &[Sum], term: usize, formula: Sum) -> Vec<Sum> {
    let mut formulas = formulas.to_vec();
    formulas[term] = formula;
    formulas
}

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}
