//! A text box that underlines a mistake.

use std::ops::Range;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::Draft;
use crate::ui::store::{Action, dispatch};

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub draft: Draft,
}

#[component]
pub(super) fn Text(Props { draft }: &Props) -> Html {
    let wrong = draft.mistake.as_ref().filter(|mistake| mistake.line > 0).map(|mistake| mistake.span.clone());
    let on_input = Callback::from(|text| dispatch(Action::Type(text)));
    html! { <div class="file">{text_box("Model file text".into(), &draft.text, wrong, on_input)}</div> }
}

/// A text area over a copy of its text. The copy gives it its height, and carries the underline.
pub fn text_box(label: String, text: &str, wrong: Option<Range<usize>>, on_input: Callback<String>) -> Html {
    let pieces =
        wrong.clone().and_then(|span| Some((text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?)));
    let (before, marked, after) = pieces.unwrap_or((text, "", ""));
    let oninput = on_input.reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <div class="text-box">
            <pre aria-hidden="true">{before}if pieces.is_some() { <mark>{marked}</mark> }{after}{"\n"}</pre>
            <textarea aria-label={label} aria-invalid={wrong.is_some().to_string()} value={text.to_string()} rows="1"
                spellcheck="false" autocapitalize="off" autocomplete="off" {oninput} />
        </div>
    }
}
