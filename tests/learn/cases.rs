//! Faults that other tools have had.

use lacuna::learn::{self, Finish, Optimiser, Settings, Strategy, Trainer};

use crate::{UPTAKE, assert_near, parse, preset, read, seeded, simulated, train};

#[test]
fn a_circle_does_not_collapse_to_its_mean() {
    let model = parse(
        "[equations]\nx = 'f'\ny = 'g'\n[initial]\nx = 1\ny = 0\n[time]\nend = 32\nsave = 1\n\
         [[learn.networks]]\ninputs = ['x', 'y']\noutputs = ['f', 'g']",
    );
    for count in [25, 100] {
        let times = (0..=count).map(|index| f64::from(index) * 10.0 * std::f64::consts::PI / f64::from(count));
        let rows: String = times.map(|t| format!("{t},{},{}\n", t.cos(), -t.sin())).collect();
        let data = read(&format!("t,x,y\n{rows}"), &model);
        for seed in 0..10 {
            let fit = learn::fit(&model, &data, &seeded(seed)).unwrap();
            assert_near(fit.baseline_loss, 0.5, 0.01);
            assert!(fit.loss < 1e-3, "{count} samples, seed {seed} ends at {}", fit.loss);
        }
    }
}

/// u′ = p u² blows up at t = 1/p, and the data are for p = 0.45 up to t = 2.
fn near_blow_up(start: f64, settings: &Settings) -> Trainer {
    let model = parse(&format!(
        "[parameters]\np = 0.45\n[equations]\nu = 'p*u^2'\n[initial]\nu = 1\n[time]\nend = 2\nsave = 0.1\n\
         [learn]\nparameters = ['p']\nstart = {{ p = {start} }}"
    ));
    train(&model, &simulated(&model), settings)
}

#[test]
fn a_step_into_a_blow_up_is_rejected() {
    for optimiser in Optimiser::ALL {
        let settings = Settings { optimiser, learning_rate: 2.0, strategy: Strategy::Whole, ..Settings::default() };
        let trainer = near_blow_up(0.2, &settings);
        assert!(trainer.history().iter().all(|record| record.loss.is_finite()), "{optimiser:?}");
        assert!(trainer.fit().loss <= trainer.history()[0].loss && trainer.fit().parameters["p"] < 0.5);
    }
}

#[test]
fn a_start_that_blows_up_is_got_round_or_named() {
    assert_near(near_blow_up(1.0, &Settings::default()).fit().parameters["p"], 0.45, 1e-6);
    let stuck = near_blow_up(1.0, &Settings { strategy: Strategy::Whole, ..Settings::default() });
    assert!(matches!(stuck.finish(), Some(Finish::Failed(cause)) if cause.contains("t ≈ 1")), "{:?}", stuck.finish());
    assert_eq!(stuck.fit().parameters["p"], 1.0);
}

#[track_caller]
fn assert_finite_or_explained(trainer: &Trainer) {
    let fit = trainer.fit();
    assert!(trainer.history().iter().all(|record| !record.loss.is_nan()));
    assert!(fit.model.learn.networks[0].trained.as_ref().unwrap().weights().iter().all(|weight| weight.is_finite()));
    assert!(fit.loss.is_finite() || matches!(trainer.finish(), Some(Finish::Failed(_))), "{:?}", trainer.finish());
}

#[test]
fn extreme_learning_rates_stay_finite() {
    let model = preset("lotka-volterra");
    let data = simulated(&model);
    for learning_rate in [1e-12, 10.0, 1e3, 1e300] {
        let settings =
            Settings { optimiser: Optimiser::Adam, learning_rate, iterations: Some(5), ..Settings::default() };
        assert_finite_or_explained(&train(&model, &data, &settings));
    }
    let refusal =
        Trainer::new(&model, &data, &Settings { learning_rate: f64::NAN, ..Settings::default() }).err().unwrap();
    assert!(refusal.is_bad_input() && refusal.to_string().contains("learning rate"));
}

#[test]
fn every_slider_at_either_end_stays_finite() {
    for name in ["brusselator", "kicked-oscillator"] {
        let usual = preset(name);
        for (parameter, value) in
            usual.parameters.iter().flat_map(|parameter| [(parameter, parameter.min), (parameter, parameter.max)])
        {
            let mut model = usual.clone();
            model.set(&parameter.name, value).unwrap();
            model.time.end = 3.0;
            assert_finite_or_explained(&train(
                &model,
                &simulated(&model),
                &Settings { iterations: Some(1), ..seeded(0) },
            ));
        }
    }
}

#[test]
fn a_blank_is_left_out_of_the_loss() {
    let model = parse("[equations]\nu = '-u'\n[initial]\nu = 1\n[time]\nend = 2\nsave = 1");
    let fit = learn::fit(&model, &read("t,u\n0,1\n0.3,0.7\n1.1,\n2,0.1\n", &model), &Settings::default()).unwrap();
    assert_eq!(fit.values, 3);
    assert_near(fit.loss, 9.7157e-4, 1e-8);
}

#[test]
fn a_seed_repeats() {
    for model in [parse(UPTAKE), preset("brusselator")] {
        let data = simulated(&model);
        let outcome = |seed| {
            let trainer = train(&model, &data, &seeded(seed));
            (trainer.history().iter().map(|record| record.loss).collect::<Vec<_>>(), trainer.fit().model.to_toml())
        };
        let first = outcome(3);
        assert_eq!(first, outcome(3));
        assert_ne!(first, outcome(4));
    }
}
