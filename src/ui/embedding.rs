//! The page inside another: the code for a frame, and the controls that `?hide=` leaves out.

use super::keep::link;
use crate::lesson::CONTROLS;

const HIDDEN: &str = "data-hide";

pub fn is_embedded() -> bool {
    let window = gloo_utils::window();
    window.parent().ok().flatten().is_some_and(|parent| parent != window)
}

pub fn is_hidden(control: &str) -> bool {
    gloo_utils::document_element().get_attribute(HIDDEN).is_some_and(|all| all.split(' ').any(|name| name == control))
}

/// Hides those that the address names, and these.
pub fn hide_controls(more: &[&str]) {
    let query = gloo_utils::window().location().search().unwrap_or_default();
    let list = query.split(['?', '&']).find_map(|option| option.strip_prefix("hide=")).unwrap_or_default();
    let all = format!("{list} {}", more.join(" ")).replace("%2C", " ").replace(',', " ");
    let _ = gloo_utils::document_element().set_attribute(HIDDEN, &all);
}

/// `hidden` follows [`CONTROLS`].
pub fn frame(title: &str, hidden: &[bool], fragment: &str) -> String {
    let names: Vec<&str> = CONTROLS.iter().zip(hidden).filter(|(_, hidden)| **hidden).map(|(each, _)| each.0).collect();
    let query = if names.is_empty() { String::new() } else { format!("?hide={}", names.join(",")) };
    let escape = |text: &str| text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;");
    format!(
        r#"<iframe title="{}" width="100%" height="640" allow="fullscreen; clipboard-write" src="{}{query}{fragment}"></iframe>"#,
        escape(title),
        escape(&link::site()),
    )
}
