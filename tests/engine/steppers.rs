use lacuna::model::Model;
use lacuna::solve::{Method, Options, simulate};

use crate::support::*;

fn largest_error(name: &str) -> f64 {
    let model = Model::parse(&reference(&format!("{name}.toml"))).unwrap();
    let run = solve(&model);
    let numbers = |csv: &str| -> Vec<f64> {
        csv.lines().skip(1).flat_map(|row| row.split(',')).map(|cell| cell.parse().unwrap()).collect()
    };
    distance(
        &numbers(&lacuna::data::write_csv(&model, &run.times, &run.frames)),
        &numbers(&reference(&format!("{name}.csv"))),
    )
}

#[test]
fn defaults_match_the_references() {
    assert_near(largest_error("brusselator"), 0.0, 1e-3);
    assert_near(largest_error("kicked-oscillator"), 0.0, 1e-5);
}

#[test]
fn the_presets_are_the_reference_problems() {
    for name in ["brusselator", "kicked-oscillator"] {
        assert_all_near(
            &last(&built_in(name)),
            &last(&Model::parse(&reference(&format!("{name}.toml"))).unwrap()),
            1e-12,
        );
    }
}

#[test]
fn stripes_match_their_reference() {
    let exact: Vec<f64> =
        reference("stripes-U-at-20.txt").split_whitespace().map(|value| value.parse().unwrap()).collect();
    let (state, centre) = (last(&Model::parse(&reference("stripes.toml")).unwrap()), mean(&exact));
    let error: f64 = exact.iter().zip(state).map(|(a, b)| (a - b).powi(2)).sum();
    assert_near((error / exact.iter().map(|value| (value - centre).powi(2)).sum::<f64>()).sqrt(), 0.0, 2e-3);
}

/// Pinned work catches a slowdown without a clock.
#[test]
fn each_problem_gets_its_method_and_little_work() {
    let cases = [
        ("kicked-oscillator", Method::Explicit, 5_000.0),
        ("brusselator", Method::Exponential, 3_900.0),
        ("labyrinth", Method::Chebyshev, 2_000.0),
        ("van-der-pol", Method::Implicit, 14_000.0),
        ("heat", Method::Implicit, 900.0),
        ("ks", Method::Exponential, 5_600.0),
    ];
    for (name, method, work) in cases {
        let model = built_in(name);
        let mut solver = started(&model, Options::default());
        solver.sample(model.time.end).unwrap();
        let statistics = solver.statistics();
        assert!(statistics.method == method && statistics.evaluations < work, "{name}: {statistics:?}");
    }
}

#[test]
fn a_line_of_cheap_rates_is_stabilised_until_it_gets_very_stiff() {
    for (size, tolerance, method) in
        [(200, 3e-5, Method::Chebyshev), (200, 1e-8, Method::Implicit), (2, 3e-5, Method::Implicit)]
    {
        let model = model(&format!(
            r#"space = {{ size = {size}, points = 800, boundary = "neumann" }}; time.end = 20
            equations = {{ a = "0.1 - a + a^2*s + 0.1*lap(a)", s = "0.9 - a^2*s + 2*lap(s)" }}
            initial = {{ a = "1 + 0.3*cos(pi*x/2)", s = 0.9 }}"#
        ));
        let mut solver = started(&model, tight(tolerance));
        let found = solver.sample(20.0).unwrap().state.to_vec();
        let exact = solve_with(&model, tight(1e-9)).frames.pop().unwrap();
        let error = found.iter().zip(exact).fold(0.0, |most, (found, exact)| (found - exact).abs().max(most));
        assert!(solver.statistics().method == method && error < 1e-3, "{size}: {error}, {:?}", solver.statistics());
    }
}

const DRIVEN: &str = r#"space = { size = "2*pi", points = 8 }; time.end = 1; initial.u = "1 + sin(x)/2"
    equations.u = "0.3*lap(u) - u^2 + sin(2*t + x)""#;

#[test]
fn each_method_converges_at_its_order() {
    let model = model(DRIVEN);
    let exact = solve_with(&model, tight(1e-13)).frames.pop().unwrap();
    for (method, order) in
        [(Method::Explicit, 5.0), (Method::Chebyshev, 2.0), (Method::Exponential, 4.0), (Method::Implicit, 4.0)]
    {
        let error = |steps: u32| {
            let mut long = model.clone();
            (long.time.end, long.time.save) = (1000.0, 1000.0);
            // Newton's iteration stops by the tolerance, so that one cannot be very loose.
            let tolerance = Some(if method == Method::Implicit { 1e-5 } else { 0.1 });
            let mut solver = started(&long, Options { method: Some(method), tolerance, ..Options::default() });
            for step in 1..=steps {
                solver.step_before(f64::from(step) / f64::from(steps)).unwrap();
            }
            assert_eq!(solver.time(), 1.0, "{method:?}");
            distance(solver.state(), &exact)
        };
        let measured = (error(10) / error(20)).log2();
        assert!(measured > order - 0.35, "{method:?} has order {measured}");
    }
}

