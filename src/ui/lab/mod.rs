//! The Operators tab. It is a program of its own, so that the first page load carries none of it.

mod controls;
mod drawing;
mod example;
mod experiments;
mod figures;
mod runs;
mod state;
mod tables;
mod transfer;

use yew::prelude::*;

use super::lab_tab::{self, Sender};
use crate::worker::lab::Settings;
use state::{Lab, Message};

/// Dropped files with these endings are the page's: models, projects and lessons.
const NOT_OURS: [&str; 3] = [".toml", ".lacuna", ".md"];

/// Fills the place that the page has left for it.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    // Yew routes events by numbering each program's roots from one. That number is the page's, so it is used up here.
    if let Ok(spare) = gloo_utils::document().create_element("div") {
        yew::Renderer::<Nothing>::with_root(spare).render();
    }
    if let Some(root) = lab_tab::root() {
        yew::Renderer::<Lab>::with_root(root).render();
    }
}

/// Keeps a dragged file from the browser, and from the page, which would take it for the Learn tab.
fn claim(event: &DragEvent) {
    event.prevent_default();
    event.stop_propagation();
}

#[component]
fn Nothing() -> Html {
    super::parts::nothing()
}

impl Lab {
    /// Takes up what a link or a lesson has set.
    fn follow(&mut self, text: String) {
        match Settings::from_json(&text) {
            Ok(settings) => self.settings = settings,
            // Opening another model says nothing of the lab, and must not end its training.
            Err(_) if text.is_empty() && self.settings == Settings::default() => (),
            Err(_) if text.is_empty() => lab_tab::send(Sender::Lab, &self.settings.to_json()),
            Err(error) => self.alert = Some(format!("this link or lesson sets up the lab wrongly: {error}")),
        }
    }
}

impl Component for Lab {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let mut lab = Self::new(context.link().clone());
        let follow = lab.on(Self::follow);
        lab_tab::listen(Sender::Page, move |text| follow.emit(text)).forget();
        lab.follow(lab_tab::settings());
        lab.restore_runs();
        lab.reconcile();
        lab
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let before = self.settings.clone();
        message(self);
        self.reconcile();
        if self.settings != before {
            lab_tab::send(Sender::Lab, &self.settings.to_json());
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let hover = self.on(|lab, dropping| lab.dropping = dropping);
        let (ondragleave, was_dropping) = (hover.reform(|_| false), self.dropping);
        let ondragover = move |event: DragEvent| {
            claim(&event);
            if !was_dropping {
                hover.emit(true);
            }
        };
        let take = self.on(|lab, files| {
            lab.dropping = false;
            lab.read_files(files);
        });
        let ondrop = take.reform(|event: DragEvent| {
            let files = transfer::files(event.data_transfer().and_then(|data| data.files()));
            if files.iter().any(|file| NOT_OURS.iter().any(|ending| file.name().ends_with(ending))) {
                return Vec::new();
            }
            claim(&event);
            files
        });
        html! {
            <div class={classes!("workspace", "lab", self.dropping.then_some("dropping"))} {ondrop} {ondragover} {ondragleave}>
                <div class="side">{self.controls()}</div>
                <div class="stage">
                    {self.example()}
                    {self.figures()}
                    {self.runs_table()}
                    {self.published_table()}
                    {self.experiments()}
                </div>
            </div>
        }
    }
}
