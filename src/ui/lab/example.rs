//! Truth, prediction and error under one time slider.

use std::rc::Rc;

use yew::prelude::*;

use super::state::Lab;
use super::tables::error_text;
use crate::operators::inspect::Example;
use crate::operators::tasks::{COUNTS, Recipe};
use crate::ui::parts::{Axis, Chart, Choice, Colours, Heatmap, Ink, Mark, Series, Slider, rounded};
use crate::worker::lab::{Shown, View};

/// Values at equal steps over a length.
pub fn curve(label: &'static str, values: &[f32], length: f64) -> Series {
    let spacing = length / values.len() as f64;
    Series::new(label, values.iter().enumerate().map(|(index, &value)| (index as f64 * spacing, value.into())))
}

/// The largest size among the finite values, or 1 if there is none.
fn reach<'a>(values: impl Iterator<Item = &'a f32>) -> f64 {
    values
        .map(|value| f64::from(value.abs()))
        .filter(|size| size.is_finite() && *size > 0.0)
        .reduce(f64::max)
        .unwrap_or(1.0)
}

/// The truth, the prediction and its error, each starting from the last given frame. Without an operator, two are empty.
fn films(example: &Example) -> [Vec<f32>; 3] {
    let last = &example.given[example.given.len() - example.layout.values()..];
    let truth = [last, &example.truth].concat();
    let prediction = if example.prediction.is_empty() { Vec::new() } else { [last, &example.prediction].concat() };
    let error = prediction.iter().zip(&truth).map(|(guess, value)| guess - value).collect();
    [truth, prediction, error]
}

fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.1} ms", 1e3 * seconds) } else { format!("{seconds:.1} s") }
}

impl Lab {
    pub fn example(&self) -> Html {
        let (task, recipe) = (self.task(), self.task().recipe());
        let fits = |shown: &&Shown| {
            let layout = &shown.example().layout;
            layout.fields == task.layout().fields
                && layout.axes.len() == task.layout().axes.len()
                && shown.example().truth.len() == task.horizon() * layout.values()
        };
        let Some(shown) = self.shown.as_ref().filter(fits) else {
            return html! { <section class="example"><p class="note">{"Solving…"}</p></section> };
        };
        let example = shown.example();
        html! {
            <section class="example">
                <div class="row spread">{self.views()}<p class="verdict">{self.verdict(shown)}</p></div>
                <div class="figures">
                    if let (View::Drawing(drawing), Some(recipe)) = (&self.view, recipe) { {self.drawing_pad(recipe, drawing)} }
                    {recipe.map_or_else(|| self.forecast(example), |recipe| self.fields(example, recipe))}
                </div>
                <Slider label={if recipe.is_some() { "Steps ahead" } else { "Days ahead" }} value={self.step as f64}
                    min={0.0} max={task.horizon() as f64} step={Some(1.0)} on_change={self.on(|lab, step| lab.step = step as usize)} />
            </section>
        }
    }

    fn views(&self) -> Html {
        let index = match self.view {
            View::Test(index) | View::Finer(index, _) => index,
            View::Drawing(_) => 0,
        };
        let (is_test, windows) =
            (matches!(self.view, View::Test(_)), self.data.as_ref().map_or(1, |data| data.windows));
        let untrained = self.scored.is_none() && self.curve.is_empty();
        let next = if is_test { (index + 1) % windows } else { index };
        html! {
            <div class="row">
                <button aria-pressed={is_test.to_string()} title="Click for the next one"
                    onclick={self.on(move |lab, _| lab.look_at(View::Test(next)))}>
                    {format!("Unseen case {} ›", index + 1)}
                </button>
                if self.task().recipe().is_some() {
                    <button aria-pressed={matches!(self.view, View::Finer(..)).to_string()} disabled={untrained}
                        onclick={self.on(move |lab, _| lab.look_at(View::Finer(index, 2)))}>{"Finer grid"}</button>
                    <button aria-pressed={matches!(self.view, View::Drawing(_)).to_string()} disabled={untrained}
                        onclick={self.on(|lab, _| lab.start_drawing())}>{"Draw and race"}</button>
                }
            </div>
        }
    }

    fn verdict(&self, shown: &Shown) -> String {
        let error = error_text(shown.example().error);
        match (shown, &self.view) {
            (Shown::Test(example), View::Test(_)) if example.prediction.is_empty() => {
                "Train a model to see its forecast.".into()
            }
            (Shown::Test(_), View::Test(_)) => format!("Relative error {error}"),
            (Shown::Finer(refined), View::Finer(_, factor)) => {
                let usual = error_text(refined.usual_error);
                format!("Relative error {error} on a grid {factor} times finer, and {usual} as trained")
            }
            (Shown::Race(race), View::Drawing(_)) => {
                let (operator, solver) = (duration(race.operator_seconds), duration(race.solver_seconds));
                format!("Operator {operator}, solver {solver}. Relative error {error}")
            }
            _ => "Solving…".into(),
        }
    }

