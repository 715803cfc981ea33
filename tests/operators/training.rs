//! Training and experiments.

use lacuna::operators::experiments::{Comparison, Contender, Experiment};
use lacuna::operators::tasks::{Corpus, Task, finite};
use lacuna::operators::{Architecture, Budget, Design, Operator, Size, Trainer, Training};

use crate::small_corpus;

fn trained(design: &Design, training: &Training, corpus: &Corpus) -> Operator {
    let mut trainer = Trainer::new(design, training, corpus).unwrap();
    while !trainer.is_done() {
        trainer.step(corpus).unwrap();
    }
    trainer.operator
}

fn brief(task: Task, steps: usize) -> (Design, Training) {
    let design = Design::new(task, Architecture::Fno, Size::Browser);
    let training = Training { budget: Budget::Steps(steps), ..Training::new(&design) };
    (design, training)
}

#[test]
fn an_fno_soon_beats_the_baselines_on_burgers() {
    let (corpus, (design, training)) = (small_corpus(Task::Burgers, 60, 10), brief(Task::Burgers, 300));
    let error = trained(&design, &training, &corpus).score(&corpus, 1).error;
    assert!(error < corpus.baselines(1).unwrap()[0].score.error / 3.0, "{error}");
}

#[test]
fn a_seed_repeats_and_test_data_play_no_part() {
    let (mut corpus, (design, training)) = (small_corpus(Task::Burgers, 4, 2), brief(Task::Burgers, 5));
    let weights = trained(&design, &training, &corpus).weights;
    corpus.test.iter_mut().flatten().for_each(|value| *value *= 3.0);
    assert_eq!(trained(&design, &training, &corpus).weights, weights);
    assert_ne!(trained(&design, &Training { seed: 1, ..training }, &corpus).weights, weights);
}

#[test]
fn every_switch_at_once_still_learns() {
    let (corpus, (design, training)) = (small_corpus(Task::Ks, 3, 1), brief(Task::Ks, 150));
    let design = Design { revin: true, bundle: 2, positional: true, ..design };
    let error =
        trained(&design, &Training { pushforward: true, unroll: 2, ..training }, &corpus).score(&corpus, 10).error;
    assert!(error < 0.9 * corpus.baselines(10).unwrap()[0].score.error, "{error}");
}

#[test]
fn what_cannot_run_is_refused_beforehand() {
    let (design, training) = brief(Task::NavierStokes, 1);
    let refusal =
        |design: &Design, training: &Training| training.needs(design, &design.task.layout()).unwrap_err().to_string();
    assert!(
        refusal(&Design { width: 512, modes: 128, ..design.clone() }, &training)
            .contains("MB, and the limit is 1000 MB")
    );
    assert!(refusal(&Design { width: 0, ..design.clone() }, &training).contains("width must be from 1"));
    assert!(
        refusal(&design, &Training { unroll: 10, pushforward: true, ..training.clone() })
            .contains("pushforward adds one")
    );
    assert!(refusal(&Design::new(Task::Kdv, Architecture::Fc, Size::Browser), &training).contains("epidemic"));
}

#[test]
fn every_default_and_every_experiment_fits() {
    let pairs = Task::ALL.into_iter().flat_map(|task| Architecture::ALL.map(|each| (task, each)));
    for (task, architecture) in pairs.filter(|(task, each)| each.suits(*task)) {
        let design = Design::new(task, architecture, Size::Browser);
        Training::new(&design).needs(&design, &task.layout()).unwrap();
    }
    for trial in Experiment::ALL.into_iter().flat_map(|experiment| experiment.trials(Budget::Steps(1))) {
        trial.training.needs(&trial.design, &trial.design.task.layout()).unwrap();
    }
}

#[test]
fn a_verdict_needs_seeds_that_do_not_overlap() {
    let verdict = |rival: &[f64]| {
        let contender = |errors: &[f64]| Contender {
            name: String::new(),
            weights: 1,
            errors: errors.iter().copied().map(finite).collect(),
        };
        let contenders = vec![contender(&[0.2, 0.3, 0.4]), contender(rival)];
        Comparison { condition: String::new(), contenders, baseline: 1.0 }.verdict().map(|verdict| &verdict[..5])
    };
    assert_eq!(verdict(&[0.5, 0.6, f64::INFINITY]), Some("Agree"));
    assert_eq!(verdict(&[0.1, 0.1, 0.15]), Some("Disag"));
    assert_eq!(verdict(&[0.35, 0.6, 0.7]), Some("Undec"));
    assert_eq!(verdict(&[0.5, 0.6]), None);
}
