//! What the Jacobian says: which wavelengths grow, and how that depends on two parameters.

use std::rc::Rc;

use yew::prelude::*;

use crate::{
    formula::typeset::label,
    model::Parameter,
    ui::{
        parts::{Axis, Chart, Colours, Heatmap, Ink, Mark, Phase, Series, Touch, nothing, rounded},
        store::{Action, dispatch, use_app},
    },
    worker::explorer::{MAP_SIDE, REGIONS, Stability},
};

#[derive(Properties)]
pub struct Props {
    pub stability: Rc<Stability>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.stability, &other.stability)
    }
}

#[component]
pub fn Figures(Props { stability }: &Props) -> Html {
    let model = use_app().model;
    let named = |name: &String| model.parameters.iter().find(|parameter| parameter.name == *name);
    let axes = model.view.map.as_ref().filter(|_| !stability.regions.is_empty());
    html! {
        <>
            {for axes.and_then(|[across, up]| Some(regions(&stability.regions, named(across)?, named(up)?)))}
            {for growth(&stability.growth)}
            {nothing()}
        </>
    }
}

fn growth(rates: &[(f64, f64)]) -> Option<Html> {
    let (&(shortest, _), &(longest, uniform)) = (rates.first()?, rates.last()?);
    // Short waves die so fast that they would flatten all that matters.
    let peak = rates.iter().fold(f64::MIN, |peak, rate| peak.max(rate.1));
    let depth = peak.abs().max(uniform.abs()).max(1e-9);
    let series = vec![
        Series::new("", [(shortest, 0.0), (longest, 0.0)]).ink(Ink::Muted).mark(Mark::Dashed),
        Series::new("", rates.iter().copied()),
    ];
    Some(html! {
        <Chart title="Growth of each wavelength" x={Axis::new("wavelength").log().range(shortest, longest)}
            y={Axis::new("growth rate").range(-1.6 * depth, peak.max(0.0) + 0.25 * depth)} {series} />
    })
}

fn regions(regions: &[Option<u8>], across: &Parameter, up: &Parameter) -> Html {
    let axis = |parameter: &Parameter| Axis {
        log: parameter.log,
        ..Axis::new(label(&parameter.name)).range(parameter.min, parameter.max)
    };
    let names = [across.name.clone(), up.name.clone()];
    let on_touch = Callback::from(move |touch: Touch| {
        if matches!(touch.phase, Phase::Press | Phase::Drag) {
            dispatch(Action::Set(names[0].clone(), rounded(touch.x, 3)));
            dispatch(Action::Set(names[1].clone(), rounded(touch.y, 3)));
        }
    });
    let values: Rc<[f32]> = regions.iter().map(|region| region.map_or(f32::NAN, f32::from)).collect();
    let here = Series::new("", [(across.value, up.value)]).ink(Ink::Text).mark(Mark::Marker);
    html! {
        <Heatmap title="Stability map" {values} shape={(MAP_SIDE, MAP_SIDE)} x={axis(across)} y={axis(up)}
            square=false colours={Colours::Regions(&REGIONS)} overlay={vec![here]} {on_touch} />
    }
}
