//! `lacuna operator`.

use std::process::{Command, Output};

use serde_json::{Value, json};

fn run(arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lacuna"));
    command.current_dir(env!("CARGO_TARGET_TMPDIR")).arg("operator").args(arguments.split(' ')).output().unwrap()
}

fn report(arguments: &str) -> Value {
    serde_json::from_slice(&run(arguments).stdout).unwrap()
}

#[test]
fn no_seconds_give_only_the_weights() {
    assert_eq!(report("curing --model fno-lka --size published --seconds 0 --json"), json!({ "weights": 588_481 }));
}

#[test]
fn saved_weights_score_as_they_did_in_training() {
    let trained = report("epidemic --model fc --steps 300 --output outbreak.operator --json");
    assert!(trained["test_error"].as_f64().unwrap() < trained["baseline_error"].as_f64().unwrap());
    assert_eq!(report("epidemic --weights outbreak.operator --json")["test_error"], trained["test_error"]);
}

#[test]
fn bad_input_exits_with_2() {
    for arguments in [
        "heat",
        "kdv --model fc",
        "ks --seconds NaN",
        "ks --data x.csv",
        "epidemic --data none.csv",
        "ks --width 512 --modes 128",
    ] {
        let output = run(arguments);
        assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{arguments}");
    }
}
