//! A picture of each unit of the network, over the same axes as the learned term.

use wasm_bindgen::Clamped;
use web_sys::{HtmlCanvasElement, ImageData};
use yew::prelude::*;

use super::Shared;
use crate::{
    ui::parts::{Symbol, context_of, nothing},
    worker::training::{Figures, Layer, TILE},
};

/// Wider layers wrap, which leaves no room for wires.
const MOST_WIRED: usize = 20;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub figures: Shared<Figures>,
}

#[component]
pub fn Units(props: &Props) -> Html {
    let Some(picture) = &props.figures.term else { return nothing() };
    let layers = &picture.layers;
    let is_wired = layers.iter().all(|layer| layer.width <= MOST_WIRED);
    let inputs: Vec<&String> =
        picture.axes.iter().map(|span| &span.name).chain(picture.resting.iter().map(|(name, _)| name)).collect();
    let rows = layers.iter().enumerate().map(|(index, layer)| {
        let name = |unit: usize| if index == 0 { Some(inputs[unit]) } else { (index + 1 == layers.len()).then_some(&picture.name) };
        let tiles = layer.tiles.iter().enumerate().map(|(unit, values)| {
            html! { <span><Tile values={values.clone()} />{for name(unit).map(|name| html! { <Symbol name={name.clone()} /> })}</span> }
        });
        html! {
            <>
                if index > 0 && is_wired { {wires(layer)} }
                <div class={classes!("layer", name(0).is_none().then_some("hidden"))}>{for tiles}</div>
                if layer.width > layer.tiles.len() { <p class="note">{format!("and {} more", layer.width - layer.tiles.len())}</p> }
            </>
        }
    });
    let widths: Vec<String> = layers.iter().map(|layer| layer.width.to_string()).collect();
    html! {
        <figure class={classes!("units", is_wired.then_some("wired"))}>
            <figcaption>
                <b>{format!("Inside the {} network", widths.join("-"))}</b>
                <span class="key"><i class="patch positive" />{"positive"}</span>
                <span class="key"><i class="patch negative" />{"negative"}</span>
            </figcaption>
            <div role="img" aria-label="Each unit's output">{for rows}</div>
        </figure>
    }
}

/// The weights into a layer, as thick as they are large.
fn wires(layer: &Layer) -> Html {
    let largest = layer.weights.iter().flatten().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
    let centre = |index: usize, count: usize| 100.0 * (index as f32 + 0.5) / count as f32;
    let paths = layer.weights.iter().enumerate().flat_map(|(unit, weights)| {
        weights.iter().enumerate().map(move |(input, weight)| {
            let (from, to, share) = (centre(input, weights.len()), centre(unit, layer.weights.len()), weight.abs() / largest);
            html! {
                <path d={format!("M{from} 0C{from} 6 {to} 4 {to} 10")} class={if *weight < 0.0 { "negative" } else { "positive" }}
                    stroke-width={format!("{:.1}", 0.3 + 2.5 * share)} opacity={format!("{:.2}", 0.15 + 0.7 * share)} />
            }
        })
    });
    html! { <svg class="wires" viewBox="0 0 100 10" preserveAspectRatio="none">{for paths}</svg> }
}

#[derive(Properties, PartialEq)]
struct TileProps {
    values: Vec<f32>,
}

/// There are dozens of these, so unlike a heatmap it never measures the page: the browser scales its few pixels.
#[component]
fn Tile(props: &TileProps) -> Html {
    let canvas = use_node_ref();
    let rows = props.values.len() / TILE;
    let value = |pixel: usize| props.values[pixel % TILE * rows + rows - 1 - pixel / TILE];
    let pixels: Vec<u8> = (0..props.values.len()).flat_map(|pixel| colour(value(pixel))).collect();
    use_effect({
        let canvas = canvas.clone();
        move || {
            let image = ImageData::new_with_u8_clamped_array(Clamped(&pixels), TILE as u32).ok();
            if let Some((context, image)) =
                canvas.cast::<HtmlCanvasElement>().and_then(|canvas| context_of(&canvas)).zip(image)
            {
                let _ = context.put_image_data(&image, 0.0, 0.0);
            }
        }
    });
    html! { <canvas ref={canvas} width={TILE.to_string()} height={rows.to_string()} /> }
}

/// Zero is transparent, so that it is the paper's colour in either theme.
fn colour(value: f32) -> [u8; 4] {
    let [red, green, blue] = if value < 0.0 { [0x1f, 0x86, 0xb8] } else { [0xe2, 0x76, 0x22] };
    [red, green, blue, (255.0 * value.abs()) as u8]
}
