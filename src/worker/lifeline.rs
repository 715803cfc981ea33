//! Tells the page that a worker has gone, which browsers do not report.
//!
//! The worker holds a Web Lock for life and the page waits for the same lock. Unlike a heartbeat, this
//! never mistakes a long computation for a death. Pages served over plain HTTP have no locks.

use js_sys::{Function, Math, Promise};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = isSecureContext)]
    static HAS_LOCKS: bool;

    #[wasm_bindgen(js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, granted: &Function) -> Promise;
}

/// Takes a lock for good, then calls `held` with its name.
pub fn hold(held: impl FnOnce(String) + 'static) {
    let name = format!("lacuna-{}", Math::random());
    if !HAS_LOCKS.with(|has| *has) {
        return held(name);
    }
    let key = name.clone();
    let granted = Closure::once_into_js(move || {
        held(name);
        Promise::new(&mut |_, _| ())
    });
    let _ = request_lock(&key, granted.unchecked_ref());
}

/// Calls `gone` when the holder of the named lock has ended.
pub fn watch(name: &str, gone: impl FnOnce() + 'static) {
    if HAS_LOCKS.with(|has| *has) {
        let _ = request_lock(name, Closure::once_into_js(gone).unchecked_ref());
    }
}
