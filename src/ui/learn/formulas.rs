//! The candidates for the missing formula, and what can be done with one.

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{learner::View, look, term};
use crate::{
    discover::Candidate,
    formula::{Expr, Kind, Operator, export, parse},
    model::{ModelError, Parameter, edit},
    ui::{
        files,
        parts::{Axis, Chart, Ink, Mark, Math, Series, Symbol, rounded, with_digits},
        store::{Action, dispatch, read, update},
    },
    worker::training::Figures,
};

/// The candidate that the user picked, or else the one that is proposed.
pub fn chosen(view: &View) -> Option<&Candidate> {
    let findings = view.findings.as_ref()?;
    findings.candidates.get(view.look.candidate.or(findings.proposed)?)
}

/// The headline's entry.
pub fn answer(view: &View) -> Html {
    let Some(findings) = &view.findings else { return Html::default() };
    let label = match view.look.candidate {
        _ if !view.finished => format!("Looking for a formula: {:.0}%", 100.0 * findings.progress),
        Some(index) if Some(index) != findings.proposed => "Chosen formula".into(),
        _ if findings.ambiguity.is_some() => "Formula in doubt: see below".into(),
        _ => "Proposed formula".into(),
    };
    html! { <div class="answer"><dt>{label}</dt><dd>{chosen(view).map_or_else(|| if view.finished { "none" } else { "…" }.into(), typeset)}</dd></div> }
}

fn formulas(candidate: &Candidate) -> impl Iterator<Item = (&String, Expr)> {
    candidate.formulas.iter().filter_map(|(name, formula)| Some((name, parse(formula).ok()?)))
}

fn typeset(candidate: &Candidate) -> Html {
    let lines = formulas(candidate).map(|(name, expr)| {
        html! { <span class="law"><Symbol name={name.clone()} /><math><mo>{"="}</mo></math><Math expr={shortened(expr)} /></span> }
    });
    lines.collect()
}

/// With constants of four digits. What is saved or copied keeps them all.
fn shortened(mut expr: Expr) -> Expr {
    let shorten = |part: Box<Expr>| Box::new(shortened(*part));
    expr.kind = match expr.kind {
        Kind::Number(value) => Kind::Number(rounded(value, 4)),
        Kind::Negate(inner) => Kind::Negate(shorten(inner)),
        Kind::Binary(operator, left, right) => match (operator, shorten(left), shorten(right)) {
            (Operator::Multiply, left, right) if left.kind == Kind::Number(1.0) => right.kind,
            (operator, left, right) => Kind::Binary(operator, left, right),
        },
        Kind::Call(function, arguments) => Kind::Call(function, arguments.into_iter().map(shortened).collect()),
        name @ Kind::Name(_) => name,
    };
    expr
}

pub fn section(view: &View, figures: &Figures) -> Html {
    let Some(findings) = &view.findings else { return keeping(view) };
    let picked = view.look.candidate.or(findings.proposed);
    let rows = findings.candidates.iter().enumerate().map(|(index, candidate)| {
        let onclick = move |_| {
            look(|look| look.candidate = Some(index));
            adopt(with_formula());
        };
        let label: Vec<_> = candidate.formulas.iter().map(|(name, formula)| format!("{name} = {formula}")).collect();
        html! {
            <button aria-pressed={(picked == Some(index)).to_string()} aria-label={label.join("; ")} disabled={!view.finished} {onclick}>
                <span>{typeset(candidate)}</span>
                if findings.proposed == Some(index) { <span class="tag">{"proposed"}</span> }
                <span class="score">{with_digits(candidate.loss, 2)}</span>
            </button>
        }
    });
    // An exact fit has no place on a logarithmic axis.
    let floor = 1e-14 * view.overview.as_ref().map_or(0.0, |overview| overview.baseline_loss);
    let point = |candidate: &Candidate| (candidate.complexity as f64, candidate.loss.max(floor));
    let held_out = findings
        .candidates
        .iter()
        .filter_map(|candidate| Some((candidate.complexity as f64, candidate.held_out_loss?.max(floor))));
    let mut series = vec![
        Series::new("", findings.candidates.iter().map(point)).ink(Ink::Muted),
        Series::new("", findings.candidates.iter().map(point)).ink(Ink::Text).mark(Mark::Dots),
        Series::new("held out", held_out).ink(Ink::Series(1)).mark(Mark::Rings),
        Series::new("", chosen(view).map(point)).ink(Ink::Accent).mark(Mark::Marker),
    ];
    series.retain(|series| !series.points.is_empty());
    html! {
        <section class="formulas">
            <h2>{"From the network to a formula"}</h2>
            if let Some(ambiguity) = &findings.ambiguity { <p class="banner" role="status">{&ambiguity.message}</p> }
            <div class="figures front">
                <div class="candidates" role="group" aria-label="Candidates">
                    <p class="row spread note"><span>{"Click one to put it in the equation."}</span><span>{"loss"}</span></p>
                    {for rows}
                </div>
                <Chart title="Accuracy against complexity" x={Axis::new("complexity")} y={Axis::new("loss").log()} {series} />
                {for figures.term.as_ref().and_then(|picture| term::formula_picture(view, picture))}
            </div>
            {keeping(view)}
        </section>
    }
}

