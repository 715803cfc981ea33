//! Files in and out of the page. Nothing leaves the browser.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, DataTransfer, File, HtmlAnchorElement, HtmlInputElement, Url};
use yew::prelude::*;

use super::{
    keep::{self, MOST_JSON_BYTES, PROJECT_ENDING},
    learn,
    lesson::{self, Course},
    state::Tab,
    store::{Action, dispatch, update},
};
use crate::{data::MAX_BYTES, lesson::MOST_BYTES, model::Model};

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
    html! { <ChooseFile label="Open file" kind="Model file" accept=".toml,.txt" on_file={|file| open(file, Kind::Model)} /> }
}

/// A button that opens a file of any kind.
#[component]
pub fn OpenFile() -> Html {
    let accept = ".lacuna,.md,.toml,.csv,.tsv,.txt,.dat";
    html! { <ChooseFile label="Open a file…" kind="Project, lesson, model or table" {accept} on_file={open_any} /> }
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

fn files_of(event: &Event) -> Option<DataTransfer> {
    event.dyn_ref::<DragEvent>()?.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))
}

/// Has the whole page take a dropped file.
pub fn accept_drops() {
    for kind in ["dragover", "dragleave", "drop"] {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo_utils::window(), kind, options, move |event| {
            let Some(transfer) = files_of(event) else { return };
            event.prevent_default();
            let _ = gloo_utils::body().toggle_attribute_with_force("data-dropping", kind == "dragover");
            transfer.files().and_then(|files| files.get(0)).filter(|_| kind == "drop").into_iter().for_each(open_any);
        });
        listener.forget();
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Model,
    Lesson,
    Project,
    Table,
}

/// A file's ending says what it is. Anything unknown is tried as a table.
fn open_any(file: File) {
    let name = file.name().to_lowercase();
    // Some editors add this to whatever they save.
    let name = name.trim_end_matches(".txt");
    let kinds = [(".toml", Kind::Model), (".md", Kind::Lesson), (PROJECT_ENDING, Kind::Project)];
    open(file, kinds.iter().find(|(ending, _)| name.ends_with(ending)).map_or(Kind::Table, |&(_, kind)| kind));
}

pub fn open_table(file: File) {
    open(file, Kind::Table);
}

fn open(file: File, kind: Kind) {
    dispatch(Action::Panel(None));
    spawn_local(async move { read(file, kind).await.unwrap_or_else(|cause| dispatch(Action::Notify(cause))) });
}

async fn read(file: File, kind: Kind) -> Result<(), String> {
    let name = file.name();
    let (megabytes, advice) = match kind {
        Kind::Model => (16, ", which is too large for a model file"),
        Kind::Lesson => (MOST_BYTES / 1_000_000, ", which is too large for a lesson"),
        Kind::Project => ((MAX_BYTES + MOST_JSON_BYTES) >> 20, ", which is too large for a project"),
        Kind::Table => (MAX_BYTES >> 20, ". Thin or average its rows"),
    };
    if file.size() > (megabytes << 20) as f64 {
        return Err(format!("{name} is over {megabytes} MB{advice}."));
    }
    let reading = if matches!(kind, Kind::Model | Kind::Lesson) { file.text() } else { file.array_buffer() };
    let content = JsFuture::from(reading).await;
    let content = content.map_err(|_| format!("{name} could not be read. Check that it is still there."))?;
    let text = content.as_string().unwrap_or_default();
    match kind {
        Kind::Model => open_model(text),
        Kind::Lesson => update(|store| lesson::open(store, Course::new(text.replace("\r\n", "\n"))))?,
        Kind::Project => keep::open_project(&name, &Uint8Array::new(&content)),
        Kind::Table => learn::take_table(name, Uint8Array::new(&content)),
    }
    Ok(())
}

/// A file with a mistake goes to the editor, where it can be mended.
fn open_model(text: String) {
    if Model::parse(&text).is_ok() {
        return dispatch(Action::Open(text));
    }
    [Action::Rewrite(text), Action::Tab(Tab::Explore), Action::Editing(true)].into_iter().for_each(dispatch);
}
