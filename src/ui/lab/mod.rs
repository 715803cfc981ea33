//! The Operators tab. It is a program of its own, so that the first page load carries none of it.

mod controls;
mod drawing;
mod example;
mod figures;
mod state;
mod tables;
mod transfer;

use yew::prelude::*;

use super::lab_tab::ROOT;
use state::{Lab, Message};

/// Fills the place that the page has left for it.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    // Yew routes events by numbering each program's roots from one. That number is the page's, so it is used up here.
    if let Ok(spare) = gloo_utils::document().create_element("div") {
        yew::Renderer::<Nothing>::with_root(spare).render();
    }
    if let Some(root) = gloo_utils::document().get_element_by_id(ROOT) {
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
    Html::default()
}

impl Component for Lab {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        Self::new(context.link().clone())
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        message(self);
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let ondrop = self.on(Self::read_files).reform(|event: DragEvent| {
            claim(&event);
            transfer::files(event.data_transfer().and_then(|data| data.files()))
        });
        html! {
            <div class="workspace lab" {ondrop} ondragover={|event: DragEvent| claim(&event)}>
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
