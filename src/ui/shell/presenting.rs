//! Presentation mode: the whole screen, large type, and fewer controls. The rest is in `www/classroom.css`.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::ui::store::{read, update};

#[wasm_bindgen]
extern "C" {
    /// web-sys drops the promise, so that a refusal would be an unhandled error.
    #[wasm_bindgen(catch, js_namespace = ["document", "documentElement"], js_name = requestFullscreen)]
    fn request_fullscreen() -> Result<js_sys::Promise, JsValue>;
}

pub fn toggle() {
    let document = gloo_utils::document();
    let is_on = !read(|store| store.is_presenting);
    set(is_on);
    // A phone or a frame may refuse the whole screen, and the large type serves without it.
    if is_on && document.fullscreen_enabled() {
        if let Ok(request) = request_fullscreen() {
            spawn_local(async { drop(JsFuture::from(request).await) });
        }
    } else if document.fullscreen_element().is_some() {
        document.exit_fullscreen();
    }
}

fn set(is_on: bool) {
    let _ = gloo_utils::document_element().toggle_attribute_with_force("data-presenting", is_on);
    update(|store| store.is_presenting = is_on);
}

pub fn end_with_fullscreen() {
    let listener = EventListener::new(&gloo_utils::document(), "fullscreenchange", |_| {
        if gloo_utils::document().fullscreen_element().is_none() {
            set(false);
        }
    });
    listener.forget();
}
