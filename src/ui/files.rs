//! Files in and out of the page. Nothing leaves the browser.

use gloo_timers::callback::Timeout;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File, HtmlAnchorElement, HtmlInputElement, Url};
use yew::prelude::*;

use super::{
    state::Tab,
    store::{Action, dispatch},
};
use crate::model::Model;

const MOST_MODEL_BYTES: f64 = 16e6;

/// Saves text among the user's downloads.
pub fn download(name: &str, text: &str) {
    download_blob(name, &Blob::new_with_str_sequence(&Array::of1(&text.into())).unwrap_throw());
}

pub fn download_blob(name: &str, blob: &Blob) {
    let url = Url::create_object_url_with_blob(blob).unwrap_throw();
    let anchor: HtmlAnchorElement = gloo_utils::document().create_element("a").unwrap_throw().unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    Timeout::new(60_000, move || drop(Url::revoke_object_url(&url))).forget();
}

/// Puts text on the clipboard, and says whether the browser allowed that.
pub async fn copy(text: &str) -> bool {
    let window = gloo_utils::window();
    window.is_secure_context() && JsFuture::from(window.navigator().clipboard().write_text(text)).await.is_ok()
}

/// A button that opens a model file.
#[component]
pub fn OpenModel() -> Html {
    html! { <ChooseFile label="Open file" kind="Model file" accept=".toml,.txt" on_file={open_model} /> }
}

#[derive(Properties, PartialEq)]
pub struct ChooseProps {
    pub label: AttrValue,
    pub kind: AttrValue,
    pub accept: AttrValue,
    pub on_file: Callback<File>,
}

#[component]
pub fn ChooseFile(props: &ChooseProps) -> Html {
    let input = use_node_ref();
    let onclick = {
        let input = input.clone();
        move |_| input.cast::<HtmlInputElement>().iter().for_each(|input| input.click())
    };
    let onchange = props.on_file.filter_reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let file = input.files().and_then(|files| files.get(0));
        input.set_value("");
        file
    });
    html! {
        <>
            <button {onclick}>{&props.label}</button>
            <input ref={input} type="file" accept={&props.accept} aria-label={&props.kind} hidden=true onchange={move |event| { onchange.emit(event); }} />
        </>
    }
}

pub fn open_model(file: File) {
    spawn_local(async move { read_model(&file).await.map_or_else(|cause| dispatch(Action::Notify(cause)), open) });
}

/// A file with a mistake goes to the editor, where it can be mended.
fn open(text: String) {
    if Model::parse(&text).is_ok() {
        return dispatch(Action::Open(text));
    }
    [Action::Rewrite(text), Action::Tab(Tab::Explore), Action::Editing(true)].into_iter().for_each(dispatch);
}

async fn read_model(file: &File) -> Result<String, String> {
    if file.size() > MOST_MODEL_BYTES {
        return Err(format!("{} is over 16 MB, which is too large for a model file.", file.name()));
    }
    let text = JsFuture::from(file.text()).await.ok().and_then(|text| text.as_string());
    text.ok_or_else(|| format!("{} could not be read. Check that it is still there.", file.name()))
}
