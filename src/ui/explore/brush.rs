//! Painting on a field, and placing the probe.

use yew::prelude::*;

use super::fields::{featured_state, side_of};
use crate::{
    formula::typeset::label,
    solve::brush::Stroke,
    ui::{
        parts::{Phase, Slider, Touch, nothing, rounded},
        store::{self, Action, Store, dispatch, use_store},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub struct Brush {
    /// Whether a touch moves the probe instead of painting.
    pub probing: bool,
    /// As a share of the domain's longest side.
    pub radius: f64,
    /// Absent until the user chooses one.
    pub value: Option<f64>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { probing: false, radius: 0.04, value: None }
    }
}

/// The state that the brush paints, and the values that make sense for it.
#[derive(PartialEq)]
struct Target {
    state: usize,
    name: String,
    least: f64,
    usual: f64,
    most: f64,
}

fn target(store: &Store) -> Option<Target> {
    let scene = store.player.scene.as_ref()?;
    let state = featured_state(&scene.model, store.session.state.featured);
    let (low, high) = scene.first_ranges[state];
    let size = Some((high - low).max(high.abs())).filter(|size| size.is_normal()).unwrap_or(1.0);
    let least = if scene.model.states[state].nonnegative { 0.0 } else { rounded(low - 2.0 * size, 1) };
    let name = label(&scene.model.states[state].name);
    Some(Target { state, name, least, usual: rounded(high + 0.5 * size, 2), most: rounded(high + 2.0 * size, 1) })
}

/// Turns touches on the field into strokes.
#[hook]
pub fn use_painting(brush: Brush) -> Callback<Touch> {
    let last = use_mut_ref(|| [0.0; 2]);
    use_callback(brush, move |touch: Touch, brush| {
        let model = store::app().model;
        let (Phase::Press | Phase::Drag, Some(target), Some(space)) = (touch.phase, store::read(target), &model.space)
        else {
            return;
        };
        let share = |axis: usize, at: f64| {
            let (low, high) = side_of(space, axis);
            ((at - low) / (high - low) * 1e4).round() / 1e4
        };
        let flat = space.points.len() == 1;
        let to = [share(0, touch.x), if flat { 0.5 } else { share(1, touch.y) }];
        let before = last.replace(to);
        if brush.probing || touch.shift {
            return dispatch(Action::Probe(to));
        }
        let from = if touch.phase == Phase::Press { to } else { before };
        // On a profile, the curve is pulled to the pointer.
        let value = if flat { rounded(touch.y, 4) } else { brush.value.unwrap_or(target.usual) };
        dispatch(Action::Brush(Stroke { state: target.state, from, to, radius: brush.radius, value }));
    })
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub brush: UseStateHandle<Brush>,
}

#[component]
pub fn BrushControls(Props { brush }: &Props) -> Html {
    let plane = use_store(|store| store.model.space.as_ref().is_some_and(|space| space.points.len() == 2));
    let target = use_store(target);
    let Some(target) = target else { return nothing() };
    let tool = |probing: bool, name: String| {
        let (pressed, brush) = (brush.probing == probing, brush.clone());
        html! {
            <button aria-pressed={pressed.to_string()} onclick={move |_| brush.set(Brush { probing, ..*brush })}>{name}</button>
        }
    };
    let change = |edit: fn(Brush, f64) -> Brush| {
        let brush = brush.clone();
        Callback::from(move |value| brush.set(edit(*brush, value)))
    };
    html! {
        <>
            <div class="row" role="group" aria-label="What a touch on the field does">
                {tool(false, format!("Paint {}", target.name))}
                {tool(true, "Move probe".into())}
            </div>
            <div class="sliders">
                <Slider label="Radius" value={brush.radius} min={0.01} max={0.25} step={0.005}
                    on_change={change(|brush, radius| Brush { radius, ..brush })} />
                if plane {
                    <Slider label="Level" value={brush.value.unwrap_or(target.usual)} min={target.least} max={target.most}
                        on_change={change(|brush, value| Brush { value: Some(value), ..brush })} />
                }
            </div>
        </>
    }
}
