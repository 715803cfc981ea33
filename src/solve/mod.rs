//! Runs a model: operators in space, steps in time, and events.

pub mod brush;
mod error;
pub mod events;
mod flow;
mod options;
mod run;
mod solver;
pub mod space;
pub mod stability;
pub mod step;
pub mod system;
pub mod timeline;

pub use error::SolveError;
pub use options::Options;
pub use run::{Run, simulate};
pub use solver::{Checkpoint, Sample, Solver, Stop};
pub use step::{Method, Statistics};
pub use system::{System, Wrt};
