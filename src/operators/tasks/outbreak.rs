//! The epidemic task's split by date, and its simulated outbreak.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::{Corpus, Layout, Task};
use crate::model::Model;
use crate::operators::{Result, require};
use crate::solve::{Options, simulate};

pub const COUNTS: [&str; 3] = ["confirmed", "recovered", "deaths"];
pub(super) const REGIONS: usize = 50;
const FEWEST_DAYS: usize = 42;

/// Shares of a population whose contacts rise and fall in waves.
const MODEL: &str = r#"
format = 1
[parameters]
contact = 0.12
period = 150
phase = 0
[terms]
infection = "contact*(1 + 0.4*sin(2*pi*t/period + phase))*(1 - confirmed)*(confirmed - recovered - deaths)"
[equations]
confirmed = "infection"
recovered = "0.098*(confirmed - recovered - deaths)"
deaths = "0.002*(confirmed - recovered - deaths)"
[initial]
confirmed = 5e-4
recovered = 0
deaths = 0
[time]
end = 329
save = 1
"#;

/// How much of a day's count is reported, by day of the week.
const WEEK: [f64; 7] = [0.75, 1.0, 1.1, 1.15, 1.2, 1.05, 0.75];

impl Corpus {
    pub(super) fn outbreak() -> Result<Self> {
        let (mut model, mut rng) = (Model::parse(MODEL)?, Pcg64::seed_from_u64(0));
        let days = model.time.span() as usize;
        let mut counts = vec![0.0; days * COUNTS.len() * REGIONS];
        for region in 0..REGIONS {
            model.set("contact", rng.random_range(0.105..0.125))?;
            model.set("period", rng.random_range(110.0..190.0))?;
            model.set("phase", rng.random_range(0.0..3.0))?;
            let population = 10f64.powf(rng.random_range(5.8..7.4));
            let frames = simulate(&model, Options::default())?.frames;
            for count in 0..COUNTS.len() {
                let mut total = frames[0][count] * population;
                for (day, pair) in frames.windows(2).enumerate() {
                    let scatter = (0.15 * rng.sample::<f64, _>(StandardNormal)).exp();
                    total += (pair[1][count] - pair[0][count]) * population * WEEK[day % 7] * scatter;
                    counts[(day * COUNTS.len() + count) * REGIONS + region] = total.round() as f32;
                }
            }
        }
        let regions = (1..=REGIONS).map(|region| format!("Region {region}")).collect();
        let dates: Vec<String> = (1..=days).map(|day| format!("day {day}")).collect();
        Self::by_date(&counts, regions, &dates, "Simulated outbreak")
    }

    /// Keeps the last fifth of the windows for testing, and trains only on days before the first that those ask for.
    pub(super) fn by_date(counts: &[f32], regions: Vec<String>, dates: &[String], origin: &str) -> Result<Self> {
        let (task, days) = (Task::Epidemic, dates.len());
        require(days >= FEWEST_DAYS, || {
            format!("the reports cover {days} of the {FEWEST_DAYS} days in a row that training and testing need")
        })?;
        let layout = Layout { fields: COUNTS.len(), axes: vec![regions.len()] };
        let windows = days + 1 - task.context() - task.horizon();
        let first_asked = windows - windows.div_ceil(5) + task.context();
        let source = format!(
            "{origin}: {} regions, trained from {} to {} and tested from {} to {}.",
            regions.len(),
            dates[0],
            dates[first_asked - 1],
            dates[first_asked],
            dates[days - 1]
        );
        let training = vec![counts[..first_asked * layout.values()].to_vec()];
        let test = vec![counts[(first_asked - task.context()) * layout.values()..].to_vec()];
        Ok(Self { task, layout, training, test, regions, source })
    }
}
