//! The model, typeset. A click on any part of it offers to learn that part.

use std::{ops::Range, rc::Rc};

use web_sys::Element;
use yew::prelude::*;

use super::{Icon, Math, math::math};
use crate::{
    formula::{
        Expr, Operator,
        typeset::{self, Node},
    },
    model::{Direction, Event, Model, Trigger, edit::Place},
};

/// An offer lists at most this many parts, from the one clicked outwards.
const MOST_CHOICES: usize = 4;
const MOST_TIMES: usize = 4;

/// A part of a formula.
#[derive(Clone, PartialEq)]
pub struct Pick {
    pub formula: Place,
    pub span: Range<usize>,
}

#[derive(Properties)]
pub struct Props {
    pub model: Rc<Model>,
    #[prop_or_default]
    pub on_pick: Option<Callback<Pick>>,
}

/// A moving slider changes the model many times a second, but nothing that is typeset.
impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        let [one, another] = [&self.model, &other.model].map(|model| {
            let rates = model.states.iter().map(|state| (&state.name, &state.rate.text));
            let formulas: Vec<_> =
                rates.chain(model.terms.iter().map(|term| (&term.name, &term.formula.text))).collect();
            let networks =
                model.learn.networks.iter().map(|each| (&each.inputs, &each.outputs, each.trained.is_some()));
            (formulas, model.states.len(), model.space.is_some(), networks.collect::<Vec<_>>(), &model.events)
        });
        one == another && self.on_pick == other.on_pick
    }
}

#[component]
pub fn Equations(props: &Props) -> Html {
    let model = &props.model;
    let clicked = use_state_eq(|| None::<Pick>);
    let slots: Vec<&String> = model.learn.networks.iter().flat_map(|network| &network.outputs).collect();
    let left = |node: Node| math(&typeset::related(node, "="), &|node| slot(node, &slots));
    let line = |name: Node, place: Place, expr: &Expr| {
        let chosen = clicked.as_ref().filter(|pick| pick.formula == place).map(|pick| pick.span.clone());
        let class_of =
            |node: &Node| slot(node, &slots).or((chosen.is_some() && node.span == chosen).then_some("picked"));
        let terms = typeset::summands(expr).into_iter().map(|term| match props.on_pick {
            Some(_) => pickable(math(&term, &class_of), &term, place.clone(), clicked.setter()),
            None => math(&term, &class_of),
        });
        html! { <>{left(name)}<span class="formula">{for terms}</span></> }
    };

    let equations = model.states.iter().map(|state| {
        line(
            typeset::rate_of(&state.name, model.space.is_some()),
            Place::Equation(state.name.clone()),
            &state.rate.expr,
        )
    });
    let has_formula = |name: &String| model.terms.iter().any(|term| term.name == *name);
    let networks: Vec<_> = (model.learn.networks.iter())
        .flat_map(|network| network.outputs.iter().map(move |output| (output, network)))
        .filter(|(output, network)| network.trained.is_some() || !has_formula(output))
        .collect();
    let terms = (model.terms.iter())
        .filter(|term| networks.iter().all(|(output, _)| **output != term.name))
        .map(|term| line(typeset::symbol(&term.name), Place::Term(term.name.clone()), &term.formula.expr));
    let learned = networks.iter().map(|(output, network)| {
        let function = if network.trained.is_some() { "network" } else { "unknown" };
        html! { <>{left(typeset::symbol(output))}<span>{plain(&typeset::applied(function, &network.inputs))}</span></> }
    });
    html! {
        <>
            <div class="equations">
                {for equations}{for terms}{for learned}{for model.events.iter().map(event)}
            </div>
            {for clicked.as_ref().zip(props.on_pick.as_ref()).map(|(pick, on_pick)| offer(model, pick, on_pick, clicked.setter()))}
        </>
    }
}

fn slot(node: &Node, slots: &[&String]) -> Option<&'static str> {
    node.name.as_ref().filter(|name| slots.contains(name)).map(|_| "slot")
}

fn plain(node: &Node) -> Html {
    math(node, &|_| None)
}

