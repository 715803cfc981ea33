//! A figure as an SVG file, with its title and legend. Its size is fixed, whatever the screen's.

use plotters::{
    prelude::RGBAColor,
    style::text_anchor::{HPos, VPos},
};
use web_sys::HtmlCanvasElement;

use super::{
    figure::Subject,
    legend,
    pen::{Anchor, DASHES, FONT, Ink, Pen, Point, RING_WIDTH, Rect, Sheet, in_reach},
};

const EM: f64 = 14.0;
const MARGIN: f64 = 12.0;

pub(super) fn file(title: &str, subject: &dyn Subject) -> Option<String> {
    let style = gloo_utils::window().get_computed_style(&gloo_utils::body()).ok()??;
    let (mut head, mut body) = (Svg::default(), Svg::default());
    let mut pen = Pen::new(&mut body, style.clone(), subject.paper_size(), EM);
    let bottom = subject.paint(&mut pen).area.bottom() + 3.0 * EM;

    let mut pen = Pen::new(&mut head, style, subject.paper_size(), EM);
    let (paper, ink, width) = (pen.colour(Ink::Paper), pen.colour(Ink::Text), pen.width + 2.0 * MARGIN);
    pen.sheet.text(title, (0.0, 0.6 * EM), (HPos::Left, VPos::Center), 1.2 * EM, ink, false);
    let top = legend::draw(&mut pen, &subject.keys(), 1.7 * EM).round();
    let height = (top + bottom + 2.0 * MARGIN).round();
    Some(format!(
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}' font-family='{FONT}' fill='none' stroke-linejoin='bevel' role='img'>\n\
         <title>{}</title>\n<desc>{}</desc>\n<rect width='{width}' height='{height}' {}/>\n\
         <g transform='translate({MARGIN} {MARGIN})'>\n{}<g transform='translate(0 {top})'>\n{}</g>\n</g>\n</svg>\n",
        escaped(title),
        escaped(&subject.describe()),
        paint("fill", paper),
        head.0,
        body.0
    ))
}

#[derive(Default)]
struct Svg(String);

impl Sheet for Svg {
    fn line(&mut self, points: &[Point], colour: RGBAColor, width: f64, dashed: bool) {
        let dashes = if dashed { format!(" stroke-dasharray='{} {}'", DASHES[0], DASHES[1]) } else { String::new() };
        let (points, stroke) = (listed(points), paint("stroke", colour));
        self.0 += &format!("<polyline points='{points}' {stroke} stroke-width='{width:.2}'{dashes}/>\n");
    }

    fn polygon(&mut self, corners: &[Point], colour: RGBAColor) {
        self.0 += &format!("<polygon points='{}' {}/>\n", listed(corners), paint("fill", colour));
    }

    fn dot(&mut self, centre: Point, radius: f64, colour: RGBAColor, filled: bool) {
        let ((x, y), paint) = (in_reach(&centre), paint(if filled { "fill" } else { "stroke" }, colour));
        self.0 += &format!("<circle cx='{x:.2}' cy='{y:.2}' r='{radius:.2}' {paint} stroke-width='{RING_WIDTH}'/>\n");
    }

    fn text(&mut self, text: &str, (x, y): Point, anchor: Anchor, size: f64, colour: RGBAColor, upright: bool) {
        let align = match anchor.0 {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        // Office programs ignore `dominant-baseline`, so the baseline is moved by hand.
        let drop = match anchor.1 {
            VPos::Top => 0.8,
            VPos::Center => 0.33,
            VPos::Bottom => -0.2,
        };
        let turn = if upright { format!(" transform='rotate(-90 {x:.2} {y:.2})'") } else { String::new() };
        let (y, fill, text) = (y + drop * size, paint("fill", colour), escaped(text));
        self.0 += &format!(
            "<text x='{x:.2}' y='{y:.2}' font-size='{size:.1}' text-anchor='{align}' {fill}{turn}>{text}</text>\n"
        );
    }

    fn picture(&mut self, picture: &HtmlCanvasElement, area: Rect, smooth: bool) {
        let (place, address) = (placed(area), picture.to_data_url().unwrap_or_default());
        let cells = if smooth { "" } else { " style='image-rendering: pixelated'" };
        self.0 += &format!("<image {place} preserveAspectRatio='none'{cells} xlink:href='{address}'/>\n");
    }

    fn clip(&mut self, area: Rect) {
        self.0 += &format!("<clipPath id='plot'><rect {}/></clipPath>\n<g clip-path='url(#plot)'>\n", placed(area));
    }

    fn unclip(&mut self) {
        self.0 += "</g>\n";
    }
}

fn paint(what: &str, RGBAColor(red, green, blue, opacity): RGBAColor) -> String {
    let faint = if opacity < 1.0 { format!(" opacity='{opacity}'") } else { String::new() };
    format!("{what}='#{red:02x}{green:02x}{blue:02x}'{faint}")
}

fn listed(points: &[Point]) -> String {
    points.iter().map(in_reach).map(|(x, y)| format!("{x:.2},{y:.2} ")).collect()
}

fn placed(Rect { left, top, width, height }: Rect) -> String {
    format!("x='{left}' y='{top}' width='{width}' height='{height}'")
}

/// XML has no way to hold a control character.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
