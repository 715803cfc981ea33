//! The Share dialog: a link, a frame for another site, or a project file.

use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::{
    Work,
    link::{self, MOST_PACKED_BYTES},
    save_project,
};
use crate::lesson::{BUILT_IN, CONTROLS};
use crate::ui::{embedding, files, learn::tick, lesson::Course, shell::button, store::read};

/// Every browser opens a link of this many characters.
const LONGEST_LINK: usize = 60_000;
/// Chat and mail programs may cut a longer one.
const SHORT_LINK: usize = 2000;

#[derive(Clone, Copy, Default)]
struct Options {
    with_table: bool,
    mid_lesson: bool,
    hidden: [bool; CONTROLS.len()],
    copied: &'static str,
}

fn fragment(mut work: Work, options: Options) -> Option<String> {
    work.table.take_if(|_| !options.with_table);
    if let Some(course) = work.lesson.as_mut().filter(|_| !options.mid_lesson) {
        if let Some(name) = course.built_in.as_deref().filter(|name| BUILT_IN.contains(name) && work.table.is_none()) {
            return Some(format!("#lesson={name}"));
        }
        *course = course.unbegun();
    }
    link::pack(&work, MOST_PACKED_BYTES).filter(|fragment| fragment.len() <= LONGEST_LINK)
}

#[component]
pub fn Share() -> Html {
    let shown = use_memo((), |()| read(|store| (store.work(), store.title())));
    let (work, title) = &*shown;
    let state = use_state(|| Options {
        with_table: work.lesson.as_ref().is_some_and(Course::needs_table),
        ..Options::default()
    });
    let options = Options { copied: "", ..*state };
    // `toggled` is how the options stand after a click.
    let option = |label: String, checked: bool, toggled: Options| {
        let state = state.setter();
        tick(label, checked, move |_| state.set(toggled))
    };
    let copyable = |label: &'static str, verb: &'static str, text: String| {
        let (setter, copied) = (state.setter(), text.clone());
        let onclick = move |_| {
            let (setter, text) = (setter.clone(), copied.clone());
            spawn_local(async move {
                let copied = if files::copy(&text).await { label } else { "refused" };
                setter.set(Options { copied, ..options });
            });
        };
        let select = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
        html! {
            <div class="copyable">
                <textarea readonly=true rows="1" wrap="off" aria-label={label} value={text} onfocus={select} />
                <button class="primary" aria-live="polite" {onclick}>{if state.copied == label { "Copied" } else { verb }}</button>
            </div>
        }
    };

    let fragment = fragment(work.clone(), options);
    let note = match &fragment {
        _ if state.copied == "refused" => "The browser refused. Select the text, and copy it yourself.",
        None => "This is too large for a link. Send a project file.",
        Some(_) if work.lesson.as_ref().and_then(Course::mistake).is_some() => {
            "The lesson has a mistake, so this link opens it for writing."
        }
        Some(fragment) if fragment.len() > SHORT_LINK => {
            "It holds everything itself, so it is long. If a chat program cuts it short, send a project file."
        }
        Some(_) if work.lesson.is_some() && !options.mid_lesson => "It opens this lesson. Nothing is sent to a server.",
        Some(_) => "It reopens what is on show. Nothing is sent to a server.",
    };
    let lesson = work.lesson.as_ref().map(|_| {
        let label = "Start the lesson afresh, at its first step".into();
        option(label, !options.mid_lesson, Options { mid_lesson: !options.mid_lesson, ..options })
    });
    let table = work.table.as_ref().map(|upload| {
        let label = format!("Include your table, {}", upload.name);
        option(label, options.with_table, Options { with_table: !options.with_table, ..options })
    });
    let controls = CONTROLS.iter().enumerate().map(|(index, &(_, label))| {
        let mut toggled = options;
        toggled.hidden[index] ^= true;
        option(label.into(), !options.hidden[index], toggled)
    });
    html! {
        <>
            <section>
                <h3>{"Link"}</h3>
                {for fragment.iter().map(|fragment| copyable("Link", "Copy link", link::site() + fragment))}
                <p class={if fragment.is_some() { "note" } else { "alert" }} role="status">{note}</p>
                {for lesson.into_iter().chain(table)}
            </section>
            if let Some(fragment) = &fragment {
                <section>
                    <h3>{"Embed in your own page"}</h3>
                    <div class="controls" role="group" aria-label="Controls to show">{for controls}</div>
                    {copyable("Embedding code", "Copy code", embedding::frame(title, &options.hidden, fragment))}
                </section>
            }
            <section>
                <h3>{"Project file"}</h3>
                <div class="copyable">
                    <p class="note">{"All of it, with your table and the trained weights. Drop it on the page to open it."}</p>
                    {button("Save project", save_project)}
                </div>
            </section>
        </>
    }
}
