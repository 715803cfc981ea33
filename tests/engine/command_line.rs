use std::process::Command;

use crate::support::*;

/// The exit status, standard output and standard error. A model's text is saved and passed as a file.
fn lacuna(command: &str, model: &str, options: &[&str]) -> (i32, String, String) {
    let path = format!("{}/{:?}.toml", env!("CARGO_TARGET_TMPDIR"), std::thread::current().id());
    std::fs::write(&path, model.replace("; ", "\n")).unwrap();
    let target = if model.contains('=') { &path } else { model };
    let output = Command::new(env!("CARGO_BIN_EXE_lacuna")).args([command, target]).args(options).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

const RAMP: &str = r#"parameters.p = 1; equations.u = "0"; initial.u = "p^2"; time = { end = 0.3, save = 0.1 }"#;

#[test]
fn simulate_prints_the_samples() {
    assert_eq!(
        lacuna("simulate", RAMP, &["--set", "p=-1/2"]),
        (0, "t,u\n0,0.25\n0.1,0.25\n0.2,0.25\n0.3,0.25\n".into(), String::new())
    );
    assert_eq!(lacuna("simulate", "brusselator", &["--tolerance", "1e-3"]).1.lines().count(), 1 + 24 * 256);
}

#[test]
fn bad_input_has_status_two_and_no_output() {
    let cases: [(&str, &str, &[&str], &str); 7] = [
        ("simulate", &RAMP.replace("p^2", "q^2"), &[], "line 3, column 14: unknown name `q`"),
        ("simulate", RAMP, &["--set", "P=1"], "no parameter `P`; did you mean `p`?"),
        ("simulate", RAMP, &["--set", "p=1/0"], "finite"),
        ("simulate", RAMP, &["--tolerance", "0"], "from 1e-14"),
        ("simulate", "lorentz", &[], "did you mean `lorenz`?"),
        ("gradient", RAMP, &["--of", "w", "--wrt", "p"], "no state `w`"),
        ("gradient", RAMP, &["--of", "u", "--wrt", "p", "--method", "best"], "backsolve"),
    ];
    for (command, model, options, message) in cases {
        let (status, out, error) = lacuna(command, model, options);
        assert!(status == 2 && out.is_empty() && error.contains(message), "{status}: {error}");
    }
}

#[test]
fn a_failed_run_has_status_one_and_keeps_its_rows() {
    let (status, out, error) =
        lacuna("simulate", r#"equations.u = "u^2"; initial.u = 1; time = { end = 2, save = 0.5 }"#, &[]);
    assert!(status == 1 && out.lines().count() == 3 && error.contains("t ≈ 1:"), "{out}{error}");
}

#[test]
fn gradient_prints_one_number_or_the_reason_why_not() {
    let (status, out, _) = lacuna("gradient", RAMP, &["--of", "u", "--wrt", "p", "--set", "p=3", "--method", "gauss"]);
    assert_eq!(status, 0);
    assert_near(out.trim().parse().unwrap(), 6.0, 1e-12);
    let (status, out, error) = lacuna("gradient", "heat", &["--of", "u", "--wrt", "D", "--method", "backsolve"]);
    assert!(status == 1 && out.is_empty() && error.contains("unstable"), "{error}");
}
