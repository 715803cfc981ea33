use lacuna::model::{Model, gallery};
use lacuna::network::{Activation, Mlp};
use lacuna::solve::{Options, Solver, System};
use proptest::prelude::*;

use crate::support::*;

const GOOD: &str = r#"format = 1
[parameters]
rate = 2
[terms]
g = "rate*u"
[equations]
u = "-g"
[initial]
u = 1
[time]
end = 1
"#;

#[test]
fn mistakes_get_their_line_and_cause() {
    let deep_formula = format!("\"{}u{}\"", "(".repeat(5000), ")".repeat(5000));
    let deep_toml = format!("rate = {}", "[".repeat(100_000));
    let cases = [
        ("\"-g\"", "\"-g + rte\"", 7, "unknown name `rte`; did you mean `rate`?"),
        ("end = 1", "end = 1\nsav = 2", 12, "unknown key `sav` in `time`; did you mean `save`?"),
        ("[equations]", "[equation]", 6, "did you mean `equations`?"),
        ("\"rate*u\"", "\"h\"\nh = \"2*g\"", 6, "circular, each defined by the next: g → h → g"),
        ("format = 1", "format = 2\nnovelty = 1", 1, "format 2 is newer"),
        ("end = 1", "end = 1\n[space]\nsize = [1, 1]\npoints = [100000, 100000]", 14, "too large"),
        ("end = 1", "end = 1\n[space]\nsize = [1]\npoints = [0]", 14, "whole number"),
        ("\"-g\"", &deep_formula, 7, "nested"),
        ("rate = 2", &deep_toml, 3, "not valid TOML"),
        ("\"-g\"", "\"lap(u)\"", 7, "needs a [space] section"),
        ("\"-g\"", "\"noise()\"", 7, "random numbers"),
        ("u = 1\n", "", 7, "needs a value in [initial]"),
        ("u = 1\n", "u = \"g\"\n", 9, "cannot depend on a state"),
        ("u = 1\n", "u = \"1/0\"\n", 9, "no finite value"),
        ("rate = 2", "rate = nan", 3, "finite"),
        ("rate = 2", "rate = 2\nu = 1", 8, "both a parameter and a state"),
        ("rate = 2", "t = 2", 3, "already has a meaning"),
        ("end = 1", "end = 0", 11, "after the start"),
        ("end = 1", "end = 1\nsave = 1e-12", 12, "samples"),
        ("end = 1", "end = 1\n[[events]]\nat = { every = 0 }", 13, "above zero"),
        ("end = 1", "end = 1\n[[events]]\nat = [\"u\"]", 13, "only on parameters"),
        ("end = 1", "end = 1\n[[events]]\nwhen = \"u < 0.5\"", 13, "not a comparison"),
        ("end = 1", "end = 1\n[[events]]\nwhen = \"u\"\n[space]\nsize = 1\npoints = 8", 13, "mean"),
        ("end = 1", "end = 1\n[[learn.networks]]\ninputs = [\"g\"]\noutputs = [\"g\"]", 5, "circular"),
    ];
    for (old, new, line, cause) in cases {
        let error = Model::parse(&GOOD.replacen(old, new, 1)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "expected line {line}, {cause}; got {error}");
    }
}

#[test]
fn an_error_marks_the_name_itself() {
    let text = GOOD.replace("\"-g\"", "\"-g + αβ*u\"");
    assert_eq!(&text[Model::parse(&text).unwrap_err().span], "αβ");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let saved = Model::parse(&format!("\u{feff}{}", GOOD.replace('\n', "\r\n"))).unwrap();
    assert_eq!(saved.to_toml(), Model::parse(GOOD).unwrap().to_toml());
}

#[test]
fn a_long_chain_of_terms_is_no_trouble() {
    let terms: String = (1..2000).map(|index| format!("g{} = \"g{index}*g{index}/g{index}\"\n", index - 1)).collect();
    let chained = GOOD.replace("g = \"rate*u\"", &format!("{terms}g1999 = \"rate*u\"")).replace("-g\"", "-g0\"");
    assert_near(last(&model(&chained))[0], (-2f64).exp(), 1e-8);
}

