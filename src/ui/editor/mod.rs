//! Editing the model, as fields or as the file's text. It runs as one types.

mod events;
mod field;
mod form;
mod space;
mod text;

use std::rc::Rc;

use yew::prelude::*;

pub use self::text::text_box;
use super::{
    files::{OpenModel, download},
    parts::saving::file_stem,
    store::{Action, Store, dispatch, use_store},
};
use crate::model::{ModelError, Parameter, edit};

/// The file as the user has left it, and what is wrong with it.
#[derive(Clone, PartialEq)]
struct Draft {
    text: Rc<str>,
    mistake: Option<Rc<ModelError>>,
}

fn draft(store: &Store) -> Draft {
    let text = store.session.state.draft.as_deref().map_or_else(|| store.text.clone(), Rc::from);
    Draft { text, mistake: store.mistake.clone() }
}

/// Applies an edit to the file as it now stands.
fn change(action: fn(String) -> Action, edit: impl FnOnce(&str) -> Result<String, ModelError>) {
    let edited = edit(&super::store::read(draft).text);
    dispatch(edited.map_or_else(|error| Action::Notify(error.to_string()), action));
}

#[component]
pub fn Editor() -> Html {
    let draft = use_store(draft);
    let title = use_store(|store| store.model.title.clone());
    let as_text = use_state_eq(|| false);
    let outline = edit::outline(&draft.text).ok();
    // Text that has to be mended as text stays so, rather than vanish from under the cursor once it is right.
    use_effect_with(outline.is_none(), {
        let as_text = as_text.setter();
        move |&broken| {
            if broken {
                as_text.set(true)
            }
        }
    });
    let mode = |text: bool, name: &'static str| {
        let (pressed, choose) = (text == (*as_text || outline.is_none()), as_text.setter());
        html! {
            <button aria-pressed={pressed.to_string()} disabled={!text && outline.is_none()}
                onclick={move |_| choose.set(text)}>{name}</button>
        }
    };
    let save = {
        let text = draft.text.clone();
        move |_| download(&format!("{}.toml", file_stem(&title)), &text)
    };
    html! {
        <section class="editor" aria-label="Editor">
            <div class="row spread">
                <div class="row" role="group" aria-label="Edit as">{mode(false, "Fields")}{mode(true, "Text")}</div>
                <div class="row"><OpenModel /><button onclick={save}>{"Save file"}</button></div>
            </div>
            if let Some(file) = outline.as_ref().filter(|_| !*as_text) {
                {form::form(&field::Form { draft: &draft, file })}
            } else {
                <text::Text draft={draft.clone()} />
            }
        </section>
    }
}

/// The mistake in the draft, if any, with a way to make a slider of a new name.
#[component]
pub fn Mistake() -> Html {
    let draft = use_store(draft);
    let editing = use_store(|store| store.session.state.editing);
    let Some(mistake) = &draft.mistake else { return html! { <div role="status" /> } };
    let offer = edit::unknown_name(&draft.text, mistake).map(|name| {
        let parameter = Parameter::new(name, 1.0);
        let onclick = move |_| change(Action::Rewrite, |text| edit::set_parameter(text, &parameter));
        html! { <button class="primary" {onclick}>{format!("Make {name} a slider")}</button> }
    });
    let place = if mistake.line > 0 { format!("Line {}: ", mistake.line) } else { String::new() };
    html! {
        <div role="status" class="alert mistake">
            <p>{place}{&mistake.cause}{"."}</p>
            <div class="row">
                {for offer}
                if !editing { <button onclick={|_| dispatch(Action::Editing(true))}>{"Mend it"}</button> }
                <span class="note">{"The last good model is still running."}</span>
            </div>
        </div>
    }
}
