use lacuna::{
    model::Model,
    solve::{
        self, Options,
        brush::Stroke,
        timeline::{self, Change, Edit, MARK_BYTES, Timeline},
    },
};
use proptest::prelude::*;

use crate::{DECAY, PATTERN};

fn open(text: &str, mark_bytes: usize) -> Timeline {
    Timeline::new(Model::parse(text).unwrap(), 0, mark_bytes).unwrap()
}

/// The state at `time`, and the steps that it took to get there.
fn visit(timeline: &mut Timeline, time: f64) -> (Vec<f64>, usize) {
    let steps = (0..).find(|_| timeline.advance(time).is_some()).unwrap();
    (timeline.state().to_vec(), steps)
}

fn afresh(text: &str, edits: &[Edit], time: f64) -> Vec<f64> {
    let mut timeline = open(text, MARK_BYTES);
    timeline.follow(edits);
    visit(&mut timeline, time).0
}

fn set(time: f64, value: f64) -> Edit {
    Edit { time, change: Change::Set { parameter: 0, value } }
}

fn dab(at: [f64; 2]) -> Stroke {
    Stroke { state: 0, from: at, to: at, radius: 0.2, value: 6.0 }
}

#[test]
fn frames_are_the_solvers_own_samples() {
    let model = Model::parse(include_str!("../reference/kicked-oscillator.toml")).unwrap();
    let run = solve::simulate(&model, Options::default()).unwrap();
    let mut timeline = Timeline::new(model, 0, MARK_BYTES).unwrap();
    for (&time, frame) in run.times.iter().zip(&run.frames).rev() {
        assert_eq!(&visit(&mut timeline, time).0, frame, "at t = {time}");
    }
}

#[test]
fn a_slider_acts_from_the_time_it_was_moved() {
    let found = afresh(DECAY, &[set(1.0, 3.0)], 2.0)[0];
    assert!((found - (-4.0f64).exp()).abs() < 1e-6, "{found}");
}

#[test]
fn traces_hold_both_sides_of_a_kick() {
    let mut timeline = open(&format!("{DECAY}[[events]]\nat = [0, 1]\nset = {{ u = \"u + 1\" }}"), MARK_BYTES);
    visit(&mut timeline, 4.0);
    visit(&mut timeline, 0.5);
    visit(&mut timeline, 3.0);
    let traces = timeline.record().traces(0.0..4.0, 10_000);
    assert!(traces.times.is_sorted());
    for (kick, before) in [(0.0, 1.0), (1.0, 2.0 / 1f64.exp())] {
        let rows: Vec<f64> =
            (traces.times.iter().zip(&traces.means[0])).filter(|row| *row.0 == kick).map(|row| *row.1).collect();
        assert!(
            rows.len() == 2 && (rows[0] - before).abs() < 1e-5 && (rows[1] - before - 1.0).abs() < 1e-5,
            "{rows:?}"
        );
    }
}

#[test]
fn a_blow_up_keeps_the_run_so_far() {
    let mut timeline = open(&DECAY.replace("-k*u", "k*u^2"), MARK_BYTES);
    let stopped = std::iter::repeat_with(|| timeline.advance(4.0)).flatten().next().unwrap();
    assert!((stopped - 1.0).abs() < 1e-3 && timeline.failure().is_some() && timeline.state()[0].is_finite());
    assert!((visit(&mut timeline, 0.5).0[0] - 2.0).abs() < 1e-5);

    timeline.follow(&[set(0.5, 0.0)]);
    assert!((visit(&mut timeline, 4.0).0[0] - 2.0).abs() < 1e-5 && timeline.failure().is_none());
}

#[test]
fn a_long_run_stays_in_its_memory_and_near_a_checkpoint() {
    const BUDGET: usize = 400_000;
    let mut timeline = open(&PATTERN.replace("A = 7.5\nB = 4.5", "A = 3.4\nB = 1"), BUDGET);
    let (_, whole_run) = visit(&mut timeline, 1500.0);
    assert!(timeline.bytes() - timeline.record().bytes() <= BUDGET);
    for time in [1.0, 333.0, 700.0, 1111.0, 40.0] {
        let (_, steps) = visit(&mut timeline, time);
        assert!(steps < whole_run / 12, "{steps} of {whole_run} steps to reach t = {time}");
    }
}

