//! A tape over cells as one loop, which takes two cells at a time along each run of the mesh.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_encoder::{BlockType, MemArg};

use super::code::{ARGUMENTS, Code, Value, entry};
use super::{GROUPS, Routine, address};
use crate::formula::blocks::{Blocks, Instruction, Operand, Operation};
use crate::formula::{Binary, Mesh, Operator, Unary};

/// The arguments: where the addresses of the groups of planes are listed, the uniform values, the
/// outputs, the present run, and the end of the runs.
const PLANES: u32 = 0;
const UNIFORMS: u32 = 1;
const OUT: u32 = 2;
const RUN: u32 = 3;
const LAST_RUN: u32 = 4;
/// Locals that hold the fields of the present run, then the address of each group.
const CELL: u32 = ARGUMENTS;
const END: u32 = CELL + 1;
const GROUP: u32 = CELL + 6;

const BAND: usize = 1024;

/// In bytes: the first cell, the end, and the shifts up, down, left and right.
pub type Run = [i32; 6];

impl Blocks {
    /// Returns false if the tape is still to be interpreted.
    pub(in crate::formula) fn run_compiled(&mut self, planes: &[&[f64]], out: &mut [f64]) -> bool {
        // An instruction costs about half as much for one cell of a block as for a single number.
        if self.compiled.is_due(self.tape.len().saturating_mul(self.cells) / 2) {
            self.compiled.routine = self.routine().map(Rc::new);
        }
        let Some(routine) = &self.compiled.routine else { return false };
        let groups: [usize; GROUPS] = std::array::from_fn(|group| {
            let values = planes.get(group).copied().unwrap_or_default();
            // Offsets in instructions cannot be negative, so each group is given from one entry early.
            address(&values[..routine.reads[group]]).wrapping_sub(8)
        });
        let outputs = self.tape.iter().filter(|instruction| matches!(instruction, Instruction::Output(..))).count();
        let out = out[..outputs * self.cells].as_mut_ptr().expose_provenance();
        let (first, size) = (address(&routine.runs), size_of_val(routine.runs.as_slice()));
        // SAFETY: the slicing has checked the lengths, and the runs stay on the mesh.
        unsafe { routine.call([address(&groups), address(&self.uniforms), out, first, first + size]) };
        true
    }

    fn operations(&self) -> impl Iterator<Item = &Operation<usize>> {
        self.tape.iter().map(|(Instruction::Store(_, operation) | Instruction::Output(_, operation))| operation)
    }

    #[cold]
    fn routine(&self) -> Option<Routine> {
        // The interpreter has these over whole blocks, which is quicker than calling back for each cell.
        let is_blockwise = |operation: &Operation<usize>| {
            matches!(
                operation,
                Operation::Unary(Unary::Exp | Unary::Log, _) | Operation::Binary(Binary::Infix(Operator::Power), _)
            )
        };
        if self.tape.is_empty() || self.operations().any(is_blockwise) {
            return None;
        }
        let (code, reads) = (Code::default(), Cell::new([0; GROUPS]));
        self.write_loops(&code, &reads);
        let mut routine = Routine::load(code, reads.get())?;
        routine.runs = self.runs();
        Some(routine)
    }

    fn runs(&self) -> Vec<Run> {
        let mesh = self.operations().find_map(|operation| match operation {
            Operation::Difference { stencil, .. } => Some(stencil.mesh),
            _ => None,
        });
        let mesh = mesh.unwrap_or(Mesh { shape: [1, self.cells], periodic: [false; 2] });
        let mut runs = Vec::new();
        // The ends of a few rows follow while those rows are in the cache.
        for start in (0..self.cells).step_by(BAND) {
            mesh.visit_runs(start..self.cells.min(start + BAND), |run| {
                let [_, up, down, left, right] = run.shifts;
                let cells = [run.cells.start as isize, run.cells.end as isize, up, down, left, right];
                runs.push(cells.map(|cells| 8 * cells as i32));
            });
        }
        runs
    }

