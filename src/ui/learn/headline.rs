//! The result in a line: the formula, the fitted parameters, and the loss beside its baseline.

use yew::prelude::*;

use super::{formulas, learner::View, look_at};
use crate::{
    ui::parts::{Symbol, number, with_digits},
    worker::training::{Figures, Overview},
};

pub fn headline(view: &View, figures: &Figures, overview: &Overview) -> Html {
    let step = view.steps.get(view.record());
    let score = |label: &str, loss: f64| {
        let text = if loss.is_finite() { with_digits(loss, 3) } else { "no solution".into() };
        html! { <div><dt>{label.to_owned()}</dt><dd>{text}</dd></div> }
    };
    let errors = view.outcome.as_ref().filter(|_| view.look.record.is_none()).map(|outcome| &outcome.standard_errors);
    let parameters = match formulas::chosen(view).filter(|_| view.look.record.is_none()) {
        Some(candidate) => estimates(&candidate.parameters, Some(&candidate.standard_errors), "With it, "),
        None => estimates(&figures.parameters, errors, "Fitted "),
    };
    let source = if overview.simulated { "The data are simulated." } else { "" };
    let finish = view.outcome.iter().flat_map(|outcome| [Some(&outcome.finish), outcome.no_search.as_ref()]).flatten();
    let sentences: Vec<&str> =
        finish.map(String::as_str).chain([source]).chain(overview.notes.iter().map(String::as_str)).collect();
    html! {
        <header class="headline">
            <dl>
                {for step.map(|step| score("Loss", step.loss))}
                {for step.and_then(|step| step.held_out_loss).map(|loss| score("Held out", loss))}
                {score("A flat line scores", overview.baseline_loss)}
                {formulas::answer(view)}
                {for formulas::chosen(view).map(|candidate| score("Its loss", candidate.loss))}
                {parameters}
            </dl>
            {look_at("Run", &overview.runs, view.look.run, |look, run| look.run = run)}
            <p class="note" role="status">{sentences.join(" ")}</p>
        </header>
    }
}

fn estimates(values: &[(String, f64)], errors: Option<&Vec<(String, f64)>>, label: &'static str) -> Html {
    let entries = values.iter().map(|(name, value)| {
        let error = errors.and_then(|errors| errors.iter().find(|(known, _)| known == name)).map(|&(_, error)| {
            if error.is_finite() {
                format!(" ± {}", with_digits(error, 2))
            } else {
                " (the data do not fix it)".into()
            }
        });
        html! {
            <div data-fitted={name.clone()}>
                <dt>{label}<Symbol name={name.clone()} /></dt>
                <dd>{number(*value)}<small>{error}</small></dd>
            </div>
        }
    });
    entries.collect()
}
