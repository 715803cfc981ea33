//! Draws on a canvas through plotters, in CSS pixels and in the page's colours.

use js_sys::Array;
use plotters::{
    prelude::{Color, DrawingBackend, RGBColor},
    style::{
        FontDesc, FontFamily, FontStyle, FontTransform,
        text_anchor::{HPos, Pos, VPos},
    },
};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement};

/// Plotters has whole-number coordinates, so it is given this many to a pixel and curves stay smooth.
const FINE: f64 = 16.0;
const SERIES_COLOURS: usize = 6;
const TICK_FONT: &str = "system-ui, sans-serif";

pub type Point = (f64, f64);

/// A colour of the style sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Series(usize),
    Accent,
    Text,
    Muted,
    Rule,
    Paper,
}

impl Ink {
    pub(super) fn variable(self) -> String {
        match self {
            Self::Series(index) => format!("--series-{}", index % SERIES_COLOURS),
            Self::Accent => "--accent".into(),
            Self::Text => "--ink".into(),
            Self::Muted => "--muted".into(),
            Self::Rule => "--rule".into(),
            Self::Paper => "--paper".into(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn right(&self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(&self) -> f64 {
        self.top + self.height
    }
}

/// Drawing fails only on a lost canvas, which the next frame repairs, so its results are dropped.
pub struct Pen {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
    style: CssStyleDeclaration,
    pub width: f64,
    pub height: f64,
    /// The size of tick labels, which all margins follow.
    pub em: f64,
}

impl Pen {
    /// Clears the canvas and fits its pixels to the screen's. None while it is hidden.
    pub fn new(canvas: HtmlCanvasElement) -> Option<Self> {
        let window = web_sys::window()?;
        let (width, height) = (f64::from(canvas.client_width()), f64::from(canvas.client_height()));
        if width * height == 0.0 {
            return None;
        }
        let density = window.device_pixel_ratio();
        let pixels = ((width * density).round() as u32, (height * density).round() as u32);
        if (canvas.width(), canvas.height()) != pixels {
            canvas.set_width(pixels.0);
            canvas.set_height(pixels.1);
        }
        let context = context_of(&canvas)?;
        context.set_transform(density / FINE, 0.0, 0.0, density / FINE, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, (width + 1.0) * FINE, (height + 1.0) * FINE);
        context.set_line_join("bevel");
        let style = window.get_computed_style(&canvas).ok()??;
        let em = style.get_property_value("font-size").ok()?.trim_end_matches("px").parse().ok()?;
        let backend = CanvasBackend::with_canvas_object(canvas)?;
        Some(Self { backend, context, style, width, height, em })
    }

    /// The colour that a style-sheet variable holds as `#rrggbb`.
    pub fn colour(&self, variable: &str) -> RGBColor {
        let text = self.style.get_property_value(variable).unwrap_or_default();
        let hex = u32::from_str_radix(text.trim().trim_start_matches('#'), 16).unwrap_or(0x80_8080);
        let [_, red, green, blue] = hex.to_be_bytes();
        RGBColor(red, green, blue)
    }

    pub fn ink(&self, ink: Ink) -> RGBColor {
        self.colour(&ink.variable())
    }

    pub fn line(&mut self, points: &[Point], colour: impl Color, width: f64) {
        let style = colour.stroke_width((width * FINE) as u32);
        let _ = self.backend.draw_path(points.iter().map(fine), &style);
    }

    pub fn dashed(&mut self, points: &[Point], colour: impl Color, width: f64) {
        let dashes = Array::of2(&(5.0 * FINE).into(), &(4.0 * FINE).into());
        let _ = self.context.set_line_dash(&dashes);
        self.line(points, colour, width);
        let _ = self.context.set_line_dash(&Array::new());
    }

    pub fn dot(&mut self, centre: Point, radius: f64, colour: impl Color, filled: bool) {
        let style = colour.stroke_width((1.2 * FINE) as u32);
        let _ = self.backend.draw_circle(fine(&centre), (radius * FINE) as u32, &style, filled);
    }

    pub fn text(&mut self, text: &str, at: Point, anchor: (HPos, VPos), ink: Ink) {
        self.write(text, at, anchor, ink, FontTransform::None);
    }

    /// Text that reads upwards, with its top edge centred on `at`.
    pub fn upright_text(&mut self, text: &str, at: Point, ink: Ink) {
        self.write(text, at, (HPos::Center, VPos::Top), ink, FontTransform::Rotate270);
    }

    fn write(&mut self, text: &str, at: Point, anchor: (HPos, VPos), ink: Ink, turn: FontTransform) {
        let font = FontDesc::new(FontFamily::Name(TICK_FONT), self.em * FINE, FontStyle::Normal);
        let style = font.transform(turn).color(&self.ink(ink)).pos(Pos::new(anchor.0, anchor.1));
        let _ = self.backend.draw_text(text, &style, fine(&at));
    }

    /// Stretches a picture over `area`.
    pub fn picture(&mut self, picture: &HtmlCanvasElement, area: Rect, smooth: bool) {
        self.context.set_image_smoothing_enabled(smooth);
        let [left, top, width, height] = [area.left, area.top, area.width, area.height].map(|side| side * FINE);
        let _ = self.context.draw_image_with_html_canvas_element_and_dw_and_dh(picture, left, top, width, height);
    }

    /// Keeps what `draw` does within a few pixels of `area`.
    pub fn within(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        const BLEED: f64 = 3.0;
        self.context.save();
        self.context.begin_path();
        self.context.rect(
            (area.left - BLEED) * FINE,
            (area.top - BLEED) * FINE,
            (area.width + 2.0 * BLEED) * FINE,
            (area.height + 2.0 * BLEED) * FINE,
        );
        self.context.clip();
        draw(self);
        self.context.restore();
    }
}

pub fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

fn fine(&(x, y): &Point) -> (i32, i32) {
    const FAR: f64 = 1e5;
    ((x.clamp(-FAR, FAR) * FINE) as i32, (y.clamp(-FAR, FAR) * FINE) as i32)
}
