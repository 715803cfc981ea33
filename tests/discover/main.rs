//! From data to a formula.

mod cases;
mod recovery;
mod synthetic;

use lacuna::data::Dataset;
use lacuna::discover::{Findings, discover};
use lacuna::formula::{Expr, Kind, parse};
use lacuna::learn::synthetic::{Recipe, make};
use lacuna::learn::{self, Fit, Settings};
use lacuna::model::Model;

/// A model from its sections, with a network of these inputs for the term `g`.
fn model(sections: &str, inputs: &[&str]) -> Model {
    Model::parse(&format!("format = 1\n{sections}\n[[learn.networks]]\ninputs = {inputs:?}\noutputs = [\"g\"]"))
        .unwrap()
}

/// Trains the model, with its networks' terms deleted, on these data.
fn train(model: &Model, data: &Dataset) -> Fit {
    let mut blanked = model.clone();
    blanked.terms.retain(|term| model.learn.networks.iter().all(|network| !network.outputs.contains(&term.name)));
    learn::fit(&blanked, data, &Settings::default()).unwrap()
}

fn search(model: &Model, data: &Dataset) -> Findings {
    discover(&train(model, data), data, 0).unwrap()
}

/// Searches data that the model makes itself.
fn search_own(model: &Model, noise: f64) -> Findings {
    search(model, &make(model, &Recipe { noise, ..Recipe::default() }).unwrap())
}

fn is_alike(found: &Expr, expected: &Expr, tolerance: f64) -> bool {
    let same_node = match (&found.kind, &expected.kind) {
        (Kind::Number(found), Kind::Number(expected)) => (found - expected).abs() <= tolerance * expected.abs(),
        (Kind::Binary(found, ..), Kind::Binary(expected, ..)) => found == expected,
        (Kind::Call(found, _), Kind::Call(expected, _)) => found == expected,
        (Kind::Negate(_), Kind::Negate(_)) => true,
        (found, expected) => found == expected,
    };
    same_node
        && found
            .children()
            .into_iter()
            .zip(expected.children())
            .all(|(found, expected)| is_alike(found, expected, tolerance))
}

/// That the proposal is these formulas, with each constant within a relative tolerance.
#[track_caller]
fn assert_proposes(findings: &Findings, expected: &[&str], tolerance: f64) {
    let formulas = &findings.proposal().expect("a proposal").formulas;
    assert_eq!(formulas.len(), expected.len());
    for ((_, found), expected) in formulas.iter().zip(expected) {
        assert!(
            is_alike(&parse(found).unwrap(), &parse(expected).unwrap(), tolerance),
            "found {found}, not {expected}"
        );
    }
}
