//! Controls and figures that every tab shares.

mod axis;
mod chart;
mod choice;
mod dialog;
mod equations;
mod heatmap;
mod icon;
mod math;
mod number;
mod pen;
mod plot;
mod slider;
mod surface;

pub use {
    axis::Axis,
    chart::Chart,
    choice::Choice,
    dialog::Dialog,
    equations::{Equations, Pick},
    heatmap::{Colours, Heatmap},
    icon::Icon,
    math::{Math, Symbol},
    number::{number, rounded, with_digits},
    pen::{Ink, context_of},
    plot::{Mark, Series},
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
