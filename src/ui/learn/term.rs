//! The learned term beside the true one, with the data's footprint on top.

use std::rc::Rc;

use yew::prelude::*;

use super::{
    fields::{axis, range_of},
    later::later,
    learner::View,
    look_at,
};
use crate::{
    formula::extent,
    ui::parts::{Axis, Chart, Heatmap, Ink, Mark, Series, number, with_digits},
    worker::training::{Misfit, Point, SIDE, TermPicture},
};

pub fn pictures(view: &View, picture: &TermPicture) -> Html {
    let (name, original) = (&picture.name, original_name(view));
    if picture.axes.len() == 1 {
        return curves(picture, original, false);
    }
    let known = picture.original.as_ref().map(|values| surface(picture, format!("{original} {name}"), values, false));
    html! { <>{for known}{surface(picture, format!("Learned {name}"), &picture.learned, true)}</> }
}

/// The same picture for the formula that was found.
pub fn formula_picture(view: &View, picture: &TermPicture) -> Option<Html> {
    let values = picture.formula.as_ref()?;
    let title = format!("{} by the formula", picture.name);
    Some(if picture.axes.len() == 1 {
        curves(picture, original_name(view), true)
    } else {
        surface(picture, title, values, false)
    })
}

fn original_name(view: &View) -> &'static str {
    if view.overview.as_ref().is_some_and(|overview| overview.simulated) { "True" } else { "Original" }
}

pub fn remarks(view: &View, picture: &TermPicture) -> Html {
    let outputs = view.job.iter().flat_map(|(_, model)| &model.learn.networks).flat_map(|network| &network.outputs);
    let choice = look_at("Term", outputs, view.look.output, |look, output| look.output = output);
    let misfit = picture.misfits.map(|misfits| describe(misfits, &original_name(view).to_lowercase()));
    let resting = picture.resting.iter().map(|(name, value)| format!("Drawn at {name} = {}.", number(*value)));
    let guess = if picture.axes.len() == 1 {
        "Where dashed, the network is guessing."
    } else {
        "Where faded, the network is guessing."
    };
    let sentences: Vec<_> = [guess.to_owned()].into_iter().chain(misfit).chain(resting).collect();
    html! { <div class="row framing">{choice}<p class="note">{sentences.join(" ")}</p></div> }
}

fn describe([near, all]: [Misfit; 2], original: &str) -> String {
    let off = |error: f64, size: f64| {
        if size > 0.0 { format!("{}%", with_digits(100.0 * error / size, 2)) } else { with_digits(error, 2) }
    };
    // Under a derivative, say, no data can fix a term's constant.
    let rest = (near.error.powi(2) - near.offset.powi(2)).max(0.0).sqrt();
    if rest < 0.05 * near.error.min(near.size) {
        let offset = with_digits(near.offset, 2);
        format!(
            "Apart from a constant of {offset}, it is {} off the {original} term at the data.",
            off(rest, near.size)
        )
    } else {
        let (near, all) = (off(near.error, near.size), off(all.error, all.size));
        format!("It is {near} off the {original} term at the data, and {all} over the whole picture.")
    }
}

fn surface(picture: &TermPicture, title: String, values: &[f32], is_learned: bool) -> Html {
    let range_of = |values: &[f32]| {
        range_of(values.iter().zip(&picture.guessed).filter(|(_, guessed)| !**guessed).map(|pair| pair.0))
    };
    // One scale for all, over the values near the data. The original holds it still, unless that is a constant.
    let range = match picture.original.as_deref().map(range_of) {
        Some((low, high)) if high > low => (low, high),
        constant => extent(constant.into_iter().chain([range_of(&picture.learned)]).flat_map(<[f64; 2]>::from)),
    };
    let dots = Series::new("data", picture.footprint.clone()).ink(Ink::Series(1)).mark(Mark::Dots);
    later(html! {
        <Heatmap {title} values={Rc::from(values)} shape={(SIDE, SIDE)} x={axis(&picture.axes[0])} y={axis(&picture.axes[1])}
            {range} square=false overlay={Vec::from_iter(is_learned.then_some(dots))}
            faded={is_learned.then(|| Rc::from(&picture.guessed[..]))} />
    })
}

fn curves(picture: &TermPicture, original: &str, with_formula: bool) -> Html {
    let span = &picture.axes[0];
    let points = |values: &[f32]| -> Vec<Point> {
        let at = |index: usize| span.low + (span.high - span.low) * (index as f64 + 0.5) / SIDE as f64;
        values.iter().enumerate().map(|(index, &value)| (at(index), value.into())).collect()
    };
    let near = points(&picture.learned)
        .into_iter()
        .zip(&picture.guessed)
        .map(|((x, y), &guessed)| (x, if guessed { f64::NAN } else { y }));
    let known =
        picture.original.iter().map(|values| Series::new(original.to_lowercase(), points(values)).ink(Ink::Muted));
    let found = picture
        .formula
        .iter()
        .filter(|_| with_formula)
        .map(|values| Series::new("formula", points(values)).ink(Ink::Series(1)).mark(Mark::Dashed));
    let learned = [
        Series::new("", points(&picture.learned)).ink(Ink::Accent).mark(Mark::Dashed),
        Series::new("network", near).ink(Ink::Accent),
    ];
    let dots =
        (!with_formula).then(|| Series::new("data", picture.footprint.clone()).ink(Ink::Series(1)).mark(Mark::Dots));
    let title =
        if with_formula { format!("{} by the formula", picture.name) } else { format!("Learned {}", picture.name) };
    html! {
        <Chart {title} x={axis(span)} y={Axis::new(picture.name.clone())} series={known.chain(learned).chain(dots).chain(found).collect::<Vec<_>>()} />
    }
}
