//! Each switch does what it says, the failures that a class should see included.

use lacuna::learn::{Initialisation, Optimiser, Settings, Stage, Strategy, Trainer};
use lacuna::network::{Activation, Mlp};

use crate::{UPTAKE, parse, simulated, train};

fn uptake(settings: Settings) -> Trainer {
    let model = parse(UPTAKE);
    train(&model, &simulated(&model), &settings)
}

fn network(trainer: &Trainer) -> Mlp {
    trainer.fit().model.learn.networks[0].trained.clone().unwrap()
}

#[test]
fn every_optimiser_and_strategy_learns() {
    let mut model = parse(UPTAKE);
    model.learn.goal = Some(100.0);
    let data = simulated(&model);
    for (optimiser, strategy) in
        Optimiser::ALL.into_iter().flat_map(|optimiser| Strategy::ALL.map(|strategy| (optimiser, strategy)))
    {
        let trainer = train(
            &model,
            &data,
            &Settings { optimiser, strategy, initialisation: Initialisation::Random, ..Settings::default() },
        );
        assert!(
            trainer.fit().scaled_loss < 1e-2,
            "{optimiser:?} with {strategy:?} ends at {}",
            trainer.fit().scaled_loss
        );
        let has = |stage| trainer.history().iter().any(|record| record.stage == stage);
        match strategy {
            Strategy::Whole => assert!(!has(Stage::Shooting) && !has(Stage::Horizon)),
            Strategy::Shooting => assert!(has(Stage::Shooting) && !has(Stage::Horizon)),
            Strategy::GrowingHorizon => assert!(!has(Stage::Shooting) && has(Stage::Horizon)),
            Strategy::Automatic => {}
        }
    }
}

#[test]
fn every_activation_learns_and_so_does_a_large_network() {
    for (activation, hidden) in
        Activation::ALL.map(|activation| (activation, vec![12])).into_iter().chain([(Activation::Tanh, vec![32, 32])])
    {
        let trainer = uptake(Settings { activation, hidden: Some(hidden.clone()), ..Settings::default() });
        assert!(trainer.fit().scaled_loss < 1e-4, "{activation:?} ends at {}", trainer.fit().scaled_loss);
        assert_eq!((network(&trainer).activation(), network(&trainer).hidden()), (activation, hidden));
    }
}

#[test]
fn zero_weights_never_move() {
    let trainer = uptake(Settings { initialisation: Initialisation::Zero, ..Settings::default() });
    assert_eq!(network(&trainer).weights().iter().filter(|weight| **weight != 0.0).count(), 1, "only the last bias");
    assert!(trainer.fit().scaled_loss > 0.1);
}

#[test]
fn equal_weights_stay_equal() {
    let settings = Settings {
        initialisation: Initialisation::Constant,
        optimiser: Optimiser::Adam,
        iterations: Some(20),
        ..Settings::default()
    };
    let mlp = network(&uptake(settings));
    assert_ne!(mlp.weight(0, 0, 0), 0.1);
    assert!((1..16).all(|unit| (mlp.weight(0, unit, 0) - mlp.weight(0, 0, 0)).abs() < 1e-9));
}

#[test]
fn raw_inputs_fail_where_scaled_ones_succeed() {
    let [raw, scaled] =
        [false, true].map(|normalise| uptake(Settings { normalise, ..Settings::tutorial() }).fit().scaled_loss);
    assert!(raw > 0.5 && scaled < 0.05, "{raw} against {scaled}");
}

#[test]
fn pre_training_follows_the_guess_and_not_the_true_term() {
    let model = parse(UPTAKE);
    let data = simulated(&model);
    let guessing = |guess: &str| Settings {
        initialisation: Initialisation::Guess,
        guess: vec![guess.into()],
        ..Settings::default()
    };
    let trainer = train(&model, &data, &guessing("0.8*s"));
    let pretrained = trainer.history().iter().rposition(|record| record.stage == Stage::Guess).unwrap();
    let footprint = &trainer.fit_at(pretrained).footprint(&data, 20).unwrap()[0];
    assert!(footprint.inputs[0].iter().zip(&footprint.outputs[0]).all(|(s, g)| (g - 0.8 * s).abs() < 20.0));
    assert!(trainer.fit().scaled_loss < 1e-6);
    for (guess, cause) in [("", "needs a guessed formula"), ("s +", "in the guess"), ("q", "`q`")] {
        let refusal = Trainer::new(&model, &data, &guessing(guess)).err().unwrap();
        assert!(refusal.is_bad_input() && refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn an_absurd_network_is_refused() {
    let model = parse(UPTAKE);
    for hidden in [vec![0], vec![100_000], vec![4; 50], vec![512; 3]] {
        let settings = Settings { hidden: Some(hidden), ..Settings::default() };
        assert!(Trainer::new(&model, &simulated(&model), &settings).err().unwrap().is_bad_input());
    }
}
