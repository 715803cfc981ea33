//! The header's buttons. On a phone, all but Undo fold into the menu.

use yew::prelude::*;

use super::{Panel, button, presenting};
use crate::ui::{
    embedding::is_embedded,
    files::OpenFile,
    keep::{link, save_project},
    parts::Icon,
    store::{Action, dispatch, read, use_store},
};

fn show(panel: Panel) -> impl Fn() {
    move || dispatch(Action::Panel(Some(panel)))
}

fn open_own_tab() {
    let _ = read(link::url).map(|url| gloo_utils::window().open_with_url_and_target_and_features(&url, "", "noopener"));
}

#[component]
pub fn Tools() -> Html {
    let ((can_undo, can_redo), is_presenting) = use_store(|store| (store.history.available(), store.is_presenting));
    let frequent = || html! { <>{button("Lessons", show(Panel::Lessons))}{button("Share", show(Panel::Share))}</> };
    let close = |_| {
        let menu = gloo_utils::document().get_element_by_id("menu");
        let _ = menu.map(|menu| wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(menu).hide_popover());
    };
    html! {
        <div class="tools">
            {Icon::Undo.button("Undo", can_undo, || dispatch(Action::Undo))}
            <div class="wide">{Icon::Redo.button("Redo", can_redo, || dispatch(Action::Redo))}{frequent()}</div>

            <button class="icon-button" popovertarget="menu" aria-label="Menu" title="Menu">{Icon::Menu.html()}</button>
            <div id="menu" popover="auto" onclick={close}>
                <div class="narrow">
                    {frequent()}
                    <button disabled={!can_redo} onclick={|_| dispatch(Action::Redo)}>{"Redo"}</button>
                </div>
                {if is_embedded() { button("Open in its own tab", open_own_tab) } else { button("Saved work", show(Panel::Saved)) }}
                <OpenFile />
                {button("Save project file", save_project)}
                {button("Export", show(Panel::Export))}
                {button(if is_presenting { "Stop presenting" } else { "Present" }, presenting::toggle)}
                {button("Keyboard shortcuts", show(Panel::Shortcuts))}
            </div>
        </div>
    }
}
