//! Each method's derivative, error, time and memory.

use yew::prelude::*;

use super::examiner::Answers;
use crate::{
    gradient::{Method, Outcome},
    ui::parts::{number, with_digits},
    worker::training::Subject,
};

/// The errors at which a bar is empty and full.
const ERRORS: (f64, f64) = (1e-12, 1.0);

pub fn methods(answers: &Answers, subject: &Subject) -> Html {
    let reference = match &answers.reference {
        Some(Err(cause)) => return html! { <p class="alert" role="alert"><b>{"No derivative: "}</b>{cause}</p> },
        reference => reference.as_ref().and_then(|reference| reference.as_ref().ok()),
    };
    let most = |measure: fn(&Outcome) -> f64| {
        answers.outcomes.iter().flat_map(|outcome| outcome.iter()).map(measure).fold(f64::MIN_POSITIVE, f64::max)
    };
    let (slowest, largest) = (most(|outcome| outcome.seconds), most(|outcome| outcome.bytes as f64));
    let rows = Method::ALL.iter().enumerate().map(|(index, &method)| {
        let cells = match answers.outcomes.get(index).map(|outcome| &**outcome).zip(reference) {
            None => html! { <td colspan="4" class="note">{"…"}</td> },
            Some((Err(cause), _)) => html! { <td colspan="4" class="refused"><b>{"No answer: "}</b>{cause}{"."}</td> },
            Some((Ok(outcome), reference)) => {
                let exact = reference.finite_difference;
                let error = (outcome.value - exact).abs() / if exact == 0.0 { 1.0 } else { exact.abs() };
                html! {
                    <>
                        <td data-label="Derivative">{with_digits(outcome.value, 7)}</td>
                        {bar("Error", with_digits(error, 2), (error / ERRORS.0).log(ERRORS.1 / ERRORS.0))}
                        {bar("Time", format!("{} ms", with_digits(1e3 * outcome.seconds, 2)), outcome.seconds / slowest)}
                        {bar("Memory", size(outcome.bytes as f64), outcome.bytes as f64 / largest)}
                    </>
                }
            }
        };
        html! { <tr><th scope="row"><b>{method.name()}</b><span class="note">{summary(method)}</span></th>{cells}</tr> }
    });
    let note = reference.map(|reference| {
        let scope = match subject {
            Subject::Loss => {
                format!("Each method gives all {} derivatives; shown is their sum. ", reference.directions)
            }
            Subject::State { of, wrt, .. } => {
                format!("The derivative of {of} at t = {} by {wrt}. ", number(reference.end))
            }
        };
        format!(
            "{scope}Errors are relative to finite differences, with bars on a log scale. {}",
            reference.note.as_deref().unwrap_or("")
        )
    });
    html! {
        <div>
            <table class="methods">
                <thead><tr>{for ["Method", "Derivative", "Error", "Time", "Memory"].map(|head| html! { <th scope="col">{head}</th> })}</tr></thead>
                <tbody>
                    <tr>
                        <th scope="row"><b>{"finite differences"}</b><span class="note">{"two runs, at a far tighter tolerance"}</span></th>
                        <td colspan="4">{reference.map_or_else(|| "…".into(), |reference| with_digits(reference.finite_difference, 7))}</td>
                    </tr>
                    {for rows}
                </tbody>
            </table>
            <p class="note">{note.unwrap_or_else(|| "Solving…".into())}</p>
        </div>
    }
}

fn size(bytes: f64) -> String {
    let (unit, name) = [(1e6, "MB"), (1e3, "kB")].into_iter().find(|(unit, _)| bytes >= *unit).unwrap_or((1.0, "B"));
    format!("{} {name}", with_digits(bytes / unit, 2))
}

fn bar(label: &'static str, text: String, share: f64) -> Html {
    html! { <td data-label={label}>{text}<i class="bar" style={format!("--share: {}", share.clamp(0.01, 1.0))} /></td> }
}

fn summary(method: Method) -> &'static str {
    match method {
        Method::Forward => "carries a tangent along for each direction",
        Method::Reverse => "runs the solver's own steps backwards",
        Method::Backsolve => "solves the model backwards beside the adjoint",
        Method::Interpolating => "solves the adjoint along the stored run",
        Method::Quadrature => "stores the adjoint, then integrates it",
        Method::Gauss => "integrates within each step of the adjoint",
    }
}
