//! A start of the user's own.

use std::rc::Rc;

use yew::prelude::*;

use super::example::curve;
use super::state::Lab;
use crate::operators::tasks::{Recipe, Task};
use crate::ui::parts::{Axis, Chart, Colours, Heatmap, Ink, Phase, Touch};
use crate::worker::lab::{Outlook, Shown};

/// The brush's radius, as a share of the domain. It is soft, since the data have no corners.
const RADIUS: f64 = 0.07;

impl Lab {
    /// A drawing starts as the test case on show, or as resin of one temperature.
    pub fn seed_drawing(&mut self) {
        let (Some(recipe), Some(Shown::Test(example))) = (self.task().recipe(), &self.shown) else { return };
        if self.settings.view == Outlook::Drawing && self.settings.drawing.is_empty() {
            let points = example.layout.points();
            self.settings.drawing = match self.task() {
                Task::Curing => vec![((recipe.drawing.0 + recipe.drawing.1) / 2.0) as f32; points],
                _ => example.given[..points].to_vec(),
            };
        }
    }

    fn paint(&mut self, touch: Touch) {
        let (Some(recipe), Phase::Press | Phase::Drag) = (self.task().recipe(), touch.phase) else { return };
        let (axes, periodic) = (self.task().layout().axes, self.task() != Task::Curing);
        let distance = |index: usize, to: f64| {
            let apart = (index as f64 / axes[0] as f64 - to / recipe.length).abs();
            if periodic { apart.min(1.0 - apart) } else { apart }
        };
        let painted = self.settings.drawing.iter().enumerate().map(|(point, &value)| {
            let (apart, goal) = match axes[..] {
                [_, n] => {
                    let goal = if self.negative_brush != touch.shift { recipe.drawing.0 } else { recipe.drawing.1 };
                    (distance(point / n, touch.x).hypot(distance(point % n, touch.y)), goal)
                }
                _ => (distance(point, touch.x), touch.y),
            };
            value + (0.5 * (-(apart / RADIUS).powi(2)).exp()) as f32 * (goal as f32 - value)
        });
        self.settings.drawing = painted.collect();
    }

    pub fn drawing_pad(&self, recipe: &Recipe) -> Html {
        let (drawing, on_touch) = (&self.settings.drawing[..], self.on(Self::paint));
        let (x, (low, high)) = (Axis::new("x").range(0.0, recipe.length), recipe.drawing);
        let title = "Draw the start";
        if let [nx, ny] = self.task().layout().axes[..] {
            html! {
                <Heatmap {title} values={Rc::<[f32]>::from(drawing)} shape={(nx, ny)} {x} y={Axis::new("y").range(0.0, recipe.length)}
                    range={Some(recipe.drawing)} colours={Colours::Diverging} on_touch={Some(on_touch)}>
                    <button class="quiet" onclick={self.on(|lab, _| lab.negative_brush ^= true)}>
                        {if self.negative_brush { "Brush: −" } else { "Brush: +" }}
                    </button>
                </Heatmap>
            }
        } else {
            let series = vec![curve("", drawing, recipe.length).ink(Ink::Series(1))];
            html! { <Chart {title} {x} y={Axis::new(recipe.field).range(low, high)} {series} on_touch={Some(on_touch)} grabs=true /> }
        }
    }
}
