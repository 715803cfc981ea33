//! The model beside the data: three pictures of a field, or traces of an ODE.

use std::rc::Rc;

use yew::prelude::*;

use super::{later::later, learner::View, look, look_at, switches::tick};
use crate::{
    formula::extent,
    ui::parts::{Axis, Chart, Heatmap, Ink, Mark, Series, number, with_digits},
    worker::training::{Fields, Overview, Point, Runs, Span, Trace},
};

/// A picture that spans less than this share of the whole run's scale is magnified.
const FLAT: f64 = 0.1;

pub fn axis(span: &Span) -> Axis {
    Axis::new(span.name.clone()).range(span.low, span.high)
}

pub fn against_data(view: &View, runs: &Runs, overview: &Overview) -> Html {
    html! {
        <>
            if let Some(failure) = &runs.failure { <p class="note">{format!("The model's run ends early: {failure}.")}</p> }
            if let Some(fields) = &runs.fields { {pictures(view, fields, overview)} } else { {traces(runs)} }
        </>
    }
}

fn pictures(view: &View, fields: &Fields, overview: &Overview) -> Html {
    let Fields { state, axes: [across, up], times, frame, .. } = fields;
    let [range, error_range] = scales(fields).map(|range| (!view.look.magnified).then_some(range));
    let is_plane = !times.is_empty();
    let border = fields.held_out_from.filter(|_| !is_plane).map(|t| [(across.low, t), (across.high, t)]);
    let picture = |title: String, values: &[f32], range: Option<Point>| {
        let overlay: Vec<_> = border
            .iter()
            .map(|&line| Series::new("held out above", line).ink(Ink::Series(1)).mark(Mark::Dashed))
            .collect();
        let (least, most) = range_of(values);
        // A picture that looks flat says by how little it varies.
        let digits = if most - least < 0.1 * most.abs() { 4 } else { 2 };
        later(html! {
            <Heatmap {title} values={Rc::from(values)} shape={fields.shape} x={axis(across)} y={axis(up)} {range} square={is_plane} {overlay}>
                if least <= most { <span class="key">{format!("{} to {}", with_digits(least, digits), with_digits(most, digits))}</span> }
            </Heatmap>
        })
    };
    let is_held_out = is_plane && fields.held_out_from.is_some_and(|t| times[*frame] >= t);
    let source =
        format!("{}{}", if overview.simulated { "Truth" } else { "Data" }, if is_held_out { ", held out" } else { "" });
    let scrub = |event: InputEvent| {
        let frame = event.target_unchecked_into::<web_sys::HtmlInputElement>().value_as_number();
        look(|look| look.frame = Some(frame as usize));
    };
    let wanted = view.look.frame.unwrap_or(*frame);
    html! {
        <>
            <div class="figures">
                {picture(format!("{source}: {state}"), &fields.data, range)}
                {picture(format!("Model: {state}"), &fields.model, range)}
                {picture("Error".into(), &fields.error, error_range)}
            </div>
            <div class="row framing">
                {look_at("State", &overview.states, view.look.state, |look, state| look.state = state)}
                if is_plane {
                    <input type="range" aria-label="Time of the pictures" aria-valuetext={number(times[*frame])} min="0"
                        max={(times.len() - 1).to_string()} value={wanted.to_string()} oninput={scrub}
                        style={format!("--filled: {}", wanted as f64 / (times.len() - 1).max(1) as f64)} />
                    <span class="clock"><i>{"t"}</i>{format!(" = {}", number(times[*frame]))}</span>
                }
                {tick("Own colour scales", view.look.magnified, |magnified| look(|look| look.magnified = magnified))}
            </div>
        </>
    }
}

pub fn range_of<'a>(values: impl IntoIterator<Item = &'a f32>) -> Point {
    extent(values.into_iter().map(|&value| value.into()))
}

