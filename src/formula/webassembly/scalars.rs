//! A tape of single numbers as straight code. It takes the three groups of inputs, then the output.

use std::rc::Rc;

use super::code::{Code, Value, entry};
use super::{GROUPS, Routine, address};
use crate::formula::Inputs;
use crate::formula::scalars::{Scalar, Scalars};

const OUT: u32 = 3;

impl Scalars {
    /// Returns false if the tape is still to be interpreted.
    #[inline]
    pub(in crate::formula) fn run_compiled(&mut self, inputs: &Inputs, out: &mut [f64]) -> bool {
        let Some(routine) = &self.compiled.routine else {
            if self.compiled.is_due(self.tape.len()) {
                self.compiled.routine = self.routine().map(Rc::new);
            }
            return false;
        };
        let (first, second, scalars, reads) = (inputs.planes[0], inputs.planes[1], inputs.scalars, &routine.reads);
        assert!(first.len() >= reads[0] && second.len() >= reads[1] && scalars.len() >= reads[2]);
        let out = out[..self.results.len()].as_mut_ptr().expose_provenance();
        // SAFETY: the lengths have just been checked.
        unsafe { routine.call([address(first), address(second), address(scalars), out, 0]) };
        true
    }

    #[cold]
    fn routine(&self) -> Option<Routine> {
        let (code, mut reads) = (Code::default(), [0; GROUPS]);
        let constants = &self.slots[..self.slots.len() - self.tape.len()];
        let mut slots: Vec<Value> = constants.iter().map(|&constant| code.number(constant)).collect();
        for scalar in &self.tape {
            slots.push(match *scalar {
                Scalar::Load { group, index } => {
                    reads[group] = reads[group].max(index + 1);
                    code.value(|sink| sink.local_get(group as u32).v128_load64_splat(entry(index)))
                }
                Scalar::Add(a, b) => slots[a] + slots[b],
                Scalar::Subtract(a, b) => slots[a] - slots[b],
                Scalar::Multiply(a, b) => slots[a] * slots[b],
                Scalar::Unary(operation, a) => slots[a].unary(operation, 1),
                Scalar::Binary(operation, a, b) => slots[a].binary(operation, slots[b], 1),
            });
        }
        for (index, &slot) in self.results.iter().enumerate() {
            code.write(|sink| sink.local_get(OUT).local_get(slots[slot].local).v128_store64_lane(entry(index), 0));
        }
        Routine::load(code, reads)
    }
}
