//! Buttons that make a file and save it, with a line that says how that is going.

use std::{cell::Cell, rc::Rc};

use futures_channel::oneshot;
use js_sys::{Array, Error, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::prelude::*;

use crate::{
    ui::files::download_blob,
    worker::{
        self, Bridge, Notice,
        exporter::{self, Format, Numbers, Reply, Request},
    },
};

#[derive(Clone, Default, PartialEq)]
struct Progress {
    is_busy: bool,
    message: String,
}

#[derive(Clone)]
pub struct Saver(UseStateHandle<Progress>);

#[hook]
pub fn use_saver() -> Saver {
    Saver(use_state(Progress::default))
}

impl Saver {
    pub fn status(&self) -> Html {
        html! { <span role="status" class="note">{&self.0.message}</span> }
    }

    /// Saves the blob that a function in `www/code` makes, if it makes one. A name that ends in a dot takes the
    /// blob's own ending.
    pub fn script_button(
        &self,
        label: &'static str,
        name: String,
        (script, function): (&'static str, &'static str),
        arguments: impl Fn() -> Vec<JsValue> + 'static,
    ) -> Html {
        self.button(label, name, move |_| {
            let arguments = arguments();
            Box::pin(async move {
                let made = worker::call(script, function, &arguments).await;
                made.map(|blob| blob.dyn_into().ok()).map_err(|error| error.unchecked_into::<Error>().message().into())
            })
        })
    }

    /// One for CSV and one for NumPy.
    pub fn number_buttons(&self, stem: &str, numbers: impl Fn() -> Numbers + 'static) -> Html {
        let numbers: Rc<dyn Fn() -> Numbers> = Rc::new(numbers);
        let button = |label, ending, format| {
            let numbers = numbers.clone();
            self.button(label, format!("{stem}.{ending}"), move |saver| {
                Box::pin(write(Request { numbers: numbers(), format }, saver))
            })
        };
        [button("CSV", "csv", Format::Csv), button("NumPy .npz", "npz", Format::Npz)].into_iter().collect()
    }

    fn button(&self, label: &'static str, name: String, make: impl Fn(Self) -> Making + 'static) -> Html {
        let saver = self.clone();
        // A disabled button would lose the keyboard's focus.
        let onclick = move |_| {
            if !saver.0.is_busy {
                spawn_local(saver.clone().save(name.clone(), make(saver.clone())));
            }
        };
        html! { <button aria-disabled={self.0.is_busy.to_string()} {onclick}>{label}</button> }
    }

    async fn save(self, mut name: String, making: Making) {
        self.tell(true, "Preparing…".into());
        let message = match making.await {
            Ok(Some(blob)) => {
                if name.ends_with('.') {
                    name.extend(blob.type_().split(['/', ';']).nth(1));
                }
                download_blob(&name, &blob);
                format!("Saved {name}.")
            }
            Ok(None) => String::new(),
            Err(cause) => format!("Not saved: {cause}"),
        };
        self.tell(false, message);
    }

    fn tell(&self, is_busy: bool, message: String) {
        self.0.set(Progress { is_busy, message });
    }
}

type Making = std::pin::Pin<Box<dyn Future<Output = Result<Option<Blob>, String>>>>;

async fn write(request: Request, saver: Saver) -> Result<Option<Blob>, String> {
    let (done, outcome) = oneshot::channel();
    let (done, parts) = (Cell::new(Some(done)), Array::new());
    let received = parts.clone();
    let bridge = Bridge::spawn_named("solver", exporter::NAME, move |notice| {
        let outcome = match notice {
            Notice::Reply(Reply::Percent(percent)) => return saver.tell(true, format!("Solving… {percent}%")),
            Notice::Reply(Reply::Part(bytes)) => {
                received.push(&Uint8Array::from(&bytes[..]));
                return;
            }
            Notice::Reply(Reply::Done(outcome)) => outcome,
            Notice::Restarted | Notice::Failed(_) => Err("the worker stopped. Reload the page, and try again.".into()),
        };
        let _ = done.take().map(|done| done.send(outcome));
    });
    bridge.send(&request);
    outcome.await.unwrap_throw()?;
    Ok(Blob::new_with_u8_array_sequence(&parts).ok())
}

/// A title as the name of a file, without its ending.
pub fn file_stem(title: &str) -> String {
    let words: Vec<&str> = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "model".into() } else { words[..words.len().min(12)].join("-").to_lowercase() }
}
