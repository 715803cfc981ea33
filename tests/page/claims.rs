//! What our lessons say will happen, tried on the page's own workers from the lessons' own steps.

use lacuna::{
    learn::{fit, synthetic},
    lesson::{BUILT_IN, Lesson, Setup},
    model::{Model, Parameter},
    solve::{Options, Run, Solver, System},
    worker::training::{Job, News, Point, Request, Source, Subject},
};

use crate::explorer::{show, stability};
use crate::trainer::{Heard, news, train};

fn lesson(name: &str) -> Lesson {
    Lesson::parse(&std::fs::read_to_string(format!("www/lessons/{name}.md")).unwrap()).unwrap()
}

/// A step, counted from one, after the student has moved these sliders.
fn step(name: &str, number: usize, moved: &[(&str, f64)]) -> Setup {
    let mut setup = lesson(name).steps.remove(number - 1).setup.unwrap();
    setup.set.extend(moved.iter().map(|&(name, value)| Parameter::new(name, value)));
    setup
}

fn file(setup: &Setup) -> String {
    setup.file().unwrap().unwrap()
}

fn solver(setup: &Setup) -> (Model, Solver) {
    let model = Model::parse(&file(setup)).unwrap();
    let mut solver = Solver::new(System::new(&model).unwrap(), Options::default());
    solver.start().unwrap();
    (model, solver)
}

fn solve(setup: &Setup) -> Run {
    let (model, mut solver) = solver(setup);
    solver.run(&model.time.samples())
}

fn trained(setup: &Setup) -> Heard {
    train(
        Job { model: file(setup), source: Source::Simulated(setup.data.clone()), settings: setup.training.clone() },
        None,
    )
}

#[test]
fn every_step_of_ours_asks_for_a_prediction_and_answers_it() {
    assert_eq!(std::fs::read_dir("www/lessons").unwrap().count(), BUILT_IN.len());
    for step in BUILT_IN.into_iter().flat_map(|name| lesson(name).steps) {
        assert_eq!(step.choices.iter().filter(|choice| choice.is_right).count(), 1, "{}", step.title);
        assert!(step.setup.is_some() && !step.trial.is_empty() && !step.answer.is_empty(), "{}", step.title);
    }
}

#[test]
fn patterns() {
    for nudge in [-3.0, 1.0, 3.0] {
        assert!((solve(&step("patterns", 1, &[("nudge", nudge)])).frames.last().unwrap()[0] - 4.5).abs() < 0.01);
    }
    // The greatest departure of U from its balance, and how often its rows cross that.
    let ripple = |number: usize, moved: &[(&str, f64)], time: f64| {
        let (model, mut solver) = solver(&step("patterns", number, moved));
        let state = solver.run(&[time]).frames.remove(0);
        let off: Vec<f64> = state[..model.cells()].iter().map(|u| u - 4.5).collect();
        let crossings = off.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        (off.iter().fold(0.0, |most: f64, each| most.max(each.abs())), crossings as f64)
    };
    assert!(ripple(2, &[], 5.0).0 < 1e-4);
    let (maze, wide) = (ripple(3, &[], 30.0), ripple(4, &[], 30.0));
    assert!(maze.0 > 1.0 && (maze.1 / wide.1 - 2.0).abs() < 0.3, "{maze:?} {wide:?}");
    // The fastest growth of any wavelength, which is the peak of the chart.
    let peak = |ratio: f64| {
        let growth = stability(show(&file(&step("patterns", 5, &[("ratio", ratio)])), 0.0)).growth;
        growth.iter().map(|(_, rate)| *rate).reduce(f64::max).unwrap()
    };
    assert!(peak(1.0) < 0.0 && peak(6.65) < 0.0 && peak(6.75) > 0.0);
}

#[test]
fn stiffness() {
    let late_error = |number: usize, moved: &[(&str, f64)]| {
        let frames = solve(&step("stiffness", number, moved)).frames;
        frames[frames.len() * 3 / 4..].iter().fold(0.0, |most: f64, state| most.max((state[0] - state[1]).abs()))
    };
    assert!(late_error(1, &[]) < 1e-3 && late_error(2, &[]) < 1e-3 && late_error(2, &[("h", 0.039)]) < 0.2);
    assert!(late_error(2, &[("h", 0.041)]) > 5.0 && late_error(2, &[("h", 0.05)]) > 1e6);
    assert!(late_error(3, &[("k", 97.0)]) < 0.1 && late_error(3, &[("k", 103.0)]) > 100.0);
    assert!(late_error(4, &[("h", 0.2)]) < 0.01 && late_error(4, &[("h", 0.4), ("k", 1000.0)]) < 0.02);
    let (model, mut solver) = solver(&step("stiffness", 5, &[]));
    solver.run(&[model.time.end]);
    assert!((300..1000).contains(&solver.statistics().steps));
}

