//! The header, the tabs and the message line.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{
    explore::Explore,
    files,
    gallery::Picker,
    gradient::GradientTab,
    lab_tab::LabTab,
    learn::LearnTab,
    link,
    parts::Icon,
    state::Tab,
    store::{Action, dispatch, use_app, use_store},
};

const NOTICE_MS: u32 = 9000;

#[component]
pub fn Shell() -> Html {
    let app = use_app();
    let (can_undo, can_redo) = use_store(|store| store.history.available());
    let (tab, exporting) = (app.state.tab, use_state(|| false));
    let export = Callback::from({
        let exporting = exporting.setter();
        move |open| exporting.set(open)
    });
    use_effect_with(app.model.title.clone(), |title| gloo_utils::document().set_title(&format!("{title} · Lacuna")));
    use_effect_with((), |()| {
        let options = EventListenerOptions::enable_prevent_default();
        let keys = EventListener::new_with_options(&gloo_utils::window(), "keydown", options, |event| {
            event.dyn_ref().into_iter().for_each(shortcut);
        });
        move || drop(keys)
    });

    let tabs = Tab::ALL.iter().map(|&each| {
        html! {
            <button role="tab" aria-selected={(each == tab).to_string()} onclick={move |_| dispatch(Action::Tab(each))}>
                {each.name()}
            </button>
        }
    });
    html! {
        <>
            <header class="masthead">
                <h1>{"Lacuna"}</h1>
                <Picker />
                <div class="tabs" role="tablist">{for tabs}</div>
                <div class="tools">
                    {Icon::Undo.button("Undo", can_undo, || dispatch(Action::Undo))}
                    {Icon::Redo.button("Redo", can_redo, || dispatch(Action::Redo))}
                    <button onclick={|_| share()}>{"Share"}</button>
                    <button onclick={export.reform(|_| true)}>{"Export"}</button>
                    if *exporting { <super::export::Export on_close={export.reform(|()| false)} /> }
                </div>
            </header>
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
                <Toast />
            </main>
        </>
    }
}

#[component]
fn Toast() -> Html {
    let notice = use_store(|store| store.notice.clone());
    use_effect_with(notice.clone(), |notice| {
        let timeout = notice.as_ref().map(|_| Timeout::new(NOTICE_MS, || dispatch(Action::Dismiss)));
        move || drop(timeout)
    });
    html! {
        <div aria-live="polite">
            if let Some(notice) = notice {
                <div class="toast">{notice}{Icon::Close.button("Dismiss", true, || dispatch(Action::Dismiss))}</div>
            }
        </div>
    }
}

fn share() {
    link::keep();
    spawn_local(async move {
        let copied = files::copy(&link::url()).await;
        let message = if copied {
            "Link copied. It reopens exactly what is on show."
        } else {
            "The link is in the address bar: copy it from there."
        };
        dispatch(Action::Notify(message.into()));
    });
}

fn shortcut(event: &KeyboardEvent) {
    let within = |selector| {
        let target = event.target().and_then(|target| target.dyn_into::<HtmlElement>().ok());
        target.is_some_and(|target| target.closest(selector).is_ok_and(|found| found.is_some()))
    };
    let command = (event.ctrl_key() || event.meta_key()) && (within(".editor") || !within("textarea, [type=text]"));
    let action = match event.key().to_lowercase().as_str() {
        "z" if command && event.shift_key() => Action::Redo,
        "z" if command => Action::Undo,
        "y" if command => Action::Redo,
        " " if within("body")
            && !within("button, [role=button], textarea, select, summary, dialog, input:not([type=range])") =>
        {
            Action::TogglePlay
        }
        _ => return,
    };
    event.prevent_default();
    dispatch(action);
}