/// Buttons that take the result out of this tab.
fn keeping(view: &View) -> Html {
    let (Some(outcome), Some((_, model))) = (view.outcome.clone().filter(|_| view.finished), &view.job) else {
        return Html::default();
    };
    let formula = chosen(view).map(|candidate| {
        let save = |_| with_formula().map_or_else(|cause| complain(&cause), |file| files::download("model.toml", &file));
        let copy = |language: &'static str, write: fn(&str, &Expr) -> String| {
            let text: Vec<_> = formulas(candidate).map(|(name, expr)| write(name, &expr)).collect();
            html! { <button onclick={move |_| copy(language, text.join("\n"))}>{format!("Copy as {language}")}</button> }
        };
        html! {
            <>
                <button class="primary" onclick={save}>{"Save model"}</button>
                {copy("LaTeX", |name, expr| format!("{} = {}", export::latex(&Kind::Name(name.into()).into()), export::latex(expr)))}
                {copy("Python", export::python)}
                {copy("Julia", export::julia)}
            </>
        }
    });
    let fitted = if model.learn.networks.is_empty() { "fitted values" } else { "network" };
    let file = outcome.clone();
    html! {
        <div class="row">
            {for formula}
            <button onclick={move |_| adopt(Ok(file.file.clone()))}>{format!("Use the {fitted}")}</button>
            <button onclick={move |_| files::download("fitted.toml", &outcome.file)}>{format!("Save with the {fitted}")}</button>
        </div>
    }
}

/// The user's file, comments and all, with the chosen candidate's formulas and parameters.
fn with_formula() -> Result<String, ModelError> {
    let view = read(|store| store.learner.view.clone());
    let ((job, model), candidate) =
        view.job.as_ref().zip(chosen(&view)).ok_or_else(|| ModelError::unplaced("no formula is chosen"))?;
    let mut text = job.model.clone();
    for (name, formula) in &candidate.formulas {
        text = edit::set(&text, &["terms", name], formula)?;
    }
    for index in (0..model.learn.networks.len()).filter(|&index| model.learn.networks[index].trained.is_some()) {
        text = edit::remove(&text, &["learn", "networks", &index.to_string(), "trained"])?;
    }
    for (name, value) in &candidate.parameters {
        text = edit::set_parameter(
            &text,
            &Parameter { value: *value, ..model.parameters[model.parameter_index(name)?].clone() },
        )?;
    }
    for (name, value) in &candidate.initial {
        text = edit::set(&text, &["initial", name], *value)?;
    }
    Ok(text)
}

fn adopt(file: Result<String, ModelError>) {
    match file {
        Ok(file) => {
            update(|store| store.learner.adopted.push(file.clone()));
            dispatch(Action::Rewrite(file));
            dispatch(Action::Notify("It is in the equation now, in Explore too. Undo takes it back.".into()));
        }
        Err(cause) => complain(&cause),
    }
}

fn complain(cause: &ModelError) {
    dispatch(Action::Notify(cause.to_string()));
}

fn copy(language: &'static str, text: String) {
    spawn_local(async move {
        if files::copy(&text).await {
            dispatch(Action::Notify(format!("Copied as {language}.")));
        } else {
            files::download(&format!("formula-{language}.txt"), &text);
        }
    });
}
