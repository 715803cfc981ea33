//! Formulas: their syntax, a shared graph with derivatives, and programs that run over cells.

mod arithmetic;
mod blocks;
mod columns;
mod derivative;
pub mod export;
mod graph;
mod loops;
mod parse;
mod program;
mod syntax;
pub mod typeset;

pub use arithmetic::Unary;
pub use columns::evaluate;
pub use graph::{Binary, Depends, Graph, Id, Leaf, Node, Spatial};
pub use loops::{each, weighted_sum};
pub use parse::{FormulaError, parse};
pub use program::{Inputs, Program, Source};
pub use syntax::{Expr, Function, Kind, Operator, suggestion};
