//! Sliders with typed entry.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{
    Symbol,
    math::light,
    number::{rounded, typed},
};
use crate::ui::store::{Action, dispatch, use_app};

/// Positions on a track. An arrow key moves by one, Page Up and Page Down by a tenth of the track.
const NOTCHES: f64 = 200.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub value: f64,
    pub min: f64,
    pub max: f64,
    #[prop_or_default]
    pub log: bool,
    /// With a step, typed values are also rounded to it and kept within the range.
    #[prop_or_default]
    pub step: Option<f64>,
    pub on_change: Callback<f64>,
    /// Whether the label is a name in the equations, to be typeset and lit there.
    #[prop_or_default]
    pub symbol: bool,
}

#[derive(Clone, Copy)]
struct Track {
    min: f64,
    max: f64,
    log: bool,
    step: Option<f64>,
}

impl Track {
    fn notches(self) -> f64 {
        self.step.filter(|_| !self.log).map_or(NOTCHES, |step| ((self.max - self.min) / step).round())
    }

    fn share(self, value: f64) -> f64 {
        let warp = |value: f64| if self.log { value.max(f64::MIN_POSITIVE).ln() } else { value };
        ((warp(value) - warp(self.min)) / (warp(self.max) - warp(self.min))).clamp(0.0, 1.0)
    }

    /// The roundest number that belongs to a notch.
    fn value(self, notch: f64) -> f64 {
        let (share, span) = (notch / self.notches(), self.max - self.min);
        let value = if self.log {
            rounded(self.min * (self.max / self.min).powf(share), 3)
        } else {
            let unit = 10f64.powf((span / self.notches()).log10().floor());
            rounded(((self.min + share * span) / unit).round() * unit, 12)
        };
        self.allowed(value.max(self.min).min(self.max))
    }

    fn allowed(self, value: f64) -> f64 {
        self.step.map_or(value, |step| rounded((value / step).round() * step, 12).max(self.min).min(self.max))
    }
}

#[component]
pub fn Slider(props: &Props) -> Html {
    let track = Track { min: props.min, max: props.max, log: props.log, step: props.step };
    let typing = use_state_eq(|| None::<String>);
    let entered = typing.as_deref().map(parse);

    let slide = props.on_change.reform({
        let typing = typing.setter();
        move |event: InputEvent| {
            typing.set(None);
            track.value(event.target_unchecked_into::<HtmlInputElement>().value_as_number())
        }
    });
    let edit = {
        let typing = typing.setter();
        move |event: InputEvent| typing.set(Some(event.target_unchecked_into::<HtmlInputElement>().value()))
    };
    let enter = {
        let (typing, on_change) = (typing.setter(), props.on_change.clone());
        move |event: Event| {
            if let Some(value) = parse(&event.target_unchecked_into::<HtmlInputElement>().value()) {
                on_change.emit(track.allowed(value));
                typing.set(None);
            }
        }
    };
    let abandon = {
        let typing = typing.setter();
        move |_| typing.set(None)
    };
    let name = props.symbol.then(|| props.label.clone());
    let show = Callback::from(move |()| light(name.as_deref()));

    let (share, text) = (track.share(props.value), typed(props.value, 5));
    let mistaken = entered == Some(None);
    html! {
        <div class={classes!("slider", props.symbol.then_some("symbol"))}
            onpointerenter={show.reform(|_| ())} onfocusin={show.reform(|_| ())}
            onpointerleave={|_| light(None)} onfocusout={|_| light(None)}>
            <span aria-hidden="true">
                if props.symbol { <Symbol name={&props.label} /> } else { {&props.label} }
            </span>
            <input type="range" aria-label={&props.label} aria-valuetext={text.clone()} min="0"
                max={track.notches().to_string()} value={(share * track.notches()).round().to_string()}
                style={format!("--filled: {share}")} oninput={slide} />
            <input type="text" aria-label={format!("{} value", props.label)} spellcheck="false" autocomplete="off"
                aria-invalid={mistaken.to_string()} title={mistaken.then_some("Type a number, such as 0.25 or 2e-4")}
                value={(*typing).clone().unwrap_or(text)} oninput={edit} onchange={enter} onblur={abandon} />
        </div>
    }
}

fn parse(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite())
}

/// A slider for each of the model's parameters.
#[component]
pub fn Sliders() -> Html {
    let app = use_app();
    let sliders = app.model.parameters.iter().map(|parameter| {
        let name = parameter.name.clone();
        let on_change = move |value| dispatch(Action::Set(name.clone(), value));
        html! {
            <Slider key={&*parameter.name} label={parameter.name.clone()} symbol=true value={parameter.value} min={parameter.min}
                max={parameter.max} log={parameter.log} {on_change} />
        }
    });
    html! { <div class="sliders">{for sliders}</div> }
}
