//! The command line. Results go to standard output, and everything else to standard error.

mod gradient;
mod learn;
#[cfg(feature = "operators")]
mod operator;
mod simulate;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::formula::{self, suggestion};
use crate::model::{Model, ModelError, Time, gallery};
use crate::solve::{Options, SolveError};

/// Solves differential equations, and learns their missing terms from data.
#[derive(Parser)]
#[command(name = "lacuna", version, after_help = "Exit status: 0 done, 1 the computation failed, 2 bad input.")]
enum Command {
    /// Solve a model and print its samples as CSV
    Simulate(simulate::Arguments),
    /// Print the derivative of a state's last sample by a parameter
    Gradient(gradient::Arguments),
    /// Fit a model's networks and parameters to data
    Learn(learn::Arguments),
    /// Train a neural operator, and score it on unseen data
    #[cfg(feature = "operators")]
    Operator(Box<operator::Arguments>),
    /// Put an article's claim about neural operators to three seeds
    #[cfg(feature = "operators")]
    Experiment(operator::experiment::Arguments),
    /// Solve for a task's data, and print the seconds that took
    #[cfg(feature = "operators")]
    #[command(hide = true)]
    OperatorSet(operator::SetArguments),
    /// List the built-in models
    Models,
}

pub enum Failure {
    BadInput(String),
    Computation(String),
    /// Whatever read the output has stopped, as `head` does.
    Closed,
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        Self::BadInput(error.to_string())
    }
}

impl From<SolveError> for Failure {
    fn from(error: SolveError) -> Self {
        Self::Computation(error.to_string())
    }
}

/// For errors in writing to standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == ErrorKind::BrokenPipe {
            Self::Closed
        } else {
            Self::Computation(format!("cannot write the result: {error}"))
        }
    }
}

pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Simulate(arguments) => simulate::run(arguments),
        Command::Gradient(arguments) => gradient::run(arguments),
        Command::Learn(arguments) => learn::run(arguments),
        #[cfg(feature = "operators")]
        Command::Operator(arguments) => operator::run(*arguments),
        #[cfg(feature = "operators")]
        Command::Experiment(arguments) => operator::experiment::run(arguments),
        #[cfg(feature = "operators")]
        Command::OperatorSet(arguments) => operator::solve_set(arguments),
        Command::Models => list_models(),
    };
    let (status, message) = match outcome {
        Ok(()) | Err(Failure::Closed) => return ExitCode::SUCCESS,
        Err(Failure::Computation(message)) => (1, message),
        Err(Failure::BadInput(message)) => (2, message),
    };
    eprintln!("error: {message}");
    ExitCode::from(status)
}

fn list_models() -> Result<(), Failure> {
    use io::Write;
    gallery::MODELS
        .iter()
        .try_for_each(|(name, text)| Ok(writeln!(io::stdout(), "{name:<24}{}", Model::parse(text)?.title)?))
}

/// Reads a model file, or else the built-in model of that name.
pub fn load_model(path: &Path) -> Result<Model, Failure> {
    let name = path.to_string_lossy();
    let text = match gallery::text(&name) {
        Some(text) if !path.is_file() => text.into(),
        _ => std::fs::read_to_string(path).map_err(|error| {
            let hint = if path.exists() {
                String::new()
            } else {
                suggestion(&name, gallery::MODELS.iter().map(|(name, _)| *name))
            };
            Failure::BadInput(format!("cannot read {name}: {error}{hint}"))
        })?,
    };
    Model::parse(&text).map_err(|error| Failure::BadInput(format!("{name}: {error}")))
}

/// What every command that solves a model takes.
#[derive(clap::Args)]
pub struct Solving {
    /// A model file, or the name of a built-in model
    model: PathBuf,
    /// Give a parameter another value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, f64)>,
    /// The error allowed in each step, relative to the size of each state
    #[arg(long, value_name = "T", value_parser = tolerance)]
    tolerance: Option<f64>,
}

impl Solving {
    fn load(&self) -> Result<(Model, Options), Failure> {
        let mut model = load_model(&self.model)?;
        self.set.iter().try_for_each(|(name, value)| model.set(name, *value))?;
        Ok((model, Options { tolerance: self.tolerance, ..Options::default() }))
    }
}

fn assignment(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    let values = formula::parse(value).and_then(|expr| formula::evaluate(&expr, &[]));
    Ok((name.trim().into(), values.map_err(|error| format!("the value is not a number: {error}"))?[0]))
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| Time::TOLERANCES.contains(value)).ok_or("it must be a number from 1e-14 to 0.1")
}
