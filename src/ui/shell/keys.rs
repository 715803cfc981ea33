//! Keyboard shortcuts, and the list of them.

use std::cell::Cell;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::{Panel, presenting};
use crate::ui::{
    embedding::is_hidden,
    learn::{self, tick},
    lesson,
    state::Tab,
    store::{Action, dispatch, read},
};

thread_local! {
    /// Speech input types letters by accident.
    static ARE_LETTERS_ON: Cell<bool> = const { Cell::new(true) };
}

/// Keys as they are listed, what they do, and the control without which they are off.
struct Shortcut(&'static str, &'static str, &'static str, fn(&str));

const SHORTCUTS: &[Shortcut] = &[
    Shortcut("Space", "Play or pause; on Learn, train or pause", "timeline", |_| {
        on_timeline(Action::TogglePlay, learn::toggle_training);
    }),
    Shortcut(".", "One step", "timeline", |_| on_timeline(Action::Step, learn::train_one_step)),
    Shortcut("R", "Reset the run", "timeline", |_| on_timeline(Action::Reset, || ())),
    Shortcut("1 2 3 4", "Explore, Learn, Gradients, Operators", "tabs", |key| {
        dispatch(Action::Tab(Tab::ALL[usize::from(key.as_bytes()[0] - b'1')]));
    }),
    Shortcut("G", "Gallery", "gallery", |_| find(".masthead .model").iter().for_each(HtmlElement::click)),
    Shortcut("E", "Edit the model", "editor", |_| {
        dispatch(Action::Editing(!read(|store| store.session.state.editing) || tab() != Tab::Explore));
        dispatch(Action::Tab(Tab::Explore));
    }),
    Shortcut("L", "Lessons", "menu", |_| dispatch(Action::Panel(Some(Panel::Lessons)))),
    Shortcut("N B", "Next step of a lesson, and back", "lesson", |key| lesson::turn(if key == "n" { 1 } else { -1 })),
    Shortcut("S", "Share", "menu", |_| dispatch(Action::Panel(Some(Panel::Share)))),
    Shortcut("P", "Present, in large type", "menu", |_| presenting::toggle()),
    Shortcut("?", "This list", "help", |_| dispatch(Action::Panel(Some(Panel::Shortcuts)))),
];

/// Those that need a modifier, or belong to the control that has the focus.
const OTHERS: [(&str, &str); 5] = [
    ("PageDown PageUp", "While presenting: next step, and back"),
    ("Ctrl-Z", "Undo (⌘ on a Mac)"),
    ("Ctrl-Shift-Z", "Redo"),
    ("← →", "Move a slider, or the pointer on a figure"),
    ("Enter", "Paint at the pointer, or learn the term in focus"),
];

fn tab() -> Tab {
    read(|store| store.session.state.tab)
}

fn find(selector: &str) -> Option<HtmlElement> {
    gloo_utils::document().query_selector(selector).ok()??.dyn_into().ok()
}

fn on_timeline(exploring: Action, learning: fn()) {
    match tab() {
        Tab::Explore => dispatch(exploring),
        Tab::Learn => learning(),
        Tab::Gradients | Tab::Operators => {}
    }
}

pub fn listen() {
    let options = EventListenerOptions::enable_prevent_default();
    let listener = EventListener::new_with_options(&gloo_utils::window(), "keydown", options, |event| {
        if !event.default_prevented() && event.dyn_ref().and_then(act).is_some() {
            event.prevent_default();
        }
    });
    listener.forget();
}

/// Nothing, if the key is left to the browser.
fn act(event: &KeyboardEvent) -> Option<()> {
    let target: Element = event.target_dyn_into()?;
    let within = |selector| target.closest(selector).is_ok_and(|found| found.is_some());
    let is_typing = within("textarea, select, [type=text], [type=number]");
    let is_presenting = read(|store| store.is_presenting);
    let key = event.key().to_lowercase();
    if within("dialog") || event.alt_key() {
        return None;
    }
    if event.ctrl_key() || event.meta_key() {
        let is_ours = within(".editor") || !within("textarea, [type=text]");
        dispatch(match key.as_str() {
            "z" if is_ours && !event.shift_key() => Action::Undo,
            "z" | "y" if is_ours => Action::Redo,
            _ => return None,
        });
        return Some(());
    }
    match key.as_str() {
        _ if is_typing => return None,
        "escape" if is_presenting => presenting::toggle(),
        // These are the keys that a presenter's remote sends.
        "pagedown" if is_presenting => lesson::turn(1),
        "pageup" if is_presenting => lesson::turn(-1),
        " " if within("button, [role=button], summary, input:not([type=range])") => return None,
        key if key != " " && key != "?" && !ARE_LETTERS_ON.get() => return None,
        key => {
            let listed = if key == " " { "Space" } else { key };
            let has_key = |each: &&Shortcut| each.0.split(' ').any(|own| own.eq_ignore_ascii_case(listed));
            SHORTCUTS.iter().find(has_key).filter(|each| !is_hidden(each.2))?.3(key);
        }
    }
    Some(())
}

pub fn between_tabs(event: KeyboardEvent) {
    let (count, now) = (Tab::ALL.len(), tab() as usize);
    let next = match event.key().as_str() {
        "ArrowRight" => (now + 1) % count,
        "ArrowLeft" => (now + count - 1) % count,
        "Home" => 0,
        "End" => count - 1,
        _ => return,
    };
    event.prevent_default();
    dispatch(Action::Tab(Tab::ALL[next]));
    let _ = find(&format!(".tabs > :nth-child({})", next + 1)).map(|button| button.focus());
}

#[component]
pub fn Shortcuts() -> Html {
    let offered = SHORTCUTS.iter().filter(|each| !is_hidden(each.2)).map(|each| (each.0, each.1));
    let rows = offered.chain(OTHERS).map(|(keys, meaning)| {
        html! { <div><dt>{for keys.split(' ').map(|key| html! { <kbd>{key}</kbd> })}</dt><dd>{meaning}</dd></div> }
    });
    html! {
        <>
            <dl class="shortcuts">{for rows}</dl>
            {tick("Letters and digits are shortcuts", ARE_LETTERS_ON.get(), |on| ARE_LETTERS_ON.set(on))}
        </>
    }
}
