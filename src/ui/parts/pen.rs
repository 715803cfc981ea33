//! Draws a figure in CSS pixels and in the page's colours, on a canvas or into an SVG file.

use plotters::{
    prelude::{Color, RGBAColor, RGBColor},
    style::text_anchor::{HPos, VPos},
};
use web_sys::{CssStyleDeclaration, HtmlCanvasElement};

const SERIES_COLOURS: usize = 6;
pub(super) const FONT: &str = "system-ui, sans-serif";
/// The lengths of a dash and of the gap after it.
pub(super) const DASHES: [f64; 2] = [5.0, 4.0];
pub(super) const RING_WIDTH: f64 = 1.2;

pub type Point = (f64, f64);
pub(super) type Anchor = (HPos, VPos);

/// A colour of the style sheet.
#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
    Series(usize),
    Region(usize),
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
            Self::Region(index) => format!("--region-{index}"),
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

/// What a pen draws on.
pub(super) trait Sheet {
    fn line(&mut self, points: &[Point], colour: RGBAColor, width: f64, dashed: bool);
    fn polygon(&mut self, corners: &[Point], colour: RGBAColor);
    fn dot(&mut self, centre: Point, radius: f64, colour: RGBAColor, filled: bool);
    /// Upright text reads upwards.
    fn text(&mut self, text: &str, at: Point, anchor: Anchor, size: f64, colour: RGBAColor, upright: bool);
    /// Stretches a picture over `area`.
    fn picture(&mut self, picture: &HtmlCanvasElement, area: Rect, smooth: bool);
    fn clip(&mut self, area: Rect);
    fn unclip(&mut self);
}

pub(super) struct Pen<'a> {
    pub sheet: &'a mut dyn Sheet,
    style: CssStyleDeclaration,
    /// The colours that have been looked up.
    inks: Vec<(Ink, RGBAColor)>,
    pub width: f64,
    pub height: f64,
    /// The size of tick labels, which all margins follow.
    pub em: f64,
}

impl<'a> Pen<'a> {
    pub fn new(sheet: &'a mut dyn Sheet, style: CssStyleDeclaration, (width, height): Point, em: f64) -> Self {
        Self { sheet, style, inks: Vec::new(), width, height, em }
    }

    /// The style sheet holds colours as `#rrggbb`.
    pub fn colour(&mut self, ink: Ink) -> RGBAColor {
        if let Some(&(_, colour)) = self.inks.iter().find(|(known, _)| *known == ink) {
            return colour;
        }
        let text = self.style.get_property_value(&ink.variable()).unwrap_or_default();
        let hex = u32::from_str_radix(text.trim().trim_start_matches('#'), 16).unwrap_or(0x80_8080);
        let [_, red, green, blue] = hex.to_be_bytes();
        let colour = RGBColor(red, green, blue).to_rgba();
        self.inks.push((ink, colour));
        colour
    }

    pub fn hairline(&mut self, points: &[Point], ink: Ink, opacity: f64) {
        let colour = self.colour(ink).mix(opacity);
        self.sheet.line(points, colour, 1.0, false);
    }

    pub fn dot(&mut self, centre: Point, radius: f64, ink: Ink, filled: bool) {
        let colour = self.colour(ink);
        self.sheet.dot(centre, radius, colour, filled);
    }

    pub fn text(&mut self, text: &str, at: Point, anchor: Anchor, ink: Ink) {
        let colour = self.colour(ink);
        self.sheet.text(text, at, anchor, self.em, colour, false);
    }

    /// Text that reads upwards, with its top edge centred on `at`.
    pub fn upright_text(&mut self, text: &str, at: Point, ink: Ink) {
        let colour = self.colour(ink);
        self.sheet.text(text, at, (HPos::Center, VPos::Top), self.em, colour, true);
    }

    /// About how wide a text is drawn.
    pub fn text_width(&self, text: &str) -> f64 {
        0.58 * self.em * text.chars().count() as f64
    }

    /// Keeps what `draw` does within a few pixels of `area`.
    pub fn within(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        const BLEED: f64 = 3.0;
        let (width, height) = (area.width + 2.0 * BLEED, area.height + 2.0 * BLEED);
        self.sheet.clip(Rect { left: area.left - BLEED, top: area.top - BLEED, width, height });
        draw(self);
        self.sheet.unclip();
    }
}

/// Renderers go wrong on coordinates far off the sheet.
pub(super) fn in_reach(&(x, y): &Point) -> Point {
    const FAR: f64 = 1e5;
    (x.clamp(-FAR, FAR), y.clamp(-FAR, FAR))
}
