//! The built-in models, to choose from by their pictures.

use std::rc::Rc;

use indexmap::IndexMap;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{
    files::OpenModel,
    parts::Icon,
    store::{Action, dispatch, use_app},
};
use crate::model::{Model, gallery};

/// What “New model” begins with.
const STARTER: &str = include_str!("../../www/starter.toml");

#[component]
pub fn Picker() -> Html {
    let app = use_app();
    let dialog = use_node_ref();
    // The cards, and so their pictures, are loaded when the gallery is first opened.
    let seen = use_state_eq(|| false);
    let open = {
        let (dialog, seen) = (dialog.clone(), seen.setter());
        move |_| {
            seen.set(true);
            let _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
        }
    };
    let close = use_callback(dialog.clone(), |(), dialog| {
        dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close);
    });
    let outside = {
        let (dialog, close) = (dialog.clone(), close.clone());
        move |event: MouseEvent| {
            if event.target_dyn_into::<HtmlDialogElement>() == dialog.cast() {
                close.emit(());
            }
        }
    };
    let begin = close.reform(|_| {
        dispatch(Action::Open(STARTER.into()));
        dispatch(Action::Editing(true));
    });
    let title = if app.model.title.is_empty() { "Untitled model" } else { &app.model.title };
    html! {
        <>
            <button class="model" aria-haspopup="dialog" title="Choose a model" onclick={open}>
                <span>{title}</span>{Icon::Open.html()}
            </button>
            <dialog ref={dialog} class="gallery" aria-label="Gallery" onclick={outside}>
                <div>
                    <div class="row spread">
                        <div class="row" onchange={close.reform(|_| ())}>
                            <button onclick={begin}>{"New model"}</button>
                            <OpenModel />
                        </div>
                        {Icon::Close.button("Close", true, { let close = close.clone(); move || close.emit(()) })}
                    </div>
                    if *seen { <Cards on_choice={close} /> }
                </div>
            </dialog>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CardsProps {
    on_choice: Callback<()>,
}

#[component]
fn Cards(props: &CardsProps) -> Html {
    let mut groups = IndexMap::<Rc<str>, Vec<Html>>::new();
    for &(name, text) in gallery::MODELS {
        let Ok(model) = Model::parse(text) else { continue };
        let onclick = props.on_choice.reform(move |_| dispatch(Action::Open(text.into())));
        groups.entry(model.view.group.as_deref().unwrap_or("Other").into()).or_default().push(html! {
            <button class="card" data-model={name} {onclick}>
                <img src={format!("thumbnails/{name}.webp")} alt="" loading="lazy" />
                <span><b>{model.title}</b><span class="note">{model.description}</span></span>
            </button>
        });
    }
    let sections = groups.into_iter().map(|(group, cards)| {
        html! { <section><h2>{group}</h2><div class="cards">{cards}</div></section> }
    });
    sections.collect()
}
