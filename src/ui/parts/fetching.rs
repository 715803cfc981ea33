//! Bytes from the site and from the user's files.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen]
extern "C" {
    type Response;

    fn fetch(url: &str) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn ok(this: &Response) -> bool;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn array_buffer(this: &Response) -> Promise;
}

/// What a promised `ArrayBuffer` holds.
pub async fn bytes(buffer: Promise) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(buffer).await.ok()?).to_vec())
}

/// One of the site's own files. The request goes out at once.
pub fn site_file(path: &str) -> impl Future<Output = Option<Vec<u8>>> + use<> {
    let response = JsFuture::from(fetch(path));
    async {
        let response: Response = response.await.ok()?.unchecked_into();
        bytes(response.ok().then(|| response.array_buffer())?).await
    }
}
