//! Play, step, reset, speed and the time slider.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::{
    parts::{Choice, Icon, number},
    store::{Action, dispatch, use_store},
};

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];
const NOTCHES: f64 = 1000.0;
/// Edits closer together than one part in this many share a mark on the track.
const MARKS: f64 = 200.0;

#[component]
pub fn Transport() -> Html {
    let span = use_store(|store| store.base.time);
    let playback = use_store(|store| store.session.playback.clone());
    let behind = use_store(|store| store.player.scene.as_ref().filter(|scene| !scene.exact).map(|scene| scene.time));
    let (start, end) = (span.start, span.end.max(playback.reached).max(playback.time));
    let share = |time: f64| (time - start) / (end - start);

    let scrub = move |event: InputEvent| {
        let share = event.target_unchecked_into::<HtmlInputElement>().value_as_number() / NOTCHES;
        dispatch(Action::Seek(if share < 1.0 { start + share * (end - start) } else { end }));
    };
    let mut marks: Vec<f64> = playback.edits.iter().map(|edit| (share(edit.time) * MARKS).round() / MARKS).collect();
    marks.dedup();
    let (icon, verb) = if playback.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    let clock = clock(playback.time, span.span());
    let speeds = use_memo((), |()| SPEEDS.map(|speed| AttrValue::from(format!("{speed}×"))).to_vec());
    let on_change = use_callback((), |index: usize, ()| dispatch(Action::Speed(SPEEDS[index])));
    html! {
        <div class="transport" role="group" aria-label="Timeline">
            {icon.button(verb, true, || dispatch(Action::TogglePlay))}
            {Icon::Reset.button("Reset", true, || dispatch(Action::Reset))}
            {Icon::Step.button("Step", true, || dispatch(Action::Step))}
            <div class="track">
                <input type="range" aria-label="Time" aria-valuetext={clock.clone()} min="0" max={NOTCHES.to_string()}
                    value={(share(playback.time) * NOTCHES).round().to_string()}
                    style={format!("--filled: {}", share(playback.time))} oninput={scrub} />
                <span>{for marks.iter().map(|at| html! { <i style={format!("--at: {at}")} /> })}</span>
                if let Some(time) = behind {
                    <span class="behind">{format!("Preview at t = {}, while the solver catches up", number(time))}</span>
                }
            </div>
            <span class="clock"><i>{"t"}</i>{" = "}{clock}</span>
            <Choice label="Speed" options={speeds.to_vec()} {on_change}
                selected={SPEEDS.iter().rposition(|&speed| speed <= playback.speed).unwrap_or(0)} />
        </div>
    }
}

/// The time with a fixed number of decimals, so that it does not flicker.
fn clock(time: f64, span: f64) -> String {
    if (1e-3..1e5).contains(&span) {
        format!("{time:.*}", (3.0 - span.log10().floor()).max(0.0) as usize).replace('-', "−")
    } else {
        number(time)
    }
}
