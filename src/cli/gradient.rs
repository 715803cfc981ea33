//! `lacuna gradient`.

use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Failure, Solving};
use crate::formula::{Expr, Kind};
use crate::gradient::{Method, Question};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    solving: Solving,
    /// The state whose last sample is differentiated (its mean, for a field)
    #[arg(long, value_name = "STATE")]
    of: String,
    #[arg(long, value_name = "PARAMETER", help = "The parameter to differentiate by")]
    wrt: String,
    #[arg(long, value_name = "M", default_value = Method::default().name(), value_parser = method())]
    method: Method,
}

fn method() -> impl TypedValueParser<Value = Method> {
    let by_name = |name: String| Method::ALL.into_iter().find(|method| method.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Method::ALL.map(Method::name)).map(by_name)
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (model, options) = arguments.solving.load()?;
    let mut question = Question::new(&model, &arguments.of, &arguments.wrt)?;
    question.options = options;
    let outcome = question.answer(arguments.method, false).map_err(|error| Failure::Computation(error.to_string()))?;
    Ok(writeln!(std::io::stdout(), "{}", Expr::from(Kind::Number(outcome.value + 0.0)))?)
}
