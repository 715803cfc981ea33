//! A figure of curves and points.

use std::rc::Rc;

use plotters::prelude::Color;
use yew::prelude::*;

use super::{
    axis::Axis,
    number,
    pen::{Ink, Pen},
    plot::{Mark, Plot, Series, legend},
    surface::{Painter, Surface, Touch, use_pointer},
};

#[derive(Properties, Clone, PartialEq)]
pub struct Props {
    pub title: AttrValue,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Where on the x axis to draw a vertical line.
    #[prop_or_default]
    pub cursor: Option<f64>,
    #[prop_or_default]
    pub on_touch: Option<Callback<Touch>>,
    /// Whether a finger on it drags rather than scrolls the page.
    #[prop_or_default]
    pub grabs: bool,
    #[prop_or_default]
    pub class: Classes,
    /// Controls for the caption.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Chart(props: &Props) -> Html {
    let (pointer, on_touch) = use_pointer(props.on_touch.clone());
    let figure = props.clone();
    let painter = Painter(Rc::new(move |pen| paint(pen, &figure)));
    html! {
        <figure class={classes!("chart", props.class.clone())}>
            <figcaption>
                <b>{&props.title}</b>
                <span class="keys">{legend(&props.series)}</span>
                {props.children.clone()}
            </figcaption>
            <Surface label={&props.title} {painter} {on_touch} grabs={props.grabs} />
            if let Some((x, y)) = pointer {
                <span class="readout">{format!("{}, {}", number(x), number(y))}</span>
            }
        </figure>
    }
}

fn paint(pen: &mut Pen, figure: &Props) -> Plot {
    let solid = figure.series.iter().filter(|series| series.mark != Mark::Ghost);
    let points = || solid.clone().flat_map(|series| series.points.iter());
    let x = figure.x.scale(points().map(|point| point.0));
    let in_view = points().filter(|point| (-1e-9..=1.0 + 1e-9).contains(&x.share(point.0)));
    let y = figure.y.scale(in_view.map(|point| point.1));
    let plot = Plot::fit(pen, x, y, &figure.y, 0.6 * pen.em);
    plot.draw_axes(pen, &figure.x, &figure.y, true);
    pen.within(plot.area, |pen| {
        if let Some(share) = figure.cursor.map(|cursor| x.share(cursor)).filter(|share| share.is_finite()) {
            let across = plot.area.left + share * plot.area.width;
            pen.line(&[(across, plot.area.top), (across, plot.area.bottom())], pen.ink(Ink::Text).mix(0.45), 1.0);
        }
        figure.series.iter().for_each(|series| plot.draw_series(pen, series));
    });
    plot
}
