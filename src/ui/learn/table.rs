//! The user's table: dropped, picked or pasted, and shown with what each column is taken for.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
use yew::prelude::*;

use crate::{
    data::Role,
    ui::{
        parts::{Choice, nothing},
        state::Tab,
        store::{Action, dispatch, use_app, use_store},
    },
    worker::training::Reading,
};

const MOST_COLUMNS: usize = 60;

pub fn take_table(name: String, bytes: Uint8Array) {
    super::change(|store| store.learner.take_table(name, bytes));
    dispatch(Action::Tab(Tab::Learn));
}

pub fn reread(change: impl FnOnce(&mut Reading)) {
    super::change(|store| store.learner.upload.as_mut().map(|upload| change(&mut upload.reading)));
}

/// While this is on show, a table can be pasted anywhere. The box is for phones, which paste only into one.
#[component]
pub fn PasteBox() -> Html {
    use_effect_with((), |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let paste = EventListener::new_with_options(&gloo_utils::window(), "paste", options, |event| {
            let text = event
                .dyn_ref()
                .and_then(ClipboardEvent::clipboard_data)
                .and_then(|data| data.get_data("text/plain").ok());
            let target = event.target_dyn_into::<Element>();
            let is_prose = target.is_some_and(|target| target.matches("textarea:not(.paste)").unwrap_or(false));
            if let Some(text) = text.filter(|text| text.trim().contains(['\n', '\r']) && !is_prose) {
                event.prevent_default();
                take_table("Pasted table".into(), text.as_bytes().into());
            }
        });
        move || drop(paste)
    });
    let oninput = |event: InputEvent| {
        event.target_unchecked_into::<web_sys::HtmlTextAreaElement>().set_value("");
        dispatch(Action::Notify("Paste a whole table: a row of names, then rows of numbers.".into()));
    };
    html! { <textarea class="paste" rows="1" aria-label="Paste a table" placeholder="Or drop or paste a table here" {oninput} /> }
}

#[component]
pub fn Preview() -> Html {
    let app = use_app();
    let (upload, preview) = use_store(|store| (store.learner.upload.clone(), store.learner.view.preview.clone()));
    let has_begun = use_store(|store| store.learner.view.has_begun());
    let (Some(upload), Some(preview)) = (upload.filter(|upload| upload.in_use), preview) else {
        return nothing();
    };
    let matching = upload.reading.matching.as_ref().unwrap_or(&preview.matching);
    let choices = Role::choices(&app.model);
    let headers = preview.headers.iter().zip(&matching.roles).enumerate().take(MOST_COLUMNS).map(|(column, (header, role))| {
        let (matching, roles) = (matching.clone(), choices.clone());
        let on_change = move |index: usize| {
            // A role moves from the column that had it.
            let mut matching = matching.clone();
            matching.roles.iter_mut().filter(|role| **role == roles[index]).for_each(|role| *role = Role::Ignored);
            matching.roles[column] = roles[index].clone();
            reread(|reading| (reading.matching, reading.only_run) = (Some(matching), None));
        };
        html! {
            <th scope="col">
                <Choice label={header.clone()} options={choices.iter().map(|role| role.to_string().into()).collect::<Vec<AttrValue>>()}
                    selected={choices.iter().position(|each| each == role).unwrap_or(0)} {on_change} />
            </th>
        }
    });
    let rows = preview.first_rows.iter().map(|row| {
        let cells = row.iter().zip(&matching.roles).take(MOST_COLUMNS).map(|(cell, role)| {
            html! { <td class={classes!((*role == Role::Ignored).then_some("ignored"))}>{cell}</td> }
        });
        html! { <tr>{for cells}</tr> }
    });
    html! {
        <details class="fold preview" open={!has_begun}>
            <summary><b>{&upload.name}</b>{format!(": {} rows. Check what each column is taken for.", preview.rows)}</summary>
            <div><table><thead><tr>{for headers}</tr></thead><tbody>{for rows}</tbody></table></div>
            <p class="note">
                {preview.notes.join(" ")}
                if preview.runs.len() < 2 { {" If the table holds several experiments, mark the column that tells them apart as “run”."} }
            </p>
        </details>
    }
}
