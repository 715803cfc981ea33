//! The dialog that saves the whole view: as a picture, as a video, or as numbers.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::{
    parts::{
        Choice, Dialog, number,
        saving::{Saver, file_stem, use_saver},
    },
    state::Tab,
    store::{self, Store},
};
use crate::worker::exporter::{Numbers, Run};

const VIDEO_SECONDS: [u32; 5] = [2, 5, 10, 20, 60];

#[derive(Properties, PartialEq)]
pub struct Props {
    pub on_close: Callback<()>,
}

/// The run as far as it has got, and its present moment.
fn runs(store: &Store) -> Option<[Run; 2]> {
    let (scene, playback, span) = (store.player.scene.as_ref()?, &store.session.playback, store.base.time);
    let end = if span.live { playback.reached.max(span.end) } else { span.end };
    let to = scene.failure.as_ref().map_or(end, |failure| failure.time.min(end));
    let (model, edits) = (store.session.state.model.clone(), playback.edits.to_vec());
    let whole = Run { model, edits, from: span.start, to, every: Run::spacing(&store.base, to) };
    let now = Run { from: playback.time.min(to), to: playback.time.min(to), ..whole.clone() };
    Some([whole, now])
}

#[component]
pub fn Export(props: &Props) -> Html {
    let app = store::app();
    let runs = use_memo((), |()| store::read(runs).filter(|_| app.state.tab == Tab::Explore));
    let (length, stretch, saver, screen) = (use_state(|| 2), use_state(|| 0), use_saver(), use_node_ref());
    let stem = file_stem(&app.model.title);
    let view = format!("{stem}-{}.png", app.state.tab.name().to_lowercase());
    html! {
        <Dialog title="Export" class="export" on_close={&props.on_close}>
            {offer("Picture", "All of this view. Each figure has a button of its own, for a sharper PNG, an SVG or its numbers.".into(),
                saver.script_button("PNG", view, ("picture.js", "ofView"), Vec::new))}
            if let Some(runs) = &*runs {
                {video(&runs[0], &stem, &saver, length, &screen)}
                {numbers(runs, &stem, &saver, stretch)}
            }
            <div ref={screen} class="screen" />
            {saver.status()}
        </Dialog>
    }
}

fn offer(title: &'static str, note: String, controls: Html) -> Html {
    html! { <section><h3>{title}</h3><p class="note">{note}</p><div class="row">{controls}</div></section> }
}

fn choice(label: &'static str, options: Vec<AttrValue>, chosen: UseStateHandle<usize>) -> Html {
    html! { <Choice {label} {options} selected={*chosen} on_change={move |index| chosen.set(index)} /> }
}

fn video(run: &Run, stem: &str, saver: &Saver, length: UseStateHandle<usize>, screen: &NodeRef) -> Html {
    let (from, to, seconds, screen) = (run.from, run.to, VIDEO_SECONDS[*length], screen.clone());
    let arguments = move || vec![JsValue::from(screen.get()), from.into(), to.into(), seconds.into()];
    let controls = [
        saver.script_button("Record", format!("{stem}."), ("video.js", "record"), arguments),
        choice("Length", VIDEO_SECONDS.map(|seconds| format!("{seconds} s").into()).to_vec(), length),
    ];
    offer("Video", format!("The figures from t = {} to {}.", number(from), number(to)), controls.into_iter().collect())
}

fn numbers(runs: &[Run; 2], stem: &str, saver: &Saver, stretch: UseStateHandle<usize>) -> Html {
    let ([whole, now], run) = (runs, runs[*stretch].clone());
    let times = [
        format!("t = {} to {}, every {}", number(whole.from), number(whole.to), number(whole.every)),
        format!("t = {} only", number(now.to)),
    ];
    let controls = [
        saver.number_buttons(stem, move || Numbers::Run(run.clone())),
        choice("Times", times.map(AttrValue::from).to_vec(), stretch),
    ];
    offer("Data", "Every state, simulated with your strokes and slider changes.".into(), controls.into_iter().collect())
}
