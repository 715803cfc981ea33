//! The Gradients tab: one derivative of the current model, by six methods.

mod adjoint;
mod examiner;
mod table;

use js_sys::{Array, Reflect};
use wasm_bindgen::JsValue;
use yew::prelude::*;

pub use self::examiner::Examiner;
use super::{
    api::object,
    parts::{Choice, Equations, Slider, Sliders},
    store::{self, Action, App, dispatch, update, use_app, use_store},
};
use crate::{gradient::Method, model::Model, worker::training::Subject};

/// The user's choice if it suits the model, or else the first that does.
fn subject(App { state, model, .. }: &App) -> Option<Subject> {
    let has_network = !model.learn.networks.is_empty();
    let chosen = state.gradient.clone().filter(|subject| match subject {
        Subject::State { of, wrt, .. } => model.state_index(of).is_some() && model.parameter_index(wrt).is_ok(),
        Subject::Loss => has_network,
    });
    chosen.or_else(|| by_index(model, 0, 0, None)).or(has_network.then_some(Subject::Loss))
}

fn by_index(model: &Model, state: usize, parameter: usize, at: Option<f64>) -> Option<Subject> {
    Some(Subject::State {
        of: model.states.get(state)?.name.clone(),
        wrt: model.parameters.get(parameter)?.name.clone(),
        at,
    })
}

#[component]
pub fn GradientTab() -> Html {
    let app = use_app();
    let answers = use_store(|store| store.examiner.answers.clone());
    let subject = subject(&app);
    use_effect_with((app.text.clone(), subject.clone()), |(text, subject)| {
        subject.iter().for_each(|subject| update(|store| store.examiner.follow(text, subject)));
    });
    // A live field's small run can end before the model does. The last known end stands until the next is known.
    let end = use_mut_ref(|| None);
    if let Some(Ok(reference)) = &answers.reference {
        *end.borrow_mut() = Some(reference.end);
    }
    let end = *end.borrow();
    html! {
        <div class="workspace gradients">
            <div class="side">
                <section><h2>{"Equations"}</h2><Equations model={&app.model} /></section>
                if !app.model.parameters.is_empty() { <section><h2>{"Parameters"}</h2><Sliders /></section> }
                {for subject.as_ref().map(|subject| choices(&app.model, subject, end))}
            </div>
            <div class="stage" tabindex="0" role="region" aria-label="Results">
                if let Some(subject) = &subject {
                    {table::methods(&answers, subject)}
                    <adjoint::Adjoint {answers} model={&app.model} />
                } else {
                    <p class="note">{"This model has nothing to differentiate by. Give it a parameter in the editor."}</p>
                }
            </div>
        </div>
    }
}

fn choices(model: &Model, subject: &Subject, end: Option<f64>) -> Html {
    let (state, parameter, at) = match subject {
        Subject::State { of, wrt, at } => (model.state_index(of), model.parameter_index(wrt).unwrap_or(0), *at),
        Subject::Loss => (None, 0, None),
    };
    let measure = if model.space.is_some() { "mean of " } else { "" };
    let states =
        model.states.iter().filter(|_| !model.parameters.is_empty()).map(|state| format!("{measure}{}", state.name));
    let loss = (!model.learn.networks.is_empty()).then(|| "training loss".into());
    let targets: Vec<AttrValue> = states.chain(loss).map(Into::into).collect();
    let parameters: Vec<AttrValue> = model.parameters.iter().map(|each| each.name.clone().into()).collect();
    let choose = |state, parameter, at| {
        dispatch(Action::Gradient(by_index(&store::app().model, state, parameter, at).unwrap_or(Subject::Loss)));
    };
    let time = model.time;
    html! {
        <section>
            <h2>{"Derivative"}</h2>
            <Choice label="Of" selected={state.unwrap_or(targets.len() - 1)} options={targets}
                on_change={move |state| choose(state, parameter, at)} />
            if let Some(state) = state {
                <Choice label="By" selected={parameter} options={parameters} on_change={move |parameter| choose(state, parameter, at)} />
                <Slider label="At time" value={at.or(end).unwrap_or(time.end)} min={time.start + time.span() / 100.0} max={time.end}
                    on_change={move |at| choose(state, parameter, Some(at))} />
            } else {
                <p class="note">{"By every weight, on simulated data. The weights are random, unless the model file holds some."}</p>
            }
        </section>
    }
}

/// `window.lacuna.gradient({ of, wrt })`, or without them the training loss by every weight.
pub async fn gradient(options: JsValue) -> Result<JsValue, String> {
    let option = |name: &str| Reflect::get(&options, &name.into()).ok()?.as_string();
    let subject = match (option("of"), option("wrt")) {
        (Some(of), Some(wrt)) => Subject::State { of, wrt, at: None },
        (None, None) => Subject::Loss,
        _ => return Err("gradient needs both `of` and `wrt`, or neither".into()),
    };
    dispatch(Action::Gradient(subject.clone()));
    let app = store::app();
    if self::subject(&app).as_ref() != Some(&subject) {
        return Err("the model has no such state, parameter or network".into());
    }
    let answers = update(|store| {
        store.examiner.ask(&app.text, &subject);
        store.examiner.answered()
    });
    let answers = answers.await.map_err(|_| "another gradient was asked for")?;
    let reference = answers.reference.as_ref().ok_or("the worker stopped")?.as_ref().map_err(Clone::clone)?;
    let methods = Method::ALL.iter().zip(&answers.outcomes).map(|(method, outcome)| {
        let name = ("method", method.name().into());
        match &**outcome {
            Ok(outcome) => object([
                name,
                ("value", outcome.value.into()),
                ("seconds", outcome.seconds.into()),
                ("bytes", outcome.bytes.into()),
            ]),
            Err(cause) => object([name, ("refused", cause.into())]),
        }
    });
    Ok(object([
        ("finite_difference", reference.finite_difference.into()),
        ("directions", reference.directions.into()),
        ("methods", methods.collect::<Array>().into()),
    ]))
}
