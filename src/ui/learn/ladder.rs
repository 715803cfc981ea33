//! One dial through the kicked oscillator's models, each of which knows less than the one before.

use yew::prelude::*;

use crate::{
    model::{Model, gallery},
    ui::{
        parts::Slider,
        store::{Action, dispatch},
    },
};

const GROUP: &str = "Ladder";

thread_local! {
    /// Each rung's title and file.
    static RUNGS: Vec<(String, &'static str)> = gallery::MODELS
        .iter()
        .filter(|(_, text)| text.contains(GROUP))
        .filter_map(|&(_, text)| Some((Model::parse(text).ok().filter(is_rung)?.title, text)))
        .collect();
}

fn is_rung(model: &Model) -> bool {
    model.view.group.as_deref() == Some(GROUP)
}

pub fn dial(model: &Model) -> Html {
    let place = RUNGS.with(|rungs| Some((rungs.iter().position(|(title, _)| *title == model.title)?, rungs.len())));
    let Some((rung, count)) = place else { return Html::default() };
    let climb = |rung: f64| dispatch(Action::Open(RUNGS.with(|rungs| rungs[rung as usize - 1].1).into()));
    html! {
        <div class="ladder">
            <h2>{"How much is known"}</h2>
            <Slider label="Rung" value={(rung + 1) as f64} min={1.0} max={count as f64} step={1.0} on_change={climb} />
            <p class="row spread note"><span>{"most"}</span><span>{"least"}</span></p>
            <p class="description">{&model.description}</p>
        </div>
    }
}