/// For the field and for its error, so that a step in colour is the same amount in both.
fn scales(fields: &Fields) -> [Point; 2] {
    let whole = (fields.range.0.min(0.0), fields.range.1.max(0.0));
    let (low, high) = range_of(fields.data.iter().chain(&fields.model));
    if high > low && high - low < FLAT * (whole.1 - whole.0) { [(low, high), (0.0, high - low)] } else { [whole; 2] }
}

fn traces(runs: &Runs) -> Html {
    let (seen, hidden): (Vec<_>, Vec<_>) =
        runs.traces.iter().partition(|trace| !(trace.trained_on.is_empty() && trace.held_out.is_empty()));
    let charts = seen.into_iter().map(|trace| html! {
        <Chart title={trace.state.clone()} x={Axis::new("t")} y={beside_data(&[trace])} series={series(trace, Ink::Text, Ink::Accent, "model")} />
    });
    let hidden = hidden
        .iter()
        .enumerate()
        .map(|(index, trace)| Series::new(trace.state.clone(), trace.model.clone()).ink(Ink::Series(index)));
    let hidden: Vec<Series> = hidden.collect();
    let observed = runs.traces.iter().enumerate().filter(|(_, trace)| !trace.errors.is_empty());
    let errors = observed.map(|(index, trace)| {
        Series::new(trace.state.clone(), trace.errors.clone()).ink(Ink::Series(index)).mark(Mark::Dots)
    });
    html! {
        <div class="figures traces">
            {for charts}
            if !hidden.is_empty() { <Chart title="Not observed" x={Axis::new("t")} y={Axis::new("")} series={hidden} /> }
            <Chart title="Residuals" x={Axis::new("t")} y={Axis::new("")} series={errors.collect::<Vec<_>>()} />
        </div>
    }
}

/// All states of a field at one place.
pub fn probe_traces(runs: &Runs) -> Html {
    let Some(fields) = &runs.fields else { return Html::default() };
    let place: Vec<_> =
        ["x", "y"].iter().zip(&runs.place).map(|(axis, &at)| format!("{axis} = {}", with_digits(at, 2))).collect();
    let all = runs.traces.iter().enumerate().flat_map(|(index, trace)| {
        let mut series = series(trace, Ink::Series(index), Ink::Series(index), &trace.state);
        series
            .iter_mut()
            .filter(|series| series.mark == Mark::Dots || (index > 0 && series.mark == Mark::Rings))
            .for_each(|dots| dots.label = "".into());
        series
    });
    html! {
        <Chart title={format!("At {}", place.join(", "))} x={Axis::new("t")} y={beside_data(&runs.traces.iter().collect::<Vec<_>>())}
            series={all.collect::<Vec<_>>()} cursor={fields.times.get(fields.frame).copied()} />
    }
}

fn series(trace: &Trace, dots: Ink, line: Ink, label: &str) -> Vec<Series> {
    let all = [
        Series::new(label.to_owned(), trace.model.clone()).ink(line),
        Series::new("data", trace.trained_on.clone()).ink(dots).mark(Mark::Dots),
        Series::new("held out", trace.held_out.clone())
            .ink(if dots == line { dots } else { Ink::Series(1) })
            .mark(Mark::Rings),
    ];
    all.into_iter().filter(|series| !series.points.is_empty()).collect()
}

/// An axis that follows the model only so far from the data, so that a wild run does not flatten them.
fn beside_data(traces: &[&Trace]) -> Axis {
    let data = traces.iter().flat_map(|trace| trace.trained_on.iter().chain(&trace.held_out));
    bounded(data.map(|point| point.1), traces.iter().flat_map(|trace| &trace.model).map(|point| point.1))
}

/// Shows all of `core`, and `others` up to its own height away.
pub fn bounded(core: impl Iterator<Item = f64>, others: impl Iterator<Item = f64>) -> Axis {
    let ((low, high), (least, most)) = (extent(core), extent(others));
    let height = high - low;
    let (low, high) = (least.max(low - height).min(low), most.min(high + height).max(high));
    let air = 0.05 * (high - low);
    if height > 0.0 { Axis::new("").range(low - air, high + air) } else { Axis::new("") }
}
