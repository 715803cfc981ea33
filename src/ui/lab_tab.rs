//! All of the lab that the page itself holds: its place, its loading, and the settings that the two exchange.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use super::store::{Action, dispatch, use_store};

const ROOT: &str = "lab";
/// The attribute of that element through which the settings pass, as JSON.
const SETTINGS: &str = "data-settings";

/// The page and the lab are separate programs, and share only the document.
#[derive(Clone, Copy)]
pub enum Sender {
    Page,
    Lab,
}

impl Sender {
    fn event(self) -> &'static str {
        ["lab-settings-set", "lab-settings-changed"][self as usize]
    }
}

pub fn root() -> Option<Element> {
    gloo_utils::document().get_element_by_id(ROOT)
}

pub fn settings() -> String {
    root().and_then(|root| root.get_attribute(SETTINGS)).unwrap_or_default()
}

/// Tells the other side, if this is news.
pub fn send(sender: Sender, text: &str) {
    if let Some(root) = root().filter(|_| settings() != text) {
        root.set_attribute(SETTINGS, text).unwrap_throw();
        gloo_utils::document().dispatch_event(&Event::new(sender.event()).unwrap_throw()).unwrap_throw();
    }
}

pub fn listen(sender: Sender, hear: impl Fn(String) + 'static) -> EventListener {
    EventListener::new(&gloo_utils::document(), sender.event(), move |_| hear(settings()))
}

/// Runs once `lab.js` has defined `wasm_bindgen`, which finds the module beside that script.
const START: &str = "wasm_bindgen()
    .catch(() => document.querySelector('script[src$=\"/lab.js\"]').dispatchEvent(new Event('error')))";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub open: bool,
}

/// Once opened it stays mounted, so that training goes on behind the other tabs.
#[component]
pub fn LabTab(props: &Props) -> Html {
    let opened = use_mut_ref(|| false);
    *opened.borrow_mut() |= props.open;
    html! {
        <div role="tabpanel" aria-label="Operators" hidden={!props.open}>
            if *opened.borrow() { <Loader /> }
        </div>
    }
}

#[component]
fn Loader() -> Html {
    let failed = use_state_eq(|| false);
    let fail = failed.setter();
    let text = use_store(|store| store.session.state.lab.clone());
    use_effect_with(text, |text| send(Sender::Page, text));
    use_effect_with((), |()| {
        let listener = listen(Sender::Lab, |text| dispatch(Action::Lab(text)));
        move || drop(listener)
    });
    use_effect_with((), move |()| {
        let script = || gloo_utils::document().create_element("script").unwrap_throw();
        let glue = script();
        glue.set_attribute("src", &crate::worker::address("lab.js")).unwrap_throw();
        let listeners = [
            EventListener::new(&glue, "error", move |_| fail.set(true)),
            EventListener::once(&glue, "load", move |_| {
                let start = script();
                start.set_text_content(Some(START));
                gloo_utils::body().append_child(&start).unwrap_throw();
            }),
        ];
        gloo_utils::body().append_child(&glue).unwrap_throw();
        move || drop(listeners)
    });
    html! {
        <>
            <link rel="stylesheet" href={crate::worker::address("lab.css")} />
            if *failed {
                <p class="alert" role="alert">{"The lab could not be loaded. Check the connection, and reload the page."}</p>
            } else {
                <div id={ROOT} />
            }
        </>
    }
}
