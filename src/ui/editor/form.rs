//! The file as fields.

use yew::prelude::*;

use super::{
    events,
    field::{Form, adder, ensure_new, line, owned, remover},
    space,
};
use crate::{
    model::{
        Parameter,
        edit::{self, Field},
    },
    ui::parts::Symbol,
};

pub(super) fn form(form: &Form) -> Html {
    let fold = |title: &'static str, content: Html| html! { <details class="fold"><summary>{title}</summary>{content}</details> };
    html! {
        <div class="fields">
            {equations(form)}
            {terms(form)}
            {fold("Initial state", initial(form))}
            {fold("Parameters and their sliders", parameters(form))}
            {fold("Space and boundaries", space::fields(form))}
            {fold("Events", events::fields(form))}
            {fold("Time", time(form))}
            {fold("Title and description", about(form))}
        </div>
    }
}

pub(super) fn symbol(name: &str, after: &'static str) -> Html {
    html! { <><Symbol name={name.to_string()} />{after}</> }
}

fn equations(form: &Form) -> Html {
    let lines = form.entries(&["equations"]).iter().map(|state| {
        let name = state.key();
        let paths = vec![state.path.clone(), owned(&["initial", name])];
        let controls =
            html! { <>{form.formula(format!("Rate of {name}"), &state.path)}{remover(name.into(), paths)}</> };
        line(symbol(name, "′ ="), controls)
    });
    let add = adder("state".into(), |text, name| {
        ensure_new(text, &["equations", name])?;
        edit::set(&edit::set(text, &["equations", name], "0")?, &["initial", name], 0)
    });
    html! { <div>{for lines}{add}</div> }
}

fn terms(form: &Form) -> Html {
    let lines = form.entries(&["terms"]).iter().map(|term| {
        let (name, path) = (term.key(), &term.path);
        let controls =
            html! { <>{form.formula(format!("Term {name}"), path)}{remover(name.into(), vec![path.clone()])}</> };
        line(symbol(name, " ="), controls)
    });
    let add = adder("term".into(), |text, name| {
        ensure_new(text, &["terms", name])?;
        edit::set(text, &["terms", name], "0")
    });
    html! { <div>{for lines}{add}</div> }
}

fn initial(form: &Form) -> Html {
    let names = form.entries(&["equations"]).iter().map(Field::key);
    names.map(|name| line(symbol(name, " ="), form.formula(format!("Initial {name}"), &["initial", name]))).collect()
}

fn parameters(form: &Form) -> Html {
    let lines = form.entries(&["parameters"]).iter().map(|parameter| {
        let name = parameter.key();
        let part = |key| ["parameters", name, key];
        let controls = html! {
            <>
                if parameter.text().is_some() {
                    {form.formula(format!("Value of {name}"), &parameter.path)}
                } else {
                    {form.formula(format!("Value of {name}"), &part("value"))}
                    {"from"}{form.optional(format!("Least {name}"), &part("min"))}
                    {"to"}{form.optional(format!("Greatest {name}"), &part("max"))}
                    {form.flag(&format!("log scale for {name}"), "log", &part("log"))}
                }
                {remover(name.into(), vec![parameter.path.clone()])}
            </>
        };
        line(symbol(name, " ="), controls)
    });
    let add = adder("parameter".into(), |text, name| {
        ensure_new(text, &["parameters", name])?;
        edit::set_parameter(text, &Parameter::new(name, 1.0))
    });
    html! { <>{for lines}{add}</> }
}

fn time(form: &Form) -> Html {
    const LIVE: &str = "Play on past the end; sliders act from the present state";
    html! {
        <>
            {line("Start", form.optional("Start time", &["time", "start"]))}
            {line("End", form.formula("End time", &["time", "end"]))}
            {line("Sample every", form.optional("Sample every", &["time", "save"]))}
            {form.flag(LIVE, LIVE, &["time", "live"])}
        </>
    }
}

fn about(form: &Form) -> Html {
    let prose = |label: &'static str, key| line(label, form.input(label.into(), &[key], |input| input.into()));
    html! { <>{prose("Title", "title")}{prose("Description", "description")}</> }
}
