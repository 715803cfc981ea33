//! Runs instructions over blocks of cells that stay in the cache. Each loop compiles to SIMD.

use super::{Binary, Id, Operator, Stencil, Unary, each, elementary, weighted_sum};
use std::collections::HashMap;

const BLOCK: usize = 256;

#[derive(Clone, Copy, Debug)]
pub enum Operand<R> {
    Register(R),
    Plane { group: usize, index: usize },
}

#[derive(Clone, Debug)]
pub enum Operation<R> {
    /// offset + Σ factor·operand; the offset and factors index the program's uniform values.
    Sum {
        offset: usize,
        terms: Vec<(usize, Operand<R>)>,
    },
    /// Two or three factors.
    Product(Vec<Operand<R>>),
    Unary(Unary, Operand<R>),
    Binary(Binary, [Operand<R>; 2]),
    Difference {
        group: usize,
        index: usize,
        stencil: Stencil,
    },
}

#[derive(Clone, Debug)]
pub enum Instruction<R> {
    Store(R, Operation<R>),
    Output(usize, Operation<R>),
}

impl<R: Copy> Operation<R> {
    fn map<S>(&self, mut register: impl FnMut(R) -> S) -> Operation<S> {
        let mut map = |operand: Operand<R>| match operand {
            Operand::Register(name) => Operand::Register(register(name)),
            Operand::Plane { group, index } => Operand::Plane { group, index },
        };
        match self {
            Self::Sum { offset, terms } => {
                Operation::Sum { offset: *offset, terms: terms.iter().map(|&(factor, a)| (factor, map(a))).collect() }
            }
            Self::Product(factors) => Operation::Product(factors.iter().copied().map(map).collect()),
            Self::Unary(operation, a) => Operation::Unary(*operation, map(*a)),
            Self::Binary(operation, operands) => Operation::Binary(*operation, operands.map(map)),
            &Self::Difference { group, index, stencil } => Operation::Difference { group, index, stencil },
        }
    }

    pub fn registers(&self) -> Vec<R> {
        let mut names = Vec::new();
        self.map(|name| names.push(name));
        names
    }
}

#[derive(Clone, Debug)]
pub struct Blocks {
    pub(super) tape: Vec<Instruction<usize>>,
    pub uniforms: Vec<f64>,
    pub(super) registers: Vec<Vec<f64>>,
    pub(super) cells: usize,
    #[cfg(target_arch = "wasm32")]
    pub(super) constants: Vec<Option<f64>>,
    #[cfg(target_arch = "wasm32")]
    pub(super) compiled: super::webassembly::WhenHot,
}

impl Blocks {
    /// Gives each stored node a register, working backwards so that registers are reused.
    /// `constants` has an entry for each uniform value.
    pub fn new(named: &[Instruction<Id>], constants: Vec<Option<f64>>, cells: usize) -> Self {
        let (mut live, mut free, mut count) = (HashMap::new(), Vec::new(), 0);
        let mut tape = Vec::new();
        for instruction in named.iter().rev() {
            let (Instruction::Store(_, operation) | Instruction::Output(_, operation)) = instruction;
            let operation = operation.map(|id| {
                *live.entry(id).or_insert_with(|| {
                    free.pop().unwrap_or_else(|| {
                        count += 1;
                        count - 1
                    })
                })
            });
            tape.push(match instruction {
                Instruction::Output(index, _) => Instruction::Output(*index, operation),
                Instruction::Store(id, _) => {
                    free.push(live[id]);
                    Instruction::Store(live[id], operation)
                }
            });
        }
        tape.reverse();
        Self {
            uniforms: vec![0.0; constants.len()],
            registers: vec![vec![0.0; BLOCK.min(cells)]; count],
            tape,
            cells,
            #[cfg(target_arch = "wasm32")]
            constants,
            #[cfg(target_arch = "wasm32")]
            compiled: Default::default(),
        }
    }

    pub fn run(&mut self, planes: &[&[f64]], out: &mut [f64]) {
        #[cfg(target_arch = "wasm32")]
        if self.run_compiled(planes, out) {
            return;
        }
        let plane = |group: usize, index: usize| &planes[group][index * self.cells..][..self.cells];
        for start in (0..self.cells).step_by(BLOCK) {
            let length = BLOCK.min(self.cells - start);
            for instruction in &self.tape {
                let mut stored = Vec::new();
                let (target, operation) = match instruction {
                    Instruction::Output(index, operation) => (&mut out[index * self.cells + start..], operation),
                    Instruction::Store(register, operation) => {
                        stored = std::mem::take(&mut self.registers[*register]);
                        (stored.as_mut_slice(), operation)
                    }
                };
                let target = &mut target[..length];
                let read = |operand: &Operand<usize>| match *operand {
                    Operand::Register(register) => &self.registers[register][..length],
                    Operand::Plane { group, index } => &plane(group, index)[start..][..length],
                };
                match operation {
                    Operation::Sum { offset, terms } => {
                        let terms = terms.iter().map(|(factor, a)| (self.uniforms[*factor], read(a)));
                        weighted_sum(target, self.uniforms[*offset], terms);
                    }
                    Operation::Product(factors) => match factors.as_slice() {
                        [a, b, c] => each(target, [read(a), read(b), read(c)], |_, [a, b, c]| a * b * c),
                        _ => each(target, [read(&factors[0]), read(&factors[1])], |_, [a, b]| a * b),
                    },
                    Operation::Unary(operation, a) => unary(*operation, read(a), target),
                    Operation::Binary(operation, [a, b]) => binary(*operation, [read(a), read(b)], target),
                    Operation::Difference { group, index, stencil } => {
                        stencil.apply(plane(*group, *index), start, target)
                    }
                }
                if let Instruction::Store(register, _) = instruction {
                    self.registers[*register] = stored;
                }
            }
        }
    }
}

fn unary(operation: Unary, a: &[f64], out: &mut [f64]) {
    match operation {
        Unary::Exp => elementary::exp(out, a),
        Unary::Log => elementary::log(out, a),
        Unary::Sqrt => each(out, [a], |_, [x]| x.sqrt()),
        Unary::Abs => each(out, [a], |_, [x]| x.abs()),
        _ => each(out, [a], |_, [x]| operation.apply(x)),
    }
}

fn binary(operation: Binary, inputs: [&[f64]; 2], out: &mut [f64]) {
    match operation {
        Binary::Infix(Operator::Divide) => each(out, inputs, |_, [a, b]| a / b),
        Binary::Infix(Operator::Power) => elementary::power(out, inputs[0], inputs[1], &mut [0.0; BLOCK][..out.len()]),
        Binary::Min => each(out, inputs, |_, [a, b]| Binary::Min.apply(a, b)),
        Binary::Max => each(out, inputs, |_, [a, b]| Binary::Max.apply(a, b)),
        _ => each(out, inputs, |_, [a, b]| operation.apply(a, b)),
    }
}
