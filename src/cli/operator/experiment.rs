//! `lacuna experiment`.

use std::io::{Write, stdout};

use super::{Failure, Spending, data, trained};
use crate::operators::Budget;
use crate::operators::experiments::{Contender, Experiment};

#[derive(clap::Args)]
pub struct Arguments {
    name: Experiment,
    #[command(flatten)]
    spending: Spending,
}

pub fn run(Arguments { name: experiment, spending }: Arguments) -> Result<(), Failure> {
    let (corpus, mut comparisons) = (data::corpus(experiment.task(), &[], None)?, Vec::new());
    for trial in experiment.trials(spending.budget().unwrap_or(Budget::Steps(experiment.steps()))) {
        let trainer =
            trained(&trial.design, &trial.training, &corpus).inspect_err(|error| eprintln!("{}: {error}", trial.name));
        experiment.enter(&mut comparisons, &trial, trainer.as_ref().ok().map(|trainer| &trainer.operator), &corpus)?;
    }
    let cell = |error: &Option<f64>| error.map_or_else(|| "   blew up".into(), |error| format!("{error:>10.4}"));
    writeln!(stdout(), "{}", experiment.claim())?;
    for comparison in &comparisons {
        writeln!(stdout(), "\n{}. {}", comparison.condition, comparison.verdict().unwrap_or_default())?;
        let baseline =
            Contender { name: "Best trivial baseline".into(), weights: 0, errors: vec![Some(comparison.baseline)] };
        for Contender { name, weights, errors } in comparison.contenders.iter().chain([&baseline]) {
            writeln!(stdout(), "  {name:<24}{weights:>7} weights{}", errors.iter().map(cell).collect::<String>())?;
        }
    }
    Ok(())
}
