//! A start of the user's own.

use std::rc::Rc;

use yew::prelude::*;

use super::example::curve;
use super::state::Lab;
use crate::operators::tasks::{Recipe, Task};
use crate::ui::parts::{Axis, Chart, Colours, Heatmap, Ink, Phase, Touch};
use crate::worker::lab::View;

/// The brush's radius, as a share of the domain. It is soft, since the data have no corners.
const RADIUS: f64 = 0.07;

impl Lab {
    pub fn start_drawing(&mut self) {
        let (Some(recipe), points) = (self.task().recipe(), self.task().layout().points()) else { return };
        let start = match &self.shown {
            Some(shown) if self.task() != Task::Curing && shown.example().layout.points() == points => {
                shown.example().given[..points].to_vec()
            }
            _ => vec![((recipe.drawing.0 + recipe.drawing.1) / 2.0) as f32; points],
        };
        self.look_at(View::Drawing(start));
    }

    fn paint(&mut self, touch: Touch) {
        let (Some(recipe), View::Drawing(drawing), Phase::Press | Phase::Drag) =
            (self.task().recipe(), &self.view, touch.phase)
        else {
            return;
        };
        let (axes, periodic) = (self.task().layout().axes, self.task() != Task::Curing);
        let distance = |index: usize, to: f64| {
            let apart = (index as f64 / axes[0] as f64 - to / recipe.length).abs();
            if periodic { apart.min(1.0 - apart) } else { apart }
        };
        let painted = drawing.iter().enumerate().map(|(point, &value)| {
            let (apart, goal) = match axes[..] {
                [_, n] => {
                    let goal = if self.negative_brush != touch.shift { recipe.drawing.0 } else { recipe.drawing.1 };
                    (distance(point / n, touch.x).hypot(distance(point % n, touch.y)), goal)
                }
                _ => (distance(point, touch.x), touch.y),
            };
            value + (0.5 * (-(apart / RADIUS).powi(2)).exp()) as f32 * (goal as f32 - value)
        });
        self.look_at(View::Drawing(painted.collect()));
    }

    pub fn drawing_pad(&self, recipe: &Recipe, drawing: &[f32]) -> Html {
        let on_touch = self.on(Self::paint);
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
