//! A field as a picture, with axes and a colour bar.

use std::rc::Rc;

use plotters::style::text_anchor::{HPos, VPos};
use yew::prelude::*;

use super::{
    axis::{Axis, Scale},
    colours::{Colours, Shading, extremes},
    figure::{Figure, Subject, shared},
    legend::{self, Key},
    number,
    pen::{Ink, Pen, Point, Rect},
    plot::{Plot, label_width},
    rounded,
    series::{Mark, Series},
    surface::Touch,
    with_digits,
};
use crate::{
    solve::timeline::Cells,
    worker::exporter::{Field, Numbers},
};

/// Coarser grids than this are drawn as the cells they are.
const SMOOTH_FROM: usize = 48;

#[derive(Properties, Clone, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    /// Laid out `ix * ny + iy`. What is not a number is left blank.
    pub values: Rc<[f32]>,
    pub shape: (usize, usize),
    #[prop_or_default]
    pub x: Axis,
    #[prop_or_default]
    pub y: Axis,
    #[prop_or_default]
    pub range: Option<(f64, f64)>,
    #[prop_or_default]
    pub colours: Colours,
    /// Whether a unit is as long on one axis as on the other.
    #[prop_or(true)]
    pub square: bool,
    #[prop_or_default]
    pub overlay: Vec<Series>,
    /// Cells to veil, as a guess.
    #[prop_or_default]
    pub faded: Option<Rc<[bool]>>,
    #[prop_or_default]
    pub on_touch: Option<Callback<Touch>>,
    #[prop_or_default]
    pub class: Classes,
    /// Controls for the caption.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Heatmap(props: &Props) -> Html {
    html! {
        <Figure title={&props.title} class={classes!("heatmap", props.class.clone())} subject={shared(props.clone())}
            on_touch={props.on_touch.clone()} grabs={props.on_touch.is_some()} controls={props.children.clone()} />
    }
}

impl Props {
    fn scales(&self) -> (Scale, Scale) {
        (self.x.scale(std::iter::empty()), self.y.scale(std::iter::empty()))
    }

    fn centre(&self, cell: usize) -> Point {
        let ((nx, ny), (x, y)) = (self.shape, self.scales());
        let place = |scale: Scale, index: usize, count: usize| {
            let value = scale.value((index as f64 + 0.5) / count as f64);
            // Without the round-off of going from the edges back to the nodes.
            if !scale.log && value.abs() < 1e-12 * (scale.high - scale.low) { 0.0 } else { rounded(value, 12) }
        };
        (place(x, cell / ny.max(1), nx), place(y, cell % ny.max(1), ny))
    }

    /// Each region's name and its cells.
    fn regions(&self) -> impl Iterator<Item = (&'static str, Vec<usize>)> {
        self.colours.regions().iter().enumerate().map(|(region, &name)| {
            (name, (0..self.values.len()).filter(|&cell| self.values[cell] == region as f32).collect())
        })
    }

    /// Writes each name on its region where there is room, so that colour is not the only cue.
    fn name_regions(&self, pen: &mut Pen, plot: Plot) {
        let ny = self.shape.1;
        for (name, cells) in self.regions().filter(|(_, cells)| 50 * cells.len() > self.values.len()) {
            let column: Vec<_> = cells.iter().filter(|&cell| cell / ny == cells[cells.len() / 2] / ny).collect();
            let ((x, y), half) = (plot.pixel(self.centre(*column[column.len() / 2])), pen.text_width(name) / 2.0);
            let x = x.max(plot.area.left + half).min(plot.area.right() - half);
            let y = y.max(plot.area.top + 0.6 * pen.em).min(plot.area.bottom() - 0.6 * pen.em);
            pen.text(name, (x, y), (HPos::Center, VPos::Center), Ink::Text);
        }
    }
}

