//! Curves and points, and how they are drawn.

use std::rc::Rc;

use yew::AttrValue;

use super::{
    legend::Glyph,
    pen::{Ink, Pen, Point},
    plot::Plot,
};

/// Along one curve.
const GLYPHS: usize = 4;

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

impl Plot {
    pub(super) fn draw_series(&self, pen: &mut Pen, all: &[Series]) {
        pen.within(self.area, |pen| {
            all.iter().enumerate().for_each(|(index, series)| self.draw(pen, series, Glyph::of(all, index)));
        });
    }

    fn draw(&self, pen: &mut Pen, &Series { ref points, ink, mark, .. }: &Series, glyph: Option<Glyph>) {
        let (colour, weight) = (pen.colour(ink), pen.em / 12.0);
        let radius = weight * if points.len() > 300 { 1.3 } else { 2.4 };
        for run in self.visible(points).split(|(x, y)| !(x + y).is_finite()).filter(|run| !run.is_empty()) {
            match (mark, glyph) {
                (Mark::Line, _) => pen.sheet.line(&corners(run), colour, self.line_width(run) * weight, false),
                (Mark::Dashed, _) => {
                    pen.sheet.line(&corners(run), colour, if run.len() > 300 { 1.0 } else { 1.3 * weight }, true);
                }
                // A hairline is many times quicker to fill in than any wider line.
                (Mark::Ghost, _) => pen.hairline(&corners(run), ink, 0.4),
                (_, Some(glyph)) => run.iter().for_each(|&point| glyph.draw(pen, point, 1.4 * radius, ink)),
                (Mark::Dots | Mark::Rings, _) => {
                    run.iter().for_each(|&point| pen.sheet.dot(point, radius, colour, mark == Mark::Dots));
                }
                (Mark::Marker, _) => {
                    for &point in run {
                        pen.dot(point, 6.0 * weight, Ink::Paper, true);
                        pen.dot(point, 4.5 * weight, ink, true);
                    }
                }
            }
        }
        if let (Mark::Line | Mark::Dashed | Mark::Ghost, Some(glyph)) = (mark, glyph) {
            let places = (0..GLYPHS).filter_map(|place| points.get((2 * place + 1) * points.len() / (2 * GLYPHS)));
            for pixel in places.map(|&point| self.pixel(point)).filter(|(x, y)| (x + y).is_finite()) {
                glyph.draw(pen, pixel, 6.2 * weight, Ink::Paper);
                glyph.draw(pen, pixel, 4.6 * weight, ink);
            }
        }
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
