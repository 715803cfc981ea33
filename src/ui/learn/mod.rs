//! The Learn tab: data, a network in training, and the formula that comes of it.

mod comparison;
mod data;
mod fields;
mod formulas;
mod headline;
mod job;
mod kept;
mod ladder;
mod later;
mod learner;
mod loss;
mod shared;
mod switches;
mod table;
mod term;
mod transport;
mod units;
mod unknowns;

use js_sys::{JSON, Number};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use yew::prelude::*;

pub use self::{
    kept::Training,
    learner::{Learner, PATIENCE_SECONDS, Upload},
    shared::Shared,
    switches::tick,
    table::take_table,
    transport::{toggle_training, train_one_step},
};
use self::{later::later, learner::View};
use super::{
    api::field,
    parts::{Choice, Equations},
    store::{self, Action, Store, dispatch, update, use_app, use_store},
};
use crate::{learn::synthetic::Recipe, worker::training::Look};

/// The part of a link that belongs to this tab.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub training: crate::learn::Settings,
    /// A table has use only for the share that is held out.
    pub data: Recipe,
}

/// Training lives in the store, and goes on while another tab is open.
#[component]
pub fn LearnTab() -> Html {
    let job = use_store(Store::wanted_job);
    use_effect_with(job, |_| update(Store::follow_settings));
    html! {
        <>
            <div class="workspace learn">
                <Side />
                <Stage />
            </div>
            <transport::Transport />
        </>
    }
}

#[component]
fn Side() -> Html {
    let app = use_app();
    let on_pick = use_callback((), |pick, ()| dispatch(Action::Blank(pick)));
    html! {
        <div class="side">
            <section class="subject">
                {ladder::dial(&app.model)}
                <h2>{"Equation"}</h2>
                <Equations model={&app.model} {on_pick} />
                {unknowns::networks(&app)}
            </section>
            {unknowns::parameters(&app)}
            <data::Data />
            {switches::switches(&app)}
        </div>
    }
}

#[component]
fn Stage() -> Html {
    let view = use_store(|store| store.learner.view.clone());
    let is_out_of_date = use_store(Store::is_out_of_date) && view.has_begun();
    let figures = view.figures.as_ref().zip(view.overview.as_ref()).map(|(figures, overview)| {
        html! {
            <div class={classes!("results", is_out_of_date.then_some("stale"))}>
                {headline::headline(&view, figures, overview)}
                {later(fields::against_data(&view, &figures.runs, overview))}
                <div class="figures">
                    {for figures.term.as_ref().map(|picture| later(term::pictures(&view, picture)))}
                    {loss::chart(&view, overview)}
                </div>
                {for figures.term.as_ref().map(|picture| term::remarks(&view, picture))}
                <div class="figures wide-last">
                    {later(fields::probe_traces(&figures.runs))}
                    if figures.term.is_some() { {later(html! { <units::Units figures={figures.clone()} /> })} }
                </div>
                {later(formulas::section(&view, figures))}
                {later(comparison::section(&view))}
            </div>
        }
    });
    html! {
        <div class="stage" tabindex="0" role="region" aria-label="Results">
            if is_out_of_date {
                <div class="banner row spread" role="status">
                    <span><b>{"Out of date."}</b>{" The model or the settings have changed since this was trained."}</span>
                    <button onclick={|_| change(Store::train)}>{"Train on the new ones"}</button>
                </div>
            }
            if let Some(cause) = &view.refusal {
                <p class="alert" role="alert"><b>{"Cannot train: "}</b>{cause}</p>
            }
            <table::Preview />
            if figures.is_none() && view.refusal.is_none() { <p class="note">{"Preparing the data…"}</p> }
            {for figures}
        </div>
    }
}

/// Changes this tab's settings.
fn adjust(change: impl FnOnce(&mut Settings)) {
    let mut settings = store::app().state.learn.clone();
    change(&mut settings);
    dispatch(Action::Learn(settings));
}

/// Changes the training or the table, which are saved with the rest of the work.
fn change<T>(act: impl FnOnce(&mut Store) -> T) -> T {
    update(|store| {
        store.touch();
        act(store)
    })
}

fn look(change: impl FnOnce(&mut Look)) {
    update(|store| store.learner.look(change));
}

/// A list for one thing that the figures show, if there is any choice.
fn look_at<'a>(
    label: &'static str,
    names: impl IntoIterator<Item = &'a String>,
    selected: usize,
    set: fn(&mut Look, usize),
) -> Html {
    let options: Vec<AttrValue> = names.into_iter().map(|name| name.clone().into()).collect();
    html! {
        if options.len() > 1 {
            <Choice {label} selected={selected.min(options.len() - 1)} {options} on_change={move |index| look(|look| set(look, index))} />
        }
    }
}

/// `window.lacuna.learn({ data, seed })`
pub async fn learn(options: JsValue) -> Result<JsValue, String> {
    let option = |name: &str| Some(field(&options, name)).filter(|value| !value.is_null_or_undefined());
    let data = option("data").map(|data| data.as_string().ok_or("data must be the text of a table")).transpose()?;
    if let Some(seed) = option("seed") {
        let whole = seed.as_f64().filter(|value| *value >= 0.0 && Number::is_safe_integer(&seed));
        let seed = whole.ok_or("seed must be a whole number, zero or more")?;
        adjust(|settings| settings.training.seed = seed as u64);
    }
    let report = change(|store| {
        match data {
            Some(text) => store.learner.take_table("Given table".into(), text.as_bytes().into()),
            None => store.learner.upload.iter_mut().for_each(|upload| upload.in_use = false),
        }
        store.begin();
        store.train();
        store.learner.report()
    });
    let json = report.await.map_err(|cause| cause.to_string())??;
    JSON::parse(&json).map_err(|_| "the report could not be read".into())
}

impl View {
    /// The entry of the history that is on show.
    fn record(&self) -> usize {
        self.look.record.unwrap_or(usize::MAX).min(self.steps.len().saturating_sub(1))
    }
}
