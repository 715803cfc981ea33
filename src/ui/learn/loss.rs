//! The loss over the iterations, with the baseline and with earlier runs.

use yew::prelude::*;

use super::{learner::View, switches::describe};
use crate::{
    formula::extent,
    ui::parts::{Axis, Chart, Ink, Mark, Series},
    worker::training::{Overview, Point, Step},
};

/// How far above the baseline the axis follows a loss.
const HEADROOM: f64 = 1e3;
const FEW_STEPS: usize = 30;

pub fn chart(view: &View, overview: &Overview) -> Html {
    let curve = |steps: &[Step], loss: fn(&Step) -> Option<f64>| -> Vec<Point> {
        steps.iter().filter_map(|step| Some((step.iteration as f64, loss(step)?))).collect()
    };
    let settings = view.job.as_ref().map(|(job, _)| &job.settings);
    let earlier =
        view.earlier.iter().filter(|(other, _)| Some(other) != settings).enumerate().map(|(index, (other, steps))| {
            Series::new(describe(other), curve(steps, |step| Some(step.loss))).ink(Ink::Series(2 + index % 4))
        });
    let mut series: Vec<Series> = earlier.collect();
    let label = settings.filter(|_| !series.is_empty()).map(describe).unwrap_or_default();
    series.push(Series::new("held out", curve(&view.steps, |step| step.held_out_loss)).ink(Ink::Series(1)));
    series.push(Series::new(label, curve(&view.steps, |step| Some(step.loss))).ink(Ink::Accent));
    series.retain(|series| !series.points.is_empty());

    let points = || series.iter().flat_map(|series| series.points.iter());
    let (last, baseline) = (points().map(|point| point.0).fold(10.0, f64::max), overview.baseline_loss);
    let (low, high) =
        extent(points().map(|point| point.1).chain([baseline, baseline / 100.0]).filter(|loss| *loss > 0.0));
    let y = Axis::new("").log().range(low / 2.0, 2.0 * high.min(HEADROOM * baseline));
    let now = view.steps.get(view.record()).map(|step| (step.iteration as f64, step.loss));
    series.insert(
        0,
        Series::new("flat line", [(0.0, baseline), (1.03 * last, baseline)]).ink(Ink::Muted).mark(Mark::Dashed),
    );
    if view.steps.len() < FEW_STEPS {
        series.push(Series::new("", curve(&view.steps, |step| Some(step.loss))).ink(Ink::Accent).mark(Mark::Dots));
    }
    series.push(Series::new("", now).ink(Ink::Accent).mark(Mark::Marker));
    // The names of several runs need room.
    let class = classes!((view.earlier.len() > 1).then_some("crowded"));
    html! { <Chart {class} title="Loss" x={Axis::new("iteration").range(0.0, 1.03 * last)} {y} {series} /> }
}
