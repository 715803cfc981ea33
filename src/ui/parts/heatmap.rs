//! A field as a picture, with axes, a colour bar and a readout under the pointer.

use std::rc::Rc;

use plotters::style::text_anchor::{HPos, VPos};
use wasm_bindgen::{Clamped, prelude::*};
use web_sys::{HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::{
    axis::{Axis, Scale, extent},
    number,
    pen::{Ink, Pen, Rect, context_of},
    plot::{Plot, Series, label_width, legend},
    surface::{Painter, Surface, Touch, use_pointer},
};

const SHADES: usize = 256;
/// Coarser grids than this are drawn as the cells they are.
const SMOOTH_FROM: usize = 48;

type Pixel = [u8; 4];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Colours {
    #[default]
    Sequential,
    /// For signed values: centred on zero unless a range is given.
    Diverging,
    /// Each value is an index into these names, and takes the style sheet's `--region-N`.
    Regions(&'static [&'static str]),
}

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
    /// The picture alone, with no caption, axes or colour bar.
    #[prop_or_default]
    pub bare: bool,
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
    let (pointer, on_touch) = use_pointer(props.on_touch.clone());
    let figure = props.clone();
    let painter = Painter(Rc::new(move |pen| paint(pen, &figure)));
    html! {
        <figure class={classes!("heatmap", props.bare.then_some("bare"), props.class.clone())}>
            if !props.bare {
                <figcaption>
                    <b>{&props.title}</b>
                    <span class="keys">{region_keys(props.colours)}{legend(&props.overlay)}</span>
                    {props.children.clone()}
                </figcaption>
            }
            <Surface label={&props.title} {painter} {on_touch} grabs={props.on_touch.is_some()} />
            if let Some(text) = pointer.filter(|_| !props.bare).and_then(|at| readout(props, at)) {
                <span class="readout">{text}</span>
            }
        </figure>
    }
}

fn region_keys(colours: Colours) -> Html {
    let Colours::Regions(names) = colours else { return Html::default() };
    let keys = names.iter().enumerate().map(|(index, name)| {
        html! { <span class="key"><i class="patch" style={format!("color: var(--region-{index})")} />{*name}</span> }
    });
    keys.collect()
}

fn scales(figure: &Props) -> (Scale, Scale) {
    (figure.x.scale(std::iter::empty()), figure.y.scale(std::iter::empty()))
}

fn readout(figure: &Props, (x, y): (f64, f64)) -> Option<String> {
    let ((nx, ny), (across, up)) = (figure.shape, scales(figure));
    let cell = |share: f64, count: usize| ((share * count as f64) as usize).min(count.saturating_sub(1));
    let value = *figure.values.get(cell(across.share(x), nx) * ny + cell(up.share(y), ny))?;
    let value = match figure.colours {
        _ if value.is_nan() => return None,
        Colours::Regions(names) => names.get(value as usize)?.to_string(),
        _ => number(value.into()),
    };
    Some(format!("{value} at {} = {}, {} = {}", figure.x.label, number(x), figure.y.label, number(y)))
}

fn paint(pen: &mut Pen, figure: &Props) -> Plot {
    let (x, y) = scales(figure);
    let (scale, palette) = (colour_scale(figure), palette(pen, figure.colours));
    let has_bar = !figure.bare && !matches!(figure.colours, Colours::Regions(_));
    let mut plot = Plot { area: Rect { left: 0.0, top: 0.0, width: pen.width, height: pen.height }, x, y };
    if !figure.bare {
        let labels = label_width(pen, &scale.ticks(8.0)).max(2.4 * pen.em);
        let reserved = if has_bar { 1.9 * pen.em + labels } else { 0.6 * pen.em };
        plot = Plot::fit(pen, x, y, &figure.y, reserved);
        if figure.square {
            plot.area = with_aspect(plot.area, ((x.high - x.low) / (y.high - y.low)).clamp(0.2, 5.0));
        }
    }

    let pixels = colour_cells(figure, scale, &palette);
    let smooth = figure.shape.0.min(figure.shape.1) >= SMOOTH_FROM || figure.bare;
    if let Some(picture) = picture(&pixels, figure.shape.0) {
        pen.picture(&picture, plot.area, smooth);
    }
    if !figure.bare {
        plot.draw_axes(pen, &figure.x, &figure.y, false);
    }
    if has_bar {
        draw_bar(pen, plot.area, scale, &palette);
    }
    pen.within(plot.area, |pen| figure.overlay.iter().for_each(|series| plot.draw_series(pen, series)));
    plot
}

