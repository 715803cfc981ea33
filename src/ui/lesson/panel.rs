//! The lesson beside the page: read, predict, try, and then see the answer.

use yew::{prelude::*, virtual_dom::VTag};

use super::{Course, close, turn, writing};
use crate::{
    lesson::{Block, Choice, Step, Style, spans},
    ui::{
        embedding::hide_controls,
        parts::{Icon, nothing},
        shell::{Panel, button},
        store::{Action, dispatch, update, use_store},
    },
};

#[component]
pub fn LessonPanel() -> Html {
    let course = use_store(|store| store.course.clone());
    let setup = course.as_ref().filter(|course| !course.is_writing).and_then(|course| course.present()?.setup.as_ref());
    use_effect_with(setup.map(|setup| setup.hide.clone()).unwrap_or_default(), |names| hide_controls(names));
    let Some(course) = &course else { return nothing() };
    let is_open_question = course.present().is_some_and(|step| !step.choices.is_empty()) && course.chosen().is_none();
    let class = match setup {
        Some(setup) if setup.cover && is_open_question => "lesson covering",
        _ if course.is_writing => "lesson writing",
        _ => "lesson",
    };
    html! {
        <aside {class} aria-label="Lesson">
            <div class="heading">
                <h2>{course.title()}</h2>
                if !course.is_writing { {Icon::Edit.button("Edit the lesson", true, writing::edit)} }
                {Icon::Close.button("Close the lesson", true, close)}
            </div>
            {if course.is_writing { writing::editor(course) } else { reading(course).unwrap_or_default() }}
        </aside>
    }
}

fn reading(course: &Course) -> Option<Html> {
    let lesson = course.lesson()?;
    let (count, index, step, chosen) = (course.count(), course.index(), course.present()?, course.chosen());
    let (question, text) = match step.text.split_last().filter(|_| !step.choices.is_empty()) {
        Some((question, text)) => (Some(question), text),
        None => (None, &step.text[..]),
    };
    let choices = step.choices.iter().enumerate().map(|(place, choice)| {
        let pressed = course.predictions.get(index) == Some(&(place + 1));
        html! { <button aria-pressed={pressed.to_string()} data-right={choice.is_right.then_some("")} onclick={move |_| predict(index, place)}><span>{inline(&choice.text)}</span></button> }
    });
    let again = move || update(|store| store.report(|store| store.go(|store| store.show_step(index))));
    let (label, next): (_, fn()) = if index + 1 < count {
        ("Next", || turn(1))
    } else {
        ("All lessons", || dispatch(Action::Panel(Some(Panel::Lessons))))
    };
    // The key makes each step a new element, scrolled to its top and with its answer closed.
    Some(html! {
        <>
            <div class="scroll" aria-live="polite">{for [html! {
                <div class="step" key={index} tabindex="0" role="region" aria-label={step.title.clone()}>
                    <div>
                        if index == 0 { <div class="introduction">{prose(&lesson.introduction)}</div> }
                        <h3>{&step.title}</h3>
                        {prose(text)}
                    </div>
                    if let Some(question) = question {
                        <fieldset><legend>{inline(&question.text)}</legend>{for choices}</fieldset>
                    }
                    if chosen.is_some() || question.is_none() { {sequel(step, chosen)} }
                </div>
            }]}</div>
            <nav aria-label="Steps">
                {Icon::Back.button("Previous step", index > 0, || turn(-1))}
                {Icon::Reset.button("Set this step up again", step.setup.is_some(), again)}
                <span class="note">{format!("Step {} of {count}", index + 1)}</span>
                {button(label, next)}
            </nav>
        </>
    })
}

/// What follows the prediction.
fn sequel(step: &Step, chosen: Option<&Choice>) -> Html {
    let verdict = chosen.filter(|_| step.choices.iter().any(|choice| choice.is_right)).map(|chosen| {
        element("b", if chosen.is_right { "You predicted it." } else { "Not what you predicted." }.into())
    });
    html! {
        <div class="sequel">
            {prose(&step.trial)}
            if verdict.is_some() || !step.answer.is_empty() {
                <details><summary>{"Show the answer"}</summary>{for verdict}{prose(&step.answer)}</details>
            }
        </div>
    }
}

fn predict(step: usize, choice: usize) {
    update(|store| {
        store.change_course(|course| {
            course.predictions.resize(course.predictions.len().max(step + 1), 0);
            course.predictions[step] = choice + 1;
        });
        store.touch();
    });
}

fn element(tag: &'static str, children: Html) -> Html {
    let mut element = VTag::new(tag);
    element.add_child(children);
    element.into()
}

fn prose(blocks: &[Block]) -> Html {
    let groups = blocks.chunk_by(|first, second| first.is_item && second.is_item).map(|group| match group {
        [Block { is_item: false, text }] => element("p", inline(text)),
        items => element("ul", items.iter().map(|item| element("li", inline(&item.text))).collect()),
    });
    groups.collect()
}

pub(super) fn inline(text: &str) -> Html {
    let styled = spans(text).into_iter().map(|(style, text)| match style {
        Style::Plain => text.into(),
        Style::Bold => element("b", text.into()),
        Style::Italic => element("i", text.into()),
        Style::Code => element("code", text.into()),
    });
    styled.collect()
}
