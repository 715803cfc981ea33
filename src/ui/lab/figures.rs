//! The learning curve, where the error lies, and the Fourier layers' weights.

use std::rc::Rc;

use yew::prelude::*;

use super::state::Lab;
use crate::operators::Record;
use crate::operators::inspect::WeightPicture;
use crate::ui::parts::{Axis, Chart, Heatmap, Ink, Mark, Series};

/// Against 1, 2, 3 and so on.
fn counted(label: impl Into<AttrValue>, values: &[f64]) -> Series {
    Series::new(label, values.iter().enumerate().map(|(index, &value)| (index as f64 + 1.0, value)))
}

fn weight_picture(layer: usize, picture: &WeightPicture) -> Html {
    let (nx, ny) = (picture.shape.0 as f64, picture.shape.1 as f64);
    let from = |label: &'static str, first: f64, count: f64| Axis::new(label).range(first - 0.5, first + count - 0.5);
    let (x, y) = if picture.by_channel {
        (from("wavenumber", 0.0, nx), from("channel", 1.0, ny))
    } else {
        (from("wavenumber 1", -nx / 2.0, nx), from("wavenumber 2", if nx == ny { -ny / 2.0 } else { 0.0 }, ny))
    };
    html! {
        <Heatmap title={format!("Fourier layer {}", layer + 1)} values={Rc::<[f32]>::from(&picture.values[..])}
            shape={picture.shape} {x} {y} square=false />
    }
}

impl Lab {
    pub fn figures(&self) -> Html {
        let relative = || Axis::new("relative error").log();
        let baselines = self.data.iter().flat_map(|data| &data.baselines);
        let mut charts = Vec::new();
        if let Some(last) = self.curve.last() {
            let line = |label, value: fn(&Record) -> f64| {
                Series::new(label, self.curve.iter().map(|record| (record.seconds, value(record))))
            };
            let mut series = vec![
                line("training", |record| record.training).ink(Ink::Series(1)).mark(Mark::Dots),
                line("test", |record| record.test.unwrap_or(f64::NAN)).ink(Ink::Accent),
            ];
            series.extend(baselines.clone().take(1).map(|best| {
                Series::new("baseline", [0.0, last.seconds].map(|seconds| (seconds, best.score.error)))
                    .ink(Ink::Muted)
                    .mark(Mark::Dashed)
            }));
            charts.push(html! { <Chart title="Loss" x={Axis::new("seconds")} y={relative()} {series} /> });
        }
        // While a new operator trains, the last one's marks would be taken for its own.
        let scored =
            self.scored.as_ref().filter(|_| !self.is_busy() || self.experiment.is_some() || self.curve.is_empty());
        if let Some(scored) = scored.filter(|_| self.task().horizon() > 1) {
            let dashed = baselines.enumerate().map(|(index, baseline)| {
                let (ink, mark) = [(Ink::Series(1), Mark::Dashed), (Ink::Muted, Mark::Rings)][index % 2];
                counted(baseline.name.to_lowercase(), &baseline.score.by_step).ink(ink).mark(mark)
            });
            let series: Vec<_> =
                [counted("operator", &scored.score.by_step).ink(Ink::Accent)].into_iter().chain(dashed).collect();
            charts.push(html! { <Chart title="Error by step" x={Axis::new("steps ahead")} y={relative()} {series} cursor={Some(self.settings.ahead() as f64)} /> });
        }
        if let Some(spectrum) = scored.and_then(|scored| scored.spectrum.as_ref()) {
            let series = vec![
                counted("truth", &spectrum.truth[1..]).ink(Ink::Text).mark(Mark::Dashed),
                counted("error", &spectrum.error[1..]).ink(Ink::Accent),
            ];
            charts.push(html! { <Chart title="Error by wavenumber" x={Axis::new("wavenumber")} y={Axis::new("amplitude").log()} {series} /> });
        }
        let pictures = scored.map_or(&[][..], |scored| &scored.pictures);
        html! {
            <>
                <div class="figures" hidden={charts.is_empty()}>{for charts}</div>
                <details class="fold" hidden={pictures.is_empty()}>
                    <summary>{"The size of the Fourier layers' weights"}</summary>
                    <div class="figures layers">{for pictures.iter().enumerate().map(|(layer, picture)| weight_picture(layer, picture))}</div>
                </details>
            </>
        }
    }
}
