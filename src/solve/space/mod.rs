//! Grids, and the linear operators that act on whole fields.

mod fourier;
mod grid;
mod operators;
pub use fourier::{Complex, Fourier, Waves};
pub use grid::Grid;
pub use operators::Operators;
