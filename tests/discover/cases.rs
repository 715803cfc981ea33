//! Small cases that formula finders are known to get wrong.

use lacuna::data::Dataset;
use lacuna::learn::synthetic::{Recipe, make};
use lacuna::model::Model;

use crate::{assert_proposes, model, search, search_own};

fn decay(term: &str, start: f64) -> Model {
    let sections = format!(
        "[terms]\ng = \"{term}\"\n[equations]\nx = \"g - 0.5*x\"\n[initial]\nx = {start}\n[time]\nend = 8\nsave = 0.2"
    );
    model(&sections, &["x"])
}

#[test]
fn small_terms_are_kept_in_any_unit() {
    assert_proposes(&search_own(&decay("0.01 + 0.02*x", 2.0), 0.0), &["0.01 + 0.02*x"], 1e-3);
    assert_proposes(&search_own(&decay("10 + 0.02*x", 2000.0), 0.0), &["10 + 0.02*x"], 1e-3);
    assert_proposes(&search_own(&decay("1e-5 + 0.02*x", 0.002), 0.0), &["1e-5 + 0.02*x"], 1e-3);
}

#[test]
fn a_term_that_is_not_there_is_zero() {
    for noise in [0.0, 0.02] {
        assert_proposes(&search_own(&decay("0", 2.0), noise), &["0"], 0.0);
    }
}

/// Hopf's normal form, whose runs settle on the unit circle, and a run from each radius.
fn circles(radii: &[f64]) -> (Model, Dataset) {
    let from = |radius: f64| {
        let sections = format!(
            "[terms]\ng = \"-x*(x^2 + y^2)\"\n[equations]\nx = \"x - y + g\"\ny = \"x + y - y*(x^2 + y^2)\"\n\
             [initial]\nx = {radius}\ny = 0\n[time]\nend = 10\nsave = 0.1"
        );
        model(&sections, &["x", "y"])
    };
    let mut data = make(&from(radii[0]), &Recipe::default()).unwrap();
    data.runs.extend(radii[1..].iter().flat_map(|&radius| make(&from(radius), &Recipe::default()).unwrap().runs));
    (from(radii[0]), data)
}

#[test]
fn data_on_one_circle_leave_the_formula_open() {
    let (model, data) = circles(&[1.0]);
    let findings = search(&model, &data);
    assert_proposes(&findings, &["-1*x"], 1e-3);
    let message = findings.ambiguity.expect("an ambiguity").message;
    assert!(message.starts_with("The data cannot tell g = -1*x from g = -1*x^3 - 1*x*y^2"), "{message}");
}

#[test]
fn a_second_radius_settles_it() {
    let (model, data) = circles(&[1.0, 0.4]);
    let findings = search(&model, &data);
    assert_proposes(&findings, &["-1*x^3 - 1*x*y^2"], 1e-3);
    assert_eq!(findings.ambiguity, None);
}

#[test]
fn the_same_seed_gives_the_same_findings() {
    let model = decay("x/(1 + x^2)", 4.0);
    assert_eq!(search_own(&model, 0.01), search_own(&model, 0.01));
}
