//! Where the code lies that the page loads later. `scripts/seal` names that folder after the site's contents, so a
//! page only ever meets the workers that it was built with.

use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = import)]
    fn import_module(url: &str) -> Promise;
}

/// The address of a worker's file, or of one from `www/code`.
pub fn address(file: &str) -> String {
    let link = gloo_utils::document().get_element_by_id("code").unwrap_throw();
    Reflect::get(&link, &"href".into()).unwrap_throw().as_string().unwrap_throw() + file
}

/// A module from `www/code`.
pub async fn import(file: &str) -> Result<JsValue, JsValue> {
    JsFuture::from(import_module(&address(file))).await
}

/// Calls a function of such a module, and waits for its result.
pub async fn call(file: &str, function: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    let function: Function = Reflect::get(&import(file).await?, &function.into())?.unchecked_into();
    let result = function.apply(&JsValue::UNDEFINED, &Array::from_iter(arguments))?;
    JsFuture::from(Promise::resolve(&result)).await
}
