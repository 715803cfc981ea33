//! A canvas that redraws when it is resized or the theme changes, and reports touches in data units.

use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::{pen::Pen, plot::Plot};

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Hover,
    Press,
    Drag,
    Leave,
}

/// The pointer over a plot, held within its axes.
#[derive(Clone, Copy, PartialEq)]
pub struct Touch {
    pub phase: Phase,
    pub x: f64,
    pub y: f64,
    pub shift: bool,
}

/// Draws a figure and says where its plot lies.
#[derive(Clone)]
pub(super) struct Painter(pub Rc<dyn Fn(&mut Pen) -> Plot>);

impl PartialEq for Painter {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub label: AttrValue,
    pub painter: Painter,
    pub on_touch: Callback<Touch>,
    /// Whether a finger on it drags rather than scrolls the page.
    pub grabs: bool,
}

#[component]
pub(super) fn Surface(props: &Props) -> Html {
    let canvas = use_node_ref();
    let plot = use_mut_ref(|| None::<Plot>);
    let redraw = use_force_update();
    use_effect_with(canvas.clone(), move |canvas| watch(canvas, move || redraw.force_update()));
    use_effect({
        let (canvas, plot, painter) = (canvas.clone(), plot.clone(), props.painter.clone());
        move || *plot.borrow_mut() = canvas.cast().and_then(Pen::new).map(|mut pen| painter.0(&mut pen))
    });

    let report = |phase: Phase| {
        let (canvas, plot, on_touch) = (canvas.clone(), plot.clone(), props.on_touch.clone());
        move |event: PointerEvent| {
            let (Some(plot), Some(canvas)) = (*plot.borrow(), canvas.cast::<Element>()) else { return };
            let (x, y) = plot.shares((event.offset_x().into(), event.offset_y().into()));
            let inside = (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y);
            let phase = match phase {
                Phase::Hover if canvas.has_pointer_capture(event.pointer_id()) => Phase::Drag,
                _ if !inside => Phase::Leave,
                Phase::Press if event.button() != 0 => return,
                phase => phase,
            };
            if phase == Phase::Press {
                let _ = canvas.set_pointer_capture(event.pointer_id());
            }
            let (x, y) = (plot.x.value(x.clamp(0.0, 1.0)), plot.y.value(y.clamp(0.0, 1.0)));
            on_touch.emit(Touch { phase, x, y, shift: event.shift_key() });
        }
    };
    let onpointerleave = props.on_touch.reform(|_| Touch { phase: Phase::Leave, x: 0.0, y: 0.0, shift: false });
    html! {
        <div class="surface">
            <canvas ref={&canvas} role="img" aria-label={&props.label} class={classes!(props.grabs.then_some("grabs"))}
                onpointerdown={report(Phase::Press)} onpointermove={report(Phase::Hover)} {onpointerleave} />
        </div>
    }
}

/// Calls `changed` whenever the canvas would look different; returns what stops that.
fn watch<F: Fn() + Clone + 'static>(canvas: &NodeRef, changed: F) -> impl FnOnce() + use<F> {
    let resized = Closure::<dyn Fn()>::new(changed.clone());
    let observer = ResizeObserver::new(resized.as_ref().unchecked_ref()).unwrap_throw();
    if let Some(canvas) = canvas.cast::<Element>() {
        observer.observe(&canvas);
    }
    let theme = web_sys::window()
        .and_then(|window| window.match_media("(prefers-color-scheme: dark)").ok()?)
        .map(|query| EventListener::new(&query, "change", move |_| changed()));
    move || {
        observer.disconnect();
        drop((resized, theme));
    }
}
