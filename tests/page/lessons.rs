//! The lesson format.

use lacuna::{
    learn::{Settings, Strategy, synthetic::Recipe},
    lesson::{Lesson, MOST_BYTES, Setup, Style, Tab, spans},
    model::{Model, Parameter, gallery},
    solve::timeline::{Change, Edit},
    worker::training::Subject,
};
use proptest::prelude::*;

use crate::DECAY;

/// Written for format 1, with every key. It must open in every later release.
const SAMPLE: &str = include_str!("lesson-format-1.md");

fn step(lines: &str) -> String {
    format!("# Title\n\n## Step\n{lines}")
}

fn setup_of(text: &str) -> Setup {
    Lesson::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}")).steps.remove(0).setup.unwrap()
}

#[test]
fn a_lesson_of_format_1_reads() {
    let lesson = Lesson::parse(SAMPLE).unwrap();
    assert_eq!((&*lesson.title, &*lesson.introduction[0].text), ("Every key", "An introduction on two lines, café."));
    let [first, second, third, fourth, fifth] = &lesson.steps[..] else { panic!("there are five steps") };

    let setup = first.setup.as_ref().unwrap();
    let model = Model::parse(&setup.file().unwrap().unwrap()).unwrap();
    assert_eq!((model.parameters[0].value, model.parameters[3].value), (7.0, 2.5));
    assert_eq!((setup.time, setup.play, setup.tab, setup.edits.len()), (Some(12.0), true, Tab::Explore, 1));
    assert!(setup.cover && setup.hide == ["editor", "figures"]);
    assert_eq!(first.text.iter().map(|block| block.is_item).collect::<Vec<_>>(), [false, true, true, false]);
    assert_eq!(first.choices.iter().map(|choice| choice.is_right).collect::<Vec<_>>(), [false, true]);
    assert_eq!((first.trial.len(), first.answer.len()), (1, 2));

    assert!(second.setup.is_none());
    let setup = third.setup.as_ref().unwrap();
    assert_eq!(setup.data, Recipe { noise: 0.05, runs: 3, ..Recipe::default() });
    assert_eq!(setup.training, Settings { hidden: Some(vec![8, 8]), seed: 4, ..Settings::tutorial() });
    assert!(setup.table);
    let setup = fourth.setup.as_ref().unwrap();
    assert_eq!(setup.model, third.setup.as_ref().unwrap().model);
    assert_eq!(setup.gradient, Some(Subject::State { of: "u".into(), wrt: "k".into(), at: Some(1.0) }));
    assert_eq!(fifth.setup.as_ref().unwrap().operators, r#"{"task":"kdv","revin":true,"seconds":5}"#);
}

#[test]
fn a_lesson_reads_the_same_as_people_save_it() {
    let clean = Lesson::parse(SAMPLE).unwrap();
    let variants = [
        format!("\u{feff}\n\n{SAMPLE}"),
        SAMPLE.replace('\n', "\r\n"),
        SAMPLE.replace('\n', "\r"),
        SAMPLE.replace("model: labyrinth", "\nModel : Labyrinth  "),
        SAMPLE.replace("- [x]", "* [X]").replace("- [ ]", "- []"),
        SAMPLE.replace("## ", "##\u{a0}"),
    ];
    for variant in variants {
        assert_eq!(Lesson::parse(&variant).as_ref(), Ok(&clean), "{variant}");
    }
}

#[test]
fn a_mistake_names_its_line_and_cause() {
    let cases = [
        ("Hello".into(), 1, "begins with its title"),
        ("# Title\nformat: 2\n## Step".into(), 2, "format 2"),
        ("# Title\nmodel: heat\n## Step".into(), 2, "belongs to a step"),
        ("# Title\nNo steps.".into(), 1, "begin each step"),
        (step("### Deeper"), 4, "two `#`"),
        (step("modle: heat"), 4, "did you mean `model`"),
        (step("model: lorentz"), 4, "did you mean `lorenz`"),
        (step("set: D = 1"), 4, "needs a model"),
        (step("model: heat\nset: Q = 1"), 5, "no parameter `Q`"),
        (step("model: heat\nset: D = 0,5"), 5, "decimals take a point"),
        (step("model: heat\nset: D = fast"), 5, "not a number"),
        (step("model: heat\ntime: 9"), 5, "runs from 0 to 4"),
        (step("model: heat\nplay: soon"), 5, "yes or no"),
        (step("tab: learn\ntab: learn"), 5, "twice"),
        (step("hide: all"), 4, "not one of gallery"),
        (step("tab: train"), 4, "`learn`"),
        (step("data: nose = 0.1"), 4, "did you mean `noise`"),
        (step("training: strategy = quick"), 4, "`shooting`"),
        (step("model: heat\ngradient: of = T, wrt = D"), 5, "`T` is none"),
        (step("Words.\n\nmodel: heat"), 6, "straight under the heading"),
        (step("- [x] Yes"), 4, "needs a question"),
        (step("Why?\n- [x] Yes\n\nAnd?\n- [ ] No"), 8, "one question"),
        (step("```toml\n[equations]"), 4, "no line of ```"),
        (step(&format!("```toml{}```", DECAY.replace("-k*u", "-kk*u"))), 8, "kk"),
        (format!("# Title\n{}", "## Step\n".repeat(101)), 102, "at most 100 steps"),
        (step(&"*a ".repeat(7000)), 3, "at most 20000 characters"),
        (" ".repeat(MOST_BYTES + 1), 0, "at most 2 MB"),
    ];
    for (text, line, cause) in cases {
        let error = Lesson::parse(&text).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}, where line {line} has {cause}");
    }
}

