//! The browser's storage, by way of `www/code/saved.js`. An embedded page never gets this far.

use std::cell::OnceCell;

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::Work;
use crate::ui::{
    api::{field, object},
    embedding::is_embedded,
};

thread_local! {
    /// Once loaded it is called without a wait, which a closing tab could not afford.
    static MODULE: OnceCell<JsValue> = const { OnceCell::new() };
}

/// A row of the list of saved work.
#[derive(Clone)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub detail: String,
}

/// An error is the end of a sentence.
async fn module() -> Result<JsValue, &'static str> {
    if is_embedded() {
        return Err("an embedded page has no storage");
    }
    if let Some(module) = MODULE.with(|module| module.get().cloned()) {
        return Ok(module);
    }
    let loaded = crate::worker::import("saved.js").await.or(Err("part of the page could not be loaded"))?;
    Ok(MODULE.with(|module| module.get_or_init(|| loaded).clone()))
}

/// The first change may be the last thing before the tab closes.
pub async fn prepare() {
    let _ = module().await;
}

async fn call(name: &str, arguments: &[JsValue]) -> Result<JsValue, &'static str> {
    let module = module().await?;
    let called = field(&module, name).unchecked_into::<Function>().apply(&JsValue::NULL, &arguments.iter().collect());
    JsFuture::from(called.unwrap_throw().unchecked_into::<Promise>()).await.map_err(|error| {
        match text(&error, "name").as_str() {
            "QuotaExceededError" => "the browser's storage is full",
            _ => "the browser's storage is blocked",
        }
    })
}

fn text(object: &JsValue, name: &str) -> String {
    field(object, name).as_string().unwrap_or_default()
}

/// Resolves to the id that it has now: a new one, if another tab had changed the work.
pub async fn save(Entry { id, title, detail }: Entry, work: Work) -> Result<String, &'static str> {
    let fields = [("id", id), ("title", title), ("detail", detail), ("json", work.json())];
    let table = work.table.is_some().then(|| work.table_bytes());
    let id = call("save", &[object(fields.map(|(name, text)| (name, text.into()))), table.into()]).await?;
    Ok(id.as_string().unwrap_or_default())
}

pub async fn load(id: &str) -> Result<Option<Work>, &'static str> {
    let found = call("load", &[id.into()]).await?;
    let read = || Work::read(text(&found, "json").as_bytes(), field(&found, "table").dyn_into().ok());
    found.is_object().then(|| read().ok_or("it is damaged, or from a newer Lacuna")).transpose()
}

/// Newest first.
pub async fn list() -> Result<Vec<Entry>, &'static str> {
    let rows: Array = call("list", &[]).await?.unchecked_into();
    let entry = |row| Entry { id: text(&row, "id"), title: text(&row, "title"), detail: text(&row, "detail") };
    Ok(rows.iter().map(entry).collect())
}

pub async fn remove(id: &str) -> Result<(), &'static str> {
    call("remove", &[id.into()]).await.map(drop)
}
