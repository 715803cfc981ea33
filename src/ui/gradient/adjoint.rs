//! The adjoint, from the end of the run back to its start, with its jumps.

use std::rc::Rc;

use gloo_render::request_animation_frame;
use yew::prelude::*;

use super::examiner::Answers;
use crate::{
    formula::extent,
    model::Model,
    ui::parts::{Axis, Chart, Ink, Mark, Series, nothing},
    worker::training::now,
};

const REPLAY_SECONDS: f64 = 5.0;
const MOST_STATES: usize = 6;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub answers: Answers,
    pub model: Rc<Model>,
}

#[component]
pub fn Adjoint(props: &Props) -> Html {
    let replay_began = use_state(|| f64::NEG_INFINITY);
    let done = ((now() - *replay_began) / REPLAY_SECONDS).min(1.0);
    let redraw = use_force_update();
    use_effect(move || {
        let frame = (done < 1.0).then(|| request_animation_frame(move |_| redraw.force_update()));
        move || drop(frame)
    });
    let mut traces = props.answers.outcomes.iter().flat_map(|outcome| outcome.iter()).map(|outcome| &outcome.adjoint);
    let Some(trace) = traces.rfind(|trace| !trace.is_empty()) else { return nothing() };

    let states = || props.model.states.iter().take(MOST_STATES.min(trace[0].1.len())).enumerate();
    let (start, end) = extent(trace.iter().map(|(t, _)| *t));
    let (low, high) = extent(trace.iter().flat_map(|(_, values)| states().map(|(index, _)| values[index])));
    let reached = end - done * (end - start);
    let shown = &trace[..trace.partition_point(|(t, _)| done == 1.0 || *t >= reached)];
    let curves = states().map(|(index, state)| {
        Series::new(format!("of {}", state.name), shown.iter().map(|(t, values)| (*t, values[index])))
            .ink(Ink::Series(index))
    });
    let instants = shown.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let jumps = instants.flat_map(|pair| {
        let moved = states().filter(|&(index, _)| (pair[0].1[index] - pair[1].1[index]).abs() > 1e-3 * (high - low));
        moved.map(|(index, _)| (pair[1].0, pair[1].1[index]))
    });
    let jumps = Some(Series::new("after a jump", jumps).ink(Ink::Text).mark(Mark::Dots))
        .filter(|jumps| !jumps.points.is_empty());
    let air = 0.05 * (high - low);
    html! {
        <>
            <Chart class="adjoint" title="The adjoint" x={Axis::new("t").range(start, end)} y={Axis::new("").range(low - air, high + air)}
                series={curves.chain(jumps).collect::<Vec<_>>()} cursor={(done < 1.0).then_some(reached)} />
            <div class="row">
                <button onclick={move |_| replay_began.set(now())}>{"Run it backwards"}</button>
                <p class="note">{"How much a nudge to each state at time t would change the result. It jumps at events and at data."}</p>
            </div>
        </>
    }
}