#[test]
fn the_record_of_an_endless_run_is_bounded() {
    let mut timeline = open(&format!("{}live = true", DECAY.replace("-k*u", "cos(k*t)")), MARK_BYTES);
    visit(&mut timeline, 20_000.0);
    assert!(timeline.record().bytes() < 10 << 20);
    let traces = timeline.record().traces(19_996.0..20_000.0, 10_000);
    assert!(traces.times.len() > 100);
    assert!(traces.times.iter().zip(&traces.means[0]).all(|(t, u)| (u - 1.0 - t.sin()).abs() < 1e-2));
}

#[test]
fn undoing_a_fork_brings_the_old_course_back_without_solving_it_again() {
    let mut timeline = open(&PATTERN.replace("A = 7.5\nB = 4.5", "A = 3.4\nB = 1"), MARK_BYTES);
    let (old, whole_run) = visit(&mut timeline, 200.0);
    let traces = timeline.record().traces(0.0..200.0, 100_000);
    timeline.follow(&[set(10.0, 3.0)]);
    assert_ne!(visit(&mut timeline, 200.0).0, old);

    timeline.follow(&[]);
    let (again, steps) = visit(&mut timeline, 200.0);
    assert!(again == old && steps < whole_run / 10);
    assert_eq!(timeline.record().traces(0.0..200.0, 100_000), traces);
}

#[test]
fn the_brush_wraps_around_periodic_edges_only() {
    for (boundary, wraps) in [("periodic", true), ("neumann", false)] {
        let model = Model::parse(&PATTERN.replace("[space]", &format!("[space]\nboundary = \"{boundary}\""))).unwrap();
        let mut cells = vec![0.0; 24 * 18];
        dab([0.02, 0.5]).paint(model.space.as_ref().unwrap(), &mut cells, 6.0);
        assert_eq!((cells[9], cells[12 * 18 + 9], cells[0]), (6.0, 0.0, 0.0));
        assert_eq!(cells[23 * 18 + 9] > 0.0, wraps);
    }
}

#[test]
fn edits_that_do_not_fit_the_model_are_refused() {
    let model = Model::parse(DECAY).unwrap();
    let stroke = Edit { time: 1.0, change: Change::Stroke(dab([0.5; 2])) };
    let unknown = Edit { time: 1.0, change: Change::Set { parameter: 1, value: 0.0 } };
    for edits in [vec![stroke], vec![unknown], vec![set(2.0, 1.0), set(1.0, 1.0)], vec![set(-1.0, 1.0)]] {
        assert!(timeline::check(&edits, &model).is_err(), "{edits:?}");
    }
    assert!(timeline::check(&[set(1.0, 1.0), set(2.0, 1.0)], &model).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Whatever was visited, edited and undone on the way, a frame is what a fresh replay gives, to the last bit.
    #[test]
    fn any_session_replays_exactly(
        acts in prop::collection::vec((0..6u8, 0..80u8, 0.0..1.0f64), 1..25),
        kicked: bool,
        mark_bytes in prop::sample::select(vec![30_000, MARK_BYTES]),
    ) {
        let kicks = "[[events]]\nat = { every = 1.5 }\nset = { V = \"1.1*V\" }\n[[events]]\nrate = 0.5\nset = { U = \"0.9*U\" }";
        let text = format!("{PATTERN}{}", if kicked { kicks } else { "" });
        let mut timeline = open(&text, mark_bytes);
        let (mut edits, mut undone, mut time) = (Vec::<Edit>::new(), Vec::new(), 0.0);
        for (act, eighths, amount) in acts {
            match act {
                0 | 1 => time = f64::from(eighths) / 8.0,
                2 => time += amount / 4.0,
                3 => edits = undone.pop().unwrap_or_default(),
                _ => {
                    undone.push(edits.clone());
                    edits.retain(|edit| edit.time <= time);
                    let stroke = Edit { time, change: Change::Stroke(dab([amount, 0.4])) };
                    timeline::append(&mut edits, if act == 4 { set(time, 6.0 + amount) } else { stroke });
                }
            }
            timeline.follow(&edits);
            prop_assert!(visit(&mut timeline, time).0 == afresh(&text, &edits, time), "at t = {time} after {edits:?}");
        }
    }
}
