//! Compiles a tape that has run often into WebAssembly, which the browser turns into machine code.
//! Its values then stay in registers, as in a loop written for that one model.

mod blocks;
mod code;
mod scalars;

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use self::code::{ARGUMENTS, Call, Code, call_back};
/// The most groups of planes that a tape reads.
const GROUPS: usize = 5;

/// Compiling takes about as long as interpreting this many operations on single numbers.
const HOT: usize = 100_000;

thread_local! {
    /// Places in the function table that earlier routines have left.
    static VACANT: RefCell<Vec<u32>> = RefCell::default();
}

#[derive(Clone, Debug, Default)]
pub struct WhenHot {
    work: usize,
    routine: Option<Rc<Routine>>,
}

impl WhenHot {
    /// Counts work, and is true once, when there has been enough.
    fn is_due(&mut self, work: usize) -> bool {
        let before = self.work;
        self.work = before.saturating_add(work);
        before < HOT && self.work >= HOT
    }
}

#[derive(Debug)]
struct Routine {
    /// In the function table, which makes it a function pointer.
    place: u32,
    /// How many numbers it reads from each group of inputs.
    reads: [usize; GROUPS],
    /// For a tape over cells, the order in which they are taken.
    runs: Vec<blocks::Run>,
    _calls: Vec<Rc<Call>>,
}

impl Routine {
    /// None if the browser refuses, and the tape is then interpreted as before.
    fn load(code: Code, reads: [usize; GROUPS]) -> Option<Self> {
        let (bytes, _calls) = code.finish();
        Some(Self { place: install(&bytes).ok()?, reads, runs: Default::default(), _calls })
    }

    /// # Safety
    /// The arguments are those that the routine was written for, and its arrays are long enough.
    #[inline]
    unsafe fn call(&self, [a, b, c, d, e]: [usize; ARGUMENTS as usize]) {
        type Function = extern "C" fn(usize, usize, usize, usize, usize);
        // SAFETY: in WebAssembly a function pointer is a place in the table, and a call checks its type.
        let function = unsafe { std::mem::transmute::<usize, Function>(self.place as usize) };
        function(a, b, c, d, e);
    }
}

impl Drop for Routine {
    fn drop(&mut self) {
        VACANT.with_borrow_mut(|vacant| vacant.push(self.place));
    }
}

fn install(bytes: &[u8]) -> Result<u32, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let (host, imports) = (Object::new(), Object::new());
    Reflect::set(&host, &"memory".into(), &wasm_bindgen::memory())?;
    Reflect::set(&host, &"call".into(), &table.get(call_back as *const () as usize as u32)?.into())?;
    Reflect::set(&imports, &"host".into(), &host)?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(bytes))?, &imports)?;
    let function = Reflect::get(&instance.exports(), &"run".into())?;
    let place = VACANT.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, function.unchecked_ref())?;
    Ok(place)
}

fn address<T>(values: &[T]) -> usize {
    values.as_ptr().expose_provenance()
}