#[test]
fn missing_term() {
    let frames = solve(&step("missing-term", 1, &[])).frames;
    let peak = |state: usize| frames.windows(2).position(|pair| pair[1][state] < pair[0][state]).unwrap();
    assert!(0 < peak(0) && peak(0) < peak(1));
    let clean = trained(&step("missing-term", 2, &[]));
    assert!(clean.loss() < 1e-6 * clean.baseline);
    let noisy = trained(&step("missing-term", 3, &[]));
    let constant: f64 = noisy.formula().strip_suffix("*hare*lynx").unwrap().parse().unwrap();
    assert!((constant / 0.028 - 1.0).abs() < 0.01);
    assert_eq!(trained(&step("missing-term", 4, &[])).formula(), "1*U^2*V");
}

#[test]
fn stalls() {
    for (number, does_stall) in [(1, true), (2, false), (3, false), (4, true), (5, true)] {
        let setup = step("stalls", number, &[]);
        let model = Model::parse(&file(&setup)).unwrap();
        let fit = fit(&model, &synthetic::make(&model, &setup.data).unwrap(), &setup.training).unwrap();
        let share = fit.loss / fit.baseline_loss;
        assert!(if does_stall { share > 0.5 } else { share < 1e-5 }, "step {number}: {share}");
    }
}

#[test]
fn good_fit() {
    assert!(trained(&step("good-fit", 1, &[])).formula().strip_suffix("*x").unwrap().parse::<f64>().is_ok());
    let wide = trained(&step("good-fit", 2, &[]));
    assert!(wide.formula().strip_suffix("*sin(x)").unwrap().parse::<f64>().is_ok());
    let is_line = |formula: &str| formula.strip_suffix("*x").is_some_and(|slope| slope.parse::<f64>().is_ok());
    let line = wide.findings.candidates.iter().find(|each| is_line(&each.formulas[0].1)).unwrap();
    assert!(line.loss > 200.0 * wide.loss());

    let run = solve(&step("good-fit", 3, &[("swing", 2.5)]));
    let bottom = |state: usize| run.times[run.frames.iter().position(|frame| frame[state] < 0.0).unwrap()];
    assert!((bottom(0) - 2.7).abs() < 0.11 && (bottom(2) - 1.6).abs() < 0.11, "{} {}", bottom(0), bottom(2));

    let contenders = trained(&step("good-fit", 4, &[])).comparison.unwrap().contenders.map(Option::unwrap);
    let gap =
        |one: &[Point], other: &[Point]| one.iter().zip(other).map(|(a, b)| (a.1 - b.1).abs()).fold(0.0, f64::max);
    let [original, network, formula] = &contenders;
    assert!(gap(&original.anew[0], &network.anew[0]) > 20.0 * gap(&original.beyond[0], &network.beyond[0]));
    assert!(gap(&original.anew[0], &formula.anew[0]) < 1e-3);
}

#[test]
fn kicks() {
    // Each method's answer, after the student has chosen another parameter or time.
    let answers = |number: usize, by: Option<&str>, time: Option<f64>| -> Vec<Result<f64, String>> {
        let setup = step("kicks", number, &[]);
        let first = Subject::State { of: "u".into(), wrt: "D".into(), at: None };
        let Subject::State { of, wrt, at } = setup.gradient.clone().unwrap_or(first) else { panic!() };
        let subject = Subject::State { of, wrt: by.map_or(wrt, Into::into), at: time.or(at) };
        let news = news([Request::Differentiate { serial: 1, model: file(&setup), subject }]).into_iter();
        news.filter_map(|news| if let News::Differentiated(each) = news { Some(each.map(|it| it.value)) } else { None })
            .collect()
    };
    let cases = [
        (1, None, None, 0.0),
        (1, None, Some(1.0), 2.26),
        (2, None, None, 1.0),
        (2, None, Some(0.7), -0.63),
        (3, None, None, 0.83),
        (3, Some("period"), None, 23.56),
    ];
    for (number, by, time, said) in cases {
        let answers = answers(number, by, time);
        assert!(
            answers.len() == 6 && answers.iter().all(|each| (each.clone().unwrap() - said).abs() < 0.01),
            "{answers:?}"
        );
    }
    let refused: Vec<_> = answers(4, None, None).into_iter().filter_map(Result::err).collect();
    assert!(matches!(&refused[..], [cause] if cause.contains("backsolve")));
}
