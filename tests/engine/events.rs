use lacuna::solve::{Options, simulate};
use proptest::prelude::*;

use crate::support::*;

fn kicked(rate: &str, initial: f64, at: &str, time: &str) -> lacuna::model::Model {
    model(&format!(
        r#"equations.u = "{rate}"; initial.u = {initial}; time = {{ {time} }}; [[events]]; at = {at}; set.u = "u + 1""#
    ))
}

fn times(firings: &[(f64, usize)]) -> Vec<f64> {
    firings.iter().map(|firing| firing.0).collect()
}

#[test]
fn an_event_at_the_start_fires() {
    assert_near(last(&kicked("-u", 1.0, "[0, 1]", "end = 2"))[0], 0.6385500076, 1e-8);
}

#[test]
fn an_event_at_the_end_fires_once_after_its_sample() {
    let mut solver = started(&kicked("-u", 1.0, "[0, 1, 2]", "end = 2"), Options::default());
    let state = solver.sample(2.0).unwrap().state.to_vec();
    assert_near(state[0], 0.6385500076, 1e-8);
    let mut resumed = solver.clone();
    resumed.resume(2.0, &state).unwrap();
    for mut solver in [solver, resumed] {
        assert_near(solver.sample(3.0).unwrap().state[0], 1.6385500076 / std::f64::consts::E, 1e-8);
    }
}

