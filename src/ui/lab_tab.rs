//! All of the lab that the page itself holds.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

pub const ROOT: &str = "lab";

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
            <link rel="stylesheet" href="./operators/lab.css" />
            if *failed {
                <p class="alert" role="alert">{"The lab could not be loaded. Check the connection, and reload the page."}</p>
            } else {
                <div id={ROOT} />
            }
        </>
    }
}
