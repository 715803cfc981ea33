//! Runs instructions over blocks of cells that stay in the cache. Each loop compiles to SIMD.

use std::collections::HashMap;

use wide::f64x4;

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

/// Sets each value of `out` from its old value and the same cell of each input.
#[inline(always)]
pub fn each<const N: usize>(out: &mut [f64], inputs: [&[f64]; N], rule: impl Fn(f64, [f64; N]) -> f64) {
    let inputs = inputs.map(|input| &input[..out.len()]);
    for (cell, value) in out.iter_mut().enumerate() {
        *value = rule(*value, std::array::from_fn(|k| inputs[k][cell]));
    }
}

/// out = offset + Σ factor·input, in as few passes as possible.
pub fn weighted_sum<'a>(out: &mut [f64], offset: f64, terms: impl IntoIterator<Item = (f64, &'a [f64])>) {
    #[inline(never)]
    fn pass<const N: usize>(out: &mut [f64], offset: Option<f64>, terms: &[(f64, &[f64])]) {
        let factors: [f64; N] = std::array::from_fn(|k| terms[k].0);
        let inputs: [&[f64]; N] = std::array::from_fn(|k| terms[k].1);
        let add = |start: f64, values: [f64; N]| (0..N).fold(start, |sum, k| sum + factors[k] * values[k]);
        match offset {
            Some(offset) => each(out, inputs, |_, values| add(offset, values)),
            None => each(out, inputs, add),
        }
    }
    let (mut terms, mut offset) = (terms.into_iter(), Some(offset));
    let mut group: [(f64, &[f64]); 5] = [(0.0, &[]); 5];
    loop {
        let count = group.iter_mut().zip(&mut terms).map(|(place, term)| *place = term).count();
        match (count, offset) {
            (0, None) => (),
            (0, Some(offset)) => out.fill(offset),
            (1, _) => pass::<1>(out, offset, &group),
            (2, _) => pass::<2>(out, offset, &group),
            (3, _) => pass::<3>(out, offset, &group),
            (4, _) => pass::<4>(out, offset, &group),
            _ => pass::<5>(out, offset, &group),
        }
        if count < group.len() {
            return;
        }
        offset = None;
    }
}

/// Four cells at a time where `fast` accepts them. The SIMD functions are not trusted with
/// infinities, zeros or huge arguments, so those go to `exact`.
#[inline(always)]
fn in_fours<const N: usize>(
    out: &mut [f64],
    inputs: [&[f64]; N],
    fast: impl Fn([f64x4; N]) -> Option<f64x4>,
    exact: impl Fn([f64; N]) -> f64,
) {
    for (start, out) in (0..).step_by(4).zip(out.chunks_mut(4)) {
        let inputs = inputs.map(|input| &input[start..]);
        let lanes = |input: &[f64]| f64x4::from(input.first_chunk().copied().unwrap_or([f64::NAN; 4]));
        match fast(inputs.map(lanes)) {
            Some(result) => out.copy_from_slice(&result.to_array()),
            None => each(out, inputs, |_, values| exact(values)),
        }
    }
}

fn fast_exp(x: f64x4) -> Option<f64x4> {
    x.abs().simd_lt(f64x4::splat(700.0)).all().then(|| x.exp())
}

fn fast_log(x: f64x4) -> Option<f64x4> {
    (x.simd_gt(f64x4::splat(1e-300)) & x.simd_lt(f64x4::splat(1e300))).all().then(|| x.ln())
}

fn unary(operation: Unary, a: &[f64], out: &mut [f64]) {
    let exact = |[x]: [f64; 1]| operation.apply(x);
    let small = |x: f64x4| x.abs().simd_lt(f64x4::splat(1e4)).all();
    match operation {
        Unary::Exp => in_fours(out, [a], |[x]| fast_exp(x), exact),
        Unary::Log => in_fours(out, [a], |[x]| fast_log(x), exact),
        Unary::Sin => in_fours(out, [a], |[x]| small(x).then(|| x.sin()), exact),
        Unary::Cos => in_fours(out, [a], |[x]| small(x).then(|| x.cos()), exact),
        Unary::Sqrt => each(out, [a], |_, [x]| x.sqrt()),
        Unary::Abs => each(out, [a], |_, [x]| x.abs()),
        _ => each(out, [a], |_, x| exact(x)),
    }
}

fn binary(operation: Binary, inputs: [&[f64]; 2], out: &mut [f64]) {
    match operation {
        Binary::Infix(Operator::Divide) => each(out, inputs, |_, [a, b]| a / b),
        Binary::Infix(Operator::Power) => {
            in_fours(out, inputs, |[a, b]| fast_exp(b * fast_log(a)?), |[a, b]| a.powf(b))
        }
        Binary::Min => each(out, inputs, |_, [a, b]| if a < b || a.is_nan() { a } else { b }),
        Binary::Max => each(out, inputs, |_, [a, b]| if a > b || a.is_nan() { a } else { b }),
        _ => each(out, inputs, |_, [a, b]| operation.apply(a, b)),
    }
}
