//! Controls and figures that every tab shares.

mod axis;
mod canvas;
mod chart;
mod choice;
mod colours;
mod dialog;
mod equations;
pub mod fetching;
mod figure;
mod heatmap;
mod icon;
mod legend;
mod math;
mod number;
mod pen;
mod plot;
pub mod saving;
mod series;
mod slider;
mod surface;
mod svg;

pub use {
    axis::Axis,
    canvas::context_of,
    chart::Chart,
    choice::Choice,
    colours::Colours,
    dialog::Dialog,
    equations::{Equations, Pick},
    heatmap::Heatmap,
    icon::Icon,
    math::{Math, Symbol},
    number::{number, rounded, with_digits},
    pen::Ink,
    series::{Mark, Series},
    slider::{Slider, Sliders},
    surface::{Phase, Touch},
};

/// What a component shows when it has nothing to show. It must still have a node: Yew 0.23 panics
/// if, in one render, the node after an empty component goes and one is put before it.
pub fn nothing() -> yew::Html {
    yew::virtual_dom::VText::new("").into()
}

/// Whether the user has asked their system for reduced motion.
pub fn prefers_stillness() -> bool {
    let query = gloo_utils::window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}
