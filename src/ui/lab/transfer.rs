//! Bytes from the site and from the user's files, and back into a file.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileList};

use crate::data::MAX_BYTES;

#[wasm_bindgen]
extern "C" {
    type Response;

    #[wasm_bindgen(js_name = fetch)]
    fn request(url: &str) -> js_sys::Promise;
    #[wasm_bindgen(method, getter)]
    fn ok(this: &Response) -> bool;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn array_buffer(this: &Response) -> js_sys::Promise;
}

async fn bytes(buffer: js_sys::Promise) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(buffer).await.ok()?).to_vec())
}

/// One of the files in `www/operators`.
pub async fn shipped(name: &str) -> Result<Vec<u8>, String> {
    let fetched = async {
        let response: Response = JsFuture::from(request(&format!("./operators/{name}"))).await.ok()?.unchecked_into();
        bytes(response.ok().then(|| response.array_buffer())?).await
    };
    fetched.await.ok_or_else(|| format!("{name} could not be loaded; check the connection, and choose the task again"))
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// Each file's name and bytes.
pub async fn read(files: Vec<File>) -> Result<Vec<(String, Vec<u8>)>, String> {
    if files.iter().map(|file| file.size()).sum::<f64>() > MAX_BYTES as f64 {
        return Err(format!("the files hold more than {} MB", MAX_BYTES >> 20));
    }
    let mut contents = Vec::new();
    for file in files {
        let bytes = bytes(file.array_buffer()).await.ok_or_else(|| format!("{} could not be read", file.name()))?;
        contents.push((file.name(), bytes));
    }
    Ok(contents)
}

pub fn download(name: &str, bytes: &[u8]) {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw();
    crate::ui::files::download_blob(name, &blob);
}
