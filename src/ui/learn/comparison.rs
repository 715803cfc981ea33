//! The original, the network and the formula, beyond the data and from a new start.

use yew::prelude::*;

use super::{fields::bounded, later::later, learner::View, look};
use crate::{
    ui::parts::{Axis, Chart, Ink, Mark, Series, Slider},
    worker::training::{Comparison, Contender, Point},
};

pub fn section(view: &View) -> Html {
    let (Some(comparison), Some((_, model))) = (&view.comparison, &view.job) else { return Html::default() };
    let fitted = if model.learn.networks.is_empty() { "fitted" } else { "network" };
    let trial = view.look.trial;
    html! {
        <section class="comparison">
            <h2>{"Where nothing was fitted"}</h2>
            <div class="figures controls">
                <Slider label="Run for, in spans of the data" value={trial.stretch} min={1.0} max={5.0} step={0.1}
                    on_change={|stretch| look(|look| look.trial.stretch = stretch)} />
                <Slider label="Move the start, in deviations" value={trial.shift} min={-2.0} max={2.0} step={0.1}
                    on_change={|shift| look(|look| look.trial.shift = shift)} />
            </div>
            {for comparison.states.iter().enumerate().map(|(index, state)| html! {
                <div class="figures">
                    {chart(format!("{state} beyond the data"), comparison, fitted, Some(comparison.data_end), |each| &each.beyond[index])}
                    {chart(format!("{state} from a new start"), comparison, fitted, None, |each| &each.anew[index])}
                </div>
            })}
        </section>
    }
}

fn chart(
    title: String,
    comparison: &Comparison,
    fitted: &'static str,
    cursor: Option<f64>,
    curve: impl Fn(&Contender) -> &Vec<Point>,
) -> Html {
    let styles = [
        ("original", Ink::Muted, Mark::Line),
        (fitted, Ink::Accent, Mark::Line),
        ("formula", Ink::Series(1), Mark::Dashed),
    ];
    let series = comparison.contenders.iter().zip(styles).filter_map(|(contender, (label, ink, mark))| {
        Some(Series::new(label, curve(contender.as_ref()?).clone()).ink(ink).mark(mark))
    });
    let series: Vec<Series> = series.collect();
    let heights = |series: &Series| series.points.iter().map(|point| point.1).collect::<Vec<_>>();
    let y = bounded(series.last().into_iter().flat_map(heights), series.iter().flat_map(heights));
    later(html! { <Chart {title} x={Axis::new("t")} {y} {series} {cursor} /> })
}
