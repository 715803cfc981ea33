//! Data made from a model.

use lacuna::learn::synthetic::{Recipe, make};
use lacuna::model::Model;

use crate::model;

fn decay(terms: &str) -> Model {
    model(&format!("[terms]\n{terms}\n[equations]\nx = \"g\"\n[initial]\nx = 3\n[time]\nend = 2\nsave = 0.5"), &["x"])
}

#[test]
fn each_run_solves_the_model_from_its_own_start() {
    let data =
        make(&decay("g = \"-x\""), &Recipe { samples: Some(9), runs: 4, held_out: 0.25, ..Recipe::default() }).unwrap();
    assert!(data.simulated);
    assert_eq!(data.runs.iter().map(|run| run.held_out).collect::<Vec<_>>(), [0, 0, 0, 9]);
    for (index, run) in data.runs.iter().enumerate() {
        let start = run.values[0][0];
        assert!(start > 0.0 && (start == 3.0) == (index == 0));
        assert!(run.times.iter().zip(&run.values[0]).all(|(t, x)| (x / (start * (-t).exp()) - 1.0).abs() < 1e-6));
    }
}

#[test]
fn noise_is_a_share_of_the_deviation() {
    let values = |noise| {
        make(&decay("g = \"-x\""), &Recipe { noise, samples: Some(5000), ..Recipe::default() }).unwrap().runs[0].values
            [0]
        .clone()
    };
    let (clean, noisy) = (values(0.0), values(0.02));
    let mean = clean.iter().sum::<f64>() / 5000.0;
    let signal: f64 = clean.iter().map(|value| (value - mean).powi(2)).sum();
    let noise: f64 = clean.iter().zip(&noisy).map(|(clean, noisy)| (clean - noisy).powi(2)).sum();
    assert!(((noise / signal).sqrt() - 0.02).abs() < 0.001);
}

#[test]
fn a_model_with_an_unknown_term_cannot_make_data() {
    let error = make(&decay(""), &Recipe::default()).unwrap_err();
    assert!(error.is_bad_input() && error.to_string().starts_with("`g` has no formula"));
}
