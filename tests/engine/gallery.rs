//! Each built-in model against a closed form, an invariant or a published figure.

use std::f64::consts::{PI, TAU};

use lacuna::model::{Model, gallery};
use lacuna::solve::{Options, Run, System};

use crate::support::*;

fn spread(values: &[f64]) -> f64 {
    let centre = mean(values);
    mean(&values.iter().map(|value| (value - centre).powi(2)).collect::<Vec<_>>()).sqrt()
}

/// The times at which a series rises through a level.
fn rises(times: &[f64], values: &[f64], level: f64) -> Vec<f64> {
    let pairs = times.windows(2).zip(values.windows(2)).filter(|(_, pair)| pair[0] < level && pair[1] >= level);
    pairs.map(|(t, pair)| t[0] + (t[1] - t[0]) * (level - pair[0]) / (pair[1] - pair[0])).collect()
}

fn until(model: &Model, end: f64, save: f64) -> Model {
    let mut model = model.clone();
    (model.time.end, model.time.save) = (end, save);
    model
}

fn assert_conserved(run: &Run, invariant: impl Fn(&[f64]) -> f64, tolerance: f64) {
    run.frames.iter().for_each(|frame| assert_near(invariant(frame), invariant(&run.frames[0]), tolerance));
}

#[test]
fn every_file_is_listed_and_described() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/models")).unwrap();
    assert_eq!(
        files.filter(|file| file.as_ref().unwrap().path().extension().is_some_and(|end| end == "toml")).count(),
        gallery::MODELS.len()
    );
    for (name, _) in gallery::MODELS {
        let model = built_in(name);
        assert!(!model.title.is_empty() && model.description.len() > 60 && model.view.group.is_some(), "{name}");
    }
}

#[test]
fn every_slider_at_either_end_gives_finite_values_or_a_reason() {
    for (name, _) in gallery::MODELS.iter().filter(|(name, _)| !name.starts_with("ladder")) {
        let mut model = built_in(name);
        model.space.iter_mut().flat_map(|space| &mut space.points).for_each(|count| *count = (*count).min(16));
        for corner in 0..1 << model.parameters.len() {
            for (index, parameter) in model.parameters.iter_mut().enumerate() {
                parameter.value = if corner >> index & 1 == 1 { parameter.max } else { parameter.min };
            }
            let run =
                started(&model, Options { max_steps: Some(1500), ..Options::default() }).run(&model.time.samples());
            assert!(run.frames.concat().iter().all(|value| value.is_finite()), "{name}");
            assert!(
                run.failure.as_ref().is_none_or(|failure| failure.cause.contains("1500 steps")),
                "{name}, corner {corner}: {:?}",
                run.failure
            );
        }
    }
}

#[test]
fn patterns_form_and_stand_while_spirals_turn() {
    for (name, stands) in
        [("labyrinth", true), ("honeycomb", true), ("spots", true), ("sparse-spots", true), ("spirals", false)]
    {
        let model = built_in(name);
        let end = if stands { model.time.end } else { 12.0 };
        let run = started(&model, Options::default()).run(&[end - 2.0, end]);
        let [earlier, later] = [0, 1].map(|frame| &run.frames[frame][..model.cells()]);
        let change: Vec<_> = earlier.iter().zip(later).map(|(a, b)| a - b).collect();
        assert!(spread(later) > 0.3, "{name}");
        assert_eq!(spread(&change) < 0.2 * spread(later), stands, "{name}");
    }
}

#[test]
fn doses_add_up_as_batemans_function() {
    let run = solve(&built_in("dosing"));
    let one =
        |age: f64| if age > 0.0 { 4.5 / 0.5 * 1.5 / 1.42 * ((-0.08 * age).exp() - (-1.5 * age).exp()) } else { 0.0 };
    let exact: Vec<f64> = run.times.iter().map(|t| (0..9).map(|dose| one(t - 12.0 * f64::from(dose))).sum()).collect();
    assert_all_near(&column(&run, 1), &exact, 1e-6);
}

#[test]
fn the_controller_follows_its_difference_equation() {
    let (mut x, mut v) = (0.0, 0.0);
    for frame in solve(&until(&built_in("controller"), 9.0, 0.3)).frames {
        assert_all_near(&frame[..2], &[x, v], 1e-10);
        let force = 4.0 * (1.0 - x) - 2.0 * v;
        (x, v) = (x + 0.3 * v + 0.045 * force, v + 0.3 * force);
    }
}

