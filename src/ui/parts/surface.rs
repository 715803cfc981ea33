//! A canvas that redraws when it is resized or the theme changes, and reports touches in data units.

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

use super::{
    canvas::Canvas,
    figure::SharedSubject,
    pen::{Ink, Pen, Point, Rect},
    plot::Plot,
};

const KEYS: &str = "ArrowLeft ArrowRight ArrowUp ArrowDown Enter";
const KEY_STEP: f64 = 0.025;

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

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub label: AttrValue,
    /// The id of the element that describes it.
    pub description: AttrValue,
    pub subject: SharedSubject,
    pub on_touch: Callback<Touch>,
    /// Whether a finger on it drags rather than scrolls the page.
    pub grabs: bool,
}

#[component]
pub(super) fn Surface(props: &Props) -> Html {
    let canvas = use_node_ref();
    let plot = use_mut_ref(|| None::<Plot>);
    // Where the keyboard points, as shares of the plot.
    let aim = use_state_eq(|| None::<Point>);
    let redraw = use_force_update();
    use_effect_with(canvas.clone(), move |canvas| watch(canvas, move || redraw.force_update()));
    use_effect({
        let (canvas, plot, subject, aim) = (canvas.clone(), plot.clone(), props.subject.clone(), *aim);
        move || *plot.borrow_mut() = canvas.cast().and_then(|canvas| paint(canvas, &subject, aim))
    });

    let report = Callback::from({
        let (plot, on_touch) = (plot.clone(), props.on_touch.clone());
        move |(phase, (x, y), shift): (Phase, Point, bool)| {
            let Some(plot) = *plot.borrow() else { return };
            let (x, y) = (plot.x.value(x.clamp(0.0, 1.0)), plot.y.value(y.clamp(0.0, 1.0)));
            on_touch.emit(Touch { phase, x, y, shift });
        }
    });
    let pointer = |phase: Phase| {
        let (canvas, plot, grabs) = (canvas.clone(), plot.clone(), props.grabs);
        report.filter_reform(move |event: PointerEvent| {
            let (plot, canvas) = ((*plot.borrow())?, canvas.cast::<Element>()?);
            let (x, y) = plot.shares((event.offset_x().into(), event.offset_y().into()));
            let phase = match phase {
                Phase::Hover if event.buttons() == 1 && canvas.has_pointer_capture(event.pointer_id()) => Phase::Drag,
                _ if !(0.0..=1.0).contains(&x) || !(0.0..=1.0).contains(&y) => Phase::Leave,
                phase => phase,
            };
            // A finger on any other figure is scrolling the page.
            let may_act = event.buttons() == 1 && (grabs || event.pointer_type() != "touch");
            if phase == Phase::Press && may_act {
                canvas.set_pointer_capture(event.pointer_id()).ok()?;
            }
            Some((if may_act || phase == Phase::Leave { phase } else { Phase::Hover }, (x, y), event.shift_key()))
        })
    };
    let (press, hover) = (pointer(Phase::Press), pointer(Phase::Hover));
    let leave = report.reform(|()| (Phase::Leave, (0.0, 0.0), false));
    let lift = leave.clone();
    // A finger leaves as it lifts, which is when the readout under it can be seen.
    let onpointerleave = move |event: PointerEvent| {
        if event.pointer_type() != "touch" {
            lift.emit(());
        }
    };
    let onblur = leave.reform({
        let aim = aim.setter();
        move |_| aim.set(None)
    });
    let onkeydown = move |event: KeyboardEvent| {
        let is_plain = !(event.alt_key() || event.ctrl_key() || event.meta_key());
        let Some((phase, at)) = steer(&event.key(), aim.unwrap_or((0.5, 0.5))).filter(|_| is_plain) else { return };
        event.prevent_default();
        aim.set(Some(at));
        report.emit((phase, at, event.shift_key()));
    };
    html! {
        <div class="surface">
            <canvas ref={&canvas} role="img" aria-label={&props.label} aria-describedby={&props.description}
                class={classes!(props.grabs.then_some("grabs"))} tabindex="0" aria-keyshortcuts={KEYS}
                onpointerdown={move |event| { press.emit(event); }} onpointermove={move |event| { hover.emit(event); }}
                {onpointerleave} {onkeydown} {onblur} />
        </div>
    }
}

/// None while the canvas is hidden.
fn paint(canvas: HtmlCanvasElement, subject: &SharedSubject, aim: Option<Point>) -> Option<Plot> {
    let size = Some((canvas.client_width().into(), canvas.client_height().into()))
        .filter(|size: &Point| size.0 * size.1 > 0.0)?;
    let style = gloo_utils::window().get_computed_style(&canvas).ok()??;
    let em = style.get_property_value("font-size").ok()?.trim_end_matches("px").parse().ok()?;
    let mut sheet = Canvas::new(canvas.clone(), size)?;
    let mut pen = Pen::new(&mut sheet, style, size, em);
    let plot = subject.0.paint(&mut pen);
    if let Some((x, y)) = aim {
        let centre = plot.pixel((plot.x.value(x), plot.y.value(y)));
        pen.dot(centre, 7.0, Ink::Text, false);
        pen.dot(centre, 8.2, Ink::Paper, false);
    }
    // For scripts that crop a figure or point into it.
    let Rect { left, top, width, height } = plot.area;
    canvas.set_attribute("data-plot", &format!("{left} {top} {width} {height}")).ok()?;
    Some(plot)
}

/// The arrow keys move the aim, and Enter presses there.
fn steer(key: &str, (x, y): Point) -> Option<(Phase, Point)> {
    let (right, up) = match key {
        "Enter" => return Some((Phase::Press, (x, y))),
        "ArrowLeft" => (-1.0, 0.0),
        "ArrowRight" => (1.0, 0.0),
        "ArrowDown" => (0.0, -1.0),
        "ArrowUp" => (0.0, 1.0),
        _ => return None,
    };
    Some((Phase::Hover, ((x + right * KEY_STEP).clamp(0.0, 1.0), (y + up * KEY_STEP).clamp(0.0, 1.0))))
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
