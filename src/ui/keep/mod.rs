//! Keeping work: in the address bar, in the browser's storage, and in project files.
//!
//! Whatever is opened is a new piece of work with an id of its own, so it never replaces another. It is stored
//! from the moment that the user changes it.

pub mod address;
pub mod link;
mod saved;
mod share;
mod storage;
mod work;

use gloo_timers::callback::Timeout;
use js_sys::{Array, Date, Math, Uint8Array};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;

pub use self::{
    saved::Saved,
    share::Share,
    work::{MOST_JSON_BYTES, PROJECT_ENDING, Work},
};
use self::{storage::Entry, work::Unreadable};
use super::{
    embedding::is_embedded,
    files,
    parts::saving::file_stem,
    state::Session,
    store::{Action, Offer, Store, dispatch, read, update},
};

/// The longest that a change waits to be kept.
const KEEP_WITHIN_MS: u32 = 500;

pub struct Keeper {
    id: String,
    /// Whether the user has put anything into this work, and so it is stored.
    is_own: bool,
    due: Option<Timeout>,
    /// The fragment that this page last followed or wrote.
    fragment: String,
    /// Why the last attempt to store failed.
    trouble: Option<&'static str>,
}

impl Keeper {
    pub fn new() -> Self {
        Self { id: new_id(), is_own: false, due: None, fragment: String::new(), trouble: None }
    }

    pub fn is_stored(&self) -> bool {
        self.is_own && self.trouble.is_none() && !is_embedded()
    }

    /// What follows is another piece of work.
    pub fn turn_page(&mut self) {
        (self.id, self.is_own) = (new_id(), false);
    }
}

fn new_id() -> String {
    format!("{}-{}", Date::now(), (Math::random() * 1e9) as u32)
}

impl Store {
    pub fn keep_soon(&mut self) {
        self.keeper.due.get_or_insert_with(|| Timeout::new(KEEP_WITHIN_MS, || update(Store::keep)));
    }

    /// The user has done something that would be a pity to lose.
    pub fn touch(&mut self) {
        self.keeper.is_own = true;
        self.keep_soon();
    }

    /// Brings the address and the stored copy up to date, if they are behind.
    pub fn keep(&mut self) {
        if self.keeper.due.is_some() {
            self.write_address();
            self.store_work();
        }
    }

    fn store_work(&mut self) {
        let has_table = self.learner.upload.as_ref().is_some_and(|upload| upload.in_use);
        if self.keeper.due.take().is_none() || !(self.keeper.is_own || has_table) || is_embedded() {
            return;
        }
        let (work, id) = (self.work(), self.keeper.id.clone());
        let entry = Entry { id: id.clone(), title: self.title(), detail: contents(&work) };
        spawn_local(async move {
            let outcome = storage::save(entry, work).await;
            update(|store| store.hear_storage(&id, outcome));
        });
    }

    fn hear_storage(&mut self, id: &str, outcome: Result<String, &'static str>) {
        let before = std::mem::replace(&mut self.keeper.trouble, outcome.as_ref().err().copied());
        match outcome {
            Ok(copy) if copy != id && self.keeper.id == id => {
                self.keeper.id = copy;
                self.write_address();
                self.notice = Some("Another tab has changed this work, so yours is saved as a copy.".into());
            }
            Ok(_) if before.is_some() => (self.offer, self.notice) = (None, Some("Your work is saved again.".into())),
            Err(cause) if before != Some(cause) => {
                let text = format!("Your work is not being saved: {cause}.");
                self.offer = Some(Offer::new(text, "Save as a file", save_project));
            }
            _ => {}
        }
    }

    /// Puts this work in place of the present one, or changes nothing and returns the reason.
    pub fn take_up(&mut self, Work { state, playback, training, table, lesson }: Work) -> Result<(), String> {
        self.replace(Session { state, playback, ..Session::default() })?;
        self.keeper.turn_page();
        self.restore_training(table, training);
        self.resume(lesson)
    }

    /// The lesson's, or else the model's.
    pub fn title(&self) -> String {
        let lesson = self.course.as_ref().map(|course| course.title());
        Some(lesson.unwrap_or(&self.model.title)).filter(|title| !title.is_empty()).unwrap_or("Untitled").into()
    }
}

/// A few words on what there is besides a model.
fn contents(Work { state, playback, training, table, lesson }: &Work) -> String {
    let parts = [
        lesson.as_ref().map(|course| if course.is_writing { "lesson being written" } else { "lesson" }),
        table.as_ref().map(|upload| upload.name.as_str()),
        training.as_ref().map(|training| if training.result.is_some() { "trained" } else { "in training" }),
        state.draft.as_ref().map(|_| "unfinished edit"),
        playback.edits.first().map(|_| "changed while running"),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn save_project() {
    let (work, title) = read(|store| (store.work(), store.title()));
    let parts = Array::of2(&work.project_text().into(), &work.table_bytes());
    files::download_blob(&(file_stem(&title) + PROJECT_ENDING), &Blob::new_with_str_sequence(&parts).unwrap_throw());
}

pub fn open_project(name: &str, bytes: &Uint8Array) {
    dispatch(match Work::from_project(bytes) {
        Ok(work) => Action::Restore(Box::new(work)),
        Err(Unreadable::Foreign) => Action::Notify(format!("{name} is not a Lacuna project.")),
        Err(Unreadable::Newer(format)) => Action::Notify(format!("{name} is in format {format}, from a newer Lacuna.")),
        Err(Unreadable::Damaged) => Action::Notify(format!("{name} is damaged, perhaps cut short. Ask for it again.")),
    });
}
