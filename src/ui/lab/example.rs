//! Truth, prediction and error under one time slider.

use std::rc::Rc;

use yew::prelude::*;

use super::state::Lab;
use super::tables::{duration, error_text};
use crate::formula::{extent, rounded};
use crate::operators::inspect::{Example, FINER};
use crate::operators::tasks::{COUNTS, Recipe, Task};
use crate::ui::parts::{Axis, Chart, Choice, Colours, Heatmap, Ink, Mark, Series, Slider};
use crate::worker::lab::{Outlook, Shown};

/// Values at equal steps over a length.
pub fn curve(label: &'static str, values: &[f32], length: f64) -> Series {
    let spacing = length / values.len() as f64;
    Series::new(label, values.iter().enumerate().map(|(index, &value)| (index as f64 * spacing, value.into())))
}

/// The least and the greatest of the finite values.
fn span(values: &[f32]) -> (f64, f64) {
    extent(values.iter().map(|&value| value.into()))
}

/// The largest size among them, or 1 if there is none.
fn reach(values: &[f32]) -> f64 {
    let (low, high) = span(values);
    Some(high.max(-low)).filter(|&size| size > 0.0).unwrap_or(1.0)
}

/// The truth, the prediction and its error, each starting from the last given frame. Without an operator, two are empty.
fn films(example: &Example) -> [Vec<f32>; 3] {
    let last = &example.given[example.given.len() - example.layout.values()..];
    let truth = [last, &example.truth].concat();
    let prediction = if example.prediction.is_empty() { Vec::new() } else { [last, &example.prediction].concat() };
    let error = prediction.iter().zip(&truth).map(|(guess, value)| guess - value).collect();
    [truth, prediction, error]
}

impl Lab {
    pub fn example(&self) -> Html {
        let (task, recipe) = (self.task(), self.task().recipe());
        let Some(shown) = &self.shown else {
            return html! { <section class="example"><p class="note">{"Loading the task…"}</p></section> };
        };
        let example = shown.example();
        let pad = recipe.filter(|_| self.settings.view == Outlook::Drawing && !self.settings.drawing.is_empty());
        html! {
            <section class="example">
                <div class="row spread">
                    {self.views()}
                    <p class="verdict" aria-live={if self.is_busy() { "off" } else { "polite" }}>{self.verdict(shown)}</p>
                </div>
                <div class="figures">
                    if let Some(recipe) = pad { {self.drawing_pad(recipe)} }
                    {recipe.map_or_else(|| self.forecast(example), |recipe| self.fields(example, recipe))}
                </div>
                <Slider label={if recipe.is_some() { "Steps ahead" } else { "Days ahead" }} value={self.settings.ahead() as f64}
                    min={0.0} max={task.horizon() as f64} step={Some(1.0)}
                    on_change={self.on(|lab, ahead| lab.settings.ahead = Some(ahead as usize))} />
            </section>
        }
    }

