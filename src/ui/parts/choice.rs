//! A labelled drop-down list.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub options: Vec<AttrValue>,
    pub selected: usize,
    pub on_change: Callback<usize>,
}

#[component]
pub fn Choice(props: &Props) -> Html {
    let select = use_node_ref();
    // Once a list has been touched, browsers ignore its options' `selected` attributes.
    use_effect({
        let (select, selected) = (select.clone(), props.selected);
        move || select.cast::<HtmlSelectElement>().iter().for_each(|list| list.set_selected_index(selected as i32))
    });
    let onchange = props
        .on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="choice">
            <span>{&props.label}</span>
            <select ref={select} aria-label={&props.label} {onchange}>
                {for props.options.iter().map(|option| html! { <option>{option}</option> })}
            </select>
        </label>
    }
}
