//! From a field's values to its pixels, and the colour bar that explains them.

use std::rc::Rc;

use plotters::style::text_anchor::{HPos, VPos};
use wasm_bindgen::{Clamped, prelude::*};
use web_sys::{HtmlCanvasElement, ImageData};

use super::{
    axis::{Scale, extent},
    canvas::{context_of, resize},
    pen::{Ink, Pen, Rect},
};

const SHADES: usize = 256;

/// Red, green, blue and opacity, from the lowest byte up.
type Pixel = u32;
type Palette = [Pixel; SHADES];

thread_local! {
    static SEQUENTIAL: Rc<Ramp> = Ramp::new(colorous::VIRIDIS, |shade| shade);
    static DIVERGING: Rc<Ramp> = Ramp::new(colorous::RED_BLUE, |shade| SHADES - 1 - shade);
    static SCRATCH: HtmlCanvasElement = new_canvas();
}

struct Ramp {
    palette: Palette,
    /// Its picture, from the top. Regions have none.
    bar: Option<HtmlCanvasElement>,
}

impl Ramp {
    fn new(gradient: colorous::Gradient, order: fn(usize) -> usize) -> Rc<Self> {
        let palette: Palette = std::array::from_fn(|shade| {
            let colour = gradient.eval_rational(order(shade), SHADES);
            opaque(colour.r, colour.g, colour.b)
        });
        let mut from_the_top = palette;
        from_the_top.reverse();
        Rc::new(Self { palette, bar: filled(new_canvas(), &from_the_top, 1) })
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Colours {
    #[default]
    Sequential,
    /// For signed values: centred on zero unless a range is given.
    Diverging,
    /// Each value is an index into these names, and takes the style sheet's `--region-N`.
    Regions(&'static [&'static str]),
}

impl Colours {
    pub(super) fn regions(self) -> &'static [&'static str] {
        if let Self::Regions(names) = self { names } else { &[] }
    }
}

pub(super) struct Shading {
    pub scale: Scale,
    ramp: Rc<Ramp>,
}

impl Shading {
    /// Without a range, it spans the values.
    pub fn new(pen: &mut Pen, colours: Colours, range: Option<(f64, f64)>, values: &[f32]) -> Self {
        let (low, high) = range.unwrap_or_else(|| {
            let (low, high) = extremes(values);
            (low.into(), high.into())
        });
        let (low, high) = extent([low, high].into_iter());
        let (low, high, ramp) = match colours {
            Colours::Sequential => (low, high, SEQUENTIAL.with(Clone::clone)),
            Colours::Diverging if range.is_some() => (low, high, DIVERGING.with(Clone::clone)),
            Colours::Diverging => (low.min(-high), high.max(-low), DIVERGING.with(Clone::clone)),
            Colours::Regions(names) => {
                let mut palette = [0; SHADES];
                for (index, shade) in palette.iter_mut().enumerate().take(names.len()) {
                    let colour = pen.colour(Ink::Region(index));
                    *shade = opaque(colour.0, colour.1, colour.2);
                }
                (0.0, SHADES as f64, Rc::new(Ramp { palette, bar: None }))
            }
        };
        Self { scale: Scale { low, high, log: false }, ramp }
    }

    /// The cells on a scratch canvas, which the next picture overwrites. Those that are `faded` are veiled.
    pub fn picture(&self, values: &[f32], (nx, ny): (usize, usize), faded: &[bool]) -> Option<HtmlCanvasElement> {
        let (low, gain) = (self.scale.low as f32, (SHADES as f64 / (self.scale.high - self.scale.low)) as f32);
        let mut pixels = vec![0; nx * ny];
        let (palette, rows, count) = (&self.ramp.palette, pixels.as_mut_slice(), values.len().min(nx * ny));
        // Plain loops, since the page is built for size and its iterators are not inlined.
        let (mut cell, mut column) = (0, 0);
        while cell < count {
            let mut pixel = nx * ny + column;
            while pixel >= nx && cell < count {
                pixel -= nx;
                // The cast holds the shade within the palette.
                let shade = palette[usize::from(((values[cell] - low) * gain) as u8)];
                if !values[cell].is_nan() {
                    rows[pixel] = if cell < faded.len() && faded[cell] { veiled(shade) } else { shade };
                }
                cell += 1;
            }
            column += 1;
        }
        filled(SCRATCH.with(Clone::clone), &pixels, nx)
    }

    pub fn draw_bar(&self, pen: &mut Pen, field: Rect) {
        let bar = Rect { left: (field.right() + 0.6 * pen.em).round(), width: (0.8 * pen.em).round(), ..field };
        self.ramp.bar.iter().for_each(|picture| pen.sheet.picture(picture, bar, true));
        for (value, label) in self.scale.ticks(bar.height / (3.2 * pen.em)) {
            let y = bar.bottom() - self.scale.share(value) * bar.height;
            pen.hairline(&[(bar.right(), y), (bar.right() + 3.0, y)], Ink::Muted, 1.0);
            pen.text(&label, (bar.right() + 5.0, y), (HPos::Left, VPos::Center), Ink::Muted);
        }
    }
}

/// The least and the greatest finite value, in a plain loop as above.
pub(super) fn extremes(values: &[f32]) -> (f32, f32) {
    let (mut low, mut high, mut cell) = (f32::INFINITY, f32::NEG_INFINITY, 0);
    while cell < values.len() {
        let value = values[cell];
        if value < low && value > f32::NEG_INFINITY {
            low = value;
        }
        if value > high && value < f32::INFINITY {
            high = value;
        }
        cell += 1;
    }
    (low, high)
}

fn opaque(red: u8, green: u8, blue: u8) -> Pixel {
    Pixel::from_le_bytes([red, green, blue, 255])
}

/// Towards grey, which reads as a veil on light and on dark paper.
fn veiled(pixel: Pixel) -> Pixel {
    let [red, green, blue, _] = pixel.to_le_bytes();
    opaque(red / 3 + 125, green / 3 + 125, blue / 3 + 125)
}

fn new_canvas() -> HtmlCanvasElement {
    gloo_utils::document().create_element("canvas").unwrap_throw().unchecked_into()
}

fn filled(canvas: HtmlCanvasElement, pixels: &[Pixel], width: usize) -> Option<HtmlCanvasElement> {
    let image = ImageData::new_with_u8_clamped_array(Clamped(bytemuck::cast_slice(pixels)), width as u32).ok()?;
    resize(&canvas, (image.width(), image.height()));
    context_of(&canvas)?.put_image_data(&image, 0.0, 0.0).ok()?;
    Some(canvas)
}
