//! What charts and heatmaps share: a caption, a readout, a description in words, and the way to save them.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::{
    Dialog, Icon,
    legend::{self, Key},
    pen::{Pen, Point},
    plot::Plot,
    saving::{file_stem, use_saver},
    surface::{Phase, Surface, Touch},
    svg,
};
use crate::{ui::files::download, worker::exporter::Numbers};

/// A moving figure is described anew this often, and not in every frame.
const DESCRIBE_MS: u32 = 700;

/// What a figure shows.
pub(super) trait Subject {
    /// Draws it, and says where its plot lies.
    fn paint(&self, pen: &mut Pen) -> Plot;
    /// Its width and height in a file.
    fn paper_size(&self) -> Point;
    fn keys(&self) -> Vec<Key>;
    fn readout(&self, at: Point) -> Option<String>;
    fn describe(&self) -> String;
    fn numbers(&self) -> Numbers;
}

#[derive(Clone)]
pub(super) struct SharedSubject(pub Rc<dyn Subject>);

impl PartialEq for SharedSubject {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub(super) fn shared(subject: impl Subject + 'static) -> SharedSubject {
    SharedSubject(Rc::new(subject))
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub title: AttrValue,
    pub class: Classes,
    pub subject: SharedSubject,
    pub on_touch: Option<Callback<Touch>>,
    pub grabs: bool,
    pub controls: Html,
}

#[component]
pub(super) fn Figure(props: &Props) -> Html {
    let pointer = use_state_eq(|| None::<Point>);
    // The same callback as before spares the canvas a redraw when only the readout changes.
    let on_touch = use_callback((pointer.setter(), props.on_touch.clone()), |touch: Touch, (pointer, forward)| {
        pointer.set((touch.phase != Phase::Leave).then_some((touch.x, touch.y)));
        forward.iter().for_each(|forward| forward.emit(touch));
    });
    let (id, description) = use_description(&props.subject);
    // The figure as it was when its button was pressed.
    let to_save = use_state(|| None::<SharedSubject>);
    let (open, subject) = (to_save.setter(), props.subject.clone());
    let on_close = use_callback(to_save.setter(), |(), to_save| to_save.set(None));
    html! {
        <figure class={props.class.clone()}>
            <figcaption>
                <b>{&props.title}</b>
                <span class="keys">{for props.subject.0.keys().iter().map(legend::html)}</span>
                {props.controls.clone()}
                {Icon::Save.button(format!("Export {}", props.title), true, move || open.set(Some(subject.clone())))}
            </figcaption>
            <Surface label={&props.title} description={&id} subject={props.subject.clone()} {on_touch} grabs={props.grabs} />
            <p {id} ref={description} hidden=true />
            <div aria-live="polite">
                if let Some(text) = pointer.and_then(|at| props.subject.0.readout(at)) { <span class="readout">{text}</span> }
            </div>
            if let Some(subject) = &*to_save {
                <Formats title={&props.title} subject={subject.clone()} {on_close} />
            }
        </figure>
    }
}

/// An id, and the element of that id, which is kept filled with the subject's description.
#[hook]
fn use_description(subject: &SharedSubject) -> (AttrValue, NodeRef) {
    // A count would not do: the lab is another program in the same page.
    let id = use_memo((), |()| AttrValue::from(format!("about-{}", js_sys::Math::random())));
    let (element, waiting) = (use_node_ref(), use_mut_ref(|| None::<SharedSubject>));
    if waiting.replace(Some(subject.clone())).is_none() {
        let element = element.clone();
        let describe = move || {
            if let Some((subject, element)) = waiting.take().zip(element.get()) {
                element.set_text_content(Some(&subject.0.describe()));
            }
        };
        Timeout::new(DESCRIBE_MS, describe).forget();
    }
    ((*id).clone(), element)
}

#[derive(Properties, PartialEq)]
struct FormatsProps {
    title: AttrValue,
    subject: SharedSubject,
    on_close: Callback<()>,
}

#[component]
fn Formats(FormatsProps { title, subject, on_close }: &FormatsProps) -> Html {
    let (saver, name) = (use_saver(), file_stem(title));
    let file = Callback::from({
        let (title, subject) = (title.clone(), subject.clone());
        move |()| svg::file(&title, &*subject.0).unwrap_or_default()
    });
    let save_svg = {
        let (name, file) = (format!("{name}.svg"), file.clone());
        move |_| download(&name, &file.emit(()))
    };
    let numbers = subject.clone();
    html! {
        <Dialog title={format!("Export {title}")} class="export" {on_close}>
            <Surface label="Preview" description="preview" subject={subject.clone()} on_touch={Callback::noop()} grabs=false />
            <p id="preview" class="note">{subject.0.describe()}</p>
            <div class="row">
                {saver.script_button("PNG", format!("{name}.png"), ("picture.js", "ofFigure"), move || vec![file.emit(()).into()])}
                <button onclick={save_svg}>{"SVG"}</button>
                {saver.number_buttons(&name, move || numbers.0.numbers())}
                {saver.status()}
            </div>
        </Dialog>
    }
}
