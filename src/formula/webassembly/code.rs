//! Writes one WebAssembly function, in which every value is two numbers side by side.
//!
//! Each operation rounds exactly as the interpreter's does, so a run never shows which of them ran.

use std::cell::{Cell, RefCell};
use std::ops::{Add, Mul, Sub};
use std::rc::Rc;

use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection, InstructionSink,
    MemArg, MemoryType, Module, TypeSection, ValType,
};

use super::GROUPS;
use crate::formula::{Binary, Operator, Unary};

/// The function takes this many whole numbers.
pub const ARGUMENTS: u32 = 5;
/// The locals after those that are whole numbers too.
const COUNTERS: u32 = 6 + GROUPS as u32;

/// An operation that has no instruction, so that the function calls back for it.
#[derive(Debug)]
pub enum Call {
    Unary(Unary),
    Binary(Binary),
}

pub extern "C" fn call_back(a: f64, b: f64, call: &Call) -> f64 {
    match call {
        Call::Unary(operation) => operation.apply(a),
        Call::Binary(operation) => operation.apply(a, b),
    }
}

#[derive(Default)]
pub struct Code {
    /// What comes before any loop, and the rest.
    opening: RefCell<Vec<u8>>,
    body: RefCell<Vec<u8>>,
    values: Cell<u32>,
    numbers: RefCell<Vec<(u64, u32)>>,
    calls: RefCell<Vec<Rc<Call>>>,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    code: &'a Code,
    pub local: u32,
}

/// The place of an array's entry, counted in numbers.
pub fn entry(index: usize) -> MemArg {
    MemArg { offset: 8 * index as u64, align: 3, target: Default::default(), ordering: None }
}

type Sink<'a, 'b> = &'a mut InstructionSink<'b>;

impl Code {
    pub fn write(&self, write: impl for<'a, 'b> FnOnce(Sink<'a, 'b>) -> Sink<'a, 'b>) {
        write(&mut InstructionSink::new(&mut self.body.borrow_mut()));
    }

    fn keep(&self, bytes: &RefCell<Vec<u8>>) -> Value<'_> {
        let local = ARGUMENTS + COUNTERS + self.values.replace(self.values.get() + 1);
        InstructionSink::new(&mut bytes.borrow_mut()).local_set(local);
        Value { code: self, local }
    }

    /// What these instructions leave on the stack.
    pub fn value(&self, write: impl for<'a, 'b> FnOnce(Sink<'a, 'b>) -> Sink<'a, 'b>) -> Value<'_> {
        self.write(write);
        self.keep(&self.body)
    }

    pub fn number(&self, number: f64) -> Value<'_> {
        let known = self.numbers.borrow().iter().find(|(bits, _)| *bits == number.to_bits()).copied();
        let local = known.map(|(_, local)| local).unwrap_or_else(|| {
            InstructionSink::new(&mut self.opening.borrow_mut()).f64_const(number.into()).f64x2_splat();
            let local = self.keep(&self.opening).local;
            self.numbers.borrow_mut().push((number.to_bits(), local));
            local
        });
        Value { code: self, local }
    }

    /// The module, and the calls that it points to.
    pub fn finish(self) -> (Vec<u8>, Vec<Rc<Call>>) {
        let mut types = TypeSection::new();
        types.ty().function([ValType::F64, ValType::F64, ValType::I32], [ValType::F64]);
        types.ty().function([ValType::I32; ARGUMENTS as usize], []);
        let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
        let mut imports = ImportSection::new();
        imports.import("host", "memory", memory).import("host", "call", EntityType::Function(0));
        let mut function = Function::new([(COUNTERS, ValType::I32), (self.values.get(), ValType::V128)]);
        function.raw(self.opening.take()).raw(self.body.take()).instructions().end();
        let mut module = Module::new();
        module.section(&types).section(&imports).section(FunctionSection::new().function(1));
        module.section(ExportSection::new().export("run", ExportKind::Func, 1));
        module.section(CodeSection::new().function(&function));
        (module.finish(), self.calls.take())
    }
}

impl Value<'_> {
    /// A call back is made for the first `lanes` only.
    pub fn unary(self, operation: Unary, lanes: u8) -> Self {
        let Self { code, local } = self;
        match operation {
            Unary::Negate => code.value(|sink| sink.local_get(local).f64x2_neg()),
            Unary::Sqrt => code.value(|sink| sink.local_get(local).f64x2_sqrt()),
            Unary::Abs => code.value(|sink| sink.local_get(local).f64x2_abs()),
            Unary::Floor => code.value(|sink| sink.local_get(local).f64x2_floor()),
            _ => self.call(Call::Unary(operation), self, lanes),
        }
    }

    pub fn binary(self, operation: Binary, other: Self, lanes: u8) -> Self {
        let (code, a, b) = (self.code, self.local, other.local);
        // The first of the two where it is NaN or less than the other, else the second.
        let choose = |less: u32, more: u32| {
            code.value(|sink| {
                sink.local_get(a).local_get(b).local_get(less).local_get(more).f64x2_lt();
                sink.local_get(a).local_get(a).f64x2_ne().v128_or().v128_bitselect()
            })
        };
        match operation {
            Binary::Infix(Operator::Add) => self + other,
            Binary::Infix(Operator::Subtract) => self - other,
            Binary::Infix(Operator::Multiply) => self * other,
            Binary::Infix(Operator::Divide) => code.value(|sink| sink.local_get(a).local_get(b).f64x2_div()),
            Binary::Min => choose(a, b),
            Binary::Max => choose(b, a),
            _ => self.call(Call::Binary(operation), other, lanes),
        }
    }

    fn call(self, call: Call, other: Self, lanes: u8) -> Self {
        let call = Rc::new(call);
        let address = Rc::as_ptr(&call).expose_provenance() as i32;
        self.code.calls.borrow_mut().push(call);
        self.code.value(|sink| {
            for lane in 0..lanes {
                sink.local_get(self.local).f64x2_extract_lane(lane).local_get(other.local).f64x2_extract_lane(lane);
                sink.i32_const(address).call(0);
                if lane == 0 {
                    sink.f64x2_splat()
                } else {
                    sink.f64x2_replace_lane(lane)
                };
            }
            sink
        })
    }
}

macro_rules! infix {
    ($($trait:ident $method:ident $instruction:ident),*) => {$(
        impl $trait for Value<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.code.value(|sink| sink.local_get(self.local).local_get(other.local).$instruction())
            }
        }
    )*};
}

infix!(Add add f64x2_add, Sub sub f64x2_sub, Mul mul f64x2_mul);
