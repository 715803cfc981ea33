//! Formulas: their syntax, a shared graph with derivatives, and programs that run over cells.

mod arithmetic;
mod blocks;
mod columns;
mod derivative;
mod elementary;
pub mod export;
mod fusing;
mod graph;
mod loops;
mod numbers;
mod parse;
mod program;
mod scalars;
mod stencil;
mod syntax;
pub mod typeset;
#[cfg(target_arch = "wasm32")]
mod webassembly;

pub use arithmetic::Unary;
pub use columns::evaluate;
pub use graph::{Binary, Depends, Graph, Id, Leaf, Node, Spatial};
pub use loops::{add_scaled, copy, dot, each, weighted_sum};
pub use numbers::{extent, rounded};
pub use parse::{FormulaError, parse};
pub use program::{Inputs, Program, Source};
pub use stencil::{Difference, Mesh, Stencil};
pub use syntax::{Expr, Function, Kind, Operator, suggestion};
