use lacuna::gradient::{Differentiator, GradientError, Method, Question};
use lacuna::model::Model;
use lacuna::network::{Activation, Mlp};
use lacuna::solve::{self, Options, System, Wrt};

use crate::support::*;

/// Every method gives the value, except that backsolve may be `unstable` and must then say so.
#[track_caller]
fn check(question: &Question, expected: f64, unstable: bool) {
    for method in Method::ALL {
        match question.answer(method, false) {
            Err(GradientError::Unstable(_)) if unstable && method == Method::Backsolve => (),
            Ok(outcome) if (outcome.value - expected).abs() <= 1e-4 * expected.abs() + 1e-8 => (),
            outcome => panic!("{method:?} gave {outcome:?}, not {expected}"),
        }
    }
}

#[track_caller]
fn check_exact(model: &Model, state: &str, parameter: &str, expected: f64) {
    check(&Question::new(model, state, parameter).unwrap(), expected, false);
}

#[test]
fn through_a_jump() {
    let text = r#"parameters = { p = 1, k = 2 }; equations.u = "-p*u"; initial.u = 1; time.end = 2; [[events]]; at = 1; set.u = "k*u""#;
    check_exact(&model(text), "u", "p", -0.5413411329);
    check_exact(&model(text), "u", "k", 0.1353352832);
}

#[test]
fn through_the_time_of_an_impact() {
    let mut ball = with(&built_in("bouncing-ball"), &[("gravity", 2.0), ("restitution", 0.5), ("height", 1.0)]);
    ball.time.end = 1.5;
    assert_near(last(&ball)[0], 0.25, 1e-12);
    check_exact(&ball, "h", "height", 0.25);
    check_exact(&ball, "h", "restitution", 1.0);
    check_exact(&ball, "v", "height", 1.5);
    ball.time.end = 4.0;
    check_exact(&ball, "h", "height", 0.0);
}

#[test]
fn through_a_switch_and_its_time() {
    let model = model(
        r#"parameters = { p = 3, q = 5, T = 1 }; equations.u = "p*(t < T) + q*(t >= T)"; initial.u = 0; time.end = 3"#,
    );
    [("p", 1.0), ("q", 2.0), ("T", -2.0)]
        .into_iter()
        .for_each(|(name, expected)| check_exact(&model, "u", name, expected));
}

