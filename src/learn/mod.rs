//! Fitting networks and parameters to data, through the solver.
//!
//! A [`Trainer`] works through a plan of stages. Each stage minimises one least-squares objective, and hands
//! its unknowns to the next. Whatever a stage minimises, the loss on record is that of a free run.

pub mod adjoint;
mod error;
pub(crate) mod fit;
pub(crate) mod grid;
pub mod optimise;
mod prepare;
mod pretrain;
pub mod problem;
pub mod report;
pub(crate) mod score;
mod search;
mod settings;
pub mod shooting;
mod small;
pub mod synthetic;
pub mod tracks;
mod trainer;

pub use error::LearnError;
pub use fit::{Fit, Footprint, fit};
pub use prepare::DEFAULT_HIDDEN;
pub use problem::StartRule;
pub use report::Report;
pub use search::stage::{Finish, Record, Stage};
pub use settings::{Initialisation, Optimiser, Settings, Strategy};
pub use small::small_run;
pub use trainer::Trainer;
