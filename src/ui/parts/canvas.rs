//! A canvas as a sheet, drawn through plotters.

use js_sys::Array;
use plotters::{
    prelude::{Color, DrawingBackend, RGBAColor},
    style::{FontDesc, FontFamily, FontStyle, FontTransform, text_anchor::Pos},
};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::pen::{Anchor, DASHES, FONT, Point, RING_WIDTH, Rect, Sheet, in_reach};

/// Plotters has whole-number coordinates, so it is given this many to a pixel and curves stay smooth.
const FINE: f64 = 16.0;

/// Drawing fails only on a lost canvas, which the next frame repairs, so its results are dropped.
pub(super) struct Canvas {
    backend: CanvasBackend,
    context: CanvasRenderingContext2d,
}

impl Canvas {
    /// Clears a canvas of this size on the page, and fits its pixels to the screen's.
    pub fn new(canvas: HtmlCanvasElement, (width, height): Point) -> Option<Self> {
        let density = gloo_utils::window().device_pixel_ratio();
        resize(&canvas, ((width * density).round() as u32, (height * density).round() as u32));
        let context = context_of(&canvas)?;
        context.set_transform(density / FINE, 0.0, 0.0, density / FINE, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, (width + 1.0) * FINE, (height + 1.0) * FINE);
        context.set_line_join("bevel");
        Some(Self { backend: CanvasBackend::with_canvas_object(canvas)?, context })
    }
}

impl Sheet for Canvas {
    fn line(&mut self, points: &[Point], colour: RGBAColor, width: f64, dashed: bool) {
        if dashed {
            let _ = self.context.set_line_dash(&Array::from_iter(DASHES.map(|length| JsValue::from(length * FINE))));
        }
        let _ = self.backend.draw_path(points.iter().map(fine), &colour.stroke_width((width * FINE) as u32));
        if dashed {
            let _ = self.context.set_line_dash(&Array::new());
        }
    }

    fn polygon(&mut self, corners: &[Point], colour: RGBAColor) {
        let _ = self.backend.fill_polygon(corners.iter().map(fine), &colour.filled());
    }

    fn dot(&mut self, centre: Point, radius: f64, colour: RGBAColor, filled: bool) {
        let style = colour.stroke_width((RING_WIDTH * FINE) as u32);
        let _ = self.backend.draw_circle(fine(&centre), (radius * FINE) as u32, &style, filled);
    }

    fn text(&mut self, text: &str, at: Point, anchor: Anchor, size: f64, colour: RGBAColor, upright: bool) {
        let font = FontDesc::new(FontFamily::Name(FONT), size * FINE, FontStyle::Normal);
        let turn = if upright { FontTransform::Rotate270 } else { FontTransform::None };
        let style = font.transform(turn).color(&colour).pos(Pos::new(anchor.0, anchor.1));
        let _ = self.backend.draw_text(text, &style, fine(&at));
    }

    fn picture(&mut self, picture: &HtmlCanvasElement, area: Rect, smooth: bool) {
        self.context.set_image_smoothing_enabled(smooth);
        let [left, top, width, height] = fine_sides(area);
        let _ = self.context.draw_image_with_html_canvas_element_and_dw_and_dh(picture, left, top, width, height);
    }

    fn clip(&mut self, area: Rect) {
        let [left, top, width, height] = fine_sides(area);
        self.context.save();
        self.context.begin_path();
        self.context.rect(left, top, width, height);
        self.context.clip();
    }

    fn unclip(&mut self) {
        self.context.restore();
    }
}

pub fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

/// Setting a size makes a new buffer, even if it is the same size.
pub(super) fn resize(canvas: &HtmlCanvasElement, (width, height): (u32, u32)) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

fn fine(point: &Point) -> (i32, i32) {
    let (x, y) = in_reach(point);
    ((x * FINE) as i32, (y * FINE) as i32)
}

fn fine_sides(area: Rect) -> [f64; 4] {
    [area.left, area.top, area.width, area.height].map(|side| side * FINE)
}
