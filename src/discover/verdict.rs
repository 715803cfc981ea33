//! Which of the tried formulas the data support.

use super::trial::{Setting, Trial};

/// Odds closer than about 12 to 1 settle nothing.
pub const CLOSE: f64 = 5.0;

/// Weighs fit against complexity, in the manner of Schwarz's criterion (1978): a difference of scores
/// is about twice the logarithm of the odds.
pub struct Scales {
    values: f64,
    /// How many independent values they amount to.
    independent: f64,
    floor: f64,
    /// Of a unit of complexity. More data offer more chances to fit by luck.
    price: f64,
}

impl Scales {
    /// Residuals that run in streaks are an error of the model or of a solver, and count for less than noise.
    pub fn new(setting: &Setting, trials: &[Trial]) -> Self {
        let closest = trials.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let correlation = closest.map_or(0.0, |trial| trial.correlation.clamp(0.0, 1.0));
        let values = setting.values as f64;
        let independent = (values * (1.0 - correlation) / (1.0 + correlation)).max(values.min(8.0));
        Self { values, independent, floor: setting.floor, price: (0.375 * values.ln()).clamp(1.3, 2.5) }
    }

    /// The price for a search, whose misfit takes all values for independent.
    pub fn search_price(&self) -> f64 {
        self.price * (self.values / self.independent).min(3.0)
    }

    /// Where the fitted numbers are not far fewer than the values, a close fit proves little. So it is
    /// discounted, and takes Hurvich and Tsai's correction (1989).
    pub fn misfit(&self, trial: &Trial) -> f64 {
        let fitted = trial.freedom as f64;
        let scarcity = 2.0 * fitted * (fitted + 1.0) / (self.values - fitted - 1.0).max(0.1);
        let discount = (1.0 - (fitted / self.values).powi(2)).max(0.0);
        discount * self.independent * trial.cost.max(self.floor).ln() + scarcity
    }

    pub fn score(&self, trial: &Trial) -> f64 {
        self.misfit(trial) + self.price * trial.candidate.complexity as f64
    }

    pub fn best<'a>(&self, trials: &'a [Trial]) -> Option<&'a Trial> {
        trials.iter().min_by(|a, b| self.score(a).total_cmp(&self.score(b)))
    }

    /// The best, and those that fit visibly better than all simpler ones, simplest first.
    pub fn front<'a>(&self, trials: &'a [Trial]) -> Vec<&'a Trial> {
        let mut front: Vec<&Trial> = trials.iter().collect();
        front.sort_by(|a, b| a.candidate.complexity.cmp(&b.candidate.complexity).then(a.cost.total_cmp(&b.cost)));
        let (best, mut record) = (self.best(trials), f64::INFINITY);
        front.retain(|&trial| {
            let cost = trial.cost.max(self.floor);
            let is_best = best.is_some_and(|best| std::ptr::eq(best, trial));
            let is_kept = is_best || cost < 0.998 * record && trial.candidate.scaled_loss < 1e3;
            record = record.min(cost);
            is_kept
        });
        front
    }
}
