//! A figure of curves and points.

use yew::prelude::*;

use super::{
    axis::Axis,
    figure::{Figure, Subject, shared},
    legend::{self, Key},
    number,
    pen::{Ink, Pen, Point},
    plot::Plot,
    series::{Mark, Series},
    surface::Touch,
};
use crate::worker::exporter::{Curves, Numbers};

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
    html! {
        <Figure title={&props.title} class={classes!("chart", props.class.clone())} subject={shared(props.clone())}
            on_touch={props.on_touch.clone()} grabs={props.grabs} controls={props.children.clone()} />
    }
}

impl Props {
    /// What the y axis measures.
    fn quantity(&self) -> &str {
        if self.y.label.is_empty() { &self.title } else { &self.y.label }
    }

    /// The series that the chart is about, by name: those of the legend, and its own curve. The rest are guides.
    fn named(&self) -> impl Iterator<Item = (&str, &[Point])> {
        let is_keyed = |ink| self.series.iter().any(|other| !other.label.is_empty() && other.ink == ink);
        let own = self.series.iter().find(|each| matches!(each.mark, Mark::Line | Mark::Dots) && !is_keyed(each.ink));
        let keyed = self.series.iter().filter(|series| !series.label.is_empty());
        let all = own.map(|own| (self.quantity(), own)).into_iter().chain(keyed.map(|each| (&*each.label, each)));
        all.map(|(name, series)| (name, &*series.points))
    }

    fn course(&self, name: &str, points: &[Point]) -> Option<String> {
        let mut finite = points.iter().copied().filter(|(x, y)| (x + y).is_finite());
        let first = finite.next()?;
        let (mut last, mut lowest, mut highest) = (first, first, first);
        for point in finite {
            last = point;
            lowest = if point.1 < lowest.1 { point } else { lowest };
            highest = if point.1 > highest.1 { point } else { highest };
        }
        let at = |(x, y): Point| format!("{} at {} = {}", number(y), self.x.label, number(x));
        let turns = [("lowest", lowest), ("highest", highest)].into_iter();
        let turns = turns.filter(|(_, point)| point.1 != first.1 && point.1 != last.1);
        let turns: String = turns.map(|(word, point)| format!(", {word} {}", at(point))).collect();
        Some(format!(" {name}: from {} to {}{turns}.", at(first), at(last)))
    }
}

impl Subject for Props {
    fn paint(&self, pen: &mut Pen) -> Plot {
        let solid = self.series.iter().filter(|series| series.mark != Mark::Ghost);
        let points = || solid.clone().flat_map(|series| series.points.iter());
        let x = self.x.scale(points().map(|point| point.0));
        let in_view = points().filter(|point| (-1e-9..=1.0 + 1e-9).contains(&x.share(point.0)));
        let y = self.y.scale(in_view.map(|point| point.1));
        let plot = Plot::fit(pen, x, y, &self.y, 0.6 * pen.em);
        plot.draw_axes(pen, &self.x, &self.y, true);
        if let Some(share) = self.cursor.map(|cursor| x.share(cursor)).filter(|share| (-1e-3..1.001).contains(share)) {
            let across = plot.area.left + share * plot.area.width;
            pen.hairline(&[(across, plot.area.top), (across, plot.area.bottom())], Ink::Text, 0.45);
        }
        plot.draw_series(pen, &self.series);
        plot
    }

    fn paper_size(&self) -> Point {
        (640.0, 380.0)
    }

    fn keys(&self) -> Vec<Key> {
        legend::keys(&self.series)
    }

    fn readout(&self, (x, y): Point) -> Option<String> {
        Some(format!("{}, {}", number(x), number(y)))
    }

    fn describe(&self) -> String {
        let courses: String = self.named().filter_map(|(name, points)| self.course(name, points)).collect();
        let scale = if self.y.log { ", on a logarithmic scale" } else { "" };
        format!("A chart of {} against {}{scale}.{courses}", self.quantity(), self.x.label)
    }

    fn numbers(&self) -> Numbers {
        let curves = self.named().map(|(name, points)| (name.into(), points.to_vec())).collect();
        Numbers::Curves(Curves { axes: [self.x.label.to_string(), self.quantity().into()], curves })
    }
}