    fn fields(&self, example: &Example, recipe: &Recipe) -> Html {
        let (size, length) = (example.layout.values(), recipe.length);
        let [truth, prediction, error] = &films(example);
        let frame = |film: &[f32]| film.get(self.step * size..(self.step + 1) * size).unwrap_or_default().to_vec();
        let (x, miss) = (Axis::new("x").range(0.0, length), reach(error.iter()));
        if let [nx, ny] = example.layout.axes[..] {
            let picture = |title: &'static str, film: &[f32], reach: f64| {
                html! {
                    if !film.is_empty() {
                        <Heatmap {title} values={Rc::<[f32]>::from(frame(film))} shape={(nx, ny)} x={x.clone()}
                            y={Axis::new("y").range(0.0, length)} range={Some((-reach, reach))} colours={Colours::Diverging} />
                    }
                }
            };
            let peak = reach(truth.iter());
            return html! { <>{picture("Truth", truth, peak)}{picture("Prediction", prediction, peak)}{picture("Error", error, miss)}</> };
        }
        // One range for all steps, so that the slider moves the curves and not the axes.
        let (low, high) = truth
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value.into()), high.max(value.into())));
        let margin = 0.08 * (high - low) + 1e-9;
        let series = vec![
            curve("last given", &truth[..size], length).ink(Ink::Muted).mark(Mark::Ghost),
            curve("truth", &frame(truth), length).ink(Ink::Text),
            curve("prediction", &frame(prediction), length).ink(Ink::Accent).mark(Mark::Dashed),
        ];
        html! {
            <>
                <Chart title="Truth and prediction" x={x.clone()} y={Axis::new(recipe.field).range(low - margin, high + margin)} {series} />
                <Chart title="Error" {x} y={Axis::new("prediction − truth").range(-1.1 * miss, 1.1 * miss)}
                    series={vec![curve("", &frame(error), length).ink(Ink::Accent)]} />
            </>
        }
    }

    fn forecast(&self, example: &Example) -> Html {
        let (size, regions) = (example.layout.values(), example.layout.points());
        let place = self.count * regions + self.region.min(regions - 1);
        let days = |film: &[f32], first: f64| -> Vec<(f64, f64)> {
            film.chunks(size).enumerate().map(|(day, frame)| (first + day as f64, frame[place].into())).collect()
        };
        let [truth, prediction, error] = &films(example);
        let given = days(&example.given, 1.0 - self.task().context() as f64);
        let (last, week_before) = (given[given.len() - 1].1, given[given.len() - 8].1);
        let series = vec![
            Series::new("given", given).ink(Ink::Muted).mark(Mark::Dots),
            Series::new("truth", days(truth, 0.0).split_off(1)).ink(Ink::Text).mark(Mark::Rings),
            Series::new("slope", [(0.0, last), (7.0, 2.0 * last - week_before)]).ink(Ink::Series(1)).mark(Mark::Dashed),
            Series::new("prediction", days(prediction, 0.0)).ink(Ink::Accent),
        ];
        let misses = error.chunks(regions).nth(self.step * COUNTS.len() + self.count).unwrap_or_default();
        let misses = misses.iter().enumerate().map(|(region, &miss)| (region as f64 + 1.0, rounded(miss.into(), 6)));
        let names: Vec<AttrValue> =
            self.data.iter().flat_map(|data| &data.regions).map(|name| name.clone().into()).collect();
        html! {
            <>
                <Chart title="Truth and prediction" x={Axis::new("days ahead")} y={Axis::new(COUNTS[self.count])} {series}
                    cursor={Some(self.step as f64)}>
                    <div class="row pickers">
                        <Choice label="Region" options={names} selected={self.region} on_change={self.on(|lab, region| lab.region = region)} />
                        <Choice label="Count" options={Vec::from(COUNTS.map(AttrValue::from))} selected={self.count}
                            on_change={self.on(|lab, count| lab.count = count)} />
                    </div>
                </Chart>
                if !error.is_empty() {
                    <Chart title="Error" x={Axis::new("region")} y={Axis::new("prediction − truth")} cursor={Some(self.region as f64 + 1.0)}
                        series={vec![Series::new("", misses).ink(Ink::Accent).mark(Mark::Dots)]} />
                }
            </>
        }
    }
}
