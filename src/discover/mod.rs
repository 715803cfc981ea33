//! From a trained network to a formula.
//!
//! The work goes in rounds. Each linearises the data's loss around the best model so far (`probe`),
//! searches for formulas under that cheap loss (`search`), and refits the best through the solver
//! (`trial`). The first round starts from the network, and later ones from the proposal (`verdict`).

mod basis;
mod discovery;
mod finalists;
mod findings;
mod footprint;
mod probe;
mod rivals;
mod search;
mod tree;
mod trial;
mod verdict;

pub use discovery::{Discovery, discover};
pub use findings::{Ambiguity, Candidate, Findings};
