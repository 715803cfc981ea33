//! Networks, and training them and parameters through the solver.

mod cases;
mod command;
mod gradients;
mod network;
mod observations;
mod presets;
mod switches;

use lacuna::data::{self, Dataset};
use lacuna::learn::synthetic::{self, Recipe};
use lacuna::learn::{Settings, Trainer};
use lacuna::model::{Model, gallery};

fn parse(text: &str) -> Model {
    Model::parse(&format!("format = 1\n{text}")).unwrap()
}

fn preset(name: &str) -> Model {
    Model::parse(gallery::text(name).unwrap()).unwrap()
}

fn read(table: &str, model: &Model) -> Dataset {
    data::read(table.as_bytes(), model).unwrap()
}

fn simulated(model: &Model) -> Dataset {
    synthetic::make(model, &Recipe::default()).unwrap()
}

fn seeded(seed: u64) -> Settings {
    Settings { seed, ..Settings::default() }
}

fn train(model: &Model, data: &Dataset, settings: &Settings) -> Trainer {
    let mut trainer = Trainer::new(model, data, settings).unwrap();
    while trainer.finish().is_none() {
        trainer.step();
    }
    trainer
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Uptake that saturates, in units far from one.
const UPTAKE: &str = r#"
    [terms]
    g = "3000*s/(500 + s)"
    [equations]
    s = "-g"
    p = "g - 0.2*p"
    [initial]
    s = 4000
    p = 0
    [time]
    end = 5
    save = 0.1
    [[learn.networks]]
    inputs = ["s"]
    outputs = ["g"]
"#;