#[test]
fn an_unknown_term_reads_but_does_not_run() {
    let blank = GOOD.replace("g = \"rate*u\"", "") + "[[learn.networks]]\ninputs = [\"u\"]\noutputs = [\"g\"]";
    let error = System::new(&model(&blank)).err().unwrap();
    assert!(error.line == 14 && error.cause.contains("`g` is unknown"), "{error}");
}

#[test]
fn written_files_give_the_same_system() {
    for (name, text) in gallery::MODELS {
        let mut original = Model::parse(text).unwrap();
        for network in &mut original.learn.networks {
            let mut mlp = Mlp::new(network.inputs.len(), &[3], network.outputs.len(), Activation::Tanh).unwrap();
            mlp.weights_mut().iter_mut().zip(1..).for_each(|(weight, index)| *weight = f64::from(index).sin() / 7.0);
            network.trained = Some(mlp);
        }
        let copy = Model::parse(&original.to_toml()).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!((&copy.parameters, &copy.view, copy.time), (&original.parameters, &original.view, original.time));
        assert_eq!(copy.to_toml(), original.to_toml());
        let early =
            |model| started(model, Options::default()).sample(original.time.span() / 500.0).unwrap().state.to_vec();
        assert_eq!(early(&copy), early(&original), "{name}");
    }
}

/// Saved by the first release. It must keep its meaning in every later one.
#[test]
fn a_trained_model_of_format_1_still_runs() {
    let stored = Model::parse(include_str!("format-1.toml")).unwrap();
    assert!(stored.terms.iter().all(|term| term.name != "g"));
    assert_all_near(&last(&stored), &last(&built_in("brusselator")), 5e-3);
}

#[test]
fn samples_end_at_the_end() {
    let samples = |time: &str| model(&GOOD.replace("end = 1", time)).time.samples();
    assert_eq!(samples("end = 1; save = 0.4"), [0.0, 0.4, 0.8, 1.0]);
    assert_eq!(samples("end = 0.3; save = 0.1").len(), 4);
    assert_eq!(samples("start = 1; end = 2; save = 5"), [1.0, 2.0]);
}

const SCRAPS: &[&str] = &[
    "",
    "0",
    "-1",
    "1e308",
    "1e-320",
    "nan",
    "\"\"",
    "[]",
    "{}",
    "true",
    "t",
    "x",
    "noise()",
    "random()",
    "lap(",
    "mean(",
    ")",
    "/0",
    "^",
    "\n",
    "\"",
    "[",
    "=",
    "é",
    "<",
    "floor(t)*",
    "[[events]]\n",
    "'''",
    "#",
    ",",
];

proptest! {
    #![proptest_config(seeded(4000))]

    /// Damages a built-in file at a few of its words. Whatever still reads must also start and step.
    #[test]
    fn damaged_files_never_panic(
        (_, text) in prop::sample::select(gallery::MODELS),
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), any::<bool>()), 1..3),
    ) {
        let small = text.replace("128", "6").replace("[96, 96]", "[5, 4]");
        let lines: Vec<_> = small.lines().filter(|line| !line.starts_with("description") && !line.starts_with('#')).collect();
        let text = lines.join("\n");
        let mut words: Vec<&str> = text.split_inclusive(|c: char| !c.is_alphanumeric()).flat_map(|word| {
            let (letters, mark) = word.split_at(word.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
            [letters, mark]
        }).filter(|word| !word.is_empty()).collect();
        for (place, choice, from_file) in edits {
            let (place, word) = (place.index(words.len()), if from_file { *choice.get(&words) } else { *choice.get(SCRAPS) });
            words[place] = word;
        }
        let damaged = words.concat();
        match Model::parse(&damaged).and_then(|model| Ok((model.cells(), System::new(&model)?))) {
            Err(error) => prop_assert!(damaged.get(error.span.clone()).is_some() && !error.cause.is_empty(), "{error}"),
            Ok((..2000, system)) => {
                let mut solver = Solver::new(system, Options::default());
                if solver.start().and_then(|()| (0..20).try_for_each(|_| solver.step().map(drop))).is_ok() {
                    prop_assert!(solver.state().iter().all(|value| value.is_finite()));
                }
            }
            Ok(_) => (),
        }
    }
}
