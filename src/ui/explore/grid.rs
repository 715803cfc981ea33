//! The choice of grid.

use yew::prelude::*;

use crate::ui::{
    parts::{Choice, nothing},
    store::{Action, dispatch, use_app},
};

/// Points along the longest side, for a line and for a plane.
const SIDES: [&[usize]; 2] = [&[16, 32, 64, 128, 256, 512, 1024, 2048], &[16, 32, 64, 128, 256, 512]];

#[component]
pub fn GridChoice() -> Html {
    let app = use_app();
    let Some(space) = &app.model.space else { return nothing() };
    let present = space.points.iter().copied().max().unwrap_or(1);
    let mut sides = SIDES[space.points.len() - 1].to_vec();
    let selected = sides.binary_search(&present).unwrap_or_else(|place| {
        sides.insert(place, present);
        place
    });
    let scaled = |side: &usize| space.points.iter().map(|count| (count * side).div_ceil(present)).collect();
    let grids: Vec<Vec<usize>> = sides.iter().map(scaled).collect();
    let describe = |grid: &Vec<usize>| grid.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ").into();
    let options: Vec<AttrValue> = grids.iter().map(describe).collect();
    let on_change = move |index: usize| dispatch(Action::Grid(grids[index].clone()));
    html! { <Choice label="Grid points" {options} {selected} {on_change} /> }
}
