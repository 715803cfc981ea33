//! The lab's ready-made files, and those that the user opens.

use js_sys::{Array, Uint8Array};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File, FileList};

use super::state::Lab;
use crate::data::MAX_BYTES;
use crate::operators::Operator;
use crate::operators::tasks::Task;
use crate::ui::parts::fetching::{bytes, site_file};
use crate::worker::lab::Request;

pub const WEIGHTS_ENDING: &str = ".operator";
pub const TABLE_ENDINGS: &str = ".csv,.tsv,.txt";

/// One of the files in `www/operators`. The request goes out at once.
pub fn shipped(name: String) -> impl Future<Output = Result<Vec<u8>, String>> {
    let fetched = site_file(&format!("./operators/{name}"));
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
pub async fn read(files: Vec<File>) -> Result<Vec<(String, ByteBuf)>, String> {
    if files.iter().map(|file| file.size()).sum::<f64>() > MAX_BYTES as f64 {
        return Err(format!("the files hold more than {} MB", MAX_BYTES >> 20));
    }
    let mut named = Vec::new();
    for file in files {
        let name = file.name();
        let bytes = contents(file.into()).await.map_err(|cause| format!("{name}: {cause}"))?;
        named.push((name, bytes.into()));
    }
    Ok(named)
}

impl Lab {
    /// Epidemic reports, or else weights. Either opens the task that it is for.
    pub fn read_files(&mut self, files: Vec<File>) {
        self.after(read(files.clone()), |lab, mut named| {
            lab.alert = None;
            let is_table = |name: &str| TABLE_ENDINGS.split(',').any(|ending| name.to_lowercase().ends_with(ending));
            match &mut named[..] {
                [] => (),
                _ if lab.is_busy() => {
                    lab.alert = Some("cancel the training, or wait for it, before opening a file".into())
                }
                [(name, weights)] if !is_table(name) => lab.load(name.clone(), std::mem::take(weights).into_vec()),
                _ => lab.on_task(Task::Epidemic, |lab| lab.offer(files, named)),
            }
        });
    }

    /// They become the user's reports only once the worker has accepted them.
    pub fn offer(&mut self, files: Vec<File>, named: Vec<(String, ByteBuf)>) {
        self.bridge.send(&Request::Reports(self.offered.len(), named));
        self.offered.push(files);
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