    fn write_loops(&self, code: &Code, reads: &Cell<[usize; GROUPS]>) {
        let word = |index: u32| MemArg { offset: 4 * u64::from(index), align: 2, ..entry(0) };
        let uniform = |(index, constant): (usize, &Option<f64>)| match constant {
            Some(number) => code.number(*number),
            None => code.value(|sink| sink.local_get(UNIFORMS).v128_load64_splat(entry(index))),
        };
        let uniforms: Vec<Value> = self.constants.iter().enumerate().map(uniform).collect();
        let body =
            |lanes| Body { blocks: self, code, uniforms: &uniforms, lanes, reads, loaded: RefCell::default() }.write();

        code.write(|sink| {
            for group in 0..GROUPS as u32 {
                sink.local_get(PLANES).i32_load(word(group)).local_set(GROUP + group);
            }
            sink.loop_(BlockType::Empty);
            (0..6).fold(sink, |sink, field| sink.local_get(RUN).i32_load(word(field)).local_set(CELL + field))
        });
        let has_two_left = || code.write(|sink| sink.local_get(CELL).local_get(END).i32_const(8).i32_sub().i32_lt_u());
        has_two_left();
        code.write(|sink| sink.if_(BlockType::Empty).loop_(BlockType::Empty));
        body(2);
        code.write(|sink| sink.local_get(CELL).i32_const(16).i32_add().local_set(CELL));
        has_two_left();
        code.write(|sink| sink.br_if(0).end().end().local_get(CELL).local_get(END).i32_lt_u().if_(BlockType::Empty));
        body(1);
        code.write(|sink| {
            sink.end().local_get(RUN).i32_const(size_of::<Run>() as i32).i32_add().local_tee(RUN);
            sink.local_get(LAST_RUN).i32_lt_u().br_if(0).end()
        });
    }
}

/// The whole tape for one cell, or for two.
struct Body<'a> {
    blocks: &'a Blocks,
    code: &'a Code,
    uniforms: &'a [Value<'a>],
    lanes: u8,
    reads: &'a Cell<[usize; GROUPS]>,
    loaded: RefCell<Vec<([usize; 3], Value<'a>)>>,
}

impl<'a> Body<'a> {
    fn write(&self) {
        let mut registers = vec![self.code.number(0.0); self.blocks.registers.len()];
        let mut outputs = Vec::new();
        for instruction in &self.blocks.tape {
            match instruction {
                Instruction::Store(register, operation) => registers[*register] = self.compute(operation, &registers),
                Instruction::Output(index, operation) => outputs.push((*index, self.compute(operation, &registers))),
            }
        }
        for (index, value) in outputs {
            self.code.write(|sink| {
                let place = entry(index * self.blocks.cells);
                sink.local_get(OUT).local_get(CELL).i32_add().local_get(value.local);
                if self.lanes == 2 { sink.v128_store(place) } else { sink.v128_store64_lane(place, 0) }
            });
        }
    }

    fn compute(&self, operation: &Operation<usize>, registers: &[Value<'a>]) -> Value<'a> {
        let read = |operand: &Operand<usize>| match *operand {
            Operand::Register(register) => registers[register],
            Operand::Plane { group, index } => self.load(group, index, 0),
        };
        match operation {
            Operation::Sum { offset, terms } => {
                terms.iter().fold(self.uniforms[*offset], |sum, (factor, a)| match self.blocks.constants[*factor] {
                    Some(1.0) => sum + read(a),
                    Some(-1.0) => sum - read(a),
                    _ => sum + self.uniforms[*factor] * read(a),
                })
            }
            Operation::Product(factors) => factors[1..].iter().fold(read(&factors[0]), |product, a| product * read(a)),
            Operation::Unary(operation, a) => read(a).unary(*operation, self.lanes),
            Operation::Binary(operation, [a, b]) => read(a).binary(*operation, read(b), self.lanes),
            Operation::Difference { group, index, stencil } => stencil
                .difference
                .of(|number| self.code.number(number), |neighbour| self.load(*group, *index, neighbour)),
        }
    }

    fn load(&self, group: usize, index: usize, neighbour: usize) -> Value<'a> {
        let key = [group, index, neighbour];
        if let Some(&(_, value)) = self.loaded.borrow().iter().find(|(other, _)| *other == key) {
            return value;
        }
        let (mut reads, cells) = (self.reads.get(), self.blocks.cells);
        reads[group] = reads[group].max((index + 1) * cells);
        self.reads.set(reads);
        // Two cells have their left and right neighbours beside them.
        let (is_shifted, place) = match (neighbour, self.lanes) {
            (0, _) => (false, 1),
            (3, 2) => (false, 0),
            (4, 2) => (false, 2),
            _ => (true, 1),
        };
        let value = self.code.value(|sink| {
            sink.local_get(GROUP + group as u32).local_get(CELL).i32_add();
            if is_shifted {
                sink.local_get(END + neighbour as u32).i32_add();
            }
            let place = entry(index * cells + place);
            if self.lanes == 2 { sink.v128_load(place) } else { sink.v128_load64_splat(place) }
        });
        self.loaded.borrow_mut().push((key, value));
        value
    }
}
