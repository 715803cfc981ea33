//! Runs instructions over blocks of cells that stay in the cache. Each loop compiles to SIMD.

use std::collections::HashMap;

use super::loops::{self, each, weighted_sum};
use super::{Binary, Id, Operator, Unary};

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
    tape: Vec<Instruction<usize>>,
    /// The scalar slot of each uniform value.
    uniforms: Vec<usize>,
    registers: Vec<Vec<f64>>,
    cells: usize,
}

impl Blocks {
    /// Gives each stored node a register, working backwards so that registers are reused.
    pub fn new(named: Vec<Instruction<Id>>, uniforms: Vec<usize>, cells: usize) -> Self {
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
        Self { tape, uniforms, registers: vec![vec![0.0; BLOCK.min(cells)]; count], cells }
    }

    pub fn run(&mut self, slots: &[f64], planes: [&[f64]; 2], out: &mut [f64]) {
        let cells = self.cells;
        for start in (0..cells).step_by(BLOCK) {
            let length = BLOCK.min(cells - start);
            for instruction in &self.tape {
                let mut stored = Vec::new();
                let (target, operation) = match instruction {
                    Instruction::Output(index, operation) => (&mut out[index * cells + start..], operation),
                    Instruction::Store(register, operation) => {
                        stored = std::mem::take(&mut self.registers[*register]);
                        (stored.as_mut_slice(), operation)
                    }
                };
                let read = |operand: &Operand<usize>| match *operand {
                    Operand::Register(register) => &self.registers[register][..length],
                    Operand::Plane { group, index } => &planes[group][index * cells + start..][..length],
                };
                execute(operation, |index| slots[self.uniforms[index]], read, &mut target[..length]);
                if let Instruction::Store(register, _) = instruction {
                    self.registers[*register] = stored;
                }
            }
        }
    }
}

fn execute<'a>(
    operation: &Operation<usize>,
    uniform: impl Fn(usize) -> f64,
    read: impl Fn(&Operand<usize>) -> &'a [f64],
    out: &mut [f64],
) {
    match operation {
        Operation::Sum { offset, terms } => {
            weighted_sum(out, uniform(*offset), terms.iter().map(|(factor, a)| (uniform(*factor), read(a))));
        }
        Operation::Product(factors) => match factors.as_slice() {
            [a, b, c] => each(out, [read(a), read(b), read(c)], |_, [a, b, c]| a * b * c),
            _ => each(out, [read(&factors[0]), read(&factors[1])], |_, [a, b]| a * b),
        },
        Operation::Unary(operation, a) => unary(*operation, read(a), out),
        Operation::Binary(operation, [a, b]) => binary(*operation, [read(a), read(b)], out),
    }
}

fn unary(operation: Unary, a: &[f64], out: &mut [f64]) {
    match operation {
        Unary::Exp => loops::exp(out, a),
        Unary::Log => loops::log(out, a),
        Unary::Sqrt => each(out, [a], |_, [x]| x.sqrt()),
        Unary::Abs => each(out, [a], |_, [x]| x.abs()),
        _ => each(out, [a], |_, [x]| operation.apply(x)),
    }
}

fn binary(operation: Binary, inputs: [&[f64]; 2], out: &mut [f64]) {
    match operation {
        Binary::Infix(Operator::Divide) => each(out, inputs, |_, [a, b]| a / b),
        Binary::Infix(Operator::Power) => loops::power(out, inputs[0], inputs[1], &mut [0.0; BLOCK][..out.len()]),
        Binary::Min => each(out, inputs, |_, [a, b]| if a < b || a.is_nan() { a } else { b }),
        Binary::Max => each(out, inputs, |_, [a, b]| if a > b || a.is_nan() { a } else { b }),
        _ => each(out, inputs, |_, [a, b]| operation.apply(a, b)),
    }
}