#[test]
fn a_view_that_is_written_reads_back() {
    let labyrinth = gallery::text("labyrinth").unwrap();
    let moved = Parameter { value: 7.125, ..Model::parse(labyrinth).unwrap().parameters[0].clone() };
    let fenced = format!("description = '''\n```\n## no step\n'''{DECAY}");
    let views = [
        Setup {
            model: Some(labyrinth.into()),
            set: vec![moved],
            time: Some(0.1 + 0.2),
            play: true,
            edits: vec![Edit { time: 0.25, change: Change::Set { parameter: 1, value: 3.0 } }],
            ..Setup::default()
        },
        Setup {
            model: Some(fenced.into()),
            tab: Tab::Learn,
            table: true,
            data: Recipe { noise: 1e-3, samples: Some(20), seed: u64::MAX, ..Recipe::default() },
            training: Settings {
                hidden: Some(vec![4, 4]),
                guess: vec!["max(u, 0)".into()],
                strategy: Strategy::GrowingHorizon,
                ..Settings::tutorial()
            },
            gradient: Some(Subject::Loss),
            ..Setup::default()
        },
        Setup { tab: Tab::Operators, operators: r#"{"task":"navier-stokes","modes":8}"#.into(), ..Setup::default() },
    ];
    assert!(views[0].write().starts_with("model: labyrinth\nset: A = 7.125\n"));
    for view in views {
        assert_eq!(setup_of(&step(&view.write())), view);
    }
}

#[test]
fn marks_style_words_and_leave_products_alone() {
    use Style::*;
    let styled = [(Bold, "a"), (Plain, ", "), (Italic, "b"), (Plain, " and "), (Code, "c*d*e")];
    assert_eq!(spans("**a**, *b* and `c*d*e`"), styled);
    for plain in ["a*b*c", "a * b * c", "(a)*b*(c)", "2 ** 3", "<b>x</b>", "*open"] {
        assert_eq!(spans(plain), [(Plain, plain)]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(0), ..ProptestConfig::with_cases(400) })]

    #[test]
    fn no_edit_makes_the_reader_panic(at in 0..SAMPLE.len(), gone in 0..12_usize, put in "[-#`*>:=,\\[\\]\"x é\r\n]{0,6}") {
        let kept = SAMPLE.chars().take(at).chain(put.chars()).chain(SAMPLE.chars().skip(at + gone));
        let text: String = kept.collect();
        match Lesson::parse(&text) {
            Ok(lesson) => prop_assert!(!lesson.steps.is_empty()),
            Err(error) => prop_assert!(error.line > 0 && text.get(error.span).is_some()),
        }
        prop_assert!(spans(&text).iter().all(|(_, part)| text.contains(part)));
    }
}
