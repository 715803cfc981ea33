//! The user's runs and experiments, which outlast a reload. `www/code/lab-runs.js` holds the database.

use js_sys::{Array, Date, Math};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

use super::state::{Lab, PRETRAINED};
use super::transfer;
use crate::operators::experiments::Experiment;
use crate::ui::embedding::is_embedded;
use crate::worker::lab::{Kept, Request, Run};

pub struct Row {
    pub key: String,
    pub run: Run,
    /// The weights. A stored blob stays on disk until it is read.
    pub file: Blob,
}

impl Row {
    pub fn is_shipped(&self) -> bool {
        self.run.label.ends_with(&format!("({PRETRAINED})"))
    }
}

async fn ask(function: &str, argument: JsValue) -> Result<JsValue, String> {
    const LOST: &str =
        "the browser's storage is full or blocked, so your runs will not outlast this page; save those that you need";
    // An embedded page has no saved work.
    if is_embedded() {
        return Ok(Array::new().into());
    }
    crate::worker::call("lab-runs.js", function, &[argument]).await.map_err(|_| LOST.into())
}

impl Lab {
    pub fn restore_runs(&self) {
        self.after(ask("all", JsValue::UNDEFINED), |lab, entries| {
            for entry in Array::from(&entries) {
                let entry = Array::from(&entry);
                let text = |index: u32| entry.get(index).as_string().unwrap_or_default();
                // What a later release has stored is left for it.
                match serde_json::from_str(&text(1)) {
                    Ok(Kept::Run(run)) => lab.rows.push(Row { key: text(0), run, file: entry.get(2).unchecked_into() }),
                    Ok(Kept::Experiment(experiment, outcome)) => lab.outcomes[experiment as usize] = outcome,
                    Err(_) => (),
                }
            }
        });
    }

    fn keep(&self, key: &str, kept: &Kept, file: &JsValue) {
        let entry = Array::of3(&key.into(), &serde_json::to_string(kept).unwrap_throw().into(), file);
        self.after(ask("keep", entry.into()), |_, _| ());
    }

    pub fn keep_outcome(&self, experiment: Experiment) {
        let kept = Kept::Experiment(experiment, self.outcomes[experiment as usize].clone());
        self.keep(&format!("experiment-{}", experiment as usize), &kept, &JsValue::UNDEFINED);
    }

    /// Gives its key. Weights that are loaded twice have one row.
    pub fn add_row(&mut self, run: Run, file: &[u8]) -> String {
        if let Some(known) = self.rows.iter().find(|known| known.run == run) {
            return known.key.clone();
        }
        let row = Row { key: format!("run-{}-{}", Date::now(), Math::random()), run, file: transfer::blob(file) };
        let key = row.key.clone();
        if row.is_shipped() {
            self.rows.insert(0, row);
        } else {
            self.keep(&key, &Kept::Run(row.run.clone()), &row.file);
            self.rows.push(row);
        }
        key
    }

    pub fn remove_row(&mut self, index: usize) {
        let question = format!("Remove the run “{}” and its weights?", self.rows[index].run.label);
        if gloo_utils::window().confirm_with_message(&question).unwrap_or(false) {
            let key = self.rows.remove(index).key;
            self.after(ask("forget", key.into()), |_, _| ());
        }
    }

    /// Puts a row's operator on show.
    pub fn recall(&mut self, index: usize) {
        let Row { key, run, file } = &self.rows[index];
        self.current = Some(key.clone());
        self.curve = run.history.iter().flat_map(|history| history.curve.clone()).collect();
        self.after(transfer::contents(file.clone()), |lab, weights| {
            lab.bridge.send(&Request::Load { weights, label: None });
        });
    }
}
