//! Compiles pointwise nodes into two tapes: one for what is the same in every cell, run once, and
//! one that runs over blocks of cells.

use std::collections::HashMap;

use super::blocks::{Blocks, Instruction, Operand, Operation};
use super::{Binary, Graph, Id, Node, Operator, Unary};

/// Where a program finds the value of a node that it does not compute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Scalar(usize),
    /// A plane of `Inputs::planes[group]`.
    Plane {
        group: usize,
        index: usize,
    },
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub scalars: &'a [f64],
    pub planes: [&'a [f64]; 2],
}

#[derive(Clone, Copy, Debug)]
enum Scalar {
    Load(Source),
    Add(usize, usize),
    Subtract(usize, usize),
    Multiply(usize, usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Constants, then the result of each entry of `scalar_tape`.
    slots: Vec<f64>,
    scalar_tape: Vec<Scalar>,
    /// The slot of each output, when there is only one cell.
    results: Vec<usize>,
    blocks: Option<Blocks>,
}

impl Program {
    /// `source` must know every node that is neither a constant nor arithmetic.
    pub fn compile(graph: &mut Graph, outputs: &[Id], cells: usize, source: &dyn Fn(Id) -> Option<Source>) -> Self {
        let mut program = Self::default();
        if cells == 1 {
            let slots = program.compile_scalars(graph, outputs, source);
            program.results = outputs.iter().map(|id| slots[id]).collect();
        } else {
            let mut compiler = BlockCompiler::new(graph, outputs, source);
            let tape = compiler.compile(outputs);
            let slots = program.compile_scalars(compiler.graph, &compiler.scalars, source);
            program.blocks = Some(Blocks::new(tape, compiler.scalars.iter().map(|id| slots[id]).collect(), cells));
        }
        program
    }

    fn compile_scalars(
        &mut self,
        graph: &Graph,
        roots: &[Id],
        source: &dyn Fn(Id) -> Option<Source>,
    ) -> HashMap<Id, usize> {
        let mut order = graph.reachable(roots, |id| source(id).is_none());
        order.sort_by_key(|&id| graph.value(id).is_none());
        let slots: HashMap<Id, usize> = order.iter().copied().zip(0..).collect();
        for id in order {
            self.slots.push(graph.value(id).unwrap_or_default());
            self.scalar_tape.push(match (source(id), graph.node(id)) {
                (_, Node::Constant(_)) => continue,
                (Some(source), _) => Scalar::Load(source),
                (_, Node::Unary(operation, a)) => Scalar::Unary(*operation, slots[a]),
                (_, Node::Binary(operation, [a, b])) => match operation {
                    Binary::Infix(Operator::Add) => Scalar::Add(slots[a], slots[b]),
                    Binary::Infix(Operator::Subtract) => Scalar::Subtract(slots[a], slots[b]),
                    Binary::Infix(Operator::Multiply) => Scalar::Multiply(slots[a], slots[b]),
                    _ => Scalar::Binary(*operation, slots[a], slots[b]),
                },
                (_, node) => unreachable!("{node:?} has no source"),
            });
        }
        slots
    }

    /// Writes one plane for each output.
    pub fn run(&mut self, inputs: Inputs, out: &mut [f64]) {
        let slots = self.slots.as_mut_slice();
        for (slot, entry) in (slots.len() - self.scalar_tape.len()..).zip(&self.scalar_tape) {
            slots[slot] = match *entry {
                Scalar::Load(Source::Scalar(index)) => inputs.scalars[index],
                Scalar::Load(Source::Plane { group, index }) => inputs.planes[group][index],
                Scalar::Add(a, b) => slots[a] + slots[b],
                Scalar::Subtract(a, b) => slots[a] - slots[b],
                Scalar::Multiply(a, b) => slots[a] * slots[b],
                Scalar::Unary(operation, a) => operation.apply(slots[a]),
                Scalar::Binary(operation, a, b) => operation.apply(slots[a], slots[b]),
            };
        }
        match &mut self.blocks {
            Some(blocks) => blocks.run(slots, inputs.planes, out),
            None => out.iter_mut().zip(&self.results).for_each(|(out, &slot)| *out = slots[slot]),
        }
    }
}

/// Turns the nodes that vary between cells into block instructions. Sums with uniform factors and
/// chains of products are fused, since the cost is in passes over memory, not in arithmetic.
struct BlockCompiler<'a> {
    graph: &'a mut Graph,
    source: &'a dyn Fn(Id) -> Option<Source>,
    /// How often each varying node is used. Uniform nodes are absent.
    uses: HashMap<Id, usize>,
    scalars: Vec<Id>,
}

