//! Fields for events.

use yew::prelude::*;

use super::{
    change,
    field::{Form, adder, ensure_new, line, owned, remover},
    form::symbol,
};
use crate::{
    model::edit::{self, Content, Field, Value},
    ui::store::Action,
};

const DIRECTIONS: &[(&str, &str)] = &[("both", "Either way"), ("up", "Rising"), ("down", "Falling")];

pub(super) fn fields(form: &Form) -> Html {
    let state = form.entries(&["equations"]).first().map_or("", Field::key);
    let kinds = [
        ("At given times", "at", Value::from_iter([1, 2])),
        ("Repeating", "at", Value::from_iter([("every", 1)])),
        ("On a state", "when", format!("{state} - 0.5").into()),
        ("At random", "rate", 1.into()),
    ];
    let buttons = kinds.map(|(label, key, trigger)| {
        let event = [(key, trigger), ("set", Value::from_iter([(state, format!("{state}/2"))]))];
        let onclick =
            move |_| change(Action::Rewrite, |text| edit::push(text, &["events"], event.iter().cloned().collect()));
        html! { <button class="quiet" {onclick}>{label}</button> }
    });
    html! {
        <>
            {for form.entries(&["events"]).iter().enumerate().map(|(index, each)| event(form, index + 1, each))}
            <div class="row" role="group" aria-label="Add an event">{"Add:"}{for buttons}</div>
        </>
    }
}

fn event(form: &Form, number: usize, event: &Field) -> Html {
    let path = |keys: &[&str]| [event.path.clone(), owned(keys)].concat();
    let label = |what: &str| format!("Event {number}: {what}");
    let trigger = match event.get("at") {
        Some(Field { content: Content::Table(_), .. }) => html! {
            <>
                {line("Every", form.formula(label("every"), &path(&["at", "every"])))}
                {line("From", html! { <>{form.optional(label("from"), &path(&["at", "start"]))}{"to"}{form.optional(label("to"), &path(&["at", "end"]))}</> })}
            </>
        },
        Some(times) => line("At", form.list(label("times"), &times.path)),
        None if event.get("when").is_some() => html! {
            <>
                {line("Zero of", form.formula(label("when"), &path(&["when"])))}
                {form.words("Crossing", &path(&["direction"]), DIRECTIONS)}
            </>
        },
        None => line("Rate", form.formula(label("rate"), &path(&["rate"]))),
    };
    let changes = form.entries(&path(&["set"])).iter().map(|target| {
        let name = label(&format!("new {}", target.key()));
        let controls =
            html! { <>{form.formula(&name, &target.path)}{remover(name.clone(), vec![target.path.clone()])}</> };
        line(symbol(target.key(), " ←"), controls)
    });
    let index = event.key().to_string();
    let add = adder("change".into(), move |text, name| {
        let path = ["events", &index, "set", name];
        ensure_new(text, &path)?;
        edit::set(text, &path, name)
    });
    html! {
        <div class="event">
            <div class="row spread"><b>{format!("Event {number}")}</b>{remover(format!("event {number}"), vec![event.path.clone()])}</div>
            {trigger}{for changes}{add}
        </div>
    }
}
