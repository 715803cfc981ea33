//! Views of states that vary in space.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    formula::typeset::label,
    model::{Model, Space},
    ui::{
        parts::{Axis, Chart, Colours, Heatmap, Ink, Mark, Series, Touch},
        scene::Scene,
        store::{Action, dispatch},
    },
    worker::explorer::shown_states,
};

/// The large figures, and the small ones.
type Figures = (Vec<Html>, Vec<Html>);

pub fn featured_state(model: &Model, featured: usize) -> usize {
    let shown = shown_states(model);
    shown.get(featured).copied().unwrap_or(shown[0])
}

/// The stretch of an axis that its cells cover, each centred on its node.
pub fn side_of(space: &Space, axis: usize) -> (f64, f64) {
    let low = space.coordinate(axis, 0) - 0.5 * space.spacing(axis);
    (low, low + space.size[axis])
}

fn axis(space: &Space, index: usize) -> Axis {
    let (low, high) = side_of(space, index);
    Axis::new(["x", "y"][index]).range(low, high)
}

fn probe(at: (f64, f64)) -> Series {
    Series::new("probe", [at]).ink(Ink::Text).mark(Mark::Marker)
}

/// A state that starts about as far below zero as above is coloured by its sign.
fn colours(scene: &Scene, state: usize) -> Colours {
    let (low, high) = scene.first_ranges[state];
    if low < -0.25 * high && high > -0.25 * low { Colours::Diverging } else { Colours::Sequential }
}

/// One heatmap for each state, the featured one large.
pub fn heatmaps(scene: &Scene, space: &Space, featured: usize, on_touch: &Callback<Touch>) -> Figures {
    let (large, mut figures) = (featured_state(&scene.model, featured), Figures::default());
    let (nx, ny) = (space.points[0], space.points[1]);
    let probed = (space.coordinate(0, scene.probe_cell / ny), space.coordinate(1, scene.probe_cell % ny));
    for (place, state) in shown_states(&scene.model).into_iter().enumerate() {
        let name = label(&scene.model.states[state].name);
        let overlay = if state == large { vec![probe(probed)] } else { Vec::new() };
        let figure = html! {
            <Heatmap title={name.clone()} values={scene.fields[state].clone()} shape={(nx, ny)} x={axis(space, 0)}
                y={axis(space, 1)} colours={colours(scene, state)} {overlay}
                on_touch={(state == large).then(|| on_touch.clone())}>
                if state != large { {enlarge(&name, place)} }
            </Heatmap>
        };
        let column = if state == large { &mut figures.0 } else { &mut figures.1 };
        column.push(figure);
    }
    figures
}

/// The profile of each state, and the featured one's space-time picture.
pub fn profiles(scene: &Scene, space: &Space, featured: usize, on_touch: &Callback<Touch>) -> Figures {
    let (large, mut figures) = (featured_state(&scene.model, featured), Figures::default());
    for ((place, state), film) in shown_states(&scene.model).into_iter().enumerate().zip(&scene.past.films) {
        let (name, cells) = (label(&scene.model.states[state].name), &scene.fields[state]);
        let (low, high) = cells.iter().fold(film.range, |(low, high), &value| (low.min(value), high.max(value)));
        let (low, high) = (f64::from(low), f64::from(high));
        let height = Axis::new(name.clone()).range(low - 0.08 * (high - low), high + 0.08 * (high - low));
        let point = |cell: usize| (space.coordinate(0, cell), cells[cell].into());
        let mut series = vec![Series::new("", (0..cells.len()).map(point)).ink(Ink::Series(place))];
        if state != large {
            figures.1.push(html! {
                <Chart title={name.clone()} x={axis(space, 0)} y={height} {series}>{enlarge(&name, place)}</Chart>
            });
            continue;
        }
        series.push(probe(point(scene.probe_cell)));
        let ((left, right), (first, last)) = (side_of(space, 0), scene.past.window);
        let now = Series::new("", [(left, scene.time), (right, scene.time)]).ink(Ink::Series(1));
        figures.0.extend([
            html! {
                <Chart title={format!("Profile of {name}")} x={axis(space, 0)} y={height} {series}
                    on_touch={on_touch.clone()} grabs=true />
            },
            html! {
                <Heatmap title={format!("{name} in space and time")} class="tall" shape={film.shape}
                    values={Rc::<[f32]>::from(film.values.0.as_slice())} x={axis(space, 0)}
                    y={Axis::new("t").range(first, last)} square=false colours={colours(scene, state)} overlay={vec![now]} />
            },
        ]);
    }
    figures
}

fn enlarge(name: &str, place: usize) -> Html {
    html! {
        <button class="quiet" aria-label={format!("Enlarge {name}")} onclick={move |_| dispatch(Action::Feature(place))}>
            {"Enlarge"}
        </button>
    }
}
