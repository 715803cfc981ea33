//! Turns the nodes that vary between cells into block instructions. Sums with uniform factors and
//! chains of products are fused, since the cost is in passes over memory, not in arithmetic.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::blocks::{Instruction, Operand, Operation};
use super::{Binary, Graph, Id, Node, Operator, Source, Unary};

/// The instructions, operands first, and the uniform nodes that they index.
pub fn fuse(
    graph: &mut Graph,
    outputs: &[Id],
    source: &dyn Fn(Id) -> Option<Source>,
) -> (Vec<Instruction<Id>>, Vec<Id>) {
    let mut compiler = BlockCompiler::new(graph, outputs, source);
    (compiler.compile(outputs), compiler.scalars.into_iter().collect())
}

struct BlockCompiler<'a> {
    graph: &'a mut Graph,
    source: &'a dyn Fn(Id) -> Option<Source>,
    /// How often each varying node is used. Uniform nodes are absent.
    uses: HashMap<Id, usize>,
    scalars: IndexSet<Id>,
}

impl<'a> BlockCompiler<'a> {
    fn new(graph: &'a mut Graph, outputs: &[Id], source: &'a dyn Fn(Id) -> Option<Source>) -> Self {
        let mut uses = HashMap::new();
        for id in graph.reachable(outputs, |id| source(id).is_none()) {
            let mut varies = matches!(source(id), Some(Source::Plane { .. } | Source::Difference { .. }));
            for operand in graph.node(id).operands().iter().filter(|_| source(id).is_none()) {
                varies |= uses.get_mut(operand).map(|count| *count += 1).is_some();
            }
            if varies {
                uses.insert(id, outputs.iter().filter(|&&output| output == id).count());
            }
        }
        Self { graph, source, uses, scalars: IndexSet::new() }
    }

    /// One instruction for each node that needs storage.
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
        self.scalars.insert_full(id).0
    }

    fn operand(&mut self, id: Id) -> Operand<Id> {
        match (self.source)(id) {
            Some(Source::Plane { group, index }) => Operand::Plane { group, index },
            _ => Operand::Register(id),
        }
    }

    fn operation(&mut self, id: Id) -> Operation<Id> {
        if let Some(Source::Difference { group, index, stencil }) = (self.source)(id) {
            return Operation::Difference { group, index, stencil };
        }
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
        let mut factors: IndexMap<Id, Id> = IndexMap::new();
        let mut waiting = vec![(self.graph.constant(1.0), root)];
        while let Some((factor, id)) = waiting.pop() {
            let open = (open_root && id == root) || self.is_fusable(id);
            if !self.varies(id) {
                let product = self.graph.multiply(factor, id);
                offset = self.graph.add(offset, product);
            } else if open && let Some(parts) = self.linear_parts(id) {
                waiting.extend(parts.into_iter().map(|(inner, part)| (self.graph.multiply(factor, inner), part)));
            } else {
                factors.entry(id).and_modify(|sum| *sum = self.graph.add(*sum, factor)).or_insert(factor);
            }
        }
        let terms = factors.into_iter().map(|(id, factor)| (self.scalar(factor), self.operand(id))).collect();
        Operation::Sum { offset: self.scalar(offset), terms }
    }
}