/// One term of a sum, as a button. The keyboard picks all of it, a pointer the part that it is on.
fn pickable(shown: Html, term: &Node, place: Place, choose: UseStateSetter<Option<Pick>>) -> Html {
    let whole = term.span.clone().or_else(|| term.children.last()?.span.clone());
    let pick = Callback::from(move |span: Option<Range<usize>>| {
        choose.set(span.or(whole.clone()).map(|span| Pick { formula: place.clone(), span }));
    });
    let onclick = pick.reform(|event: MouseEvent| {
        let span = event.target_dyn_into::<Element>()?.closest("[data-span]").ok()??.get_attribute("data-span")?;
        let (start, end) = span.split_once(' ')?;
        Some(start.parse().ok()?..end.parse().ok()?)
    });
    let onkeydown = move |event: KeyboardEvent| {
        if ["Enter", " "].contains(&&*event.key()) {
            event.prevent_default();
            pick.emit(None);
        }
    };
    html! { <span role="button" tabindex="0" title="Learn this part" {onclick} {onkeydown}>{shown}</span> }
}

/// Buttons for the clicked part and for those around it.
fn offer(model: &Model, pick: &Pick, on_pick: &Callback<Pick>, choose: UseStateSetter<Option<Pick>>) -> Html {
    let Some(whole) = pick.formula.formula(model).map(|formula| &formula.expr) else { return Html::default() };
    let around = whole.parts().filter(|part| part.span.start <= pick.span.start && pick.span.end <= part.span.end);
    // The leading terms of a sum are a part only by the way it was parsed.
    let is_partial_sum = |part: &Expr| part.span.start == whole.span.start && part.precedence() == Operator::SUM;
    let mut parts: Vec<&Expr> = around.skip(1).filter(|part| !is_partial_sum(part)).collect();
    parts.reverse();
    parts.drain(..parts.len().saturating_sub(MOST_CHOICES - 1));
    let buttons = parts.into_iter().chain([whole]).map(|part| {
        let (pick, choose) = (Pick { span: part.span.clone(), ..pick.clone() }, choose.clone());
        let onclick = on_pick.reform(move |_| {
            choose.set(None);
            pick.clone()
        });
        html! {
            <button aria-label={format!("Learn {part}")} {onclick}>
                if part.span == whole.span && part.parts().count() > 7 { {"the whole right side"} }
                else { <Math expr={part.clone()} /> }
            </button>
        }
    });
    html! {
        <div class="offer">
            <div class="row spread">
                {"Blank out and learn"}
                {Icon::Close.button("Close", true, { let choose = choose.clone(); move || choose.set(None) })}
            </div>
            <div class="row">{for buttons}</div>
        </div>
    }
}

fn event(event: &Event) -> Html {
    let formula = |formula: &crate::model::Formula| html! { <Math expr={formula.expr.clone()} /> };
    let when = match &event.trigger {
        Trigger::At(times) => html! {
            <>
                {"At t ="}
                {for times.iter().take(MOST_TIMES).enumerate().map(|(index, time)| {
                    html! { <>{if index > 0 { ", " } else { " " }}{formula(time)}</> }
                })}
                if times.len() > MOST_TIMES { {", …"} }
            </>
        },
        Trigger::Every { start, every, end } => html! {
            <>
                {"Every "}{formula(every)}
                if let Some(start) = start { {" from "}{formula(start)} }
                if let Some(end) = end { {" to "}{formula(end)} }
            </>
        },
        Trigger::When { formula: watched, direction } => {
            let verb = match direction {
                Direction::Up => " rises through 0",
                Direction::Down => " falls through 0",
                Direction::Both => " crosses 0",
            };
            html! { <>{"When "}{formula(watched)}{verb}</> }
        }
        Trigger::Rate(rate) => html! { <>{"At random, at the rate "}{formula(rate)}</> },
    };
    let changes = event.set.iter().enumerate().map(|(index, (name, value))| {
        let arrow = plain(&typeset::related(typeset::symbol(name), "←"));
        html! { <>{if index > 0 { ", " } else { ": " }}<span class="formula">{arrow}{formula(value)}</span></> }
    });
    html! { <p class="note">{when}{for changes}</p> }
}
