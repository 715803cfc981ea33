//! The user's runs, experiments and reports, which outlast a reload. `www/code/lab-runs.js` holds the database.

use js_sys::{Array, Date, Math};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, File};

use super::state::{Lab, PRETRAINED};
use super::transfer;
use crate::operators::experiments::Experiment;
use crate::operators::tasks::Task;
use crate::ui::embedding::is_embedded;
use crate::worker::lab::{Kept, Request, Run, Saved};

const REPORTS: &str = "reports";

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

fn store(key: &str, kept: &Kept, file: &JsValue) -> impl Future<Output = Result<JsValue, String>> + use<> {
    ask("keep", Array::of3(&key.into(), &serde_json::to_string(kept).unwrap_throw().into(), file).into())
}

fn new_key() -> String {
    format!("run-{}-{}", Date::now(), Math::random())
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
                    Ok(Kept::Reports) => {
                        lab.reports = Array::from(&entry.get(2)).iter().map(JsCast::unchecked_into).collect();
                        if lab.task() == Task::Epidemic && !lab.is_busy() {
                            lab.open();
                        }
                    }
                    Err(_) => (),
                }
            }
        });
    }

    fn keep(&self, key: &str, kept: &Kept, file: &JsValue) {
        self.after(store(key, kept, file), |_, _| ());
    }

    pub fn keep_reports(&mut self, files: Vec<File>) {
        if files != self.reports {
            self.keep(REPORTS, &Kept::Reports, &files.iter().collect::<Array>());
            self.reports = files;
        }
    }

    pub fn forget_reports(&mut self) {
        self.reports.clear();
        self.after(ask("forget", REPORTS.into()), |_, _| ());
        self.open();
    }

    pub fn keep_outcome(&self, experiment: Experiment) {
        let kept = Kept::Experiment(experiment, self.outcomes[experiment as usize].clone());
        self.keep(&format!("experiment-{}", experiment as usize), &kept, &JsValue::UNDEFINED);
    }

    /// Gives its key. Weights that are loaded twice have one row, and a run in training replaces its last draft.
    pub fn add_row(&mut self, Saved { run, file }: Saved) -> String {
        if let Some(known) = self.rows.iter().find(|known| known.run == run) {
            return known.key.clone();
        }
        let key = self.draft.clone().filter(|_| run.history.is_some()).unwrap_or_else(new_key);
        self.rows.retain(|row| row.key != key);
        let row = Row { key: key.clone(), run, file: transfer::blob(&file) };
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

    /// The run moves to a new key, since another tab may still be training under the old one.
    pub fn resume(&mut self, index: usize) {
        let Row { key, run, file } = &self.rows[index];
        let (old, run) = (key.clone(), run.clone());
        self.after(transfer::contents(file.clone()), move |lab, file| {
            if lab.is_busy() || !lab.data.as_ref().is_some_and(|data| run.is_on(data)) {
                return;
            }
            let Some(row) = lab.rows.iter_mut().find(|row| row.key == old) else { return };
            // A blob read from storage belongs to the old entry, which is about to go.
            (row.key, row.file) = (new_key(), transfer::blob(&file));
            lab.draft = Some(row.key.clone());
            let stored = store(&row.key, &Kept::Run(run.clone()), &row.file);
            let moved = async move {
                stored.await?;
                ask("forget", old.into()).await
            };
            lab.after(moved, |_, _| ());
            lab.curve = run.curve();
            lab.begin(&Request::Resume(Saved { run, file }), None);
        });
    }

    /// Puts a row's operator on show.
    pub fn recall(&mut self, index: usize) {
        let Row { key, run, file } = &self.rows[index];
        self.current = Some(key.clone());
        self.curve = run.curve();
        self.after(transfer::contents(file.clone()), |lab, weights| {
            lab.bridge.send(&Request::Load { weights, label: None });
        });
    }
}
