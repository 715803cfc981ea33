//! What is to be learned: the networks and their inputs, and the parameters to fit. All of it is in the model file.

use indexmap::IndexSet;
use yew::prelude::*;

use super::switches::tick;
use crate::{
    model::{
        ModelError, Network,
        edit::{self, Value},
    },
    ui::{
        parts::{Icon, Slider, Sliders, Symbol},
        store::{self, Action, App, dispatch},
    },
};

pub fn networks(app: &App) -> Html {
    let model = &app.model;
    let rows = model.learn.networks.iter().enumerate().map(|(index, network)| {
        let offered: IndexSet<&String> = model.states.iter().map(|state| &state.name).chain(&network.inputs).collect();
        let inputs = offered.iter().map(|&name| {
            let is_read = network.inputs.contains(name);
            let others: Vec<String> = offered.iter().filter(|&&each| network.inputs.contains(each) != (each == name)).map(|&each| each.clone()).collect();
            let is_last = others.is_empty();
            html! {
                <button class="chip" aria-label={format!("Input {name}")} aria-pressed={is_read.to_string()} disabled={is_last}
                    onclick={move |_| rewrite(|text| set_inputs(text, index, &others))}><Symbol name={name.clone()} /></button>
            }
        });
        let outputs = network.outputs.iter().enumerate().map(|(index, name)| html! { <>if index > 0 { {", "} }<Symbol name={name.clone()} /></> });
        let remove = move || rewrite(|text| edit::remove(text, &["learn", "networks", &index.to_string()]));
        html! {
            <div class="network">
                <div class="row"><span>{"Learn "}{for outputs}{" from"}</span>{for inputs}</div>
                if has_formulas(app, network) { {Icon::Close.button(format!("Do not learn {}", network.outputs.join(", ")), true, remove)} }
            </div>
        }
    });
    let hint = if model.learn.networks.is_empty() {
        "Click any part of the equation to blank it out."
    } else {
        "Or click another part of the equation."
    };
    html! { <>{for rows}<p class="note">{hint}</p></> }
}

fn has_formulas(app: &App, network: &Network) -> bool {
    network.outputs.iter().all(|name| app.model.terms.iter().any(|term| term.name == *name))
}

fn set_inputs(text: &str, network: usize, inputs: &[String]) -> Result<String, ModelError> {
    let path = |key| ["learn".to_owned(), "networks".into(), network.to_string(), String::from(key)];
    edit::set(&edit::remove(text, &path("trained"))?, &path("inputs"), Value::from_iter(inputs))
}

pub fn parameters(app: &App) -> Html {
    let (parameters, learn) = (&app.model.parameters, &app.model.learn);
    let ticks = parameters.iter().map(|parameter| {
        let name = parameter.name.clone();
        tick(
            html! { <span role="img" aria-label={name.clone()}><Symbol name={name.clone()} /></span> },
            learn.parameters.contains(&name),
            move |on| rewrite(|text| set_fitted(text, &name, on)),
        )
    });
    let starts = parameters.iter().filter(|parameter| learn.parameters.contains(&parameter.name)).map(|parameter| {
        let name = parameter.name.clone();
        html! {
            <Slider label={format!("{name} starts at")} value={learn.start.get(&name).copied().unwrap_or(parameter.value)}
                min={parameter.min} max={parameter.max} log={parameter.log}
                on_change={move |value: f64| rewrite(|text| edit::set(text, &["learn", "start", &name], value))} />
        }
    });
    html! {
        if !parameters.is_empty() {
            <section>
                <h2>{"Parameters"}</h2>
                <Sliders />
                <div class="row" role="group" aria-label="Parameters to fit"><span>{"Fit"}</span>{for ticks}</div>
                if !learn.parameters.is_empty() {
                    <details class="fold"><summary>{"Starting values"}</summary>{for starts}</details>
                }
            </section>
        }
    }
}

fn set_fitted(text: &str, name: &str, is_fitted: bool) -> Result<String, ModelError> {
    let learn = &store::app().model.learn;
    let fitted =
        learn.parameters.iter().map(String::as_str).filter(|&each| each != name).chain(is_fitted.then_some(name));
    let text = edit::set(text, &["learn", "parameters"], Value::from_iter(fitted))?;
    if learn.start.contains_key(name) { edit::remove(&text, &["learn", "start", name]) } else { Ok(text) }
}

fn rewrite(edit: impl FnOnce(&str) -> Result<String, ModelError>) {
    dispatch(edit(&store::app().text).map_or_else(|cause| Action::Notify(cause.to_string()), Action::Rewrite));
}
