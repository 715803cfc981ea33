//! Controls and figures that every tab shares.

mod axis;
mod chart;
mod choice;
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
