//! `lacuna operator`: trains a neural operator, or scores saved weights.

mod data;
pub mod experiment;

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::Failure;
use crate::operators::tasks::{Corpus, Task};
use crate::operators::{Budget, Design, Operator, OperatorError, Setup, Trainer, Training};
pub use data::{SetArguments, solve_set};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    spending: Spending,
    /// For the epidemic: a tidy CSV, or Johns Hopkins daily reports, or a folder of them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    data: Vec<PathBuf>,
    /// Save the trained weights
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Score saved weights, and train nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "size", "seconds", "steps", "output", "Switches"])]
    weights: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: Setup,
}

#[derive(clap::Args)]
struct Spending {
    /// Train for this long. With 0, only count the weights
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Train for this many batches instead, so that a seed repeats exactly
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    steps: Option<usize>,
}

impl From<OperatorError> for Failure {
    fn from(error: OperatorError) -> Self {
        match error {
            OperatorError::BadInput(cause) => Self::BadInput(cause),
            OperatorError::Failed(cause) => Self::Computation(cause),
        }
    }
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1e6).contains(value)).ok_or("it must be a number from 0 to 1000000")
}

impl Spending {
    fn budget(&self) -> Option<Budget> {
        self.steps.map(Budget::Steps).or(self.seconds.map(Budget::Seconds))
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { setup, spending, data, .. } = &arguments;
    if !data.is_empty() && setup.task != Task::Epidemic {
        return Err(Failure::BadInput("only the epidemic task takes --data".into()));
    }
    let report = if let Some(path) = &arguments.weights {
        let operator = Operator::from_bytes(&read(path)?)?;
        if operator.design.task != setup.task {
            return Err(Failure::BadInput(format!("these weights are for `{}`", operator.design.task.name())));
        }
        scores(&operator, &data::corpus(setup.task, data, Some(0))?)?
    } else if matches!(spending.budget(), Some(Budget::Seconds(0.0) | Budget::Steps(0))) {
        json!({ "weights": setup.design().weights()? })
    } else {
        train(&arguments)?
    };
    if arguments.json {
        return Ok(writeln!(stdout(), "{report}")?);
    }
    for (key, value) in report.as_object().into_iter().flatten() {
        let text = match value.as_f64() {
            Some(number) if value.is_f64() => format!("{number:.5}"),
            _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
        };
        writeln!(stdout(), "{:<20}{text}", key.replace('_', " "))?;
    }
    Ok(())
}

fn train(Arguments { setup, spending, data, output, .. }: &Arguments) -> Result<Value, Failure> {
    let (design, training) = (setup.design(), setup.training(spending.budget()));
    training.needs(&design, &setup.task.layout())?;
    if let Some(folder) = output.as_deref().and_then(Path::parent).filter(|folder| !folder.join(".").is_dir()) {
        return Err(Failure::BadInput(format!("there is no folder {} to save the weights in", folder.display())));
    }
    let started = Instant::now();
    let corpus = data::corpus(setup.task, data, training.series)?;
    let generation_seconds = started.elapsed().as_secs_f64();
    let trainer = trained(&design, &training, &corpus)?;
    output.iter().try_for_each(|path| write(path, &trainer.operator.to_bytes()))?;
    let mut report = scores(&trainer.operator, &corpus)?;
    report["training_error"] = json!(trainer.history.last().map(|record| record.training));
    report["steps"] = json!(trainer.steps);
    report["seconds"] = json!(trainer.seconds);
    report["generation_seconds"] = json!(generation_seconds);
    Ok(report)
}

fn trained(design: &Design, training: &Training, corpus: &Corpus) -> Result<Trainer, OperatorError> {
    let (mut trainer, bar) = (Trainer::new(design, training, corpus)?, bar(1000, "Training"));
    while !trainer.is_done() {
        trainer.step(corpus)?;
        bar.set_position((1000.0 * trainer.progress()) as u64);
    }
    Ok(trainer)
}

fn scores(operator: &Operator, corpus: &Corpus) -> Result<Value, Failure> {
    let (horizon, started) = (corpus.task.horizon(), Instant::now());
    let (error, prediction_seconds) = (operator.score(corpus, horizon).error, started.elapsed().as_secs_f64());
    if !error.is_finite() {
        return Err(Failure::Computation("the operator's rollout blew up; train longer, or with --pushforward".into()));
    }
    let best = corpus.baselines(horizon)?.remove(0);
    Ok(json!({
        "weights": operator.design.weights()?,
        "test_error": error,
        "prediction_seconds": prediction_seconds,
        "baseline_error": best.score.error,
        "baseline": best.name,
        "data": corpus.source,
    }))
}

fn bar(length: usize, message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {eta} left").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(message)
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::BadInput(format!("cannot read {}: {error}", path.display())))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(|error| Failure::BadInput(format!("cannot write {}: {error}", path.display())))
}
