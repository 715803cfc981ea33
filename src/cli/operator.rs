//! `lacuna operator` and `lacuna experiment`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use super::Failure;
use crate::operators::experiments::Experiment;
use crate::operators::tasks::{Corpus, Part, Task};
use crate::operators::{Architecture, Budget, Design, Operator, OperatorError, Size, Trainer, Training};

const CURING_SET: &[u8] = include_bytes!("../../www/operators/curing.set");

#[derive(clap::Args)]
pub struct Arguments {
    task: Task,
    #[arg(long, default_value = "fno")]
    model: Architecture,
    #[arg(long, default_value = "browser")]
    size: Size,
    #[command(flatten)]
    spending: Spending,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// For the epidemic: a tidy CSV, or Johns Hopkins daily reports, or a folder of them
    #[arg(long, value_name = "PATH", num_args = 1..)]
    data: Vec<PathBuf>,
    /// Save the trained weights
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Score saved weights, and train nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "size", "seconds", "steps", "output", "Switches"])]
    weights: Option<PathBuf>,
    /// Solve the curing front's set again, save it, and train nothing
    #[arg(long, value_name = "FILE", hide = true)]
    write_set: Option<PathBuf>,
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    switches: Switches,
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

#[derive(clap::Args)]
#[command(next_help_heading = "Switches")]
struct Switches {
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Fourier modes kept along each axis
    #[arg(long, value_name = "N")]
    modes: Option<usize>,
    /// Layers, blocks or levels
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// How many of the given frames the model reads
    #[arg(long, value_name = "N")]
    history: Option<usize>,
    /// Temporal bundling: the frames that one call predicts
    #[arg(long, value_name = "N")]
    bundle: Option<usize>,
    /// Give the model each point's position
    #[arg(long, value_name = "BOOL")]
    positions: Option<bool>,
    /// Predict the change from the last frame
    #[arg(long, value_name = "BOOL")]
    residual: Option<bool>,
    /// Normalise each sample by its own mean and spread
    #[arg(long)]
    revin: bool,
    /// Start half the batches from the model's own prediction
    #[arg(long)]
    pushforward: bool,
    /// How many calls in a row the gradient runs through
    #[arg(long, value_name = "N")]
    unroll: Option<usize>,
    #[arg(long, value_name = "N")]
    batch: Option<usize>,
    /// The peak learning rate
    #[arg(long, value_name = "R")]
    rate: Option<f64>,
    /// Train on only this many trajectories
    #[arg(long, value_name = "N")]
    series: Option<usize>,
    /// Do not move samples by the equation's symmetries
    #[arg(long)]
    no_symmetries: bool,
}

