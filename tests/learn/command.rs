//! `lacuna learn`, as a user runs it.

use std::process::{Command, Output};

use serde_json::Value;

use crate::{UPTAKE, assert_near};

fn lacuna(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_lacuna")).args(arguments).output().unwrap()
}

fn file(name: &str, text: &str) -> String {
    let path = format!("{}/learn-{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, text).unwrap();
    path
}

fn last_columns(output: &Output) -> Vec<f64> {
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .skip(1)
        .flat_map(|line| line.split(',').skip(1))
        .map(|cell| cell.parse().unwrap())
        .collect()
}

#[test]
fn the_report_holds_the_loss_of_the_saved_model() {
    let (model, saved) = (file("uptake.toml", &format!("format = 1\n{UPTAKE}")), file("saved.toml", ""));
    let truth = lacuna(&["simulate", &model]);
    let data = file("uptake.csv", &String::from_utf8_lossy(&truth.stdout));
    let output = lacuna(&["learn", &model, "--data", &data, "--output", &saved, "--seed", "2", "--json"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    for key in ["parameters", "standard_errors", "formulas", "formula_loss", "held_out_loss", "candidates", "ambiguous"]
    {
        assert!(report.get(key).is_some(), "{key}");
    }
    let (loss, history) = (report["loss"].as_f64().unwrap(), report["history"].as_array().unwrap());
    assert!(loss < 1e-6 * report["baseline_loss"].as_f64().unwrap());
    assert_eq!(history.last().unwrap()[1], loss);
    assert!(history.is_sorted_by_key(|entry| entry[0].as_f64()));

    let (truth, learned) = (last_columns(&truth), last_columns(&lacuna(&["simulate", &saved])));
    let squares: f64 = truth.iter().zip(learned).map(|(a, b)| (a - b).powi(2)).sum();
    assert_near(squares / truth.len() as f64, loss, 0.01 * loss);
}

#[test]
fn bad_input_and_failure_have_their_own_status() {
    let runaway = "format = 1\n[parameters]\nc = 1\n[equations]\nu = 'log(-1 - c^2*u^2)'\n[initial]\nu = 1\n\
                   [time]\nend = 2\nsave = 1\n[learn]\nparameters = ['c']";
    let (runaway, table) = (file("undefined.toml", runaway), file("table.csv", "t,u\n0,1\n1,2\n2,3\n"));
    let cases: [(&[&str], i32, &str); 6] = [
        (&["sir", "--data", "no-such.csv"], 2, "cannot read no-such.csv"),
        (&["sir", "--output", "no-such-folder/out.toml"], 2, "folder does not exist"),
        (&["sir", "--optimiser", "sgd"], 2, "`adam`"),
        (&["sir", "--hidden", "0"], 2, "units"),
        (&[&runaway, "--data", &table, "--output", &table], 2, "holds the data"),
        (&[&runaway, "--data", &table], 1, "not finite"),
    ];
    for (arguments, status, cause) in cases {
        let output = lacuna(&[&["learn"], arguments].concat());
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && message.contains(cause), "{arguments:?}: {message}");
    }
}
