//! The message line: a notice that passes, and an offer with a button.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::button;
use crate::ui::{
    parts::Icon,
    store::{Offer, update, use_store},
};

const NOTICE_MS: u32 = 9000;

fn end_notice() {
    update(|store| store.notice = None);
}

fn end_offer() {
    update(|store| store.offer = None);
}

#[component]
pub fn Toasts() -> Html {
    let (notice, offer) = use_store(|store| (store.notice.clone(), store.offer.clone()));
    use_effect_with((notice.clone(), offer.clone()), |(notice, offer)| {
        let passing = offer.as_ref().filter(|offer| offer.is_passing);
        let ends = [notice.as_ref().map(|_| end_notice as fn()), passing.map(|_| end_offer as fn())];
        let timeouts = ends.map(|end| end.map(|end| Timeout::new(NOTICE_MS, end)));
        move || drop(timeouts)
    });
    let toast = |text: AttrValue, button: Html, end: fn()| {
        html! { <div class="toast"><span>{text}</span>{button}{Icon::Close.button("Dismiss", true, end)}</div> }
    };
    let offer = offer.map(|Offer { text, label, accept, .. }| {
        let press = move || {
            end_offer();
            accept.emit(());
        };
        toast(text, button(label, press), end_offer)
    });
    let notice = notice.map(|text| toast(text, Html::default(), end_notice));
    html! { <div class="toasts" aria-live="polite">{for offer}{for notice}</div> }
}
