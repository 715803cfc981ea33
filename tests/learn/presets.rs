//! The default recipe on the built-in models.

use lacuna::learn::{Finish, Settings, Stage, small_run};
use lacuna::model::gallery;

use crate::{assert_near, preset, read, seeded, simulated, train};

#[test]
fn the_tutorials_term_is_learned_on_ten_seeds() {
    let mut model = preset("brusselator");
    model.terms.retain(|term| term.name != "g");
    let data = read(include_str!("../reference/brusselator.csv"), &model);
    for seed in 0..10 {
        let fit = train(&model, &data, &seeded(seed)).fit();
        assert_near(fit.baseline_loss, 1.130, 1e-3);
        assert!(fit.loss <= 1e-4, "seed {seed} ends at {}", fit.loss);
        assert_eq!(fit.model.learn.networks[0].trained.as_ref().unwrap().weights().len(), 65);
    }
}

#[test]
fn the_tutorials_own_recipe_is_plain_adam() {
    let model = preset("brusselator");
    let trainer = train(&model, &simulated(&model), &Settings { iterations: Some(3), ..Settings::tutorial() });
    let history = trainer.history();
    assert_eq!((history.len(), history[3].stage, trainer.finish()), (4, Stage::Whole, Some(&Finish::Limit)));
    assert!(history[3].loss < history[0].loss);
    // Adam's first step moves every weight by the learning rate.
    let [before, after] = [0, 1].map(|record| trainer.fit_at(record).model.learn.networks[0].trained.clone().unwrap());
    before.weights().iter().zip(after.weights()).for_each(|(a, b)| assert_near((a - b).abs(), 0.01, 1e-4));
}

#[test]
fn the_oscillators_drift_is_learned_from_worse_than_the_baseline() {
    let mut model = preset("kicked-oscillator");
    model.learn.goal = Some(1e-6);
    let data = read(include_str!("../reference/kicked-oscillator.csv"), &model);
    for seed in 0..10 {
        let trainer = train(&model, &data, &seeded(seed));
        assert!(trainer.history()[0].loss > trainer.baseline_loss(), "seed {seed} starts well");
        assert!(trainer.fit().loss <= 1e-6, "seed {seed} ends at {}", trainer.fit().loss);
    }
}

#[test]
fn every_rung_of_the_ladder_is_climbed_on_five_seeds() {
    let rungs: Vec<_> =
        gallery::MODELS.iter().map(|(name, _)| *name).filter(|name| name.starts_with("ladder")).collect();
    assert_eq!(rungs.len(), 6);
    for name in rungs {
        let mut model = preset(name);
        let fits_constants = model.learn.parameters.contains(&"a".into());
        model.learn.goal = (!fits_constants).then_some(1e-5);
        let data = simulated(&model);
        for seed in 0..5 {
            let fit = train(&model, &data, &seeded(seed)).fit_at(usize::MAX);
            assert!(fit.loss <= 1e-5, "{name}, seed {seed} ends at {}", fit.loss);
            if fits_constants {
                assert_near(fit.parameters["a"], 0.1, 1e-3);
                assert_near(fit.parameters["b"], 1.0, 1e-2);
            }
        }
    }
}

#[test]
fn a_small_run_of_each_pattern_is_learned() {
    for name in ["labyrinth", "honeycomb", "spots", "sparse-spots", "spirals", "gray-scott", "fitzhugh-nagumo"] {
        let large = preset(name);
        let mut model = small_run(&large).unwrap().unwrap();
        assert_eq!((model.cells(), &model.parameters), (32 * 32, &large.parameters));
        assert_near(model.space.as_ref().unwrap().spacing(0), large.space.as_ref().unwrap().spacing(0), 1e-12);
        let data = simulated(&model);
        let baseline = train(&model, &data, &Settings { iterations: Some(0), ..seeded(0) }).baseline_loss();
        model.learn.goal = Some(0.01 * baseline);
        assert_eq!(train(&model, &data, &seeded(0)).finish(), Some(&Finish::Goal), "{name}");
    }
    assert_eq!(small_run(&preset("brusselator")).unwrap(), None);
}

#[test]
fn a_chaotic_run_keeps_the_law_that_fits_short_legs() {
    let mut model = preset("lorenz");
    (model.time.end, model.time.tolerance) = (25.0, Some(1e-10));
    let data = simulated(&model);
    let trainer = train(&model, &data, &seeded(0));
    assert_eq!(trainer.finish(), Some(&Finish::Sensitive));
    let footprint = &trainer.fit().footprint(&data, 100).unwrap()[0];
    for (sample, &product) in footprint.outputs[0].iter().enumerate() {
        assert_near(product, footprint.inputs[0][sample] * footprint.inputs[1][sample], 1.0);
    }
}
