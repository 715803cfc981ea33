//! Links. `#v1=…` is the session as deflated JSON; `#model=NAME` is a gallery model.
//!
//! All of it follows the `#`, which a browser never sends to a server.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use gloo_events::EventListener;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};
use wasm_bindgen::{JsValue, UnwrapThrowExt};

use super::{
    state::Session,
    store::{self, Action, dispatch},
};
use crate::model::gallery;

const MOST_BYTES: usize = 32 << 20;
const DAMAGED: &str = "This link is damaged, perhaps cut short when it was copied. Ask for it again.";

/// A URL that reopens what is on show.
pub fn url() -> String {
    let json = store::read(|store| serde_json::to_vec(&store.session)).unwrap_throw();
    let address = gloo_utils::window().location().href().unwrap_throw();
    let page = address.split('#').next().unwrap_or_default();
    format!("{page}#v1={}", URL_SAFE_NO_PAD.encode(compress_to_vec(&json, 3)))
}

/// Writes the session into the address bar, so that a reload loses nothing.
pub fn keep() {
    // Browsers refuse an address of many megabytes; Share and Save still work then.
    let _ = gloo_utils::history().replace_state_with_url(&JsValue::NULL, "", Some(&url()));
}

/// Opens what the address holds, now and whenever it changes.
pub fn follow_address() {
    let follow = || {
        let fragment = gloo_utils::window().location().hash().unwrap_throw();
        if let Some(fragment) = fragment.strip_prefix('#') {
            dispatch(opening(fragment).unwrap_or_else(Action::Notify));
        }
    };
    follow();
    EventListener::new(&gloo_utils::window(), "hashchange", move |_| follow()).forget();
}

fn opening(fragment: &str) -> Result<Action, String> {
    match fragment.split_once('=') {
        Some(("v1", packed)) => unpack(packed).map(Action::Restore).ok_or_else(|| DAMAGED.into()),
        Some(("model", name)) => gallery::text(name)
            .map(|text| Action::Open(text.into()))
            .ok_or_else(|| format!("The gallery has no model called “{name}”. Choose one from the list at the top.")),
        Some((version, _)) if version.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok()) => {
            Err(format!("This link is in format {version}, from a newer Lacuna. Open it there."))
        }
        _ => Err(DAMAGED.into()),
    }
}

fn unpack(packed: &str) -> Option<Session> {
    let json = decompress_to_vec_with_limit(&URL_SAFE_NO_PAD.decode(packed).ok()?, MOST_BYTES).ok()?;
    serde_json::from_slice(&json).ok()
}
