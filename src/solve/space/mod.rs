//! Grids, and the linear operators that act on whole fields.

mod fourier;
mod grid;
mod operators;
mod stencil;

pub use fourier::{Complex, Fourier};
pub use grid::Grid;
pub use operators::Operators;
