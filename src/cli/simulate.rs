//! `lacuna simulate`.

use std::io::Write;

use super::{Failure, Solving};
use crate::data::SolutionCsv;
use crate::solve::{Solver, System};

/// Rows are written once this many bytes have gathered, so a long run needs little memory.
const CHUNK: usize = 1 << 16;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    solving: Solving,
    /// Report the method and the number of steps
    #[arg(long)]
    statistics: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (model, options) = arguments.solving.load()?;
    let (mut solver, table) = (Solver::new(System::new(&model)?, options), SolutionCsv::new(&model));
    solver.start()?;
    let (mut out, mut csv) = (std::io::stdout().lock(), table.header.clone());
    let mut outcome = Ok(());
    for sample in solver.frames(&model.time.samples()) {
        match sample {
            Ok((t, frame)) => table.append_rows(&mut csv, t, &frame),
            Err(failure) => outcome = Err(failure.into()),
        }
        if csv.len() > CHUNK {
            out.write_all(csv.drain(..).as_str().as_bytes())?;
        }
    }
    out.write_all(csv.as_bytes())?;
    if arguments.statistics {
        let statistics = solver.statistics();
        eprintln!(
            "{} steps and {} rejections, the work of {:.0} evaluations, ending with {}",
            statistics.steps,
            statistics.rejections,
            statistics.evaluations,
            statistics.method.name()
        );
    }
    outcome
}
