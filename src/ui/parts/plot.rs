//! The framed area of a figure, with its axes.

use plotters::style::text_anchor::{HPos, VPos};

use super::{
    axis::{Axis, Scale},
    pen::{Ink, Pen, Point, Rect},
};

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
        let area = self.area;
        let (left, bottom) = (area.left - 0.5, area.bottom() + 0.5);
        let mut free_from = f64::MIN;
        for (value, label) in self.x.ticks(area.width / (4.5 * pen.em)) {
            let x = (area.left + self.x.share(value) * area.width).round() - 0.5;
            pen.hairline(&[(x, bottom), (x, bottom + 4.0)], Ink::Muted, 1.0);
            let half = 0.52 * pen.text_width(&label);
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
                pen.hairline(&[(left, y), (area.right(), y)], Ink::Rule, 0.55);
            }
            pen.hairline(&[(left - 4.0, y), (left, y)], Ink::Muted, 1.0);
            pen.text(label, (left - 6.0, y), (HPos::Right, VPos::Center), Ink::Muted);
        }
        pen.hairline(&[(left, area.top), (left, bottom), (area.right(), bottom)], Ink::Muted, 1.0);
        let below = (area.left + area.width / 2.0, bottom + 2.85 * pen.em);
        pen.text(&x_axis.label, below, (HPos::Center, VPos::Bottom), Ink::Text);
        let beside = area.left - 6.0 - label_width(pen, &y_ticks) - 1.3 * pen.em;
        pen.upright_text(&y_axis.label, (beside, area.top + area.height / 2.0), Ink::Text);
    }
}

/// Room for tick labels, in steps coarse enough that a moving figure does not jitter.
pub(super) fn label_width(pen: &Pen, ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, label)| pen.text_width(label)).fold(pen.text_width("0.0"), f64::max)
}
