//! Messages as they travel between threads.

use js_sys::{Array, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::UnwrapThrowExt;

/// The bytes of a message, and the transfer list that moves them without a copy.
pub fn pack(message: &impl Serialize) -> (Uint8Array, Array) {
    let bytes = postcard::to_allocvec(message).expect_throw("a message could not be encoded");
    let bytes = Uint8Array::from(bytes.as_slice());
    let transfer = Array::of1(&bytes.buffer());
    (bytes, transfer)
}

pub fn unpack<T: DeserializeOwned>(bytes: &Uint8Array) -> T {
    postcard::from_bytes(&bytes.to_vec()).expect_throw("a message could not be decoded")
}
