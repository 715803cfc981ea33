//! Drawing a dozen figures at once would hold up the page, so groups of them wait for a task of their own.

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::Shared;
use crate::ui::parts::nothing;

pub fn later(content: Html) -> Html {
    html! { <Later content={Shared::from(content)} /> }
}

#[derive(Properties, PartialEq)]
struct Props {
    content: Shared<Html>,
}

#[component]
fn Later(props: &Props) -> Html {
    let shown = use_state(Html::default);
    let show = shown.setter();
    use_effect_with(props.content.clone(), |content| {
        let content = Html::clone(content);
        let wait = Timeout::new(0, move || show.set(content));
        move || drop(wait)
    });
    html! { <>{Html::clone(&shown)}{nothing()}</> }
}
