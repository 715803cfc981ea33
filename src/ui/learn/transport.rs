//! Train, pause, step and reset, and the slider through the training history.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{change, learner::View, look};
use crate::ui::{
    parts::{Icon, with_digits},
    store::{Store, read, use_store},
};

#[component]
pub fn Transport() -> Html {
    let view = use_store(|store| store.learner.view.clone());
    let is_out_of_date = use_store(Store::is_out_of_date);
    let (icon, label) = match () {
        () if view.running => (Icon::Pause, "Pause"),
        () if view.refusal.is_some() => (Icon::Play, "Train"),
        () if view.finished || (is_out_of_date && view.has_begun()) => (Icon::Play, "Train again"),
        () if view.has_begun() => (Icon::Play, "Resume"),
        () => (Icon::Play, "Train"),
    };
    let (record, last) = (view.record(), view.steps.len().saturating_sub(1));
    let scrub = move |event: InputEvent| {
        let record = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as usize;
        look(|look| look.record = (record < last).then_some(record));
    };
    let status = status(&view);
    html! {
        <div class="transport">
            <button class="primary train" onclick={|_| toggle_training()}>{icon.html()}{label}</button>
            {Icon::Step.button("One step", can_step(&view), train_one_step)}
            {Icon::Reset.button("Reset training", view.has_begun() || view.finished, || change(Store::begin))}
            <div class="track">
                <input type="range" aria-label="Training history" aria-valuetext={status.clone()} disabled={last == 0 || view.is_restored}
                    min="0" max={last.to_string()} value={record.to_string()}
                    style={format!("--filled: {}", record as f64 / last.max(1) as f64)} oninput={scrub} />
            </div>
            <span class="progress">{status}</span>
        </div>
    }
}

fn can_step(view: &View) -> bool {
    !view.running && !view.finished && view.refusal.is_none()
}

pub fn train_one_step() {
    if read(|store| can_step(&store.learner.view)) {
        change(|store| store.learner.advance(1));
    }
}

pub fn toggle_training() {
    change(|store| if store.learner.view.running { store.learner.pause() } else { store.train() });
}

fn status(view: &View) -> String {
    match view.steps.get(view.record()) {
        None if view.refusal.is_some() => String::new(),
        None => "Preparing…".into(),
        Some(_) if view.record() == 0 => "Untrained".into(),
        Some(step) => format!("Iteration {}, {} s: {}", step.iteration, with_digits(step.seconds, 2), step.stage),
    }
}
