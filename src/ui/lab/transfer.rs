//! Bytes from the site and from the user's files.

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileList};

use super::state::Lab;
use crate::data::MAX_BYTES;
use crate::operators::Operator;
use crate::operators::tasks::Task;
use crate::worker::lab::Request;

pub const WEIGHTS_ENDING: &str = ".operator";
pub const TABLE_ENDINGS: &str = ".csv,.tsv,.txt";

#[wasm_bindgen]
extern "C" {
    type Response;

    #[wasm_bindgen(js_name = fetch)]
    fn request(url: &str) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn ok(this: &Response) -> bool;
    #[wasm_bindgen(method, js_name = arrayBuffer)]
    fn array_buffer(this: &Response) -> Promise;
}

async fn bytes(buffer: Promise) -> Option<Vec<u8>> {
    Some(Uint8Array::new(&JsFuture::from(buffer).await.ok()?).to_vec())
}

/// One of the files in `www/operators`. The request goes out at once.
pub fn shipped(name: String) -> impl Future<Output = Result<Vec<u8>, String>> {
    let response = JsFuture::from(request(&format!("./operators/{name}")));
    let fetched = async {
        let response: Response = response.await.ok()?.unchecked_into();
        bytes(response.ok().then(|| response.array_buffer())?).await
    };
    async move {
        fetched.await.ok_or_else(|| format!("{name} could not be loaded; check the connection, and reload the page"))
    }
}

pub fn blob(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw()
}

pub async fn contents(blob: Blob) -> Result<Vec<u8>, String> {
    bytes(blob.array_buffer()).await.ok_or_else(|| "the file could not be read; check that it is still there".into())
}

pub fn files(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

/// Each file's name and bytes.
async fn read(files: Vec<File>) -> Result<Vec<(String, Vec<u8>)>, String> {
    if files.iter().map(|file| file.size()).sum::<f64>() > MAX_BYTES as f64 {
        return Err(format!("the files hold more than {} MB", MAX_BYTES >> 20));
    }
    let mut named = Vec::new();
    for file in files {
        let name = file.name();
        let bytes = contents(file.into()).await.map_err(|cause| format!("{name}: {cause}"))?;
        named.push((name, bytes));
    }
    Ok(named)
}

impl Lab {
    /// Epidemic reports, or else weights. Either opens the task that it is for.
    pub fn read_files(&mut self, files: Vec<File>) {
        self.after(read(files), |lab, mut files| {
            lab.alert = None;
            let is_table = |name: &str| TABLE_ENDINGS.split(',').any(|ending| name.to_lowercase().ends_with(ending));
            match &mut files[..] {
                [] => (),
                _ if lab.is_busy() => {
                    lab.alert = Some("cancel the training, or wait for it, before opening a file".into())
                }
                [(name, weights)] if !is_table(name) => lab.load(name.clone(), std::mem::take(weights)),
                _ => lab.on_task(Task::Epidemic, |lab| lab.bridge.send(&Request::Reports(files))),
            }
        });
    }

    fn load(&mut self, name: String, weights: Vec<u8>) {
        match Operator::task_of(&weights) {
            Ok(task) => self.on_task(task, |lab| {
                lab.curve.clear();
                lab.bridge.send(&Request::Load { weights, label: Some(name) });
            }),
            Err(error) => self.alert = Some(format!("{name}: {error}")),
        }
    }
}
