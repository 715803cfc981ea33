//! Neural operators: their layers, data, training, worker and command.

mod command;
mod layers;
mod networks;
mod reports;
mod tasks;
mod training;
mod worker;

use lacuna::operators::Scales;
use lacuna::operators::tasks::{Corpus, Part, Task};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

const UNIT: Scales = Scales { mean: 0.0, deviation: 1.0, change: 1.0 };

/// Uniform within ±1.
fn random(length: usize, seed: u64) -> Vec<f32> {
    let mut rng = Pcg64::seed_from_u64(seed);
    (0..length).map(|_| rng.random_range(-1.0..1.0)).collect()
}

/// The first few trajectories of a task.
fn small_corpus(task: Task, training: usize, test: usize) -> Corpus {
    let mut corpus = Corpus::new(task).unwrap();
    for (part, count) in [(Part::Training, training), (Part::Test, test)] {
        (0..count).for_each(|_| assert!(corpus.grow(part).unwrap()));
    }
    corpus
}

fn shipped(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/www/operators/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "at {index}: {found}, not {expected}");
    }
}
