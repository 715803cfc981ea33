//! The Explore tab: equations and sliders beside views that follow the model.

mod brush;
mod fields;
mod grid;
mod mass;
mod stability;
mod stage;
mod traces;
mod transport;

use yew::prelude::*;

use self::{
    brush::{Brush, BrushControls},
    grid::GridChoice,
    stage::Stage,
    transport::Transport,
};
use super::{
    editor::{Editor, Mistake},
    parts::{Equations, Sliders, Symbol},
    state::Tab,
    store::{Action, dispatch, use_app},
};
use crate::model::Model;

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
    let unknowns: Vec<&str> = outputs.chain(&model.learn.parameters).map(String::as_str).collect();
    let symbols = unknowns.iter().enumerate().map(|(index, &name)| {
        html! { <span><Symbol name={name.to_owned()} />{(index + 1 < unknowns.len()).then_some(",")}</span> }
    });
    html! {
        <div class="row">
            if unknowns.is_empty() {
                <span class="note">{"Click any part of an equation to learn it."}</span>
            } else {
                <button class="primary learn-it" aria-label={format!("Learn {}", unknowns.join(", "))}
                    onclick={|_| dispatch(Action::Tab(Tab::Learn))}>
                    {"Learn"}{for symbols}
                </button>
                <span class="note">{"or click any other part."}</span>
            }
        </div>
    }
}
