//! Where the command line's data come from, and `lacuna operator-set`, which makes the ready-made sets.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Instant;

use super::{Failure, bar, read, write};
use crate::operators::tasks::{Corpus, Part, Task};

#[derive(clap::Args)]
pub struct SetArguments {
    task: Task,
    /// Solve only this many training runs, and no test runs
    #[arg(long, value_name = "N", conflicts_with = "output")]
    runs: Option<usize>,
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Prints the seconds that solving took.
pub fn solve_set(SetArguments { task, runs, output }: SetArguments) -> Result<(), Failure> {
    let (started, mut corpus) = (Instant::now(), Corpus::new(task)?);
    solve(&mut corpus, Part::Training, runs)?;
    solve(&mut corpus, Part::Test, runs.map(|_| 0))?;
    writeln!(stdout(), "{}", started.elapsed().as_secs_f64())?;
    let Some(path) = output else { return Ok(()) };
    write(&path, &corpus.pack().ok_or_else(|| Failure::BadInput(format!("`{}` has no ready-made set", task.name())))?)
}

/// With the whole test set, and at least `training` runs to train on, or else all of them.
pub fn corpus(task: Task, paths: &[PathBuf], training: Option<usize>) -> Result<Corpus, Failure> {
    if !paths.is_empty() {
        return Ok(Corpus::from_reports(&reports(paths)?)?);
    }
    let mut corpus = Corpus::new(task)?;
    match task {
        Task::Kdv => corpus.unpack(include_bytes!("../../../www/operators/kdv.set"))?,
        Task::NavierStokes => corpus.unpack(include_bytes!("../../../www/operators/navier-stokes.set"))?,
        Task::Curing => corpus.unpack(include_bytes!("../../../www/operators/curing.set"))?,
        Task::Burgers | Task::Ks | Task::Epidemic => (),
    }
    solve(&mut corpus, Part::Training, training)?;
    solve(&mut corpus, Part::Test, None)?;
    Ok(corpus)
}

fn solve(corpus: &mut Corpus, part: Part, most: Option<usize>) -> Result<(), Failure> {
    let wanted = corpus.progress(part).1.min(most.unwrap_or(usize::MAX));
    let bar = bar(wanted, "Solving");
    while corpus.progress(part).0 < wanted && corpus.grow(part)? {
        bar.inc(1);
    }
    Ok(())
}

/// Each file's name and bytes. A folder gives its CSV files.
fn reports(paths: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        let is_csv = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
        let inside =
            path.read_dir().map(|entries| entries.flatten().map(|entry| entry.path()).filter(is_csv).collect());
        for file in inside.unwrap_or_else(|_| vec![path.clone()]) {
            files.push((file.file_name().unwrap_or_default().to_string_lossy().into_owned(), read(&file)?));
        }
    }
    Ok(files)
}
