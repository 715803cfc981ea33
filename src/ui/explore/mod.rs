//! The Explore tab: equations and sliders beside views that follow the model.

mod brush;
mod fields;
mod grid;
mod mass;
mod stability;
mod traces;
mod transport;

use yew::prelude::*;

use self::{
    brush::{Brush, BrushControls},
    grid::GridChoice,
    transport::Transport,
};
use super::{
    editor::{Editor, Mistake},
    parts::{Equations, Sliders},
    state::Tab,
    store::{Action, dispatch, use_app, use_store},
};
use crate::{formula::typeset::label, model::Model};

#[component]
pub fn Explore() -> Html {
    let app = use_app();
    let editing = app.state.editing;
    let brush = use_state_eq(Brush::default);
    let on_pick = use_callback((), |pick, ()| dispatch(Action::Blank(pick)));
    use_effect_with((app.model.title.clone(), app.state.featured), {
        let brush = brush.clone();
        move |_| brush.set(Brush { value: None, ..*brush })
    });
    html! {
        <>
            <div class={classes!("workspace", editing.then_some("editing"))}>
                <div class="side">
                    <section>
                        <div class="row spread">
                            <h2>{"Equations"}</h2>
                            <button class="quiet" aria-expanded={editing.to_string()}
                                onclick={move |_| dispatch(Action::Editing(!editing))}>
                                {if editing { "Done" } else { "Edit" }}
                            </button>
                        </div>
                        <Equations model={app.model.clone()} {on_pick} />
                        if !editing { {invitation(&app.model)} }
                    </section>
                    if editing { <Editor /> }
                    <Mistake />
                    if !app.model.parameters.is_empty() {
                        <section class="parameters"><h2>{"Parameters"}</h2><Sliders /></section>
                    }
                    if !app.model.description.is_empty() {
                        <p class="description">{&app.model.description}</p>
                    }
                    if app.model.space.is_some() {
                        <section class="brush">
                            <h2>{"Brush and grid"}</h2>
                            <BrushControls brush={brush.clone()} />
                            <GridChoice />
                        </section>
                    }
                </div>
                <Stage brush={*brush} />
            </div>
            <Transport />
        </>
    }
}

/// The way from the equations to the Learn tab.
fn invitation(model: &Model) -> Html {
    let outputs = model.learn.networks.iter().flat_map(|network| &network.outputs);
    let unknowns: Vec<String> = outputs.chain(&model.learn.parameters).map(|name| label(name)).collect();
    html! {
        <div class="row">
            if unknowns.is_empty() {
                <span class="note">{"Click any part of an equation to learn it."}</span>
            } else {
                <button class="primary" onclick={|_| dispatch(Action::Tab(Tab::Learn))}>
                    {format!("Learn {}", unknowns.join(", "))}
                </button>
                <span class="note">{"or click any other part."}</span>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct StageProps {
    brush: Brush,
}

#[component]
fn Stage(props: &StageProps) -> Html {
    let featured = use_store(|store| store.session.state.featured);
    let scene = use_store(|store| store.player.scene.clone());
    let is_unknown = use_store(|store| store.base.unknown_term().is_some());
    let on_touch = brush::use_painting(props.brush);
    let Some(scene) = scene else {
        let note = if is_unknown {
            "This model has an unknown term, so it cannot run yet. Open Learn and bring data, or edit it and give the term a formula."
        } else {
            "Starting the solver…"
        };
        return html! { <div class="stage"><p class="note">{note}</p></div> };
    };
    let (main, mut insets) = match &scene.model.space {
        None => (traces::states(&scene), Vec::from_iter(mass::animation(&scene))),
        Some(space) if space.points.len() == 1 => fields::profiles(&scene, space, featured, &on_touch),
        Some(space) => fields::heatmaps(&scene, space, featured, &on_touch),
    };
    let mut strip = Vec::new();
    // The curves of a field go under it when other states need the side.
    let curves = if scene.model.space.is_some() && !insets.is_empty() { &mut strip } else { &mut insets };
    curves.extend(scene.model.space.iter().flat_map(|_| traces::means_and_probe(&scene)));
    curves.extend(traces::phase_portrait(&scene));
    if let Some(stability) = scene.stability.clone().filter(|stability| stability.has_figures()) {
        insets.push(html! { <stability::Figures {stability} /> });
    }
    html! {
        <div class={classes!("stage", (!scene.exact).then_some("catching-up"))}>
            if let Some(failure) = &scene.failure {
                <p class="alert" role="alert">
                    {format!("Paused: {}. The run so far is kept. Move a slider, or go back in time.", failure.message)}
                </p>
            }
            <div class={classes!("views", scene.model.space.is_some().then_some("spatial"))}>
                <div class="main">{for main}</div>
                <div class="insets">{for insets}</div>
                <div class="strip">{for strip}</div>
            </div>
        </div>
    }
}
