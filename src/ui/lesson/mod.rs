//! The lesson that is open: where the student is in it.

mod library;
mod panel;
mod setup;
mod writing;

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;

pub use self::{library::Library, panel::LessonPanel};
use super::{
    learn::Shared,
    store::{Store, update},
};
use crate::{
    lesson::{Choice, Lesson, Step},
    model::ModelError,
};

/// The part of a link that belongs to a lesson.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Course {
    pub text: String,
    /// Its name, if it is one of ours and unchanged.
    pub built_in: Option<String>,
    /// None, until the first step has set up the page.
    pub step: Option<usize>,
    /// The choice made at each step, counted from one.
    pub predictions: Vec<usize>,
    pub is_writing: bool,
    #[serde(skip)]
    parsed: Option<Rc<Result<Lesson, ModelError>>>,
}

impl Course {
    pub fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn unbegun(&self) -> Self {
        Self { built_in: self.built_in.clone(), ..Self::new(self.text.clone()) }
    }

    fn lesson(&self) -> Option<&Lesson> {
        self.parsed.as_deref()?.as_ref().ok()
    }

    pub fn mistake(&self) -> Option<&ModelError> {
        self.parsed.as_deref()?.as_ref().err()
    }

    fn count(&self) -> usize {
        self.lesson().map_or(0, |lesson| lesson.steps.len())
    }

    pub fn needs_table(&self) -> bool {
        self.lesson().iter().flat_map(|lesson| &lesson.steps).flat_map(|step| &step.setup).any(|setup| setup.table)
    }

    /// Of the step on show.
    fn index(&self) -> usize {
        self.step.unwrap_or(0).min(self.count().saturating_sub(1))
    }

    fn present(&self) -> Option<&Step> {
        self.lesson()?.steps.get(self.index())
    }

    fn chosen(&self) -> Option<&Choice> {
        self.present()?.choices.get(self.predictions.get(self.index())?.checked_sub(1)?)
    }

    /// Also of a lesson with a mistake further down.
    pub fn title(&self) -> &str {
        let first_line = self.text.trim_start().split('\n').next().unwrap_or_default();
        first_line.strip_prefix('#').unwrap_or_default().trim()
    }
}

/// Loads one of our lessons, and hands it on.
pub fn fetch(name: &'static str, then: fn(&mut Store, Course) -> Result<(), String>) {
    spawn_local(async move {
        let course = load(name).await.ok_or("The lesson could not be loaded. Check the connection, and try again.");
        update(|store| store.report(|store| then(store, course?)));
    });
}

async fn load(name: &str) -> Option<Course> {
    let text = String::from_utf8(super::parts::fetching::site_file(&format!("lessons/{name}.md")).await?).ok()?;
    Some(Course { built_in: Some(name.into()), ..Course::new(text) })
}

/// Opens a lesson as a new piece of work.
pub fn open(store: &mut Store, course: Course) -> Result<(), String> {
    store.panel = None;
    let is_own = course.built_in.is_none();
    store.go(|store| store.start_lesson(course))?;
    if is_own {
        store.touch();
    }
    Ok(())
}

/// The page stays as it is, as a new piece of work.
fn close() {
    update(|store| {
        if store.course.as_ref().is_some_and(|course| course.built_in.is_none()) && store.keeper.is_stored() {
            store.notice = Some("The lesson is kept under Saved work, in the menu.".into());
        }
        store.report(|store| {
            store.go(|store| {
                store.keeper.turn_page();
                store.resume(None)
            })
        });
    });
}

/// Goes so many steps on or back, if there is a lesson to follow.
pub fn turn(by: isize) {
    update(|store| {
        let course = store.course.as_ref().filter(|course| !course.is_writing);
        let next =
            course.and_then(|course| course.index().checked_add_signed(by).filter(|&next| next < course.count()));
        next.into_iter().for_each(|step| store.report(|store| store.go(|store| store.show_step(step))));
    });
}

impl Store {
    pub fn start_lesson(&mut self, course: Course) -> Result<(), String> {
        self.keeper.turn_page();
        self.resume(Some(course))
    }

    /// Takes up a lesson where it was left. One with a mistake opens for writing.
    pub fn resume(&mut self, course: Option<Course>) -> Result<(), String> {
        self.course = None;
        let Some(course) = course else { return Ok(()) };
        let is_unbegun = course.step.is_none() && !course.is_writing;
        self.set_course(course);
        if is_unbegun { self.show_step(0) } else { Ok(()) }
    }

    fn set_course(&mut self, mut course: Course) {
        course.parsed.get_or_insert_with(|| Rc::new(Lesson::parse(&course.text)));
        course.is_writing |= course.mistake().is_some();
        self.course = Some(Shared::from(course));
    }

    fn change_course(&mut self, change: impl FnOnce(&mut Course)) {
        if let Some(mut course) = self.course.as_deref().cloned() {
            change(&mut course);
            self.set_course(course);
        }
    }

    pub fn show_step(&mut self, index: usize) -> Result<(), String> {
        self.change_course(|course| course.step = Some(index));
        let course = self.course.clone();
        course.as_ref().and_then(|course| course.present()?.setup.as_ref()).map_or(Ok(()), |setup| self.set_up(setup))
    }
}