#[test]
fn poisson_counts_have_the_right_mean_and_variance() {
    let counts = |contagion: f64| -> Vec<f64> {
        let model = with(&until(&built_in("poisson"), 5.0, 5.0), &[("contagion", contagion)]);
        (0..2000).map(|seed| last(&Model { seed, ..model.clone() })[0]).collect()
    };
    assert_near(mean(&counts(0.0)), 10.0, 0.25);
    assert_near(spread(&counts(0.0)).powi(2), 10.0, 1.0);
    assert_near(mean(&counts(0.1)), 20.0 * 0.5f64.exp_m1(), 0.4);
}

#[test]
fn the_atom_stays_pure_and_shines_at_the_bloch_rate() {
    let run = solve(&until(&with(&built_in("quantum-jumps"), &[("Delta", 1.0), ("Gamma", 2.0)]), 5000.0, 1.0));
    assert_conserved(&run, |frame| frame[..3].iter().map(|value| value * value).sum(), 1e-3);
    let excited = (9.0 / 4.0) / (1.0 + 9.0 / 2.0 + 4.0 / 4.0);
    assert_near(run.frames[5000][3] / 5000.0 / (2.0 * excited), 1.0, 0.04);
}

#[test]
fn the_epidemic_and_the_predators_keep_their_invariants() {
    assert_conserved(&solve(&built_in("sir")), |frame| frame[0].ln() + 3.0 * frame[2], 1e-7);
    let energy =
        |frame: &[f64]| 0.85 * 0.028 * frame[0] - 0.8 * frame[0].ln() + 0.028 * frame[1] - 0.55 * frame[1].ln();
    assert_conserved(&solve(&built_in("lotka-volterra")), energy, 1e-6);
}

#[test]
fn the_nerve_rests_and_fires_at_its_known_rate() {
    let spikes = |current: f64| {
        let run = solve(&with(&built_in("hodgkin-huxley"), &[("I", current)]));
        (rises(&run.times, &column(&run, 0), 0.0), run.frames[800][0])
    };
    assert_near(spikes(0.0).1, -65.0, 0.01);
    assert!(spikes(6.0).0.len() <= 2 && spikes(6.5).0.len() >= 4);
    assert_near(spikes(10.0).0[4] - spikes(10.0).0[3], 14.64, 0.02);
}

#[test]
fn lorenz_has_its_shortest_periodic_orbit() {
    // From Viswanath (2003).
    let point = [-13.763610682134, -19.578751942452, 27.0];
    let mut solver = started(&built_in("lorenz"), Options::default());
    solver.start_at(0.0, &point).unwrap();
    assert_all_near(solver.sample(1.558652210716).unwrap().state, &point, 1e-6);
}

#[test]
fn van_der_pol_has_dorodnitsyns_period() {
    let run = solve(&until(&built_in("van-der-pol"), 3500.0, 0.05));
    let times = rises(&run.times, &column(&run, 0), 0.0);
    assert_near(times[1] - times[0], (3.0 - 4f64.ln()) * 1000.0 + 7.0143 / 10.0, 0.1);
}

#[test]
fn heat_decays_mode_by_mode() {
    let model = until(&built_in("heat"), 0.3, 0.3);
    let mode = |k: f64, x: f64| (k * PI * x).sin() * (-0.003 * (k * PI).powi(2)).exp();
    assert_all_near(&last(&model), &field(&model, |x, _| mode(1.0, x) + 0.5 * mode(7.0, x)), 3e-4);
}

#[test]
fn burgers_follows_cole_and_hopf() {
    let model = built_in("burgers");
    let exact = |x: f64, _| {
        let weight = |y: f64| (-((x - y).powi(2) / 8.0 + 1.0 - y.cos()) / 0.1).exp();
        let places = (-1500..=1500).map(|index| x + 0.01 * f64::from(index));
        places.clone().map(|y| (x - y) / 4.0 * weight(y)).sum::<f64>() / places.map(weight).sum::<f64>()
    };
    assert_all_near(&last(&model), &field(&model, exact), 1e-4);
}

