//! Tables of observations, in and out.

mod dataset;

pub use dataset::{Dataset, Run};
