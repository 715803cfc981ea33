//! The figures that the model calls for, and where each goes.

use yew::prelude::*;

use super::{
    brush::{Brush, use_painting},
    fields, mass, stability, traces,
};
use crate::ui::store::use_store;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub brush: Brush,
}

#[component]
pub fn Stage(props: &Props) -> Html {
    let featured = use_store(|store| store.session.state.featured);
    let scene = use_store(|store| store.player.scene.clone());
    let is_unknown = use_store(|store| store.base.unknown_term().is_some());
    let frame = use_store(|store| store.session.playback.playing.then_some(store.player.frames));
    let on_touch = use_painting(props.brush);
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
    // While a field plays, the two groups of small figures take turns, which leaves time for the large one in every frame.
    let is_paced = scene.exact && scene.model.space.is_some();
    let beat = |turn: u64| frame.filter(|_| is_paced).map(|frame| (frame + turn) / 2);
    html! {
        <div class={classes!("stage", (!scene.exact).then_some("catching-up"))}>
            if let Some(failure) = &scene.failure {
                <p class="alert" role="alert">
                    {format!("Paused: {}. The run so far is kept. Move a slider, or go back in time.", failure.message)}
                </p>
            }
            <div class={classes!("views", scene.model.space.is_some().then_some("spatial"))}>
                <div class="main">{for main}</div>
                <Paced class="insets" beat={beat(0)} figures={insets} />
                <Paced class="strip" beat={beat(1)} figures={strip} />
            </div>
        </div>
    }
}

#[derive(Properties)]
struct PacedProps {
    class: &'static str,
    /// The figures are drawn again only when this changes, or if there is none.
    beat: Option<u64>,
    figures: Vec<Html>,
}

impl PartialEq for PacedProps {
    fn eq(&self, other: &Self) -> bool {
        self.beat.is_some() && self.beat == other.beat
    }
}

#[component]
fn Paced(props: &PacedProps) -> Html {
    html! { <div class={props.class}>{for props.figures.iter().cloned()}</div> }
}
