//! The gradients that training uses, against finite differences.

use std::rc::Rc;

use lacuna::gradient::Method;
use lacuna::learn::adjoint::Adjoint;
use lacuna::learn::optimise::Objective;
use lacuna::learn::problem::Problem;
use lacuna::learn::shooting::{Ground, Shooting, Span};
use lacuna::learn::synthetic::{self, Recipe};
use lacuna::learn::tracks::Tracks;
use lacuna::learn::{Optimiser, Settings, Trainer};
use lacuna::model::{Initial, Model};

use crate::{assert_near, preset, simulated, train};

/// Compares the derivative along a direction in which every unknown moves.
fn check(mut model: Model, runs: usize, span: Span, methods: &[Method]) {
    let data = synthetic::make(&model, &Recipe { runs, noise: 0.05, ..Recipe::default() }).unwrap();
    model.time.tolerance = Some(if model.space.is_some() { 1e-8 } else { 1e-10 });
    let untrained =
        Trainer::new(&model, &data, &Settings { hidden: Some(vec![3]), ..Settings::default() }).unwrap().fit_at(0);
    let problem = Problem::new(&untrained.model, Rc::new(data)).unwrap();
    let (unknowns, shared) = (problem.unknowns(&[]), problem.shared.len());
    let ground = Ground { tracks: Rc::new(Tracks::new(&problem)), problem: Rc::new(problem) };
    let shooting = || Shooting::new(&ground, span, (0..shared).collect());

    let direction: Vec<f64> = (0..unknowns.len()).map(|index| (1.0 + 2.3 * index as f64).sin()).collect();
    let cost = |step: f64| {
        shooting().cost(&unknowns.iter().zip(&direction).map(|(a, b)| a + step * b).collect::<Vec<_>>()).unwrap()
    };
    let expected = (cost(1e-4) - cost(-1e-4)) / 2e-4;
    assert!(expected.abs() > 1e-3, "the direction hardly changes the cost");
    for &method in methods {
        let (value, gradient) = match method {
            Method::Forward => shooting().gradient(&unknowns),
            _ => Adjoint::new(shooting(), Some(method)).gradient(&unknowns),
        }
        .unwrap();
        assert_near(value, cost(0.0), 1e-5 * value);
        assert_near(lacuna::formula::dot(&gradient, &direction), expected, 2e-4 * expected.abs());
    }
}

#[test]
fn through_the_tutorials_field() {
    check(preset("brusselator"), 1, Span { horizon: 0.15, ..Span::WHOLE }, &[Method::Forward, Method::Gauss]);
}

#[test]
fn through_kicks_with_hidden_states_and_parameters() {
    check(preset("ladder-parameters"), 1, Span { horizon: 0.2, ..Span::WHOLE }, &Method::ALL);
}

#[test]
fn through_legs_of_several_runs_with_fitted_first_values() {
    let mut model = preset("ladder-parameters");
    model.learn.initial = Some(Initial::Data);
    check(model, 3, Span { leg: Some(1.5), horizon: 0.2, ..Span::WHOLE }, &Method::ALL);
}

#[test]
fn through_a_share_of_the_legs() {
    check(
        preset("lotka-volterra"),
        1,
        Span { leg: Some(0.5), solved: 0.3, ..Span::WHOLE },
        &[Method::Forward, Method::Reverse],
    );
}

#[test]
fn every_method_drives_training() {
    let mut model = preset("ladder-unknown-size");
    model.learn.goal = Some(1e-3);
    let data = simulated(&model);
    for method in Method::ALL {
        let settings = Settings {
            optimiser: Optimiser::Lbfgs,
            gradient: Some(method),
            iterations: Some(100),
            hidden: Some(vec![4]),
            ..Settings::default()
        };
        let fit = train(&model, &data, &settings).fit_at(usize::MAX);
        assert!(fit.loss < 0.02 * fit.baseline_loss, "{method:?} ends at {}", fit.loss);
    }
}
