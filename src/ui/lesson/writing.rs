//! Writing a lesson in the page, beside the views that it will set up.

use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{Course, open};
use crate::ui::{
    editor::text_box,
    files,
    parts::saving::file_stem,
    shell::button,
    store::{Store, read, update},
};

const OPENING: &str = "# My lesson\n\nWhat this lesson is about.\n";
const PROSE: &str = "Say what is on show. What will happen?\n\n- [x] The right prediction\n- [ ] A wrong one\n\n\
    Say what to try.\n\n> Explain the answer.\n";

/// A new lesson, whose first step is the present view.
pub fn begin() {
    update(|store| {
        let course = Course { is_writing: true, ..Course::new(with_step(OPENING, store)) };
        store.report(|store| open(store, course));
    });
}

pub fn edit() {
    update(|store| {
        store.change_course(|course| course.is_writing = true);
        store.keep_soon();
    });
}

fn with_step(text: &str, store: &Store) -> String {
    let number = text.matches("\n## ").count() + 1;
    format!("{}\n\n## Step {number}\n{}\n{PROSE}", text.trim_end(), store.present_setup().write())
}

fn rewrite(text: String) {
    update(|store| {
        store.change_course(|course| *course = Course { is_writing: true, ..Course::new(text) });
        store.touch();
    });
}

fn text_area() -> Option<HtmlTextAreaElement> {
    gloo_utils::document().query_selector(".lesson textarea").ok()??.dyn_into().ok()
}

fn add_step() {
    rewrite(read(|store| with_step(store.course.as_ref().map_or("", |course| &course.text), store)));
    // The new step is at the end, once it has been drawn.
    gloo_timers::callback::Timeout::new(0, || {
        text_area().iter().for_each(|area| area.scroll_into_view_with_bool(false));
    })
    .forget();
}

/// Shows the step that the cursor is in, as a student will see it.
fn preview() {
    let cursor = text_area().and_then(|area| area.selection_start().ok()?).unwrap_or(0);
    update(|store| {
        let Some(course) = &store.course else { return };
        let before: String = course.text.chars().take(cursor as usize).collect();
        let at_cursor = before.matches("\n## ").count().saturating_sub(1);
        // A box that nobody has touched has its cursor at the end.
        let step = course.step.filter(|_| before == course.text).unwrap_or(at_cursor);
        store.change_course(|course| course.is_writing = false);
        store.report(|store| store.go(|store| store.show_step(step)));
    });
}

pub fn editor(course: &Course) -> Html {
    let mistake = course.mistake();
    let wrong = mistake.filter(|mistake| mistake.line > 0).map(|mistake| mistake.span.clone());
    let (name, text) = (file_stem(course.title()) + ".md", course.text.clone());
    let status = match mistake {
        Some(mistake) if mistake.line > 0 => format!("Line {}: {}.", mistake.line, mistake.cause),
        Some(mistake) => format!("Mistake: {}.", mistake.cause),
        None => "Set up the page, add the view, and write under it. Share makes the link for your class.".into(),
    };
    html! {
        <>
            <div class="scroll file">{text_box("Lesson text".into(), &course.text, wrong, rewrite.into())}</div>
            <p role="status" class={if mistake.is_some() { "alert" } else { "note" }}>{status}</p>
            <div class="row">
                <button class="primary" onclick={|_| add_step()}>{"Add this view as a step"}</button>
                <button disabled={mistake.is_some()} onclick={|_| preview()}>{"Preview"}</button>
                {button("Download", move || files::download(&name, &text))}
            </div>
        </>
    }
}
