//! `lacuna learn`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use indicatif::ProgressBar;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::{Failure, load_model};
use crate::data::{self, Dataset};
use crate::discover::{Discovery, Findings};
use crate::gradient::Method;
use crate::learn::synthetic::{self, Recipe};
use crate::learn::{
    Finish, Fit, Initialisation, LearnError, Optimiser, Report, Settings, Strategy, Trainer, small_run,
};
use crate::model::Model;
use crate::network::Activation;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model file, or the name of a built-in model
    model: PathBuf,
    /// The table to fit; without it, the data are the model's own solution
    #[arg(long, value_name = "CSV")]
    data: Option<PathBuf>,
    /// Seeds the first weights, and the noise of simulated data
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Save the fitted model, weights included
    #[arg(long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Save the model with the proposed formulas in place of its networks
    #[arg(long, value_name = "MODEL")]
    output_formulas: Option<PathBuf>,
    /// Stop after training, and seek no formulas
    #[arg(long, conflicts_with = "output_formulas")]
    no_formulas: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Keep this share of the data out of training, and report its loss apart
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    hold_out: f64,
    /// Add noise to simulated data, as a share of each state's standard deviation
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share, conflicts_with = "data")]
    noise: f64,
    /// Simulate this many runs, from varied starts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..), conflicts_with = "data")]
    runs: u16,
    #[command(flatten)]
    switches: Switches,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training (chosen automatically unless given)")]
struct Switches {
    /// Start from the SciML tutorial's recipe: raw inputs, and 100 epochs of Adam on the whole run
    #[arg(long)]
    tutorial: bool,
    /// The width of each hidden layer, such as 32,32
    #[arg(long, value_name = "WIDTHS", value_delimiter = ',')]
    hidden: Option<Vec<usize>>,
    /// tanh, sigmoid, softplus or relu
    #[arg(long, value_name = "NAME", value_parser = word::<Activation>)]
    activation: Option<Activation>,
    /// random, zero, constant or collocation
    #[arg(long, value_name = "NAME", value_parser = word::<Initialisation>)]
    initialisation: Option<Initialisation>,
    /// Pre-train on this formula; give one for each network output
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, conflicts_with = "initialisation")]
    guess: Vec<String>,
    /// whole, shooting or growing-horizon
    #[arg(long, value_name = "NAME", value_parser = word::<Strategy>)]
    strategy: Option<Strategy>,
    /// levenberg-marquardt, lbfgs or adam
    #[arg(long, value_name = "NAME", value_parser = word::<Optimiser>)]
    optimiser: Option<Optimiser>,
    /// Adam's step size
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f64>,
    /// For Adam and L-BFGS: forward, reverse, backsolve, interpolating, quadrature or gauss
    #[arg(long, value_name = "METHOD", value_parser = word::<Method>)]
    gradient: Option<Method>,
    /// The most iterations through the solver
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    /// Do not scale the networks' inputs and outputs
    #[arg(long)]
    raw: bool,
    /// Let the networks fit the noise
    #[arg(long)]
    unregularised: bool,
}

impl Switches {
    fn settings(&self, seed: u64) -> Settings {
        let base = if self.tutorial { Settings::tutorial() } else { Settings::default() };
        let guessed = (!self.guess.is_empty()).then_some(Initialisation::Guess);
        Settings {
            seed,
            hidden: self.hidden.clone(),
            activation: self.activation.unwrap_or(base.activation),
            normalise: base.normalise && !self.raw,
            initialisation: guessed.or(self.initialisation).unwrap_or(base.initialisation),
            guess: self.guess.clone(),
            strategy: self.strategy.unwrap_or(base.strategy),
            optimiser: self.optimiser.unwrap_or(base.optimiser),
            learning_rate: self.learning_rate.unwrap_or(base.learning_rate),
            gradient: self.gradient,
            regularise: base.regularise && !self.unregularised,
            iterations: self.iterations.or(base.iterations),
        }
    }
}