    fn views(&self) -> Html {
        let windows = self.data.as_ref().map_or(1, |data| data.windows);
        let button = |label: &'static str, view: Outlook| {
            html! {
                <button aria-pressed={(self.settings.view == view).to_string()} onclick={self.on(move |lab, _| lab.settings.view = view)}>
                    {label}
                </button>
            }
        };
        let next = self.on(move |lab, _| match lab.settings.view {
            Outlook::Drawing => lab.settings.drawing.clear(),
            _ => lab.settings.case = (lab.settings.case % windows + 1) % windows,
        });
        html! {
            <div class="row">
                if self.task().recipe().is_some() {
                    {button("Unseen case", Outlook::Unseen)}
                    {button("Finer grid", Outlook::Finer)}
                    {button("Draw and race", Outlook::Drawing)}
                }
                <button class="quiet" onclick={next}>{if self.settings.view == Outlook::Drawing { "Start again" } else { "Next case" }}</button>
            </div>
        }
    }

    fn verdict(&self, shown: &Shown) -> String {
        let error = error_text(Some(shown.example().error));
        match (shown, self.settings.view) {
            (Shown::Test(example), Outlook::Unseen) if example.prediction.is_empty() => match self.task() {
                Task::Epidemic => "Train a model, or choose a run, to see its forecast.".into(),
                _ => String::new(),
            },
            (Shown::Test(_), Outlook::Unseen) => {
                format!("Case {}: relative error {error}", self.settings.case.saturating_add(1))
            }
            (Shown::Finer(refined), Outlook::Finer) => {
                let usual = error_text(Some(refined.usual_error));
                format!("Relative error {error} on a grid {FINER} times finer, and {usual} as trained")
            }
            (Shown::Race(race), Outlook::Drawing) => {
                let (operator, solver) = (duration(race.operator_seconds), duration(race.solver_seconds));
                format!("Operator {operator}, solver {solver}. Relative error {error}")
            }
            _ => "Solving…".into(),
        }
    }

    fn fields(&self, example: &Example, recipe: &Recipe) -> Html {
        let (size, length, ahead) = (example.layout.values(), recipe.length, self.settings.ahead());
        let [truth, prediction, error] = &films(example);
        let frame = |film: &[f32]| film.get(ahead * size..(ahead + 1) * size).unwrap_or_default().to_vec();
        let (x, miss) = (Axis::new("x").range(0.0, length), reach(error));
        if let [nx, ny] = example.layout.axes[..] {
            let picture = |title: &'static str, film: &[f32], reach: f64| {
                html! {
                    if !film.is_empty() {
                        <Heatmap {title} values={Rc::<[f32]>::from(frame(film))} shape={(nx, ny)} x={x.clone()}
                            y={Axis::new("y").range(0.0, length)} range={Some((-reach, reach))} colours={Colours::Diverging} />
                    }
                }
            };
            let peak = reach(truth);
            return html! { <>{picture("Truth", truth, peak)}{picture("Prediction", prediction, peak)}{picture("Error", error, miss)}</> };
        }
        // One range for all steps, so that the slider moves the curves and not the axes.
        let (low, high) = span(truth);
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
        let (count, region, ahead) =
            (self.settings.count, self.settings.region.min(regions - 1), self.settings.ahead());
        let place = count * regions + region;
        let days = |film: &[f32], first: f64| -> Vec<(f64, f64)> {
            film.chunks(size).enumerate().map(|(day, frame)| (first + day as f64, frame[place].into())).collect()
        };
        let [truth, prediction, error] = &films(example);
        let given = days(&example.given, 1.0 - self.task().context() as f64);
        let (last, week_before) = (given[given.len() - 1].1, given[given.len() - 8].1);
        let series = vec![
            Series::new("given", given).ink(Ink::Muted).mark(Mark::Dots),
            Series::new("truth", days(truth, 0.0).split_off(1)).ink(Ink::Text).mark(Mark::Rings),
            Series::new("last week's slope", [(0.0, last), (7.0, 2.0 * last - week_before)])
                .ink(Ink::Series(1))
                .mark(Mark::Dashed),
            Series::new("prediction", days(prediction, 0.0)).ink(Ink::Accent),
        ];
        let misses = error.chunks(regions).nth(ahead * COUNTS.len() + count).unwrap_or_default();
        let misses = misses.iter().enumerate().map(|(region, &miss)| (region as f64 + 1.0, rounded(miss.into(), 6)));
        let names: Vec<AttrValue> =
            self.data.iter().flat_map(|data| &data.regions).map(|name| name.clone().into()).collect();
        html! {
            <>
                <Chart title="Truth and prediction" x={Axis::new("days ahead")} y={Axis::new(COUNTS[count])} {series}
                    cursor={Some(ahead as f64)}>
                    <div class="row pickers">
                        <Choice label="Region" options={names} selected={region} on_change={self.on(|lab, region| lab.settings.region = region)} />
                        <Choice label="Count" options={Vec::from(COUNTS.map(AttrValue::from))} selected={count}
                            on_change={self.on(|lab, count| lab.settings.count = count)} />
                    </div>
                </Chart>
                if !error.is_empty() {
                    <Chart title="Error" x={Axis::new("region")} y={Axis::new("prediction − truth")} cursor={Some(region as f64 + 1.0)}
                        series={vec![Series::new("", misses).ink(Ink::Accent).mark(Mark::Dots)]} />
                }
            </>
        }
    }
}
