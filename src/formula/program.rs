//! Compiles pointwise nodes into two tapes: one for what is the same in every cell, run once, and
//! one that runs over blocks of cells.

use super::blocks::Blocks;
use super::fusing::fuse;
use super::scalars::Scalars;
use super::{Graph, Id, Stencil};

/// Where a program finds the value of a node that is not arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Scalar(usize),
    /// A plane of `Inputs::planes[group]`.
    Plane {
        group: usize,
        index: usize,
    },
    /// The differences of such a plane, which are never stored.
    Difference {
        group: usize,
        index: usize,
        stencil: Stencil,
    },
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub scalars: &'a [f64],
    /// Up to five groups. A program for one cell reads the first two only.
    pub planes: &'a [&'a [f64]],
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    scalars: Scalars,
    blocks: Option<Box<Blocks>>,
}

impl Program {
    /// `source` must know every node that is neither a constant nor arithmetic.
    pub fn compile(graph: &mut Graph, outputs: &[Id], cells: usize, source: &dyn Fn(Id) -> Option<Source>) -> Self {
        if cells == 1 {
            return Self { scalars: Scalars::compile(graph, outputs, source), blocks: None };
        }
        let (tape, uniforms) = fuse(graph, outputs, source);
        let constants = uniforms.iter().map(|&id| graph.value(id)).collect();
        let blocks = Blocks::new(&tape, constants, cells);
        Self { scalars: Scalars::compile(graph, &uniforms, source), blocks: Some(Box::new(blocks)) }
    }

    /// Writes one plane for each output.
    #[inline]
    pub fn run(&mut self, inputs: Inputs, out: &mut [f64]) {
        let Some(blocks) = &mut self.blocks else { return self.scalars.run(&inputs, out) };
        self.scalars.run(&inputs, &mut blocks.uniforms);
        blocks.run(inputs.planes, out);
    }
}