impl Subject for Props {
    fn paint(&self, pen: &mut Pen) -> Plot {
        let ((x, y), shading) = (self.scales(), Shading::new(pen, self.colours, self.range, &self.values));
        let has_bar = self.colours.regions().is_empty();
        let labels = label_width(pen, &shading.scale.ticks(8.0)).max(2.4 * pen.em);
        let mut plot = Plot::fit(pen, x, y, &self.y, if has_bar { 1.9 * pen.em + labels } else { 0.6 * pen.em });
        if self.square {
            plot.area = with_aspect(plot.area, ((x.high - x.low) / (y.high - y.low)).clamp(0.2, 5.0));
        }
        if let Some(picture) = shading.picture(&self.values, self.shape, self.faded.as_deref().unwrap_or_default()) {
            pen.sheet.picture(&picture, plot.area, self.shape.0.min(self.shape.1) >= SMOOTH_FROM);
        }
        plot.draw_axes(pen, &self.x, &self.y, false);
        if has_bar {
            shading.draw_bar(pen, plot.area);
        }
        self.name_regions(pen, plot);
        plot.draw_series(pen, &self.overlay);
        plot
    }

    fn paper_size(&self) -> Point {
        if self.square { (600.0, 520.0) } else { (640.0, 440.0) }
    }

    fn keys(&self) -> Vec<Key> {
        let patch =
            |(index, &name)| Key { label: AttrValue::Static(name), ink: Ink::Region(index), mark: None, glyph: None };
        self.colours.regions().iter().enumerate().map(patch).chain(legend::keys(&self.overlay)).collect()
    }

    fn readout(&self, (x, y): Point) -> Option<String> {
        let ((nx, ny), (across, up)) = (self.shape, self.scales());
        let cell = |share: f64, count: usize| ((share * count as f64) as usize).min(count.saturating_sub(1));
        let value = *self.values.get(cell(across.share(x), nx) * ny + cell(up.share(y), ny))?;
        let value = match self.colours {
            _ if value.is_nan() => return None,
            Colours::Regions(names) => names.get(value as usize)?.to_string(),
            _ => number(value.into()),
        };
        Some(format!("{value} at {} = {}, {} = {}", self.x.label, number(x), self.y.label, number(y)))
    }

    fn describe(&self) -> String {
        let side = |axis: &Axis, first, last| {
            format!("{} from {} to {}", axis.label, with_digits(first, 3), with_digits(last, 3))
        };
        let (first, last) = (self.centre(0), self.centre(self.values.len().saturating_sub(1)));
        let mut text =
            format!("A picture over {} and {}.", side(&self.x, first.0, last.0), side(&self.y, first.1, last.1));
        for (name, cells) in self.regions() {
            text += &format!(" {}% is {name}.", with_digits(100.0 * cells.len() as f64 / self.values.len() as f64, 2));
        }
        let mut tell = |what: &str, place: Option<Point>| {
            text.extend(place.and_then(|place| self.readout(place)).map(|value| format!(" {what}: {value}.")));
        };
        if self.colours.regions().is_empty() {
            let (low, high) = extremes(&self.values);
            let place_of = |value: f32| Some(self.centre(self.values.iter().position(|&each| each == value)?));
            tell("Lowest", place_of(low));
            tell("Highest", place_of(high));
        }
        for marker in self.overlay.iter().filter(|series| series.mark == Mark::Marker) {
            tell("At the dot", marker.points.first().copied());
        }
        text
    }

    fn numbers(&self) -> Numbers {
        let (nx, ny) = self.shape;
        let across = (self.x.label.to_string(), (0..nx).map(|ix| self.centre(ix * ny).0).collect());
        let up = (self.y.label.to_string(), (0..ny).map(|iy| self.centre(iy).1).collect());
        Numbers::Field(Field { axes: [across, up], name: self.title.to_string(), values: Cells(self.values.to_vec()) })
    }
}

/// The largest part of `area` that is `aspect` times as wide as high, at the top and in the middle.
fn with_aspect(area: Rect, aspect: f64) -> Rect {
    let width = area.width.min(area.height * aspect).round();
    Rect { left: area.left + ((area.width - width) / 2.0).round(), width, height: (width / aspect).round(), ..area }
}