impl From<LearnError> for Failure {
    fn from(error: LearnError) -> Self {
        if error.is_bad_input() { Self::BadInput(error.to_string()) } else { Self::Computation(error.to_string()) }
    }
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let clock = Instant::now();
    let mut outputs = arguments.output.iter().chain(&arguments.output_formulas);
    outputs.try_for_each(|path| check_output(path, arguments.data.as_deref()))?;
    let (model, data) = model_and_data(&arguments)?;
    let seconds_before = clock.elapsed().as_secs_f64();
    let mut trainer = Trainer::new(&model, &data, &arguments.switches.settings(arguments.seed))?;
    let progress = ProgressBar::new_spinner();
    while trainer.finish().is_none() {
        trainer.step();
        if let Some(record) = trainer.history().last() {
            progress.set_message(format!("{}: iteration {}, loss {:.3e}", record.stage, record.iteration, record.loss));
        }
    }
    let (fit, mut report) = (trainer.fit_at(usize::MAX), Report::new(&trainer, seconds_before));
    let mut saved = if fit.loss.is_finite() { save(&fit.model, arguments.output.as_deref()) } else { Ok(()) };
    if !arguments.no_formulas && !matches!(trainer.finish(), Some(Finish::Failed(_))) {
        let findings = seek_formulas(&fit, &data, arguments.seed, &progress);
        findings.fill(&mut report);
        if let Some(proposal) = findings.proposal() {
            saved = saved.and(save(&proposal.apply(&fit.model), arguments.output_formulas.as_deref()));
        }
    }
    progress.finish_and_clear();

    let text = if arguments.json {
        serde_json::to_string_pretty(&report).map_err(std::io::Error::from)? + "\n"
    } else {
        report.to_string()
    };
    let printed = std::io::stdout().write_all(text.as_bytes());
    saved?;
    match trainer.finish() {
        Some(finish @ Finish::Failed(_)) => Err(Failure::Computation(finish.to_string())),
        _ => Ok(printed?),
    }
}

fn seek_formulas(fit: &Fit, data: &Dataset, seed: u64, progress: &ProgressBar) -> Findings {
    let search = |mut discovery: Discovery| {
        while discovery.step() {
            progress.set_message(format!("seeking formulas: {:.0}%", 100.0 * discovery.progress()));
        }
        discovery.findings()
    };
    Discovery::new(fit, data, seed)
        .map(search)
        .inspect_err(|error| eprintln!("No formulas: {error}."))
        .unwrap_or_default()
}

fn save(model: &Model, path: Option<&Path>) -> Result<(), Failure> {
    let Some(path) = path else { return Ok(()) };
    std::fs::write(path, model.to_toml())
        .map_err(|error| Failure::BadInput(format!("cannot write {}: {error}", path.display())))
}

fn model_and_data(arguments: &Arguments) -> Result<(Model, Dataset), Failure> {
    let mut model = load_model(&arguments.model)?;
    if let Some(path) = &arguments.data {
        let bytes = std::fs::read(path)
            .map_err(|error| Failure::BadInput(format!("cannot read {}: {error}", path.display())))?;
        let mut data =
            data::read(&bytes, &model).map_err(|error| Failure::BadInput(format!("{}: {error}", path.display())))?;
        data.notes.iter().for_each(|note| eprintln!("{note}"));
        data.hold_out(arguments.hold_out);
        return Ok((model, data));
    }
    if model.learn.networks.is_empty() && model.learn.parameters.is_empty() {
        return Err(Failure::BadInput(
            "there is nothing to learn: list `parameters` under [learn], or add [[learn.networks]]".into(),
        ));
    }
    if model.time.live
        && let Some(small) = small_run(&model)?
    {
        eprintln!("The data are a small run of this field: {} cells, to t = {:.4}.", small.cells(), small.time.end);
        model = small;
    }
    let Arguments { noise, runs, hold_out: held_out, seed, .. } = *arguments;
    let data = synthetic::make(&model, &Recipe { noise, runs: runs.into(), held_out, seed, samples: None })?;
    Ok((model, data))
}

/// Refuses a path that could not take the result, before any time is spent on it.
fn check_output(path: &Path, data: Option<&Path>) -> Result<(), Failure> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let cause = if path.is_dir() {
        "it is a folder"
    } else if !folder.is_dir() {
        "its folder does not exist"
    } else if path.exists() && data.and_then(|data| data.canonicalize().ok()) == path.canonicalize().ok() {
        "it holds the data"
    } else {
        return Ok(());
    };
    Err(Failure::BadInput(format!("cannot write {}: {cause}", path.display())))
}

fn word<T: DeserializeOwned>(text: &str) -> Result<T, value::Error> {
    T::deserialize(text.into_deserializer())
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("it must be a number from 0 to below 1, such as 0.02 for 2%")
}
