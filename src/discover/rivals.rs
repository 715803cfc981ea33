//! Formulas that fit the data as well as the proposal, and the experiment that would tell them apart.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::basis::extent;
use super::search::Search;
use super::tree::{Sum, round};
use super::trial::Unknown;
use super::verdict::CLOSE;

/// Formulas that differ by less than this share of the term's size say the same thing.
const MATERIAL: f64 = 0.05;
/// How far past the data an experiment may go, as a share of their range.
const REACH: f64 = 0.5;
const PLACES: usize = 400;

/// Where two formulas differ most, within reach of the data.
pub struct Parting {
    place: Vec<f64>,
    values: [f64; 2],
}

/// Whether a rival that is so much worse in misfit and in score still leaves the choice open. A close
/// score does. So does an equal fit with one more term if that needs no new kind of function, since
/// only our taste for simplicity then stands against it.
pub fn is_open(proposal: &Sum, rival: &Sum, misfit_gap: f64, score_gap: f64) -> bool {
    let is_akin = rival.is_polynomial() && rival.constants().len() <= proposal.constants().len() + 1;
    score_gap < CLOSE || is_akin && misfit_gap < CLOSE
}

/// The search's best formulas that might be rivals. One that merely adds to a simpler formula is none.
pub fn suspects(search: &Search, proposal: &Sum, most: usize) -> Vec<Sum> {
    let Some(own) = search.assess(proposal) else { return Vec::new() };
    let ranking = search.ranking().into_iter().filter(|found| found.formula.key() != proposal.key());
    let open = ranking.filter(|found| {
        is_open(proposal, &found.formula, found.misfit - own.misfit - 2.0, found.score - own.score - 2.0)
    });
    let distinct = open
        .take(200)
        .filter(|found| parting(proposal, &found.formula, search.points()).is_some() && search.is_irreducible(found));
    distinct.take(most).map(|found| found.formula.clone()).collect()
}

/// None if they agree all around the data. An input that keeps its sign in the data keeps it here.
pub fn parting(proposal: &Sum, rival: &Sum, points: &[Vec<f64>]) -> Option<Parting> {
    let mut random = Pcg64::seed_from_u64(0);
    let reach = |input: &Vec<f64>| {
        let (low, high) = extent(input);
        let margin = REACH * (high - low).max(0.2 * high.abs());
        (
            if low < 0.0 { low - margin } else { (low - margin).max(0.5 * low) },
            if high > 0.0 { high + margin } else { (high + margin).min(0.5 * high) },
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

pub fn advice(unknown: &Unknown, proposal: &Sum, rival: &Sum, parting: &Parting) -> String {
    let [proposal, rival] = [proposal, rival].map(|formula| formula.rounded(&unknown.inputs, 3));
    let short = |value: f64| crate::formula::Expr::from(crate::formula::Kind::Number(round(value, 2)));
    let place: Vec<_> =
        unknown.inputs.iter().zip(&parting.place).map(|(name, &value)| format!("{name} = {}", short(value))).collect();
    let (name, [one, other]) = (&unknown.name, parting.values.map(|value| round(value, 3)));
    format!(
        "The data cannot tell {name} = {proposal} from {name} = {rival}: both fit about equally well. \
         To settle it, add a run that starts at or passes near {}, where they give {one} and {other}.",
        place.join(", ")
    )
}
