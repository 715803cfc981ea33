//! The framed area of a figure, and the curves in it.

use std::rc::Rc;

use plotters::{
    prelude::Color,
    style::text_anchor::{HPos, VPos},
};
use yew::prelude::*;

use super::{
    axis::{Axis, Scale},
    pen::{Ink, Pen, Point, Rect},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Line,
    Dashed,
    /// A faint line, for what was there before. It does not stretch the axes.
    Ghost,
    Dots,
    Rings,
    /// A large dot, for the present state.
    Marker,
}

#[derive(Clone, PartialEq)]
pub struct Series {
    /// Empty for no entry in the legend.
    pub label: AttrValue,
    /// A point that is not finite breaks the line.
    pub points: Rc<[Point]>,
    pub ink: Ink,
    pub mark: Mark,
}

impl Series {
    pub fn new(label: impl Into<AttrValue>, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().collect();
        Self { label: label.into(), points, ink: Ink::Series(0), mark: Mark::Line }
    }

    pub fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn mark(self, mark: Mark) -> Self {
        Self { mark, ..self }
    }
}

pub(super) fn legend(series: &[Series]) -> Html {
    let entries = series.iter().filter(|series| !series.label.is_empty()).map(|series| {
        let shape = match series.mark {
            Mark::Line => "line",
            Mark::Dashed => "dashed",
            Mark::Ghost => "ghost",
            Mark::Dots | Mark::Marker => "dot",
            Mark::Rings => "ring",
        };
        let colour = format!("color: var({})", series.ink.variable());
        html! { <span class="key"><i class={shape} style={colour} />{&series.label}</span> }
    });
    entries.collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plot {
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Plot {
    /// The largest plot that leaves room for its labels and for `reserved` pixels on the right.
    pub fn fit(pen: &Pen, x: Scale, y: Scale, y_axis: &Axis, reserved: f64) -> Self {
        let top = (0.7 * pen.em).round();
        let height = (pen.height - top - 2.9 * pen.em).round().max(1.0);
        let mut plot = Self { area: Rect { left: 0.0, top, width: 0.0, height }, x, y };
        let title = if y_axis.label.is_empty() { 0.0 } else { 1.3 * pen.em };
        plot.area.left = (title + label_width(pen, &plot.y_ticks(pen)) + 7.0).round();
        plot.area.width = (pen.width - plot.area.left - reserved).round().max(1.0);
        plot
    }

    fn y_ticks(&self, pen: &Pen) -> Vec<(f64, String)> {
        self.y.ticks(self.area.height / (3.2 * pen.em))
    }

    pub fn pixel(&self, (x, y): Point) -> Point {
        let area = self.area;
        (area.left + self.x.share(x) * area.width, area.bottom() - self.y.share(y) * area.height)
    }

    /// Where a pixel lies in the plot, from (0, 0) at the bottom left to (1, 1).
    pub fn shares(&self, (x, y): Point) -> Point {
        ((x - self.area.left) / self.area.width, (self.area.bottom() - y) / self.area.height)
    }

    pub fn draw_axes(&self, pen: &mut Pen, x_axis: &Axis, y_axis: &Axis, ruled: bool) {
        let (area, muted, rule) = (self.area, pen.ink(Ink::Muted), pen.ink(Ink::Rule).mix(0.55));
        let (left, bottom) = (area.left - 0.5, area.bottom() + 0.5);
        let mut free_from = f64::MIN;
        for (value, label) in self.x.ticks(area.width / (4.5 * pen.em)) {
            let x = (area.left + self.x.share(value) * area.width).round() - 0.5;
            pen.line(&[(x, bottom), (x, bottom + 4.0)], muted, 1.0);
            let half = 0.3 * pen.em * label.chars().count() as f64;
            let at = (x.min(pen.width - half), bottom + 7.0);
            if at.0 - half >= free_from {
                pen.text(&label, at, (HPos::Center, VPos::Top), Ink::Muted);
                free_from = at.0 + half + 0.5 * pen.em;
            }
        }
        let y_ticks = self.y_ticks(pen);
        for (value, label) in &y_ticks {
            let y = (area.bottom() - self.y.share(*value) * area.height).round() + 0.5;
            if ruled {
                pen.line(&[(left, y), (area.right(), y)], rule, 1.0);
            }
            pen.line(&[(left - 4.0, y), (left, y)], muted, 1.0);
            pen.text(label, (left - 6.0, y), (HPos::Right, VPos::Center), Ink::Muted);
        }
        pen.line(&[(left, area.top), (left, bottom), (area.right(), bottom)], muted, 1.0);
        let below = (area.left + area.width / 2.0, bottom + 2.85 * pen.em);
        pen.text(&x_axis.label, below, (HPos::Center, VPos::Bottom), Ink::Text);
        let beside = area.left - 6.0 - label_width(pen, &y_ticks) - 1.3 * pen.em;
        pen.upright_text(&y_axis.label, (beside, area.top + area.height / 2.0), Ink::Text);
    }

    /// A path that would cover much of the plot is drawn finer, so that its turns stay apart.
    fn line_width(&self, run: &[Point]) -> f64 {
        let within = run.windows(2).filter(|pair| (self.area.top..self.area.bottom()).contains(&pair[0].1));
        let length: f64 = within.map(|pair| distance(pair[0], pair[1])).sum();
        (0.1 * self.area.width * self.area.height / length).abs().clamp(0.9, 1.7)
    }

    /// The pixels of the points, less those that fall on their predecessor's.
    fn visible(&self, points: &[Point]) -> Vec<Point> {
        let (mut pixels, mut last) = (Vec::new(), (f64::NAN, f64::NAN));
        for &point in points {
            let pixel = self.pixel(point);
            if !(0.0..0.8).contains(&distance(last, pixel)) {
                pixels.push(pixel);
                last = pixel;
            }
        }
        pixels
    }

    pub fn draw_series(&self, pen: &mut Pen, series: &Series) {
        let (colour, weight) = (pen.ink(series.ink), pen.em / 12.0);
        let radius = weight * if series.points.len() > 300 { 1.3 } else { 2.4 };
        for run in self.visible(&series.points).split(|(x, y)| !(x + y).is_finite()) {
            match series.mark {
                Mark::Line => pen.line(&corners(run), colour, self.line_width(run) * weight),
                Mark::Dashed => pen.dashed(&corners(run), colour, if run.len() > 300 { 1.0 } else { 1.3 * weight }),
                // A hairline is many times quicker to fill in than any wider line.
                Mark::Ghost => pen.line(&corners(run), colour.mix(0.4), 1.0),
                Mark::Dots | Mark::Rings => {
                    for &point in run {
                        pen.dot(point, radius, colour, series.mark == Mark::Dots);
                    }
                }
                Mark::Marker => {
                    for &point in run {
                        pen.dot(point, 6.0 * weight, pen.ink(Ink::Paper), true);
                        pen.dot(point, 4.5 * weight, colour, true);
                    }
                }
            }
        }
    }
}

/// Room for tick labels, in steps coarse enough that a moving figure does not jitter.
pub(super) fn label_width(pen: &Pen, ticks: &[(f64, String)]) -> f64 {
    let longest = ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0);
    0.58 * pen.em * longest.max(3) as f64
}

/// The points at which a path visibly turns (Reumann and Witkam 1974). Drawing costs far more than this does.
fn corners(path: &[Point]) -> Vec<Point> {
    const STRAY: f64 = 0.5;
    let (mut kept, mut start) = (Vec::new(), 0);
    while start + 1 < path.len() {
        let (from, mut end) = (path[start], start + 1);
        let (dx, dy) = (path[end].0 - from.0, path[end].1 - from.1);
        while end + 1 < path.len() {
            let (last, next) = (path[end], path[end + 1]);
            let aside = (next.0 - from.0) * dy - (next.1 - from.1) * dx;
            let onward = (next.0 - last.0) * dx + (next.1 - last.1) * dy;
            if onward <= 0.0 || aside * aside > STRAY * STRAY * (dx * dx + dy * dy) {
                break;
            }
            end += 1;
        }
        kept.push(from);
        start = end;
    }
    kept.extend(path.last());
    kept
}

fn distance(one: Point, other: Point) -> f64 {
    (one.0 - other.0).abs() + (one.1 - other.1).abs()
}
