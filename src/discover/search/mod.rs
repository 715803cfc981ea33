//! Finds formulas that match a [`Target`]: sparse regression first, then a beam search over trees.

mod edits;
mod library;
mod span;
mod target;
mod vocabulary;

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::tree::{Key, Product, Sum};
use edits::{simplifications, variations};
use library::Library;
pub use span::Span;
use target::Fitted;
pub use target::Target;
use vocabulary::{monomials, monomials_within};

const GENERATIONS: usize = 10;
const MAX_CONSTANTS: usize = 9;
const MAX_COMPLEXITY: usize = 90;
/// A formula with more variations than this gets a random choice of them.
const MAX_VARIATIONS: usize = 60;
/// How often one structure is fitted from different starts.
const MAX_ATTEMPTS: usize = 3;

/// A structure, with the best constants found for it.
#[derive(Clone)]
pub struct Found {
    pub formula: Sum,
    pub misfit: f64,
    /// The misfit, plus a price for each unit of complexity.
    pub score: f64,
    constants: usize,
    expanded: bool,
}

enum Task {
    /// Sparse regression: start from every monomial up to a degree, and drop them one by one.
    Eliminate { degree: usize },
    /// Try so many of the library's best additions to a formula.
    Extend { formula: Sum, count: usize },
    /// Try every neighbour of a formula.
    Expand(Sum),
}

pub struct Search {
    target: Target,
    library: Library,
    price: f64,
    found: BTreeMap<Key, Found>,
    attempts: BTreeMap<Key, usize>,
    /// The least misfit so far for each number of constants.
    records: [f64; MAX_CONSTANTS + 1],
    tasks: Vec<Task>,
    generations: usize,
    random: Pcg64,
}

impl Search {
    /// `known` are formulas from an earlier search, to start from.
    pub fn new(target: Target, price: f64, known: &[Sum], seed: u64) -> Self {
        let inputs = target.points.len();
        let mut tasks: Vec<Task> = (2..=5).map(|degree| Task::Eliminate { degree }).collect();
        let simple = monomials_within(inputs, 2, 10);
        for (index, first) in simple.iter().enumerate() {
            let pairs = simple[..index].iter().map(|second| Sum(vec![second.clone(), first.clone()]));
            tasks.extend(pairs.map(|formula| Task::Extend { formula, count: 4 }));
        }
        let singles = monomials_within(inputs, 3, 30).into_iter().map(|product| Sum(vec![product]));
        tasks.extend(singles.map(|formula| Task::Extend { formula, count: 12 }));
        tasks.push(Task::Extend { formula: Sum::default(), count: 150 });
        let mut search = Self {
            library: Library::new(&target),
            target,
            price,
            found: BTreeMap::new(),
            attempts: BTreeMap::new(),
            records: [f64::INFINITY; MAX_CONSTANTS + 1],
            tasks,
            generations: GENERATIONS,
            random: Pcg64::seed_from_u64(seed),
        };
        for formula in known.iter().cloned().chain([Sum::default()]) {
            search.consider(formula);
        }
        search
    }

    /// Does a few milliseconds of work. False once the search is over.
    pub fn step(&mut self) -> bool {
        match self.tasks.pop() {
            Some(Task::Eliminate { degree }) => self.eliminate(degree),
            Some(Task::Extend { formula, count }) => self.extend(&formula, count),
            Some(Task::Expand(formula)) => self.expand(&formula),
            None if self.generations > 0 => self.next_generation(),
            None => return false,
        }
        true
    }

    /// Everything found, best score first.
    pub fn ranking(&self) -> Vec<&Found> {
        let mut ranking: Vec<&Found> = self.found.values().collect();
        ranking.sort_by(|a, b| a.score.total_cmp(&b.score));
        ranking
    }

    /// Formulas that each fit better than all simpler ones by this share, up to one step past the best.
    pub fn front(&self, clear_gain: f64) -> Vec<&Found> {
        let mut front = self.ranking();
        let Some(&best) = front.first() else { return front };
        front.retain(|found| found.constants <= best.constants + 2);
        front.sort_by_cached_key(|found| found.formula.complexity());
        let (mut record, mut has_passed) = (f64::INFINITY, false);
        front.retain(|found| {
            let is_past = found.formula.complexity() > best.formula.complexity();
            let needed = if is_past { best.misfit - 2.0 } else { (1.0 - clear_gain) * record };
            let is_kept = !has_passed && found.misfit < needed;
            if is_kept {
                (record, has_passed) = (found.misfit, is_past);
            }
            is_kept
        });
        front
    }

    /// `[input][point]`: where the formulas are compared.
    pub fn points(&self) -> &[Vec<f64>] {
        &self.target.points
    }

