//! A modal dialog, open for as long as it is mounted.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::Icon;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    /// Called for Esc, the close button and a click outside.
    pub on_close: Callback<()>,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Dialog(props: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| {
        let opener = gloo_utils::document().active_element().map(JsCast::unchecked_into::<HtmlElement>);
        let dialog = dialog.cast::<HtmlDialogElement>();
        let _ = dialog.as_ref().map(HtmlDialogElement::show_modal);
        move || {
            dialog.iter().for_each(HtmlDialogElement::close);
            // Word of Esc comes late, and by then the user may have moved on.
            let is_inside = |active: &Element| dialog.as_ref().is_some_and(|dialog| dialog.contains(Some(active)));
            let active = gloo_utils::document().active_element();
            if active.is_none_or(|active| active == *gloo_utils::body() || is_inside(&active)) {
                let _ = opener.map(|opener| opener.focus());
            }
        }
    });
    // The contents fill the dialog, so only a press on its backdrop has the dialog itself as its target.
    let onmousedown = {
        let (dialog, on_close) = (dialog.clone(), props.on_close.clone());
        move |event: MouseEvent| {
            if event.target_dyn_into::<HtmlDialogElement>() == dialog.cast() {
                event.prevent_default();
                on_close.emit(());
            }
        }
    };
    let close = props.on_close.clone();
    html! {
        <dialog ref={dialog} class={props.class.clone()} aria-label={&props.title} {onmousedown}
            onclose={props.on_close.reform(|_| ())}>
            <div>
                <div class="row spread title">
                    <h2>{&props.title}</h2>
                    {Icon::Close.button("Close", true, move || close.emit(()))}
                </div>
                {props.children.clone()}
            </div>
        </dialog>
    }
}
