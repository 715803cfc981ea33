//! A mass on a spring, displaced by the state that the model names.

use yew::prelude::*;

use crate::{solve::timeline::Traces, ui::scene::Scene};

/// In the picture's own units, of which it is 600 wide and 110 high.
const WALL: f64 = 20.0;
const REST: f64 = 330.0;
const SWING: f64 = 190.0;
const BLOCK: f64 = 56.0;
const FLOOR: f64 = 96.0;
const COILS: usize = 22;
/// A kick's arrow fades over this share of the chart's span.
const FADE: f64 = 1.0 / 80.0;

pub fn animation(scene: &Scene) -> Option<Html> {
    let state = scene.model.state_index(scene.model.view.mass.as_ref()?)?;
    let (past, middle) = (&scene.past, FLOOR - BLOCK / 2.0);
    let runs = [Some(&past.traces), past.unkicked.as_ref()];
    let reach = runs.iter().flatten().flat_map(|run| &run.means[state]).fold(1e-12, |reach: f64, x| reach.max(x.abs()));
    let left_edge = |x: f64| REST + SWING * (x / reach).clamp(-1.0, 1.0) - BLOCK / 2.0;
    let block = |class: &'static str, left: f64| {
        html! { <path {class} d={format!("M{left} {FLOOR}v-{BLOCK}h{BLOCK}v{BLOCK}z")} /> }
    };

    let left = left_edge(scene.fields[state][0].into());
    let coils = (0..COILS).map(|coil| {
        let along = WALL + 14.0 + (left - WALL - 28.0) * (coil as f64 + 0.5) / COILS as f64;
        format!("L{along} {}", middle + if coil % 2 == 0 { -11.0 } else { 11.0 })
    });
    let spring = format!("M{WALL} {middle}h14{}L{} {middle}h14", coils.collect::<String>(), left - 14.0);
    let unkicked = past.unkicked.as_ref().and_then(|run| run.means[state].get(row_at(run, scene.time)));
    let kick = last_kick(&past.traces, state, scene.time).map(|(time, direction)| {
        let opacity = 1.0 - (scene.time - time) / (FADE * (past.window.1 - past.window.0));
        let (length, barb) = (44.0 * direction, -9.0 * direction);
        let arrow = format!("M{} 22h{length}m{barb} -8l{} 8l{barb} 8", left + BLOCK / 2.0 - length / 2.0, -barb);
        html! { <path class="kick" d={arrow} opacity={opacity.max(0.0).to_string()} /> }
    });
    Some(html! {
        <figure class="animation">
            <div class="surface">
                <svg class="mass" viewBox="0 0 600 110" role="img" aria-label="A mass on a spring">
                    <path d={format!("M{WALL} 20V{FLOOR}H580M{REST} {FLOOR}v8")} />
                    {for unkicked.map(|&x| block("faint", left_edge(x)))}
                    <path d={spring} />
                    {block("block", left)}
                    {for kick}
                </svg>
            </div>
        </figure>
    })
}

fn row_at(traces: &Traces, time: f64) -> usize {
    traces.times.partition_point(|&each| each < time).min(traces.times.len().saturating_sub(1))
}

/// The time of the latest event, and the sign of the change that it made to the state's slope.
fn last_kick(traces: &Traces, state: usize, now: f64) -> Option<(f64, f64)> {
    let (times, values) = (&traces.times, &traces.means[state]);
    let row = (1..row_at(traces, now)).rev().find(|&row| times[row] == times[row - 1])?;
    let slope = |row: usize| (values[row + 1] - values[row]) / (times[row + 1] - times[row]);
    let change = slope(row) - row.checked_sub(2).map_or(0.0, slope);
    change.is_normal().then(|| (times[row], change.signum()))
}