/// The largest part of `area` that is `aspect` times as wide as high, at the top and in the middle.
fn with_aspect(area: Rect, aspect: f64) -> Rect {
    let width = area.width.min(area.height * aspect).round();
    Rect { left: area.left + ((area.width - width) / 2.0).round(), width, height: (width / aspect).round(), ..area }
}

fn colour_scale(figure: &Props) -> Scale {
    let fitted = || extent(figure.values.iter().map(|&value| value.into()));
    let (low, high) = match (figure.colours, figure.range) {
        (Colours::Regions(names), _) => (0.0, names.len() as f64),
        (_, Some((low, high))) => extent([low, high].into_iter()),
        (Colours::Sequential, None) => fitted(),
        (Colours::Diverging, None) => {
            let (low, high) = fitted();
            (low.min(-high), high.max(-low))
        }
    };
    Scale { low, high, log: false }
}

fn palette(pen: &Pen, colours: Colours) -> Vec<Pixel> {
    fn ramp(gradient: colorous::Gradient) -> impl DoubleEndedIterator<Item = Pixel> {
        let shades = (0..SHADES).map(move |shade| gradient.eval_rational(shade, SHADES));
        shades.map(|colour| [colour.r, colour.g, colour.b, 255])
    }
    match colours {
        Colours::Sequential => ramp(colorous::VIRIDIS).collect(),
        Colours::Diverging => ramp(colorous::RED_BLUE).rev().collect(),
        Colours::Regions(names) => (0..names.len())
            .map(|index| pen.colour(&format!("--region-{index}")))
            .map(|colour| [colour.0, colour.1, colour.2, 255])
            .collect(),
    }
}

/// The cells' colours, in rows from the top.
fn colour_cells(figure: &Props, scale: Scale, palette: &[Pixel]) -> Vec<Pixel> {
    let (nx, ny) = figure.shape;
    let (low, gain) = (scale.low as f32, (palette.len() as f64 / (scale.high - scale.low)) as f32);
    let (values, faded, last) = (&*figure.values, figure.faded.as_deref().unwrap_or_default(), palette.len() - 1);
    let mut pixels = vec![[0; 4]; nx * ny];
    // Plain loops, since the page is built for size and its iterators are not inlined.
    for ix in 0..nx.min(values.len() / ny.max(1)) {
        for iy in 0..ny {
            let (cell, pixel) = (ix * ny + iy, &mut pixels.as_mut_slice()[(ny - 1 - iy) * nx + ix]);
            let shade = ((values[cell] - low) * gain) as usize;
            if !values[cell].is_nan() {
                *pixel = palette[if shade < last { shade } else { last }];
            }
            if cell < faded.len() && faded[cell] {
                // Towards grey, which reads as a veil on light and on dark paper.
                pixel[..3].iter_mut().for_each(|channel| *channel = *channel / 3 + 125);
            }
        }
    }
    pixels
}

/// Puts pixels on a scratch canvas, which the next call overwrites.
fn picture(pixels: &[Pixel], width: usize) -> Option<HtmlCanvasElement> {
    thread_local! {
        static SCRATCH: HtmlCanvasElement =
            gloo_utils::document().create_element("canvas").unwrap_throw().unchecked_into();
    }
    let image = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), width as u32).ok()?;
    let canvas = SCRATCH.with(Clone::clone);
    canvas.set_width(image.width());
    canvas.set_height(image.height());
    context_of(&canvas)?.put_image_data(&image, 0.0, 0.0).ok()?;
    Some(canvas)
}

fn draw_bar(pen: &mut Pen, field: Rect, scale: Scale, palette: &[Pixel]) {
    let bar = Rect { left: (field.right() + 0.6 * pen.em).round(), width: (0.8 * pen.em).round(), ..field };
    let from_the_top: Vec<Pixel> = palette.iter().rev().copied().collect();
    if let Some(picture) = picture(&from_the_top, 1) {
        pen.picture(&picture, bar, true);
    }
    for (value, label) in scale.ticks(bar.height / (3.2 * pen.em)) {
        let y = bar.bottom() - scale.share(value) * bar.height;
        pen.line(&[(bar.right(), y), (bar.right() + 3.0, y)], pen.ink(Ink::Muted), 1.0);
        pen.text(&label, (bar.right() + 5.0, y), (HPos::Left, VPos::Center), Ink::Muted);
    }
}