#[test]
fn a_sample_on_an_event_holds_the_state_before_it() {
    assert_eq!(column(&solve(&kicked("0", 0.0, "[0.3]", "end = 0.5, save = 0.1")), 0), [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn round_off_neither_adds_nor_drops_a_kick() {
    assert_eq!(last(&kicked("0", 0.0, "{ start = 0.1, every = 0.1 }", "end = 1.05")), [10.0]);
    assert_eq!(last(&kicked("0", 0.0, "{ start = 0.1, every = 0.1, end = 0.3 }", "end = 1")), [3.0]);
}

#[test]
fn simultaneous_events_fire_in_file_order_on_earlier_values() {
    let swap = model(
        r#"equations = { a = "0", b = "0", c = "1" }; initial = { a = 1, b = 2, c = 0 }; time.end = 1
        [[events]]; at = "0.1*3"; set = { a = "b", b = "a" }; [[events]]; at = 0.3; set.a = "10*a + b""#,
    );
    assert_eq!(last(&swap)[..2], [21.0, 1.0]);
}

#[test]
fn a_root_on_a_sample_fires_once() {
    let ramp = model(
        r#"equations.u = "1"; initial.u = 0; time = { end = 1, save = 0.25 }
        [[events]]; when = "u - 0.5"; [[events]]; when = "u - 0.75"; [[events]]; when = "u""#,
    );
    let fired = firings(&ramp);
    assert_eq!(fired.iter().map(|firing| firing.1).collect::<Vec<_>>(), [0, 1]);
    assert_all_near(&times(&fired), &[0.5, 0.75], 1e-12);
}

#[test]
fn two_roots_in_one_step_are_both_found() {
    for (when, second) in [("(t - 0.5)*(t - 0.6)", 0.6), ("(u - 0.5)*(u - 0.50001)", 0.50001)] {
        let dip = model(&format!(r#"equations.u = "1"; initial.u = 0; time.end = 1; [[events]]; when = "{when}""#));
        assert_all_near(&times(&firings(&dip)), &[0.5, second], 1e-12);
    }
}

#[test]
fn direction_picks_the_crossings() {
    let wave = |direction: &str| {
        let text =
            r#"equations = { s = "c", c = "-s" }; initial = { s = 0, c = 1 }; time.end = 10; [[events]]; when = "s""#;
        times(&firings(&model(&format!("{text}; direction = \"{direction}\""))))
            .iter()
            .map(|t| t / std::f64::consts::PI)
            .collect::<Vec<_>>()
    };
    assert_all_near(&wave("up"), &[2.0], 1e-7);
    assert_all_near(&wave("down"), &[1.0, 3.0], 1e-7);
    assert_all_near(&wave("both"), &[1.0, 2.0, 3.0], 1e-7);
}

#[test]
fn a_ball_comes_to_rest() {
    let mut ball = with(&built_in("bouncing-ball"), &[("gravity", 2.0), ("restitution", 0.5), ("height", 1.0)]);
    ball.time.save = 0.5;
    assert_all_near(&times(&firings(&ball))[..4], &[1.0, 2.0, 2.5, 2.75], 1e-10);
    let run = solve(&ball);
    assert_all_near(&run.frames[2], &[0.0, -2.0], 1e-10);
    assert_all_near(&run.frames[6..].concat(), &[0.0; 18], 1e-9);
}

#[test]
fn a_resting_ball_leaves_when_kicked_or_pulled() {
    let ball = |force: &str, more: &str| {
        last(&model(&format!(
            r#"equations = {{ h = "v", v = "{force}" }}; initial = {{ h = 2, v = 0 }}; time.end = 6
            [[events]]; when = "h - 1"; direction = "down"; set.v = "-v/2"; {more}"#
        )))
    };
    assert_all_near(&ball("-2", r#"[[events]]; at = 5; set.v = "v + 3""#), &[3.0, 1.0], 1e-8);
    assert_all_near(&ball("-2 + 4*(t > 5)", ""), &[2.0, 2.0], 1e-8);
    assert_all_near(&ball("max(-2, 6*(t - 5))", ""), &[2.0, 3.0], 1e-6);
}

#[test]
fn a_ball_rides_a_moving_floor() {
    let text = r#"equations = { h = "v", v = "-10" }; initial = { h = 1, v = 0 }; time.end = 10
        [[events]]; when = "h - sin(t)"; direction = "down"; set.v = "cos(t) - (v - cos(t))/2""#;
    assert_all_near(&last(&model(text)), &[10f64.sin(), 10f64.cos()], 1e-6);
}

#[test]
fn dry_friction_sticks_and_slips() {
    let block = model(r#"equations.v = "t/4 - sign(v)"; initial.v = 1; time = { end = 6, save = 1 }"#);
    assert_all_near(&column(&solve(&block), 0), &[1.0, 0.125, 0.0, 0.0, 0.0, 0.125, 0.5], 1e-7);
}

#[test]
fn endless_events_end_in_an_error() {
    let timer = model(
        r#"equations = { u = "1", gap = "0" }; initial = { u = 0, gap = 1 }; time.end = 3
        [[events]]; when = "u - gap"; set = { u = "0", gap = "gap/2 + 1e-13" }"#,
    );
    let failure = simulate(&timer, Options::default()).unwrap().failure.unwrap();
    assert!(failure.cause.contains("piling up") && (failure.time - 2.0).abs() < 1e-3, "{failure}");
}

#[test]
fn an_event_can_change_a_parameter() {
    let text = r#"parameters.k = 1; equations.u = "-k*u"; initial.u = "2*k"; time.end = 2; [[events]]; at = "k"; set.k = "3*k""#;
    assert_near(last(&model(text))[0], 2.0 * (-4f64).exp(), 1e-8);
    let mut solver = started(&model(text), Options::default());
    let state = solver.sample(1.5).unwrap().state.to_vec();
    solver.system_mut().set_coefficient(0, 0.0);
    solver.resume(1.5, &state).unwrap();
    assert_eq!(solver.sample(2.0).unwrap().state[0], state[0]);
}

#[test]
fn a_field_can_be_watched_through_its_mean() {
    let text = r#"space = { size = 1, points = 16 }; equations.u = "lap(u) + u"; initial.u = "1 + sin(2*pi*x)"; time.end = 2
        [[events]]; when = "mean(u) - 2"; set.u = "u/2""#;
    assert_all_near(&times(&firings(&model(text))), &[2f64.ln(), 4f64.ln()], 1e-4);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn periodic_kicks_are_counted_exactly(period in 1u32..60, count in 1u32..200, start in -3i32..2000) {
        let (every, end) = (f64::from(period) / 100.0, f64::from(start * 100 + (period * count) as i32) / 100.0);
        let run = solve(&kicked("0", 0.0, &format!("{{ every = {every} }}"), &format!("start = {start}, end = {end}, save = {every}")));
        prop_assert_eq!(column(&run, 0), (0..=count).map(f64::from).collect::<Vec<_>>());
    }

    #[test]
    fn a_ball_never_falls_through(restitution in prop_oneof![Just(0.0), 0.0..1.0], gravity in 1.0..25.0, floor in prop_oneof![Just(0.0), -100.0..100.0], both: bool) {
        let run = solve(&model(&format!(
            r#"equations = {{ h = "v", v = "-{gravity}" }}; initial = {{ h = "{floor} + 1", v = 0 }}; time.end = 20
            [[events]]; when = "h - {floor}"; direction = "{}"; set.v = "-{restitution}*v""#, if both { "both" } else { "down" }
        )));
        prop_assert!(column(&run, 0).iter().all(|height| (-1e-9..1.0 + 1e-9).contains(&(height - floor))));
    }
}