    /// How a formula from elsewhere fares here.
    pub fn assess(&self, formula: &Sum) -> Option<Found> {
        let Fitted { formula, misfit, .. } = self.target.fit(formula.clone(), f64::INFINITY)?;
        Some(Found {
            score: self.score(&formula, misfit),
            constants: formula.constants().len(),
            formula,
            misfit,
            expanded: false,
        })
    }

    /// Whether every part of a formula pays its price.
    pub fn is_irreducible(&self, found: &Found) -> bool {
        let mut simpler = simplifications(&found.formula)
            .into_iter()
            .filter_map(|simpler| self.target.fit(simpler.tidied(), found.score));
        simpler.all(|fitted| self.score(&fitted.formula, fitted.misfit) >= found.score)
    }

    fn score(&self, formula: &Sum, misfit: f64) -> f64 {
        misfit + self.price * formula.complexity() as f64
    }

    /// Queues the best formula not yet expanded for each number of constants, up to one more than
    /// the best formula has.
    fn next_generation(&mut self) {
        self.generations -= 1;
        let most = self.ranking().first().map_or(0, |best| best.constants) + 1;
        for constants in (1..=most).rev() {
            let waiting = self.found.values_mut().filter(|found| found.constants == constants && !found.expanded);
            if let Some(parent) = waiting.min_by(|a, b| a.score.total_cmp(&b.score)) {
                parent.expanded = true;
                self.tasks.push(Task::Expand(parent.formula.clone()));
            }
        }
    }

    fn eliminate(&mut self, degree: usize) {
        let inputs = self.target.points.len();
        if monomials_within(inputs, degree, self.target.averages.len()).last().map(Product::degree) != Some(degree) {
            return;
        }
        let mut span = Span::default();
        let mut all = monomials(inputs, degree);
        all.retain(|monomial| span.push(self.target.averages_of(&monomial.evaluate_bare(&self.target.points).values)));
        let mut formula = Sum(all);
        while !formula.0.is_empty() {
            self.consider(formula.clone());
            let smaller = (0..formula.0.len()).filter_map(|index| self.target.fit_linear(formula.without(index)));
            formula = smaller.min_by(|a, b| a.misfit.total_cmp(&b.misfit)).map(|best| best.formula).unwrap_or_default();
        }
    }

    fn extend(&mut self, formula: &Sum, count: usize) {
        let Some(parent) = self.target.fit_linear(formula.clone()) else { return };
        let mut additions = self.library.additions(&self.target, parent);
        additions.sort_by(|a, b| {
            (a.misfit + self.price * a.complexity as f64).total_cmp(&(b.misfit + self.price * b.complexity as f64))
        });
        // Products with more constants fit better by chance, so each kind gets its own share.
        let mut taken = [0; 3];
        let mut chosen: Vec<Product> = Vec::new();
        for addition in additions {
            let kind = if addition.product.factors.is_empty() {
                0
            } else {
                addition.product.clone().inner_constants().len().clamp(1, 2)
            };
            if taken[kind] < if kind == 1 { count } else { count.div_ceil(3) } {
                taken[kind] += 1;
                chosen.push(addition.product.clone());
            }
        }
        for product in chosen {
            self.consider(formula.with(product));
        }
    }

    fn expand(&mut self, formula: &Sum) {
        let mut neighbours = variations(formula, &self.target.points);
        neighbours.shuffle(&mut self.random);
        neighbours.truncate(MAX_VARIATIONS);
        for neighbour in simplifications(formula).into_iter().chain(neighbours) {
            self.consider(neighbour);
        }
        self.extend(formula, 6);
        for index in (0..formula.0.len()).filter(|_| formula.0.len() > 1) {
            self.extend(&formula.without(index), 4);
        }
    }

    /// Fits a formula, and keeps it if it is the best of its structure.
    fn consider(&mut self, formula: Sum) {
        let formula = formula.tidied().opened().tidied();
        let constants = formula.constants().len();
        let attempts = self.attempts.entry(formula.key()).or_default();
        *attempts += 1;
        let allowed = if constants == formula.0.len() { 1 } else { MAX_ATTEMPTS };
        if *attempts > allowed || constants > MAX_CONSTANTS || formula.complexity() > MAX_COMPLEXITY {
            return;
        }
        let record = self.records[..=constants].iter().copied().fold(f64::INFINITY, f64::min);
        let Some(fitted) = self.target.fit(formula, 3.0 * record + 20.0 * self.price) else { return };
        let (formula, misfit) = (fitted.formula.tidied(), fitted.misfit);
        self.records[constants] = self.records[constants].min(misfit);
        let key = formula.key();
        let earlier = self.found.get(&key);
        if earlier.is_none_or(|earlier| misfit < earlier.misfit) {
            let expanded = earlier.is_some_and(|earlier| earlier.expanded && misfit > 0.5 * earlier.misfit);
            let score = self.score(&formula, misfit);
            self.found.insert(key, Found { formula, misfit, score, constants, expanded });
        }
    }
}
