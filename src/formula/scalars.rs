//! A tape of arithmetic on single numbers: a whole ODE, or what is the same in every cell of a field.

use std::collections::HashMap;

use super::{Binary, Graph, Id, Inputs, Node, Operator, Source, Unary};

#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    /// An entry of the first or second group of planes, or else of the scalars.
    Load {
        group: usize,
        index: usize,
    },
    Add(usize, usize),
    Subtract(usize, usize),
    Multiply(usize, usize),
    Unary(Unary, usize),
    Binary(Binary, usize, usize),
}

#[derive(Clone, Debug, Default)]
pub struct Scalars {
    /// Constants, then the result of each entry of the tape.
    pub(super) slots: Vec<f64>,
    pub(super) tape: Vec<Scalar>,
    /// The slot of each output.
    pub(super) results: Vec<usize>,
    #[cfg(target_arch = "wasm32")]
    pub(super) compiled: super::webassembly::WhenHot,
}

impl Scalars {
    pub fn compile(graph: &Graph, outputs: &[Id], source: &dyn Fn(Id) -> Option<Source>) -> Self {
        let reached = graph.reachable(outputs, |id| source(id).is_none());
        let (constants, others): (Vec<Id>, Vec<Id>) = reached.into_iter().partition(|&id| graph.value(id).is_some());
        let slots: HashMap<Id, usize> = constants.iter().chain(&others).copied().zip(0..).collect();
        let entry = |&id: &Id| match (source(id), graph.node(id)) {
            (Some(Source::Scalar(index)), _) => Scalar::Load { group: 2, index },
            (Some(Source::Plane { group, index }), _) => Scalar::Load { group, index },
            (_, Node::Unary(operation, a)) => Scalar::Unary(*operation, slots[a]),
            (_, Node::Binary(operation, [a, b])) => match operation {
                Binary::Infix(Operator::Add) => Scalar::Add(slots[a], slots[b]),
                Binary::Infix(Operator::Subtract) => Scalar::Subtract(slots[a], slots[b]),
                Binary::Infix(Operator::Multiply) => Scalar::Multiply(slots[a], slots[b]),
                _ => Scalar::Binary(*operation, slots[a], slots[b]),
            },
            (_, node) => unreachable!("{node:?} has no source"),
        };
        Self {
            slots: constants.iter().chain(&others).map(|&id| graph.value(id).unwrap_or_default()).collect(),
            tape: others.iter().map(entry).collect(),
            results: outputs.iter().map(|id| slots[id]).collect(),
            #[cfg(target_arch = "wasm32")]
            compiled: Default::default(),
        }
    }

    #[inline]
    pub fn run(&mut self, inputs: &Inputs, out: &mut [f64]) {
        #[cfg(target_arch = "wasm32")]
        if self.run_compiled(inputs, out) {
            return;
        }
        self.interpret(inputs, out);
    }

    fn interpret(&mut self, inputs: &Inputs, out: &mut [f64]) {
        let (slots, groups) = (self.slots.as_mut_slice(), [inputs.planes[0], inputs.planes[1], inputs.scalars]);
        for (slot, entry) in (slots.len() - self.tape.len()..).zip(&self.tape) {
            slots[slot] = match *entry {
                Scalar::Load { group, index } => groups[group][index],
                Scalar::Add(a, b) => slots[a] + slots[b],
                Scalar::Subtract(a, b) => slots[a] - slots[b],
                Scalar::Multiply(a, b) => slots[a] * slots[b],
                Scalar::Unary(operation, a) => operation.apply(slots[a]),
                Scalar::Binary(operation, a, b) => operation.apply(slots[a], slots[b]),
            };
        }
        out.iter_mut().zip(&self.results).for_each(|(out, &slot)| *out = slots[slot]);
    }
}
