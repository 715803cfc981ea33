//! The Learn tab.

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use yew::prelude::*;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {}

#[component]
pub fn LearnTab() -> Html {
    html! { <p class="stage note">{"Learning is not in the page yet."}</p> }
}

pub async fn learn(_options: JsValue) -> Result<JsValue, String> {
    Err("learning is not in the page yet".into())
}
