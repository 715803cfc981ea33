//! Formulas that fit the data as well as the proposal, and the experiment that would tell them apart.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::finalists::earlier;
use super::findings::Ambiguity;
use super::search::{Found, Search};
use super::tree::Sum;
use super::trial::{Setting, Trial, Unknown, replaced};
use super::verdict::{CLOSE, Scales};
use crate::formula::{Expr, Kind, extent, rounded};

/// Formulas that differ by less than this share of the term's size say the same thing.
const MATERIAL: f64 = 0.05;
/// How far past the data an experiment may go, as a share of their range.
const REACH: f64 = 0.5;
/// An input that crosses zero by less than this share of its size does so only through noise.
const SLIP: f64 = 0.25;
const PLACES: usize = 400;
const MOST_RIVALS: usize = 3;

/// Where two formulas differ most, within reach of the data.
pub struct Parting {
    place: Vec<f64>,
    values: [f64; 2],
}

/// Whether a rival that is so much worse in misfit and in score still leaves the choice open. A close
/// score does. So does an equal fit with one more term if that needs no new kind of function, since
/// only our taste for simplicity then stands against it.
fn is_open(proposal: &Sum, rival: &Sum, misfit_gap: f64, score_gap: f64) -> bool {
    let is_akin = rival.is_polynomial() && rival.constants().len() <= proposal.constants().len() + 1;
    score_gap < CLOSE || is_akin && misfit_gap < CLOSE
}

/// The searches' best formulas that might be rivals and have had no trial.
pub fn suspects(searches: &[Search], proposal: &[Sum], trials: &[Trial]) -> Vec<Vec<Sum>> {
    let mut suspects = Vec::new();
    for (term, (search, proposed)) in searches.iter().zip(proposal).enumerate() {
        let Some(own) = search.assess(proposed) else { continue };
        let is_close = |found: &&Found| {
            is_open(proposed, &found.formula, found.misfit - own.misfit - 2.0, found.score - own.score - 2.0)
        };
        let is_rival = |found: &&Found| {
            parting(proposed, &found.formula, search.points()).is_some() && search.is_irreducible(found)
        };
        let rivals = search.ranking().into_iter().filter(is_close).take(200).filter(is_rival).take(MOST_RIVALS);
        suspects.extend(rivals.map(|found| replaced(proposal, term, found.formula.clone())));
    }
    suspects.retain(|formulas| earlier(trials, formulas).is_none());
    suspects
}

/// The trials that leave the choice open, if any. One that merely adds to a simpler formula does not.
pub fn ambiguity(setting: &Setting, searches: &[Search], proposal: &Trial, trials: &[Trial]) -> Option<Ambiguity> {
    let scales = Scales::new(setting, trials);
    let advice_on = |rival: &Trial| {
        let (misfit_gap, score_gap) =
            (scales.misfit(rival) - scales.misfit(proposal), scales.score(rival) - scales.score(proposal));
        searches.iter().enumerate().find_map(|(term, search)| {
            let (own, other) = (&proposal.formulas[term], &rival.formulas[term]);
            let is_irreducible = || search.assess(other).is_some_and(|found| search.is_irreducible(&found));
            let stands = is_open(own, other, misfit_gap, score_gap)
                && (other.constants().len() <= own.constants().len() || is_irreducible());
            let parting = stands.then(|| parting(own, other, search.points())).flatten()?;
            Some(advice(&setting.unknowns[term], own, other, &parting))
        })
    };
    let mut rivals: Vec<(&Trial, String)> =
        trials.iter().filter_map(|rival| Some((rival, advice_on(rival)?))).collect();
    rivals.sort_by(|a, b| scales.score(a.0).total_cmp(&scales.score(b.0)));
    let message = rivals.first()?.1.clone();
    Some(Ambiguity {
        rivals: rivals.iter().take(MOST_RIVALS).map(|(rival, _)| rival.candidate.clone()).collect(),
        message,
    })
}

/// A warning if the data are too few, or the proposal explains little of them or much less than the networks did.
pub fn shortfall(setting: &Setting, proposal: &Trial, network_cost: f64) -> Option<Ambiguity> {
    // With few values a network also fits some of the noise.
    let allowed = (network_cost * (2.0 + (200.0 / setting.values as f64).powi(2))).max(100.0 * setting.floor);
    let message = if setting.values < proposal.freedom + 4 {
        format!("The data hold too few values ({}) to choose a formula. Add more times or more runs.", setting.values)
    } else if proposal.cost > allowed {
        format!(
            "No short formula explains the data: the proposal's loss is {:.0} times the network's, so take it as an \
             approximation. Give the network fewer or better-suited inputs, or write the parts that you know into the model.",
            proposal.cost / network_cost.max(setting.floor)
        )
    } else if proposal.cost > 0.5 {
        "No formula explains even half of the variation in the data. Check the known part of the model, \
         its initial values and the matching of columns."
            .to_owned()
    } else {
        return None;
    };
    Some(doubt(message))
}

pub fn doubt(message: String) -> Ambiguity {
    Ambiguity { rivals: Vec::new(), message }
}

/// None if they agree all around the data. An input that keeps its sign in the data keeps it here.
pub fn parting(proposal: &Sum, rival: &Sum, points: &[Vec<f64>]) -> Option<Parting> {
    let mut random = Pcg64::seed_from_u64(0);
    let reach = |input: &Vec<f64>| {
        let (low, high) = extent(input.iter().copied());
        let margin = REACH * (high - low).max(0.2 * high.abs());
        (
            if low < -SLIP * high { low - margin } else { (low - margin).max(0.5 * low.max(0.0)) },
            if high > -SLIP * low { high + margin } else { (high + margin).min(0.5 * high.min(0.0)) },
        )
    };
    let ranges: Vec<_> = points.iter().map(reach).collect();
    let size = proposal.evaluate(points).values.iter().fold(0.0, |most, value| value.abs().max(most));
    let at_random = |_| {
        let place: Vec<Vec<f64>> =
            ranges.iter().map(|(low, high)| vec![low + (high - low) * random.random::<f64>()]).collect();
        let values = [proposal, rival].map(|formula| formula.evaluate(&place).values[0]);
        let gap = (values[0] - values[1]).abs() / size.max(values[0].abs()).max(values[1].abs());
        (gap, Parting { place: place.concat(), values })
    };
    let widest = (0..PLACES).map(at_random).filter(|(gap, _)| *gap > MATERIAL).max_by(|a, b| a.0.total_cmp(&b.0));
    widest.map(|(_, parting)| parting)
}

fn advice(unknown: &Unknown, proposal: &Sum, rival: &Sum, parting: &Parting) -> String {
    let [proposal, rival] = [proposal, rival].map(|formula| formula.rounded(&unknown.inputs, 3));
    let short = |value: f64| Expr::from(Kind::Number(rounded(value, 2)));
    let place: Vec<_> =
        unknown.inputs.iter().zip(&parting.place).map(|(name, &value)| format!("{name} = {}", short(value))).collect();
    let (name, [one, other]) = (&unknown.name, parting.values.map(|value| rounded(value, 3)));
    format!(
        "The data cannot tell {name} = {proposal} from {name} = {rival}: both fit about equally well. \
         To settle it, add a run that starts at or passes near {}, where they give {one} and {other}.",
        place.join(", ")
    )
}