#[test]
fn solitons_come_out_whole_and_shifted() {
    let model = built_in("kdv");
    let (fast, slow) = (2f64.sqrt(), 0.6f64.sqrt());
    let shift = 2.0 * ((fast + slow) / (fast - slow)).ln();
    let soliton = |root: f64, centre: f64, x: f64| 3.0 * (root / (root * (x - centre) / 2.0).cosh()).powi(2);
    let exact = |x, _| soliton(fast, 12.0 + 52.0 + shift / fast, x) + soliton(slow, 30.0 + 15.6 - shift / slow, x);
    assert_all_near(&last(&model), &field(&model, exact), 5e-3);
}

#[test]
fn kuramoto_sivashinsky_has_its_measured_size() {
    let values = solve(&until(&built_in("ks"), 2000.0, 2.0)).frames[100..].concat();
    assert_near(spread(&values), 1.30, 0.1);
    assert_near(mean(&values), 0.0, 1e-9);
}

#[test]
fn navier_stokes_keeps_enstrophy_and_carries_vorticity() {
    let mut model = until(&with(&built_in("navier-stokes"), &[("nu", 0.0), ("stirring", 0.0)]), 2.0, 1.0);
    assert_conserved(&solve(&model), spread, 1e-5);
    model.states[0].initial = lacuna::formula::parse("sin(2*pi*x) + sin(4*pi*y)").unwrap().into();
    let (mut system, mut rate) = (System::new(&model).unwrap(), vec![0.0; model.cells()]);
    let state = system.initial_state();
    system.rate(0.0, &state, &mut rate);
    assert_all_near(&rate, &field(&model, |x, y| 1.5 * (TAU * x).cos() * (2.0 * TAU * y).cos()), 1e-10);
}

/// The mean speed from 5 to 8.8 mm, the peak temperature there, and when the front reaches 5 mm.
fn front(name: &str, points: usize, end: f64) -> [f64; 3] {
    let mut model = until(&built_in(name), end, 0.005);
    model.space.iter_mut().for_each(|space| (space.size[0], space.points[0]) = (10.0, points));
    let (run, [near, far]) = (solve(&model), [50, 88].map(|tenths| tenths * points / 100));
    let [start, finish] = [near, far].map(|cell| rises(&run.times, &column(&run, points + cell), 0.5)[0]);
    let frames = run.times.iter().zip(&run.frames).filter(|(t, _)| **t <= finish);
    [3.8 / (finish - start), frames.flat_map(|(_, frame)| &frame[near..far]).fold(0.0, |a, &b| b.max(a)), start]
}

#[test]
fn the_steady_curing_front_has_its_measured_speed() {
    let [speed, peak, arrival] = front("curing", 500, 10.6);
    assert_near(speed / 0.842, 1.0, 0.01);
    assert_near(peak, 211.0, 2.0);
    assert_near(arrival, 5.90, 0.06);
}

#[test]
fn the_pulsating_curing_front_has_its_measured_speed() {
    let [speed, peak, arrival] = front("curing-pulsating", 2000, 5.8);
    assert_near(speed / 1.57, 1.0, 0.03);
    assert_near(peak, 233.0, 4.0);
    assert_near(arrival, 3.2, 0.1);
}

#[test]
fn gray_scott_spreads_and_balances_its_feed() {
    let model = built_in("gray-scott");
    let run = started(&model, Options::default()).run(&[0.0, 2000.0, 2001.0, 2002.0]);
    let means = |frame: usize| [0, 1].map(|field| mean(&run.frames[frame][field * model.cells()..][..model.cells()]));
    let [u, v] = means(2);
    assert!(v > 4.0 * means(0)[1]);
    let growth = (means(3).iter().sum::<f64>() - means(1).iter().sum::<f64>()) / 2.0;
    assert_near(growth, 0.03 * (1.0 - u) - 0.092 * v, 2e-6);
}

#[test]
fn the_excitable_spiral_turns_with_one_period_everywhere() {
    let run = solve(&until(&built_in("fitzhugh-nagumo"), 300.0, 1.0));
    let periods = [20 * 128 + 20, 100 * 128 + 30, 30 * 128 + 110].map(|cell| {
        let times = rises(&run.times, &column(&run, cell), 0.0);
        times[times.len() - 1] - times[times.len() - 2]
    });
    periods.iter().for_each(|period| assert_near(period / periods[0], 1.0, 0.03));
}
