//! Which of the tried formulas the data support.

use super::trial::{Setting, Trial};

/// Weighs fit against complexity, in the manner of Schwarz's criterion: a difference of scores is
/// about twice the logarithm of the odds.
pub struct Scales {
    /// How many independent values the data amount to.
    independent: f64,
    values: f64,
    floor: f64,
    price: f64,
}

/// Odds closer than about 12 to 1 settle nothing.
pub const CLOSE: f64 = 5.0;

/// What a unit of complexity costs. More data offer more chances to fit by luck.
pub fn price(setting: &Setting) -> f64 {
    (0.375 * (setting.values as f64).ln()).clamp(1.0, 2.5)
}

impl Scales {
    /// Residuals that run in streaks are an error of the model or of a solver, and count for less than noise.
    pub fn new(setting: &Setting, trials: &[Trial]) -> Self {
        let closest = trials.iter().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let (correlation, values) =
            (closest.map_or(0.0, |trial| trial.correlation.clamp(0.0, 1.0)), setting.values as f64);
        let independent = (values * (1.0 - correlation) / (1.0 + correlation)).max(values.min(6.0));
        Self { independent, values, floor: setting.floor, price: price(setting) }
    }

    pub fn misfit(&self, trial: &Trial) -> f64 {
        let spare = (self.values - trial.freedom as f64).max(0.01);
        self.independent * (trial.cost * self.values / spare).max(self.floor).ln()
    }

    pub fn score(&self, trial: &Trial) -> f64 {
        self.misfit(trial) + self.price * trial.candidate.complexity as f64
    }

    pub fn best<'a>(&self, trials: &'a [Trial]) -> Option<&'a Trial> {
        trials.iter().min_by(|a, b| self.score(a).total_cmp(&self.score(b)))
    }

    /// Those that fit better than all simpler ones, and the best, simplest first.
    pub fn front<'a>(&self, trials: &'a [Trial]) -> Vec<&'a Trial> {
        let mut front: Vec<&Trial> = trials.iter().collect();
        front.sort_by(|a, b| a.candidate.complexity.cmp(&b.candidate.complexity).then(a.cost.total_cmp(&b.cost)));
        let (best, mut record) = (self.best(trials), f64::INFINITY);
        front.retain(|&trial| {
            let cost = trial.cost.max(self.floor);
            let is_kept =
                cost < record && trial.candidate.loss.is_finite() || best.is_some_and(|best| std::ptr::eq(best, trial));
            record = record.min(cost);
            is_kept
        });
        front
    }
}
