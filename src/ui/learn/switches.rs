//! How to train: two recipes, and every switch folded away.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::adjust;
use crate::{
    gradient::Method,
    learn::{DEFAULT_HIDDEN, Initialisation, Optimiser, Settings, Strategy},
    network::Activation,
    ui::{
        parts::{Choice, Slider, number},
        store::{App, Store},
    },
};

const LIMITS: [Option<usize>; 6] = [None, Some(10), Some(100), Some(300), Some(1000), Some(10_000)];
const GRADIENTS: [Option<Method>; 7] = {
    let [a, b, c, d, e, f] = Method::ALL;
    [None, Some(a), Some(b), Some(c), Some(d), Some(e), Some(f)]
};

pub fn switches(app: &App) -> Html {
    let now = &app.state.learn.training;
    let recipe = |label: &'static str, title: &'static str, recipe: Settings| {
        let recipe = Settings { seed: now.seed, ..recipe };
        let pressed = recipe == *now;
        let onclick = move |_| {
            set(|settings| settings.clone_from(&recipe));
            super::change(Store::train);
        };
        html! { <button aria-pressed={pressed.to_string()} {title} {onclick}>{label}</button> }
    };
    let has_networks = !app.model.learn.networks.is_empty();
    let limit = |limit: Option<usize>| limit.map_or("Automatic".into(), |limit| limit.to_string());
    html! {
        <section class="settings">
            <h2>{"Training"}</h2>
            <div class="pair">
                {recipe("Default recipe", "Picks the methods for you", Settings::default())}
                {recipe("Tutorial's recipe", "Raw inputs, and 100 epochs of Adam at 0.01", Settings::tutorial())}
            </div>
            <details class="fold">
                <summary>{"Settings"}</summary>
                if has_networks { {network(app, now)} }
                {choice("Strategy", &Strategy::ALL, now.strategy, Strategy::name, |settings, each| settings.strategy = each)}
                {choice("Optimiser", &Optimiser::ALL, now.optimiser, Optimiser::name, |settings, each| settings.optimiser = each)}
                if now.optimiser == Optimiser::Adam {
                    <Slider label="Learning rate" value={now.learning_rate} min={1e-5} max={10.0} log=true
                        on_change={|rate| set(|settings| settings.learning_rate = rate)} />
                }
                if now.optimiser != Optimiser::LevenbergMarquardt {
                    {choice("Gradient", &GRADIENTS, now.gradient, |method| method.map_or("Automatic", Method::name), |settings, each| settings.gradient = each)}
                }
                {choice("Iterations", &LIMITS, now.iterations, limit, |settings, each| settings.iterations = each)}
                {tick("Stop before fitting the noise", now.regularise, |on| set(|settings| settings.regularise = on))}
                <Slider label="Seed" value={now.seed as f64} min={0.0} max={99.0} step={1.0}
                    on_change={|seed: f64| set(|settings| settings.seed = seed as u64)} />
            </details>
        </section>
    }
}

fn network(app: &App, now: &Settings) -> Html {
    let networks = &app.model.learn.networks;
    let hidden = now.hidden.as_deref().or(networks[0].hidden.as_deref()).unwrap_or(&DEFAULT_HIDDEN);
    let (width, depth) = (hidden.first().copied().unwrap_or(DEFAULT_HIDDEN[0]), hidden.len());
    let shape = |width: usize, depth: usize| set(|settings| settings.hidden = Some(vec![width; depth]));
    let outputs: Vec<&String> = networks.iter().flat_map(|network| &network.outputs).collect();
    let guesses = outputs.iter().enumerate().map(|(index, name)| {
        let count = outputs.len();
        let onchange = move |event: Event| {
            set(|settings| {
                settings.guess.resize(count, "0".into());
                settings.guess[index] = event.target_unchecked_into::<HtmlInputElement>().value();
            });
        };
        html! {
            <label class="choice">
                <span>{format!("Guess for {name}")}</span>
                <input type="text" spellcheck="false" placeholder="a formula" value={now.guess.get(index).cloned().unwrap_or_default()} {onchange} />
            </label>
        }
    });
    html! {
        <>
            <Slider label="Width" value={width as f64} min={1.0} max={128.0} step={1.0} on_change={move |width: f64| shape(width as usize, depth)} />
            <Slider label="Depth" value={depth as f64} min={0.0} max={4.0} step={1.0} on_change={move |depth: f64| shape(width, depth as usize)} />
            {choice("Activation", &Activation::ALL, now.activation, Activation::name, |settings, each| settings.activation = each)}
            {tick("Normalise inputs", now.normalise, |on| set(|settings| settings.normalise = on))}
            {choice("First weights", &Initialisation::ALL, now.initialisation, Initialisation::name, |settings, each| settings.initialisation = each)}
            if now.initialisation == Initialisation::Guess { {for guesses} }
        </>
    }
}

fn set(change: impl FnOnce(&mut Settings)) {
    adjust(|settings| change(&mut settings.training));
}

fn choice<T: Copy + PartialEq, Name: Into<AttrValue>>(
    label: &'static str,
    all: &'static [T],
    now: T,
    name: impl Fn(T) -> Name,
    put: fn(&mut Settings, T),
) -> Html {
    let options: Vec<AttrValue> = all.iter().map(|&each| name(each).into()).collect();
    let selected = all.iter().position(|&each| each == now).unwrap_or(0);
    html! { <Choice {label} {options} {selected} on_change={move |index: usize| set(|settings| put(settings, all[index]))} /> }
}

pub fn tick(label: impl Into<Html>, checked: bool, change: impl Fn(bool) + 'static) -> Html {
    let onchange = move |event: Event| change(event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="tick"><input type="checkbox" {checked} {onchange} />{Into::<Html>::into(label)}</label> }
}

/// A few words for a legend: how these settings differ from the default.
pub fn describe(settings: &Settings) -> String {
    let usual = Settings::default();
    if *settings == (Settings { seed: settings.seed, ..Settings::tutorial() }) {
        return "tutorial's recipe".into();
    }
    let widths = |hidden: &Vec<usize>| format!("{} × {} units", hidden.len(), hidden.first().unwrap_or(&0));
    let differences = [
        settings.hidden.as_ref().map(widths),
        (settings.activation != usual.activation).then(|| settings.activation.name().into()),
        (!settings.normalise).then(|| "raw inputs".into()),
        (settings.initialisation != usual.initialisation)
            .then(|| format!("{} start", settings.initialisation.name().to_lowercase())),
        (settings.strategy != usual.strategy).then(|| settings.strategy.name().to_lowercase()),
        (settings.optimiser != usual.optimiser).then(|| settings.optimiser.name().into()),
        (settings.optimiser == Optimiser::Adam).then(|| format!("rate {}", number(settings.learning_rate))),
        settings.gradient.map(|method| method.name().into()),
        (!settings.regularise).then(|| "no stopping".into()),
        settings.iterations.map(|limit| format!("{limit} iterations")),
        (settings.seed != usual.seed).then(|| format!("seed {}", settings.seed)),
    ];
    let words: Vec<String> = differences.into_iter().flatten().collect();
    if words.is_empty() { "default".into() } else { words.join(", ") }
}
