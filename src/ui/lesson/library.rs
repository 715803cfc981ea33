//! Our lessons to choose from, and the way to one's own.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Course, load, open, panel::inline, writing};
use crate::{
    lesson::{BUILT_IN, Lesson},
    ui::{files::OpenFile, shell::button, store::update},
};

#[component]
pub fn Library() -> Html {
    let cards = use_state(|| None::<Vec<Html>>);
    let show = cards.setter();
    use_effect_with((), |()| {
        spawn_local(async move {
            let mut cards = Vec::new();
            for name in BUILT_IN {
                cards.extend(load(name).await.and_then(card));
                show.set(Some(cards.clone()));
            }
        });
    });
    html! {
        <>
            <ol class="entries lessons">{for cards.iter().flatten().cloned()}</ol>
            if cards.as_ref().is_some_and(Vec::is_empty) {
                <p class="alert" role="alert">{"The lessons could not be loaded. Check the connection, and try again."}</p>
            }
            <div class="row">{button("Write your own", writing::begin)}<OpenFile /></div>
        </>
    }
}

fn card(course: Course) -> Option<Html> {
    let Lesson { title, introduction, steps } = Lesson::parse(&course.text).ok()?;
    let onclick = move |_| update(|store| store.report(|store| open(store, course.clone())));
    Some(html! {
        <li>
            <button class="entry" {onclick}>
                <b>{title}</b>
                <span class="note">{inline(&introduction.first()?.text)}{format!(" {} steps.", steps.len())}</span>
            </button>
        </li>
    })
}
