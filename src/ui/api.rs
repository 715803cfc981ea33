//! `window.lacuna`, and the same calls by `postMessage` for a page that embeds this one.

use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use web_sys::{MessageEvent, Window};

use super::{
    embedding::is_embedded,
    gradient,
    keep::link,
    learn,
    player::Outcome,
    state::Tab,
    store::{self, Action, Store},
};

const CALLS: [&str; 8] = ["open", "set", "seek", "simulate", "learn", "gradient", "link", "status"];

pub fn install() {
    let calls = CALLS.map(|name| {
        let function = Closure::<dyn Fn(JsValue, JsValue) -> Promise>::new(move |first, second| {
            future_to_promise(async move {
                call(name, first, second).await.map_err(|cause| js_sys::Error::new(&cause).into())
            })
        });
        (name, function.into_js_value())
    });
    let window = gloo_utils::window();
    Reflect::set(&window, &"lacuna".into(), &object(calls)).unwrap_throw();
    EventListener::new(&window, "message", |event| spawn_local(answer(event.clone().unchecked_into()))).forget();
}

async fn call(name: &str, first: JsValue, second: JsValue) -> Result<JsValue, String> {
    let text = |value: &JsValue| value.as_string().ok_or_else(|| format!("{name} needs a string"));
    let number = |value: &JsValue| value.as_f64().ok_or_else(|| format!("{name} needs a number"));
    match name {
        // A script is likely to time what follows, so these two wait for the fast solver.
        "open" => {
            store::update(Store::use_fast_solver);
            show(Action::Open(text(&first)?)).await
        }
        "set" => show(Action::Set(text(&first)?, number(&second)?)).await,
        "seek" => show(Action::Seek(number(&first)?)).await,
        "simulate" => {
            store::update(Store::use_fast_solver);
            let run = awaited(store::update(|store| store.player.simulate(&store.text))).await?;
            Ok(object([("seconds", run.seconds.into()), ("csv", run.csv.into())]))
        }
        "learn" => {
            store::dispatch(Action::Tab(Tab::Learn));
            learn::learn(first).await
        }
        "gradient" => {
            store::dispatch(Action::Tab(Tab::Gradients));
            gradient::gradient(first).await
        }
        "link" => store::read(link::url).map(Into::into),
        "status" => Ok(status()),
        _ => Err(format!("there is no call “{name}”; there are {}", CALLS.join(", "))),
    }
}

/// Acts, and waits until the result is drawn.
async fn show(action: Action) -> Result<JsValue, String> {
    let shown = awaited(store::update(|store| store.act(action).map(|()| store.player.shown()))?).await;
    // Such a model is sound, but has no solution to show until it has learned from data.
    if store::read(|store| store.model.unknown_term().is_none()) {
        shown?;
    }
    // Components draw before the next task.
    TimeoutFuture::new(0).await;
    Ok(JsValue::UNDEFINED)
}

async fn awaited<T>(outcome: Outcome<T>) -> Result<T, String> {
    outcome.await.unwrap_or_else(|_| Err("the solver stopped before it had finished".into()))
}

fn status() -> JsValue {
    store::read(|store| {
        let scene = store.player.scene.as_deref();
        let parameters = store.model.parameters.iter().map(|each| (each.name.as_str(), each.value.into()));
        object([
            ("title", store.model.title.as_str().into()),
            ("time", scene.map(|scene| scene.time).into()),
            ("end", store.base.time.end.into()),
            ("exact", scene.is_some_and(|scene| scene.exact).into()),
            ("playing", store.session.playback.playing.into()),
            ("parameters", object(parameters)),
            ("failure", scene.and_then(|scene| Some(scene.failure.as_ref()?.message.as_str())).into()),
            ("frames", (store.player.frames as f64).into()),
            ("timeline_bytes", scene.map_or(0, |scene| scene.timeline_bytes).into()),
        ])
    })
}

/// Answers `{ id, call, args }` from the embedding page with `{ id, result }` or `{ id, error }`.
async fn answer(event: MessageEvent) {
    let field = |name: &str| field(&event.data(), name);
    let parent = gloo_utils::window().parent().ok().flatten().filter(|_| is_embedded());
    let embedder = parent.filter(|parent: &Window| event.source().is_some_and(|source| Object::is(&source, parent)));
    let (Some(embedder), Some(name)) = (embedder, field("call").as_string()) else { return };
    let arguments: Array = field("args").dyn_into().unwrap_or_default();
    let outcome = match call(&name, arguments.get(0), arguments.get(1)).await {
        Ok(result) => ("result", result),
        Err(cause) => ("error", cause.into()),
    };
    // A sandboxed page or a local file has no origin to name.
    let origin = Some(event.origin()).filter(|origin| origin.contains("://") && origin != "file://");
    let _ = embedder.post_message(&object([("id", field("id")), outcome]), origin.as_deref().unwrap_or("*"));
}

pub(super) fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub(super) fn object<'a>(entries: impl IntoIterator<Item = (&'a str, JsValue)>) -> JsValue {
    let entries: Array = entries.into_iter().map(|(key, value)| Array::of2(&key.into(), &value)).collect();
    Object::from_entries(&entries).unwrap_throw().into()
}
