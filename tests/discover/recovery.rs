//! Hidden terms of each kind come back.

use lacuna::data;
use lacuna::discover::Discovery;
use lacuna::learn::synthetic::{Recipe, make};
use lacuna::learn::{self, Settings};
use lacuna::model::Model;

use crate::{assert_proposes, model, search, search_own, train};

fn spring(term: &str, learn: &str) -> Model {
    let sections = format!(
        "[parameters]\nc = 0.2\n[terms]\ng = \"{term}\"\n[equations]\nx = \"v\"\nv = \"g - c*v\"\n\
         [initial]\nx = 2.5\nv = 0\n[time]\nend = 15\nsave = 0.1\n[learn]\n{learn}"
    );
    model(&sections, &["x"])
}

#[test]
fn the_brusselators_reaction_comes_back_from_an_independent_solution() {
    let model = Model::parse(include_str!("../reference/brusselator.toml")).unwrap();
    let findings = search(&model, &data::read(include_bytes!("../reference/brusselator.csv"), &model).unwrap());
    assert_proposes(&findings, &["1*U^2*V"], 1e-3);
    assert_eq!(findings.ambiguity, None);
}

#[test]
fn inner_constants_come_back() {
    for term in ["-3*sin(0.8*x)", "-4*x/(1.5 + x^2)", "-2*x*exp(0.3*x)"] {
        assert_proposes(&search_own(&spring(term, ""), 0.002), &[term], 0.02);
    }
}

#[test]
fn a_term_comes_back_beside_a_fitted_parameter_and_a_hidden_state() {
    let findings =
        search_own(&spring("-4*sin(x)", "observe = [\"x\"]\nparameters = [\"c\"]\nstart = { c = 0.4 }"), 0.01);
    assert_proposes(&findings, &["-4*sin(x)"], 0.01);
    let proposal = findings.proposal().unwrap();
    let (value, error) = (proposal.parameters[0].1, proposal.standard_errors[0].1);
    assert!((value - 0.2).abs() < 3.0 * error && error < 0.002, "{value} ± {error}");
}

#[test]
fn a_term_within_an_event_comes_back() {
    let sections = "[terms]\ng = \"2/(1 + x)\"\n[equations]\nx = \"-0.1*x\"\n[initial]\nx = 0.1\n\
        [[events]]\nat = { start = 0.5, every = 1 }\nset = { x = \"x + g\" }\n[time]\nend = 10\nsave = 0.2";
    assert_proposes(&search_own(&model(sections, &["x"]), 0.0), &["2/(1 + x)"], 1e-3);
}

#[test]
fn two_outputs_come_back_together() {
    let model = Model::parse(include_str!("../../benches/discovery/development/two-terms.toml")).unwrap();
    assert_proposes(&search_own(&model, 0.01), &["-0.9*x*y", "0.8*x*y"], 0.02);
}

#[test]
fn the_front_streams_and_each_candidate_scores_what_it_claims() {
    let model = spring("-1.5*x - 0.4*x^3", "");
    let data = make(&model, &Recipe { noise: 0.01, runs: 3, held_out: 0.34, ..Recipe::default() }).unwrap();
    let fit = train(&model, &data);
    let (mut discovery, mut updates) = (Discovery::new(&fit, &data, 0).unwrap(), Vec::new());
    while discovery.step() {
        updates.push(discovery.findings());
    }
    assert!(updates.is_sorted_by(|a, b| a.progress <= b.progress));
    assert!(updates.iter().any(|early| early.progress < 0.6 && !early.candidates.is_empty()));

    let findings = discovery.findings();
    assert_proposes(&findings, &["-1.5*x - 0.4*x^3"], 0.02);
    assert!(findings.candidates.len() > 2);
    assert!(findings.candidates.is_sorted_by(|a, b| a.complexity < b.complexity && a.scaled_loss > b.scaled_loss));
    let proposal = findings.proposal().unwrap();
    let saved = Model::parse(&proposal.apply(&model).to_toml()).unwrap();
    let rescored = learn::fit(&saved, &data, &Settings::default()).unwrap();
    assert!((rescored.loss / proposal.loss - 1.0).abs() < 0.01, "{} and {}", rescored.loss, proposal.loss);
    assert!(proposal.held_out_loss.unwrap() < 0.05 * fit.baseline_loss);
}
