//! Which of a round's formulas are worth a refit through the solver.

use super::rivals::parting;
use super::search::{Found, Search};
use super::tree::Sum;
use super::trial::{Setting, Trial, complexity, keys, replaced};

/// Each search's best formulas and its front, most complex first. Where there are several terms, each
/// goes with the `others` so far, or else with the other searches' best.
pub fn choose(setting: &Setting, searches: &[Search], others: Option<&[Sum]>, trials: &[Trial]) -> Vec<Vec<Sum>> {
    let (most, clear_gain) = if setting.is_quick { (8, 0.1) } else { (3, 0.5) };
    let rankings: Vec<Vec<&Found>> = searches.iter().map(Search::ranking).collect();
    let leaders: Vec<Sum> =
        rankings.iter().map(|ranking| ranking.first().map(|best| best.formula.clone()).unwrap_or_default()).collect();
    let others = others.unwrap_or(&leaders);
    let (mut contenders, mut front) = (vec![leaders.clone()], vec![vec![Sum::default(); leaders.len()]]);
    for (term, (search, ranking)) in searches.iter().zip(&rankings).enumerate() {
        let is_contender = |found: &&&Found| {
            let is_new =
                found.formula == leaders[term] || parting(&leaders[term], &found.formula, search.points()).is_some();
            found.score < 2.0 * ranking[0].score && is_new && search.is_irreducible(found)
        };
        let with_others = |found: &Found| replaced(others, term, found.formula.clone());
        contenders.extend(ranking.iter().take(most).filter(is_contender).copied().map(with_others));
        front.extend(search.front(clear_gain).into_iter().map(with_others));
    }
    // A contender gets a second trial if its first ended somewhere else.
    contenders.retain(|formulas| {
        earlier(trials, formulas).is_none_or(|trial| !has_like_constants(&trial.formulas, formulas))
    });
    front.retain(|formulas| earlier(trials, formulas).is_none());
    let mut finalists = [contenders, front].concat();
    finalists.sort_by_cached_key(|formulas| (std::cmp::Reverse(complexity(formulas)), keys(formulas)));
    finalists.dedup_by_key(|formulas| keys(formulas));
    finalists
}

/// The trial of this structure, if it has had one.
pub fn earlier<'a>(trials: &'a [Trial], formulas: &[Sum]) -> Option<&'a Trial> {
    let key = keys(formulas);
    trials.iter().find(|trial| keys(&trial.formulas) == key)
}

fn has_like_constants(one: &[Sum], other: &[Sum]) -> bool {
    let mut pairs = one.iter().flat_map(Sum::constants).zip(other.iter().flat_map(Sum::constants));
    pairs.all(|(one, other)| (one - other).abs() <= 0.1 * one.abs())
}
