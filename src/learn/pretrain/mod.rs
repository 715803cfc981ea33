//! Training networks with no solver: on the slopes of the smoothed data, or on a guessed formula.

pub mod collocation;
pub mod regression;
mod smooth;
pub mod survey;
