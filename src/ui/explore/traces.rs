//! Curves over time, and the phase portrait.

use yew::prelude::*;

use crate::{
    formula::typeset::label,
    solve::timeline::Traces,
    ui::{
        parts::{Axis, Chart, Ink, Mark, Phase, Series, Touch},
        scene::Scene,
        store::{Action, dispatch},
    },
    worker::explorer::shown_states,
};

/// The states beyond this many share the last chart.
const MOST_CHARTS: usize = 4;
/// The share of the span for which the path behind the playhead is drawn bold.
const TRAIL: f64 = 0.04;

type Column = fn(&Traces, usize) -> &[f64];
const MEANS: Column = |traces, state| &traces.means[state];
const PROBE: Column = |traces, state| &traces.probes[state];

/// The states of a system without space, over time.
pub fn states(scene: &Scene) -> Vec<Html> {
    let shown: Vec<(usize, usize)> = shown_states(&scene.model).into_iter().enumerate().collect();
    let charts = shown
        .chunk_by(|&(place, first), &(_, second)| place + 1 >= MOST_CHARTS || are_comparable(scene, first, second));
    let figures = charts.map(|states| {
        let names: Vec<String> = states.iter().map(|&(_, state)| label(&scene.model.states[state].name)).collect();
        let title = if let [name] = &names[..] { format!("{name}(t)") } else { "Over time".into() };
        over_time(scene, title, names.join(", "), states, MEANS)
    });
    figures.collect()
}

/// Amounts of a like size read best on one axis.
fn are_comparable(scene: &Scene, first: usize, second: usize) -> bool {
    let values = |state: usize| scene.past.traces.means[state].iter();
    let peak = |state: usize| values(state).fold(0.0, |peak: f64, value| peak.max(*value));
    let is_amount = |state: usize| values(state).fold(0.0, |low: f64, value| low.min(*value)) >= -1e-6 * peak(state);
    // Jumps make curves busy, so those share an axis only if they nearly coincide.
    let ratios = if scene.model.events.is_empty() { 1e-4..1e4 } else { 0.6..1.7 };
    is_amount(first) && is_amount(second) && ratios.contains(&(peak(first) / peak(second)))
}

pub fn means_and_probe(scene: &Scene) -> [Html; 2] {
    let shown: Vec<(usize, usize)> = shown_states(&scene.model).into_iter().enumerate().collect();
    [("Means", MEANS), ("At the probe", PROBE)]
        .map(|(title, column)| over_time(scene, title.into(), String::new(), &shown, column))
}

/// `states` pairs each state's colour with its index.
fn over_time(scene: &Scene, title: String, unit: String, states: &[(usize, usize)], column: Column) -> Html {
    let (past, mut series) = (&scene.past, Vec::new());
    let alone = states.len() == 1;
    for &(colour, state) in states {
        let curve = |name: String, traces: &Traces| {
            let points = traces.times.iter().copied().zip(column(traces, state).iter().copied());
            Series::new(name, points).ink(Ink::Series(colour))
        };
        series.extend(scene.ghost.iter().map(|ghost| curve(String::new(), &ghost.traces).mark(Mark::Ghost)));
        let unkicked = past.unkicked.iter().filter(|_| alone);
        series.extend(unkicked.map(|traces| curve("unkicked".into(), traces).ink(Ink::Muted).mark(Mark::Dashed)));
        series.push(curve(if alone { String::new() } else { label(&scene.model.states[state].name) }, &past.traces));
        if let [now] = scene.fields[state][..] {
            series.push(Series::new("", [(scene.time, now.into())]).ink(Ink::Series(colour)).mark(Mark::Marker));
        }
    }
    // A live run's window follows the playhead, so it could not hold still under a finger.
    let seek = (!scene.model.time.live).then(|| {
        Callback::from(|touch: Touch| {
            if matches!(touch.phase, Phase::Press | Phase::Drag) {
                dispatch(Action::Seek(touch.x));
            }
        })
    });
    // A mean that is zero but for round-off is drawn as zero, on the scale of the field itself.
    let size = states
        .iter()
        .map(|&(_, state)| scene.first_ranges[state])
        .fold(0.0, |size: f64, (low, high)| size.max(high - low));
    let is_nil = series.iter().flat_map(|curve| curve.points.iter()).all(|point| point.1.abs() < 1e-9 * size);
    let y = Axis { range: is_nil.then_some((-size / 2.0, size / 2.0)), ..Axis::new(unit) };
    html! {
        <Chart {title} x={Axis::new("t").range(past.window.0, past.window.1)} {y} {series}
            cursor={scene.time} on_touch={seek} />
    }
}

/// One state against another: the system's own path, or for a field those of the mean and of the probe.
pub fn phase_portrait(scene: &Scene) -> Option<Html> {
    let (model, past) = (&scene.model, &scene.past);
    let (across, up) = match (&model.view.phase, &shown_states(model)[..]) {
        (Some([across, up]), _) => (model.state_index(across)?, model.state_index(up)?),
        (None, &[across, up, ..]) => (across, up),
        _ => return None,
    };
    let path = |name: &'static str, traces: &Traces, column: Column| {
        Series::new(name, column(traces, across).iter().copied().zip(column(traces, up).iter().copied()))
    };
    let mut series = Vec::new();
    series.extend(scene.ghost.iter().map(|ghost| path("", &ghost.traces, MEANS).mark(Mark::Ghost)));
    series.extend(past.unkicked.iter().map(|other| path("unkicked", other, MEANS).ink(Ink::Muted).mark(Mark::Dashed)));
    if model.space.is_some() {
        series.extend([path("mean", &past.traces, MEANS), path("probe", &past.traces, PROBE).ink(Ink::Series(2))]);
    } else {
        let whole = path("", &past.traces, MEANS);
        let row_after = |time: f64| past.traces.times.partition_point(|&each| each <= time);
        let trail = &whole.points[row_after(scene.time - TRAIL * model.time.span())..row_after(scene.time)];
        let trail = Series::new("", trail.iter().copied()).ink(Ink::Series(1));
        series.extend([whole, trail]);
    }
    let now = |state: usize| f64::from(scene.fields[state][scene.probe_cell]);
    series.push(Series::new("", [(now(across), now(up))]).ink(Ink::Text).mark(Mark::Marker));
    let axis = |state: usize| Axis::new(label(&model.states[state].name));
    Some(html! { <Chart title="Phase portrait" x={axis(across)} y={axis(up)} {series} /> })
}
