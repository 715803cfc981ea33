//! Controls that each edit one value of the file.

use std::ops::Range;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Draft, change, text::text_box};
use crate::{
    model::{
        ModelError,
        edit::{self, Field},
    },
    ui::{
        parts::{Choice, Icon},
        store::Action,
    },
};

pub(super) struct Form<'a> {
    pub draft: &'a Draft,
    pub file: &'a Field,
}

pub(super) fn owned(path: &[impl AsRef<str>]) -> Vec<String> {
    path.iter().map(|key| key.as_ref().into()).collect()
}

impl Form<'_> {
    pub fn at(&self, path: &[impl AsRef<str>]) -> Option<&Field> {
        path.iter().try_fold(self.file, |field, key| field.get(key.as_ref()))
    }

    pub fn entries(&self, path: &[impl AsRef<str>]) -> &[Field] {
        self.at(path).map_or(&[], Field::children)
    }

    /// A box for a number or a formula.
    pub fn formula(&self, label: impl Into<String>, path: &[impl AsRef<str>]) -> Html {
        self.input(label.into(), path, edit::typed)
    }

    /// The same, for a value that may be left out.
    pub fn optional(&self, label: impl Into<String>, path: &[impl AsRef<str>]) -> Html {
        let keys = owned(path);
        self.text_box(label.into(), path, move |text, input| match input {
            "" => edit::remove(text, &keys),
            _ => edit::set(text, &keys, edit::typed(input)),
        })
    }

    /// A box for several, with semicolons between them, since formulas hold commas.
    pub fn list(&self, label: String, path: &[String]) -> Html {
        let (keys, field) = (owned(path), self.at(path));
        let items: Vec<&str> = field.into_iter().chain(self.entries(path)).filter_map(Field::text).collect();
        let shown = items.join(";");
        let wrong = self.entries(path).iter().any(|item| self.wrong_part(item).is_some()).then_some(0..shown.len());
        let on_input = move |input: String| {
            let items: edit::Value = input.replace('\n', "").split(';').map(edit::typed).collect();
            change(Action::Type, |text| edit::set(text, &keys, items));
        };
        text_box(label, &shown, wrong, on_input.into())
    }

    pub fn input(&self, label: String, path: &[impl AsRef<str>], read: fn(&str) -> edit::Value) -> Html {
        let keys = owned(path);
        self.text_box(label, path, move |text, input| edit::set(text, &keys, read(input)))
    }

    fn text_box(
        &self,
        label: String,
        path: &[impl AsRef<str>],
        write: impl Fn(&str, &str) -> Result<String, ModelError> + 'static,
    ) -> Html {
        let field = self.at(path);
        let on_input = move |input: String| change(Action::Type, |text| write(text, &input.replace('\n', "")));
        let shown = field.and_then(Field::text).unwrap_or_default();
        text_box(label, shown, field.and_then(|field| self.wrong_part(field)), on_input.into())
    }

    /// The bytes of a field's text that the mistake is about.
    fn wrong_part(&self, field: &Field) -> Option<Range<usize>> {
        let (span, text) = (&self.draft.mistake.as_ref()?.span, field.text()?);
        if span.start < field.span.start || span.end > field.span.end {
            return None;
        }
        let start = field.span.start + self.draft.text[field.span.clone()].find(text).unwrap_or(0);
        let within = span.start.checked_sub(start).map(|first| first..span.end - start);
        Some(within.filter(|within| text.get(within.clone()).is_some()).unwrap_or(0..text.len()))
    }

    pub fn flag(&self, label: &str, shown: &'static str, path: &[&str]) -> Html {
        let (checked, keys) = (self.at(path).and_then(Field::text) == Some("true"), owned(path));
        let onchange = move |_| change(Action::Rewrite, |text| edit::set(text, &keys, !checked));
        html! { <label class="flag"><input type="checkbox" aria-label={label.to_string()} {checked} {onchange} />{shown}</label> }
    }

    /// A list of words, each with its label. The first is what a missing key means.
    pub fn words(&self, label: &'static str, path: &[impl AsRef<str>], words: &'static [(&str, &str)]) -> Html {
        let (present, keys) = (self.at(path).and_then(Field::text), owned(path));
        let selected = words.iter().position(|(word, _)| present == Some(word)).unwrap_or(0);
        let on_change = move |index: usize| change(Action::Rewrite, |text| edit::set(text, &keys, words[index].0));
        html! { <Choice {label} options={words.iter().map(|(_, name)| AttrValue::Static(name)).collect::<Vec<_>>()} {selected} {on_change} /> }
    }
}

pub(super) fn line(name: impl Into<Html>, controls: Html) -> Html {
    html! { <div class="line"><span>{name.into()}</span>{controls}</div> }
}

/// A button that takes these paths out of the file.
pub(super) fn remover(label: String, paths: Vec<Vec<String>>) -> Html {
    Icon::Close.button(format!("Remove {label}"), true, move || {
        change(Action::Rewrite, |text| {
            paths.iter().try_fold(text.into(), |text: String, path| edit::remove(&text, path))
        });
    })
}

/// A box that takes a name, and a button that adds something of that name.
pub(super) fn adder(what: String, add: impl Fn(&str, &str) -> Result<String, ModelError> + 'static) -> Html {
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        let form: web_sys::Element = event.target_unchecked_into();
        let input: Option<HtmlInputElement> = form.first_element_child().map(wasm_bindgen::JsCast::unchecked_into);
        if let Some(input) = input {
            change(Action::Rewrite, |text| add(text, input.value().trim()));
            input.set_value("");
        }
    };
    html! {
        <form class="adder" {onsubmit}>
            <input type="text" aria-label={format!("Name of a new {what}")} placeholder="name" required=true
                autocapitalize="off" autocomplete="off" spellcheck="false" />
            <button class="quiet">{format!("Add {what}")}</button>
        </form>
    }
}

/// Refuses to overwrite what is already at `path`.
pub(super) fn ensure_new(text: &str, path: &[&str]) -> Result<(), ModelError> {
    let file = edit::outline(text)?;
    match path.iter().try_fold(&file, |field, key| field.get(key)) {
        Some(field) => Err(ModelError::unplaced(format!("`{}` is already there", field.key()))),
        None => Ok(()),
    }
}