impl<'a> BlockCompiler<'a> {
    fn new(graph: &'a mut Graph, outputs: &[Id], source: &'a dyn Fn(Id) -> Option<Source>) -> Self {
        let mut uses = HashMap::new();
        for id in graph.reachable(outputs, |id| source(id).is_none()) {
            let mut varies = matches!(source(id), Some(Source::Plane { .. }));
            for operand in graph.node(id).operands().iter().filter(|_| source(id).is_none()) {
                varies |= uses.get_mut(operand).map(|count| *count += 1).is_some();
            }
            if varies {
                uses.insert(id, outputs.iter().filter(|&&output| output == id).count());
            }
        }
        Self { graph, source, uses, scalars: Vec::new() }
    }

    /// One instruction for each node that needs storage, operands first.
    fn compile(&mut self, outputs: &[Id]) -> Vec<Instruction<Id>> {
        let mut waiting = std::collections::BTreeSet::new();
        let mut tape = Vec::new();
        for (index, &id) in outputs.iter().enumerate() {
            let operation = if self.is_fusable(id) { self.operation(id) } else { self.sum(id, false) };
            waiting.extend(operation.registers());
            tape.push(Instruction::Output(index, operation));
        }
        while let Some(id) = waiting.pop_last() {
            let operation = self.operation(id);
            waiting.extend(operation.registers());
            tape.push(Instruction::Store(id, operation));
        }
        tape.reverse();
        tape
    }

    fn varies(&self, id: Id) -> bool {
        self.uses.contains_key(&id)
    }

    fn is_fusable(&self, id: Id) -> bool {
        self.uses.get(&id) == Some(&1) && (self.source)(id).is_none()
    }

    fn scalar(&mut self, id: Id) -> usize {
        self.scalars.push(id);
        self.scalars.len() - 1
    }

    fn operand(&mut self, id: Id) -> Operand<Id> {
        match (self.source)(id) {
            Some(Source::Plane { group, index }) => Operand::Plane { group, index },
            _ => Operand::Register(id),
        }
    }

    fn operation(&mut self, id: Id) -> Operation<Id> {
        if !self.varies(id) || self.linear_parts(id).is_some() {
            return self.sum(id, true);
        }
        match *self.graph.node(id) {
            Node::Unary(operation, a) => Operation::Unary(operation, self.operand(a)),
            Node::Binary(Binary::Infix(Operator::Multiply), [a, b]) => {
                let three = [(a, b), (b, a)].into_iter().find_map(|(inner, other)| match *self.graph.node(inner) {
                    Node::Binary(Binary::Infix(Operator::Multiply), [c, d])
                        if self.is_fusable(inner) && self.varies(c) && self.varies(d) =>
                    {
                        Some(vec![c, d, other])
                    }
                    _ => None,
                });
                Operation::Product(three.unwrap_or(vec![a, b]).into_iter().map(|id| self.operand(id)).collect())
            }
            Node::Binary(operation, operands) => Operation::Binary(operation, operands.map(|id| self.operand(id))),
            _ => unreachable!("every other varying node has a source"),
        }
    }

    /// The node as Σ factor·part with uniform factors, if it is that.
    fn linear_parts(&mut self, id: Id) -> Option<Vec<(Id, Id)>> {
        let (plus, minus) = (self.graph.constant(1.0), self.graph.constant(-1.0));
        Some(match *self.graph.node(id) {
            Node::Unary(Unary::Negate, a) => vec![(minus, a)],
            Node::Binary(Binary::Infix(operator), [a, b]) => match operator {
                Operator::Add => vec![(plus, a), (plus, b)],
                Operator::Subtract => vec![(plus, a), (minus, b)],
                Operator::Multiply if !self.varies(a) => vec![(a, b)],
                Operator::Multiply if !self.varies(b) => vec![(b, a)],
                Operator::Divide if !self.varies(b) => vec![(self.graph.divide(plus, b), a)],
                _ => return None,
            },
            _ => return None,
        })
    }

    fn sum(&mut self, root: Id, open_root: bool) -> Operation<Id> {
        let mut offset = self.graph.constant(0.0);
        let mut terms = Vec::new();
        let mut waiting = vec![(self.graph.constant(1.0), root)];
        while let Some((factor, id)) = waiting.pop() {
            let open = (open_root && id == root) || self.is_fusable(id);
            if !self.varies(id) {
                let product = self.graph.multiply(factor, id);
                offset = self.graph.add(offset, product);
            } else if open && let Some(parts) = self.linear_parts(id) {
                waiting.extend(parts.into_iter().map(|(inner, part)| (self.graph.multiply(factor, inner), part)));
            } else {
                terms.push((self.scalar(factor), self.operand(id)));
            }
        }
        Operation::Sum { offset: self.scalar(offset), terms }
    }
}