#[test]
fn steps_that_end_on_samples_have_order_seven() {
    let model = model(r#"equations.u = "cos(t)*u"; initial.u = 1; time.end = 1000; time.save = 1000"#);
    let error = |steps: u32| {
        let mut solver = started(&model, Options { steps_onto_samples: true, ..tight(0.1) });
        for step in 1..=steps {
            let end = 2.0 * f64::from(step) / f64::from(steps);
            solver.step_before(end).unwrap();
            assert_eq!(solver.time(), end);
        }
        (solver.state()[0] - 2f64.sin().exp()).abs()
    };
    let measured = (error(5) / error(10)).log2();
    assert!(measured > 6.6, "the order is {measured}");
}

#[test]
fn samples_between_steps_follow_the_tolerance() {
    let model = model(DRIVEN);
    let exact = solve_with(&model, tight(1e-13)).frames.concat();
    for method in Method::ALL {
        assert_all_near(
            &solve_with(&model, Options { method: Some(method), ..tight(1e-8) }).frames.concat(),
            &exact,
            3e-6,
        );
    }
}

#[test]
fn robertson_needs_no_choice() {
    let kinetics = |end: &str| {
        last(&model(&format!(
            r#"initial = {{ a = 1, b = 0, c = 0 }}; time.end = {end}; [equations]
            a = "-0.04*a + 1e4*b*c"; b = "0.04*a - 1e4*b*c - 3e7*b^2"; c = "3e7*b^2""#
        )))
    };
    // From Hairer and Wanner's test set.
    for (end, expected) in [
        ("40", [0.7158270687, 9.185534765e-6, 0.2841637457]),
        ("1e11", [2.083340150e-8, 8.333360770e-14, 0.9999999792]),
    ] {
        kinetics(end).iter().zip(expected).for_each(|(value, expected)| assert_near(value / expected, 1.0, 1e-3));
    }
}

#[test]
fn a_stiff_solution_is_right_between_long_steps() {
    let run = solve(&model(
        r#"equations = { u = "-1e7*(u - c)", c = "-s", s = "c" }; initial = { u = 1, c = 1, s = 0 }; time.end = 10"#,
    ));
    assert_all_near(&column(&run, 0), &run.times.iter().map(|t| t.cos()).collect::<Vec<_>>(), 1e-6);
}

#[test]
fn accuracy_does_not_depend_on_units() {
    for scale in [1e-12, 1.0, 1e12] {
        let text = format!(
            r#"equations = {{ u = "v", v = "-u", w = "-w" }}; initial = {{ u = {scale:e}, v = 0, w = 1e9 }}; time.end = 10"#
        );
        assert_near(last(&model(&text))[0] / scale, 10f64.cos(), 1e-7);
    }
}

#[test]
fn short_pulses_are_not_stepped_over() {
    let area = |rate: &str| last(&model(&format!(r#"equations.u = "{rate}"; initial.u = 0; time.end = 100"#)))[0];
    assert_near(area("exp(-((t - 70)/0.1)^2)"), 0.1 * std::f64::consts::PI.sqrt(), 1e-7);
    assert_near(area("(t > 50)*(t < 50.001)"), 0.001, 1e-12);
    assert_near(area("t - floor(t) < 0.01"), 1.0, 1e-9);
    assert_near(area("sin(pi*t) > 0.5"), 100.0 / 3.0, 1e-9);
}

#[test]
fn a_blow_up_is_named_and_the_run_is_kept() {
    let run =
        simulate(&model(r#"equations.u = "u^2"; initial.u = 1; time = { end = 2, save = 0.25 }"#), Options::default())
            .unwrap();
    assert_all_near(&column(&run, 0), &[1.0, 4.0 / 3.0, 2.0, 4.0], 1e-6);
    assert_eq!(run.failure.unwrap().to_string(), "the run stopped at t ≈ 1: `u` blows up, growing without bound");
}

#[test]
fn undefined_rates_are_explained() {
    for (rate, time) in [("log(u - 2)", 0.0), ("sqrt(0.5 - t)", 0.5), ("-1/u", 0.5)] {
        let run =
            simulate(&model(&format!(r#"equations.u = "{rate}"; initial.u = 1; time.end = 2"#)), Options::default())
                .unwrap();
        assert_near(run.failure.unwrap().time, time, 1e-6);
        assert!(run.frames.iter().all(|frame| frame[0].is_finite()));
    }
}

#[test]
fn a_nonnegative_state_stops_at_zero() {
    let cases: [Curve; 2] = [("-sqrt(u)", |t| (1.0 - t / 2.0).max(0.0).powi(2)), ("-1", |t| (1.0 - t).max(0.0))];
    for (rate, exact) in cases {
        let run =
            solve(&model(&format!(r#"nonnegative = ["u"]; equations.u = "{rate}"; initial.u = 1; time.end = 4"#)));
        assert_all_near(&column(&run, 0), &run.times.iter().map(|&t| exact(t)).collect::<Vec<_>>(), 1e-6);
        assert!(column(&run, 0).iter().all(|&value| value >= 0.0));
    }
}

#[test]
fn a_checkpoint_replays_exactly() {
    for name in ["quantum-jumps", "bouncing-ball", "van-der-pol", "brusselator", "heat", "ks", "spots"] {
        let model = built_in(name);
        let (mut solver, end) = (started(&model, Options::default()), model.time.end);
        solver.sample(0.4 * end).unwrap();
        let checkpoint = solver.checkpoint();
        let first = solver.sample(0.9 * end).unwrap().state.to_vec();
        for mut again in [solver, started(&model, Options::default())] {
            again.restore(&checkpoint);
            again.sample(0.77 * end).unwrap();
            assert_eq!(again.sample(0.9 * end).unwrap().state, first, "{name}");
        }
    }
}