#[derive(clap::Args)]
pub struct ExperimentArguments {
    name: Experiment,
    #[command(flatten)]
    spending: Spending,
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

impl Arguments {
    fn settings(&self) -> (Design, Training) {
        let (usual, switches) = (Design::new(self.task, self.model, self.size), &self.switches);
        let design = Design {
            width: switches.width.unwrap_or(usual.width),
            modes: switches.modes.unwrap_or(usual.modes),
            depth: switches.depth.unwrap_or(usual.depth),
            history: switches.history.unwrap_or(usual.history),
            bundle: switches.bundle.unwrap_or(usual.bundle),
            positional: switches.positions.unwrap_or(usual.positional),
            residual: switches.residual.unwrap_or(usual.residual),
            revin: switches.revin,
            ..usual
        };
        let usual = Training::new(&design);
        let training = Training {
            seed: self.seed,
            budget: self.spending.budget().unwrap_or(usual.budget),
            batch: switches.batch.unwrap_or(usual.batch),
            rate: switches.rate.unwrap_or(usual.rate),
            unroll: switches.unroll.unwrap_or(usual.unroll),
            pushforward: switches.pushforward,
            augment: !switches.no_symmetries,
            series: switches.series,
        };
        (design, training)
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (task, (design, training)) = (arguments.task, arguments.settings());
    if !arguments.data.is_empty() && task != Task::Epidemic {
        return Err(Failure::BadInput("only the epidemic task takes --data".into()));
    }
    if let Some(path) = &arguments.write_set {
        return write(path, &solved(Corpus::new(task)?, &[Part::Test, Part::Training])?.pack());
    }
    let started = Instant::now();
    let mut report = json!({ "weights": design.weights()? });
    if let Some(path) = &arguments.weights {
        let operator = Operator::from_bytes(&read(path)?)?;
        if operator.design.task != task {
            return Err(Failure::BadInput(format!("these weights are for `{}`", operator.design.task.name())));
        }
        report = scores(&operator, &corpus(task, &arguments.data, &[Part::Test])?)?;
    } else if ![Budget::Seconds(0.0), Budget::Steps(0)].contains(&training.budget) {
        training.needs(&design, &task.layout())?;
        if let Some(folder) =
            arguments.output.as_deref().and_then(Path::parent).filter(|folder| !folder.join(".").is_dir())
        {
            return Err(Failure::BadInput(format!("there is no folder {} to save the weights in", folder.display())));
        }
        let corpus = corpus(task, &arguments.data, &[Part::Test, Part::Training])?;
        let generation_seconds = started.elapsed().as_secs_f64();
        let trainer = trained(&design, &training, &corpus)?;
        arguments.output.iter().try_for_each(|path| write(path, &trainer.operator.to_bytes()))?;
        report = scores(&trainer.operator, &corpus)?;
        report["training_error"] = json!(trainer.history.last().map(|record| record.training));
        report["steps"] = json!(trainer.steps);
        report["seconds"] = json!(trainer.seconds);
        report["generation_seconds"] = json!(generation_seconds);
    }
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

pub fn experiment(arguments: ExperimentArguments) -> Result<(), Failure> {
    let experiment = arguments.name;
    let (corpus, mut comparisons) = (corpus(experiment.task(), &[], &[Part::Test, Part::Training])?, Vec::new());
    for trial in experiment.trials(arguments.spending.budget().unwrap_or(Budget::Seconds(20.0))) {
        let trainer =
            trained(&trial.design, &trial.training, &corpus).inspect_err(|error| eprintln!("{}: {error}", trial.name));
        experiment.enter(&mut comparisons, &trial, trainer.as_ref().ok().map(|trainer| &trainer.operator), &corpus)?;
    }
    writeln!(stdout(), "{}", experiment.claim())?;
    for comparison in &comparisons {
        writeln!(stdout(), "\n{}. {}", comparison.condition, comparison.verdict().unwrap_or_default())?;
        for (name, errors) in
            comparison.contenders.iter().chain([&("Best trivial baseline".into(), vec![comparison.baseline])])
        {
            writeln!(
                stdout(),
                "  {name:<24}{}",
                errors.iter().map(|error| format!("{error:>10.4}")).collect::<String>()
            )?;
        }
    }
    Ok(())
}

fn scores(operator: &Operator, corpus: &Corpus) -> Result<serde_json::Value, Failure> {
    let horizon = corpus.task.horizon();
    let (error, best) = (operator.score(corpus, horizon).error, corpus.baselines(horizon)?.remove(0));
    if !error.is_finite() {
        return Err(Failure::Computation("the operator's rollout blew up; train longer, or with --pushforward".into()));
    }
    Ok(json!({
        "weights": operator.design.weights()?,
        "test_error": error,
        "baseline_error": best.score.error,
        "baseline": best.name,
        "data": corpus.source,
    }))
}

fn bar(length: usize, message: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {eta} left").expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style).with_message(message)
}

fn trained(design: &Design, training: &Training, corpus: &Corpus) -> Result<Trainer, OperatorError> {
    let (mut trainer, bar) = (Trainer::new(design, training, corpus)?, bar(1000, "Training"));
    while !trainer.is_done() {
        trainer.step(corpus)?;
        bar.set_position((1000.0 * trainer.progress()) as u64);
    }
    Ok(trainer)
}

fn corpus(task: Task, data: &[PathBuf], parts: &[Part]) -> Result<Corpus, Failure> {
    if !data.is_empty() {
        return Ok(Corpus::from_reports(&reports(data)?)?);
    }
    let mut corpus = Corpus::new(task)?;
    if task == Task::Curing {
        corpus.unpack(CURING_SET)?;
    }
    solved(corpus, parts)
}

fn solved(mut corpus: Corpus, parts: &[Part]) -> Result<Corpus, Failure> {
    for &part in parts {
        let bar = bar(corpus.progress(part).1, "Solving");
        while corpus.grow(part)? {
            bar.inc(1);
        }
    }
    Ok(corpus)
}

/// Each file's name and bytes. A folder gives its CSV files.
fn reports(paths: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let is_csv = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let inside =
            path.read_dir().map(|entries| entries.flatten().map(|entry| entry.path()).filter(is_csv).collect());
        for file in inside.unwrap_or_else(|_| vec![path.clone()]) {
            files.push((file.file_name().unwrap_or_default().to_string_lossy().into_owned(), read(&file)?));
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::BadInput(format!("cannot read {}: {error}", path.display())))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes).map_err(|error| Failure::BadInput(format!("cannot write {}: {error}", path.display())))
}
