//! The frame around the tabs: the header, the dialogs and the message line.

mod keys;
mod menu;
mod presenting;
mod toast;

use yew::prelude::*;

use self::{keys::Shortcuts, menu::Tools, toast::Toasts};
use super::{
    explore::Explore,
    export::Export,
    gallery::Picker,
    gradient::GradientTab,
    keep::{Saved, Share},
    lab_tab::LabTab,
    learn::LearnTab,
    lesson::{LessonPanel, Library},
    parts::{Dialog, nothing},
    state::Tab,
    store::{Action, Store, dispatch, use_store},
};

/// The dialogs that the header opens.
#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Lessons,
    Share,
    Saved,
    Export,
    Shortcuts,
}

pub fn start() {
    keys::listen();
    presenting::end_with_fullscreen();
    yew::Renderer::<Shell>::new().render();
}

pub fn button(label: &'static str, press: impl Fn() + 'static) -> Html {
    // Not generic, so that the page holds its code once.
    fn element(label: &'static str, onclick: Callback<MouseEvent>) -> Html {
        html! { <button {onclick}>{label}</button> }
    }
    element(label, Callback::from(move |_| press()))
}

#[component]
fn Shell() -> Html {
    let tab = use_store(|store| store.session.state.tab);
    let title = use_store(Store::title);
    use_effect_with(title, |title| gloo_utils::document().set_title(&format!("{title} · Lacuna")));
    let tabs = Tab::ALL.iter().map(|&each| {
        html! {
            <button role="tab" aria-selected={(each == tab).to_string()} tabindex={if each == tab { "0" } else { "-1" }}
                onclick={move |_| dispatch(Action::Tab(each))}>
                {each.name()}
            </button>
        }
    });
    html! {
        <>
            <header class="masthead">
                <h1>{"Lacuna"}</h1>
                <Picker />
                <div class="tabs" role="tablist" onkeydown={keys::between_tabs}>{for tabs}</div>
                <Tools />
            </header>
            <div class="desk">
                <LessonPanel />
                <main>
                    <div role="tabpanel" aria-label="Explore" class="explore" hidden={tab != Tab::Explore}>
                        if tab == Tab::Explore { <Explore /> }
                    </div>
                    <div role="tabpanel" aria-label="Learn" hidden={tab != Tab::Learn}>
                        if tab == Tab::Learn { <LearnTab /> }
                    </div>
                    <div role="tabpanel" aria-label="Gradients" hidden={tab != Tab::Gradients}>
                        if tab == Tab::Gradients { <GradientTab /> }
                    </div>
                    <LabTab open={tab == Tab::Operators} />
                    <Toasts />
                </main>
            </div>
            <OpenPanel />
        </>
    }
}

#[component]
fn OpenPanel() -> Html {
    let on_close = Callback::from(|()| dispatch(Action::Panel(None)));
    let (title, content) = match use_store(|store| store.panel) {
        Some(Panel::Lessons) => ("Lessons", html! { <Library /> }),
        Some(Panel::Share) => ("Share", html! { <Share /> }),
        Some(Panel::Saved) => ("Saved work", html! { <Saved /> }),
        Some(Panel::Shortcuts) => ("Keyboard shortcuts", html! { <Shortcuts /> }),
        Some(Panel::Export) => return html! { <Export {on_close} /> },
        None => return nothing(),
    };
    html! { <Dialog {title} class="panel" {on_close}>{content}</Dialog> }
}