#[test]
fn through_a_switch_on_the_state() {
    // u reaches 1 at 1/p, and then rises at 3.
    check_exact(
        &model(r#"parameters.p = 2; equations.u = "p*(u < 1) + 3*(u >= 1)"; initial.u = 0; time.end = 2"#),
        "u",
        "p",
        0.75,
    );
}

#[test]
fn through_the_period_of_kicks_and_a_changing_parameter() {
    let text = r#"parameters = { T = 0.8, k = 1 }; equations.u = "-k*u"; initial.u = 0; time.end = 2
        [[events]]; at = { every = "T" }; set.u = "u + t"; [[events]]; at = 1.9; set.k = "2*k""#;
    let kicks =
        |part: fn(f64, f64) -> f64| [1.0, 2.0].map(|n: f64| part(n, 0.8 * n) * (0.8 * n - 2.1).exp()).iter().sum();
    check_exact(&model(text), "u", "T", kicks(|n, t| n * (1.0 + t)));
    check_exact(&model(text), "u", "k", kicks(|_, t| t * (t - 2.1)));
}

#[test]
fn from_a_steady_state_whose_derivative_moves() {
    let text = r#"parameters.p = 0; equations = { x = "v", v = "p - x" }; initial = { x = 0, v = 0 }; time.end = 20"#;
    check_exact(&model(text), "x", "p", 1.0 - 20f64.cos());
}

#[test]
fn a_state_held_at_zero_forgets_its_past() {
    let text = r#"nonnegative = ["u"]; parameters.p = 2; equations = { u = "-p", w = "u" }; initial = { u = 1, w = 0 }; time.end = 1"#;
    check(&Question::new(&model(text), "u", "p").unwrap(), 0.0, true);
    check(&Question::new(&model(text), "w", "p").unwrap(), -0.125, true);
}

#[test]
fn diffusion_has_its_closed_form_with_every_stepper() {
    let text = r#"parameters.D = 0.5; space = { size = 1, points = 32 }; time.end = 0.1
        equations = { u = "D*lap(u)", w = "u^2" }; initial = { u = "sin(2*pi*x)", w = 0 }"#;
    let rate = 2.0 * (64.0 * (std::f64::consts::PI / 32.0).sin()).powi(2);
    let decay = (-0.05 * rate).exp();
    let mut question = Question::new(&model(text), "w", "D").unwrap();
    for stepper in solve::Method::ALL {
        question.options =
            Options { method: Some(stepper), ..tight(if stepper == solve::Method::Chebyshev { 1e-7 } else { 1e-6 }) };
        check(&question, 0.1 * decay - 2.0 * (1.0 - decay) / rate, true);
    }
    assert!(matches!(question.answer(Method::Backsolve, false), Err(GradientError::Unstable(_))));
}

#[test]
fn the_gallery_agrees_with_finite_differences() {
    let cases = [
        ("kicked-oscillator", "x", "b", 49.7),
        ("kicked-oscillator", "v", "period", 49.7),
        ("dosing", "C", "interval", 90.0),
        ("controller", "x", "K_d", 2.0),
        ("quantum-jumps", "w", "Gamma", 10.0),
        ("sir", "R", "I_0", 60.0),
        ("hodgkin-huxley", "n", "I", 30.0),
        ("lotka-volterra", "lynx", "beta", 30.0),
        ("lorenz", "x", "rho", 3.0),
        ("van-der-pol", "x", "mu", 1000.0),
        ("heat", "u", "D", 4.0),
        ("brusselator", "U", "A", 11.5),
        ("brusselator", "V", "alpha", 0.5),
    ];
    for (name, state, parameter, end) in cases {
        let mut model = built_in(name);
        model.time.end = end;
        let question = Question::new(&model, state, parameter).unwrap();
        println!("{name}");
        check(&question, question.finite_difference().unwrap(), true);
    }
}

#[test]
fn a_jump_in_each_cell_is_refused() {
    let text = r#"parameters.p = 1; space = { size = 1, points = 4 }; equations.u = "p*(u < 1)"; initial.u = "x"; time.end = 2"#;
    assert_eq!(
        Question::new(&model(text), "u", "p").unwrap().answer(Method::Forward, false),
        Err(GradientError::Jumps)
    );
}

#[test]
fn the_adjoint_is_traced_backwards_with_its_jumps() {
    let text =
        r#"parameters.p = 1; equations.u = "-p*u"; initial.u = 1; time.end = 2; [[events]]; at = 1; set.u = "2*u""#;
    for method in &Method::ALL[1..] {
        let trace = Question::new(&model(text), "u", "p").unwrap().answer(*method, true).unwrap().adjoint;
        assert!(trace.is_sorted_by(|a, b| a.0 >= b.0) && trace[0] == (2.0, vec![1.0]));
        let at_jump: Vec<_> =
            trace.iter().filter(|(t, _)| (t - 1.0).abs() < 1e-12).map(|(_, adjoint)| adjoint[0]).collect();
        assert_all_near(&at_jump, &[(-1f64).exp(), 2.0 * (-1f64).exp()], 1e-5);
    }
}

#[test]
fn a_loss_on_many_samples_by_weights_and_starting_values() {
    for (name, end) in [("kicked-oscillator", 10.0), ("brusselator", 1.5)] {
        let mut model = built_in(name);
        model.time.end = end;
        let mut mlp = Mlp::new(2, &[4, 3], 1, Activation::Tanh).unwrap();
        mlp.weights_mut().iter_mut().zip(1..).for_each(|(weight, index)| *weight = f64::from(index).sin() / 3.0);
        model.learn.networks[0].trained = Some(mlp);
        let (system, times) = (System::new(&model).unwrap(), model.time.samples());
        let (start, count) = (system.clone().initial_state(), system.coefficients().len());
        let wrt: Vec<_> =
            [0, count - 20, count - 19, count - 1].map(Wrt::Coefficient).into_iter().chain([Wrt::Start(1)]).collect();
        let loss = |wrt: Wrt, shift: f64| {
            let (mut solver, mut start) = (started(&model, tight(1e-9)), start.clone());
            match wrt {
                Wrt::Coefficient(index) => {
                    solver.system_mut().set_coefficient(index, system.coefficients()[index] + shift)
                }
                _ => start[1] += shift,
            }
            solver.start_at(0.0, &start).unwrap();
            solver.run(&times).frames.concat().iter().map(|value| value * value / 2.0).sum::<f64>()
        };
        let expected: Vec<_> = wrt.iter().map(|&wrt| (loss(wrt, 1e-3) - loss(wrt, -1e-3)) / 2e-3).collect();
        for method in Method::ALL.into_iter().filter(|&method| model.space.is_none() || method != Method::Backsolve) {
            let mut differentiator =
                Differentiator::new(system.clone(), method, Options { wrt: wrt.clone(), ..Options::default() });
            let gradient = differentiator
                .gradient(Some((0.0, &start)), &times, &mut |_, state, slope| slope.copy_from_slice(state))
                .unwrap();
            gradient
                .values
                .iter()
                .zip(&expected)
                .for_each(|(value, expected)| assert_near(value / expected, 1.0, 1e-4));
        }
    }
}
