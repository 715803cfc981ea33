//! The data, against known statistics and the solver itself.

use lacuna::operators::Operator;
use lacuna::operators::inspect::Spectrum;
use lacuna::operators::tasks::{Corpus, Part, Symmetry, Task, relative_error};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use crate::{shipped, small_corpus};

fn rms<'a>(values: impl Iterator<Item = &'a f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    f32::sqrt(sum / count)
}

#[test]
fn fields_have_their_known_sizes() {
    let burgers = small_corpus(Task::Burgers, 150, 1);
    let start = rms(burgers.training.iter().flat_map(|series| &series[..128]));
    assert!((start / 0.594 - 1.0).abs() < 0.1, "{start}");
    assert!(!burgers.training.contains(&burgers.test[0]));
    let chaos = rms(small_corpus(Task::Ks, 3, 0).training.iter().flatten());
    assert!((chaos / 1.3 - 1.0).abs() < 0.15, "{chaos}");
}

#[test]
fn kdv_is_almost_linear() {
    let best = small_corpus(Task::Kdv, 0, 2).baselines(1).unwrap().remove(0);
    assert_eq!(best.name, "The linear part alone");
    assert!((3e-4..2e-3).contains(&best.score.error), "{best:?}");
}

#[test]
fn symmetries_turn_solutions_into_solutions() {
    let mut rng = Pcg64::seed_from_u64(0);
    for task in [Task::Burgers, Task::Kdv, Task::Ks, Task::NavierStokes] {
        let (recipe, layout) = (task.recipe().unwrap(), task.layout());
        let wave = |point: usize| {
            let [x, y] = [point % layout.axes[0], point / layout.axes[0]]
                .map(|i| std::f32::consts::TAU * i as f32 / layout.axes[0] as f32);
            0.3 * (x + 1.0).sin() + 0.2 * (2.0 * x - y).cos()
        };
        let start: Vec<f32> = (0..layout.points()).map(wave).collect();
        let solve = |start: &[f32]| recipe.from_drawing(start, 1).unwrap().take(2).unwrap();
        let solution = solve(&start);
        for _ in 0..8 {
            let symmetry = Symmetry::random(task, &layout, &mut rng);
            let error = relative_error(&solve(&symmetry.apply(&start)), &symmetry.apply(&solution));
            assert!(error < 2e-3, "{task:?}: {error}");
        }
    }
}

fn ready_made(task: Task) -> Corpus {
    let mut corpus = Corpus::new(task).unwrap();
    corpus.unpack(&shipped(&format!("{}.set", task.name()))).unwrap();
    corpus
}

#[test]
fn ready_made_sets_are_what_the_solver_gives() {
    for (task, tolerance) in [(Task::Kdv, 1e-3), (Task::NavierStokes, 2e-3), (Task::Curing, 0.01)] {
        let (corpus, recipe) = (ready_made(task), task.recipe().unwrap());
        let error = relative_error(&recipe.trajectory(Part::Test, 2, 1).unwrap(), &corpus.test[2]);
        assert!(error < tolerance, "{task:?}: {error}");
        assert!(corpus.test.iter().all(|series| !corpus.training.contains(series)));
    }
    assert!(Corpus::new(Task::Kdv).unwrap().unpack(&shipped("curing.set")).is_err());
}

#[test]
fn pretrained_weights_open_and_predict() {
    for task in Task::ALL.into_iter().filter(|&task| task != Task::Epidemic) {
        let operator = Operator::from_bytes(&shipped(&format!("{}.operator", task.name()))).unwrap();
        let corpus = if task.has_set() { ready_made(task) } else { small_corpus(task, 0, 2) };
        let baselines = corpus.baselines(task.horizon()).unwrap();
        let repeat = baselines.iter().find(|baseline| baseline.name.starts_with("Repeat")).unwrap();
        let error = operator.score(&corpus, task.horizon()).error;
        assert!(error < repeat.score.error / 2.0, "{task:?}: {error}");
    }
}

#[test]
fn the_spectrum_puts_a_wave_on_its_ring() {
    let mut corpus = Corpus::new(Task::NavierStokes).unwrap();
    let wave =
        |index: usize| (std::f32::consts::TAU * (3 * (index / 32 % 32) + 28 * (index % 32)) as f32 / 32.0 + 1.0).sin();
    corpus.test = vec![(0..20 * 1024).map(wave).collect()];
    let spectrum = Spectrum::new(&corpus, &[vec![0.0; 10 * 1024]]);
    for (ring, amplitude) in spectrum.truth.iter().enumerate() {
        assert!((amplitude - if ring == 5 { 0.5f64.sqrt() } else { 0.0 }).abs() < 1e-4, "{ring}: {amplitude}");
    }
}
