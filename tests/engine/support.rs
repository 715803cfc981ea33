use lacuna::model::{Model, gallery};
use lacuna::solve::{Options, Run, Solver, Stop, System, simulate};
use proptest::test_runner::{Config, RngSeed};

/// A formula, and what it should give.
pub type Curve = (&'static str, fn(f64) -> f64);
pub type Surface = (&'static str, fn(f64, f64) -> f64);

/// A model written on few lines: `;` stands for a line break.
pub fn model(text: &str) -> Model {
    Model::parse(&text.replace("; ", "\n")).unwrap_or_else(|error| panic!("{error}"))
}

pub fn built_in(name: &str) -> Model {
    Model::parse(gallery::text(name).unwrap()).unwrap()
}

pub fn reference(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn with(model: &Model, settings: &[(&str, f64)]) -> Model {
    let mut model = model.clone();
    settings.iter().for_each(|(name, value)| model.set(name, *value).unwrap());
    model
}

pub fn solve_with(model: &Model, options: Options) -> Run {
    let run = simulate(model, options).unwrap();
    assert_eq!(run.failure, None, "{}", model.title);
    run
}

pub fn solve(model: &Model) -> Run {
    solve_with(model, Options::default())
}

pub fn tight(tolerance: f64) -> Options {
    Options { tolerance: Some(tolerance), ..Options::default() }
}

pub fn last(model: &Model) -> Vec<f64> {
    solve(model).frames.pop().unwrap()
}

pub fn column(run: &Run, entry: usize) -> Vec<f64> {
    run.frames.iter().map(|frame| frame[entry]).collect()
}

pub fn started(model: &Model, options: Options) -> Solver {
    let mut solver = Solver::new(System::new(model).unwrap(), options);
    solver.start().unwrap();
    solver
}

/// The time and index of each event before the model's end.
pub fn firings(model: &Model) -> Vec<(f64, usize)> {
    let (mut solver, mut firings) = (started(model, Options::default()), Vec::new());
    while !solver.has_reached(model.time.end) {
        if let Stop::Event(index) = solver.step().unwrap() {
            firings.push((solver.time(), index));
        }
    }
    firings
}

/// A function's value in each cell.
pub fn field(model: &Model, value: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    let space = model.space.as_ref().unwrap();
    let columns = space.points.get(1).copied();
    let at = |cell| match columns {
        Some(columns) => value(space.coordinate(0, cell / columns), space.coordinate(1, cell % columns)),
        None => value(space.coordinate(0, cell), 0.0),
    };
    (0..space.cells()).map(at).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_all_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_near(distance(actual, expected), 0.0, tolerance);
}

/// `FUZZ=<seed>` tries fifty times as many cases, from another seed.
pub fn seeded(cases: u32) -> Config {
    let (seed, cases) = std::env::var("FUZZ").map_or((7, cases), |seed| (seed.parse().unwrap(), 50 * cases));
    Config { cases, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() }
}
