//! The built-in models, to choose from by their pictures.

use std::rc::Rc;

use indexmap::IndexMap;
use yew::prelude::*;

use super::{
    files::OpenModel,
    parts::{Dialog, Icon},
    store::{Action, dispatch, use_app},
};
use crate::model::{Model, gallery};

/// What “New model” begins with.
const STARTER: &str = include_str!("../../www/starter.toml");

#[component]
pub fn Picker() -> Html {
    let app = use_app();
    let is_open = use_state_eq(|| false);
    let show = use_callback(is_open.setter(), |open: bool, is_open| is_open.set(open));
    let close = use_memo(show.clone(), |show| show.reform(|()| false));
    let begin = close.reform(|_| {
        dispatch(Action::Open(STARTER.into()));
        dispatch(Action::Editing(true));
    });
    let title = if app.model.title.is_empty() { "Untitled model" } else { &app.model.title };
    html! {
        <>
            <button class="model" aria-haspopup="dialog" title="Choose a model" onclick={show.reform(|_| true)}>
                <span>{title}</span>{Icon::Open.html()}
            </button>
            if *is_open {
                <Dialog title="Gallery" class="gallery" on_close={&*close}>
                    <div class="row" onchange={close.reform(|_| ())}>
                        <button onclick={begin}>{"New model"}</button>
                        <OpenModel />
                        <span class="note copy">{"This browser has a copy of Lacuna, which works without a network."}</span>
                    </div>
                    <Cards present={title.to_owned()} on_choice={&*close} />
                </Dialog>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct CardsProps {
    /// The title of the model that is open.
    present: String,
    on_choice: Callback<()>,
}

#[component]
fn Cards(props: &CardsProps) -> Html {
    let mut groups = IndexMap::<Rc<str>, Vec<Html>>::new();
    for &(name, text) in gallery::MODELS {
        let Ok(model) = Model::parse(text) else { continue };
        let onclick = props.on_choice.reform(move |_| dispatch(Action::Open(text.into())));
        groups.entry(model.view.group.as_deref().unwrap_or("Other").into()).or_default().push(html! {
            <button class="card" data-model={name} aria-current={(model.title == props.present).to_string()} {onclick}>
                <img src={format!("thumbnails/{name}.webp")} alt="" loading="lazy" />
                <span><b>{model.title}</b><span class="note">{model.description}</span></span>
            </button>
        });
    }
    let sections = groups.into_iter().map(|(group, cards)| {
        html! { <section><h3>{group}</h3><div class="cards">{cards}</div></section> }
    });
    sections.collect()
}
