//! A piece of work: all that a link, a project file or the browser's storage holds.
//!
//! A project file is the line `Lacuna project 1 J T`, then J bytes of JSON, then the T bytes of the user's table.
//! Users store all of these, so the JSON's fields may only be added to.

use std::rc::Rc;

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::UnwrapThrowExt;

use crate::ui::{
    learn::{Training, Upload},
    lesson::Course,
    state::{Playback, Session, State},
    store::Store,
};

pub const PROJECT_ENDING: &str = ".lacuna";
pub const MOST_JSON_BYTES: usize = 32 << 20;
const SIGNATURE: &str = "Lacuna project ";
const FORMAT: u32 = 1;
const LONGEST_HEADER: u32 = 80;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    pub state: Rc<State>,
    pub playback: Playback,
    pub training: Option<Training>,
    pub table: Option<Upload>,
    pub lesson: Option<Course>,
}

pub enum Unreadable {
    Foreign,
    Newer(u32),
    Damaged,
}

impl Store {
    pub fn work(&self) -> Work {
        let Session { state, playback, .. } = self.session.clone();
        let (table, lesson) = (self.learner.upload.clone(), self.course.as_deref().cloned());
        Work { state, playback, training: self.training(), table, lesson }
    }
}

impl Work {
    pub fn json(&self) -> String {
        String::from_utf8(serde_json::to_vec(self).unwrap_throw()).unwrap_throw()
    }

    /// Without its bytes, a table that the JSON names is left out.
    pub fn read(json: &[u8], table: Option<Uint8Array>) -> Option<Self> {
        let mut work: Self = serde_json::from_slice(json).ok()?;
        work.table = work.table.zip(table).map(|(upload, bytes)| Upload { bytes: bytes.into(), ..upload });
        Some(work)
    }

    pub fn table_bytes(&self) -> Uint8Array {
        self.table.as_ref().map(|upload| Uint8Array::clone(&upload.bytes)).unwrap_or_default()
    }

    /// The project file, up to the table.
    pub fn project_text(&self) -> String {
        let json = self.json();
        format!("{SIGNATURE}{FORMAT} {} {}\n{json}", json.len(), self.table_bytes().length())
    }

    pub fn from_project(bytes: &Uint8Array) -> Result<Self, Unreadable> {
        let start = bytes.subarray(0, LONGEST_HEADER).to_vec();
        let start = String::from_utf8_lossy(&start);
        let header = start.split('\n').next().unwrap_or_default();
        let numbers = header.strip_prefix(SIGNATURE).ok_or(Unreadable::Foreign)?;
        let numbers: Vec<u32> = numbers.split(' ').map_while(|number| number.parse().ok()).collect();
        let begins = header.len() as u32 + 1;
        match numbers[..] {
            [format, ..] if format > FORMAT => Err(Unreadable::Newer(format)),
            [FORMAT, json, table] if json.saturating_add(table).checked_add(begins) == Some(bytes.length()) => {
                let table = bytes.slice(begins + json, bytes.length());
                Self::read(&bytes.subarray(begins, begins + json).to_vec(), Some(table)).ok_or(Unreadable::Damaged)
            }
            _ => Err(Unreadable::Damaged),
        }
    }
}
