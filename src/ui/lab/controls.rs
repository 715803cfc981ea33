//! The side column: the task, the model and its training.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::state::Lab;
use super::tables::grouped;
use super::transfer::{self, TABLE_ENDINGS, WEIGHTS_ENDING};
use crate::operators::tasks::Task;
use crate::operators::{Architecture, Budget, Setup, Size, Switches};
use crate::ui::parts::{Choice, Slider};
use crate::worker::lab::MOST_SECONDS;

/// An error as a sentence.
fn sentence(cause: &str) -> String {
    let starts_with_file = cause.split(' ').next().is_some_and(|word| word.contains('.'));
    let (first, rest) = cause.split_at(cause.chars().next().filter(|_| !starts_with_file).map_or(0, char::len_utf8));
    format!("{}{rest}.", first.to_uppercase())
}

impl Lab {
    pub fn controls(&self) -> Html {
        let Setup { task, model, size, .. } = self.settings.setup;
        let suited = move || Architecture::ALL.into_iter().filter(move |architecture| architecture.suits(task));
        let choose_task = self.on(|lab, index: usize| {
            lab.settings.choose_task(Task::ALL[index]);
            lab.alert = None;
        });
        let choose_model = self.on(move |lab, index| {
            lab.settings.choose_model(suited().nth(index).unwrap_or_default());
            lab.settings.setup.switches = Switches::default();
        });
        let choose_size = self.on(|lab, index: usize| {
            let setup = &mut lab.settings.setup;
            (setup.size, setup.switches) = ([Size::Browser, Size::Published][index], Switches::default());
        });
        html! {
            <>
                <fieldset disabled={self.is_busy()}>
                    <section>
                        <Choice label="Task" options={Vec::from(Task::ALL.map(|task| AttrValue::from(task.title())))}
                            selected={task as usize} on_change={choose_task} />
                        <p class="description">{task.description()}</p>
                        <p class="note">{self.data.as_ref().map_or("Preparing the test data…", |data| &data.source)}</p>
                        if task == Task::Epidemic {
                            <div class="row">
                                {self.file_button("Open reports", TABLE_ENDINGS, true)}
                                if !self.reports.is_empty() {
                                    <button onclick={self.on(|lab, _| lab.forget_reports())}>{"Close reports"}</button>
                                }
                            </div>
                            <p class="note">
                                {"You can also drop them here: Johns Hopkins daily reports for the US, or one table of date, \
                                  region, confirmed, recovered and deaths. They stay in your browser."}
                            </p>
                        }
                    </section>
                    <section>
                        <Choice label="Model" options={suited().map(|each| each.title().into()).collect::<Vec<AttrValue>>()}
                            selected={suited().position(|each| each == model).unwrap_or(0)} on_change={choose_model} />
                        <Choice label="Size" options={vec![AttrValue::from("For the browser"), "As published".into()]}
                            selected={size as usize} on_change={choose_size} />
                        if let Budget::Seconds(seconds) = self.settings.training().budget {
                            <Slider label="Seconds" value={seconds} min={1.0} max={MOST_SECONDS} log=true step={Some(1.0)}
                                on_change={self.on(|lab, seconds| lab.settings.seconds = Some(seconds))} />
                        }
                        <details class="fold"><summary>{"Switches"}</summary>{self.switches()}</details>
                    </section>
                </fieldset>
                <section>{self.transport()}</section>
            </>
        }
    }

    fn switches(&self) -> Html {
        let (task, design, training) = (self.task(), self.settings.setup.design(), self.settings.training());
        type Place = fn(&mut Switches) -> &mut Option<usize>;
        let count = |label: &'static str, value: usize, [min, max, step]: [usize; 3], place: Place| {
            html! {
                <Slider {label} value={value as f64} min={min as f64} max={max as f64} step={Some(step as f64)}
                    on_change={self.on(move |lab, value: f64| *place(&mut lab.settings.setup.switches) = Some(value as usize))} />
            }
        };
        let switch = |label: &'static str, checked: bool, set: fn(&mut Switches, bool)| {
            let onchange = self.on(move |lab, _| set(&mut lab.settings.setup.switches, !checked));
            html! { <label class="row"><input type="checkbox" {checked} {onchange} />{label}</label> }
        };
        html! {
            <div class="switches">
                {count("Width", design.width, [4, 128, 4], |switches| &mut switches.width)}
                if design.architecture.has_modes() {
                    {count("Modes", design.modes, [1, 64, 1], |switches| &mut switches.modes)}
                }
                if task.horizon() > 1 {
                    {count("Bundling", design.bundle, [1, task.horizon(), 1], |switches| &mut switches.bundle)}
                    {count("Unrolling", training.unroll, [1, task.horizon(), 1], |switches| &mut switches.unroll)}
                }
                {count("Batch", training.batch, [1, 64, 1], |switches| &mut switches.batch)}
                <Slider label="Rate" value={training.rate} min={1e-4} max={0.1} log=true
                    on_change={self.on(|lab, rate| lab.settings.setup.switches.rate = Some(rate))} />
                <Slider label="Seed" value={training.seed as f64} min={0.0} max={99.0} step={Some(1.0)}
                    on_change={self.on(|lab, seed: f64| lab.settings.setup.seed = seed as u64)} />
                if !design.architecture.is_forecaster() {
                    {switch("Positional encoding", design.positional, |switches, on| switches.positions = Some(on))}
                }
                if task != Task::Epidemic {
                    {switch("RevIN", design.revin, |switches, on| switches.revin = on)}
                }
                if task.horizon() > 1 {
                    {switch("Pushforward", training.pushforward, |switches, on| switches.pushforward = on)}
                }
                {switch("Predict the change", design.residual, |switches, on| switches.residual = Some(on))}
            </div>
        }
    }

    /// The first button stays the same element throughout, so that it keeps the keyboard's focus.
    fn transport(&self) -> Html {
        let layout = self.data.as_ref().map_or_else(|| self.task().layout(), |data| data.layout.clone());
        let needs = self.settings.training().needs(&self.settings.setup.design(), &layout);
        let (busy, paused) = (self.is_busy(), self.paused);
        let (label, ready) = match (busy, paused) {
            (false, _) => ("Train", needs.is_ok() && self.shown.is_some()),
            (true, false) => ("Pause", true),
            (true, true) => ("Resume", true),
        };
        let onclick = self.on(move |lab, _| if busy { lab.pause(!paused) } else { lab.train() });
        let alert = |cause: &str| html! { <p class="alert" role="alert">{sentence(cause)}</p> };
        let status = match needs {
            _ if busy => self.progress_bar(),
            Ok(needs) => html! {
                <p class="note">{format!("{} weights, from a random start, in about {:.0} MB.", grouped(needs.weights), needs.megabytes)}</p>
            },
            Err(error) => alert(&error.to_string()),
        };
        html! {
            <>
                <div class="row">
                    <button class="primary" disabled={!ready} {onclick}>{label}</button>
                    if busy {
                        <button onclick={self.on(|lab, _| lab.cancel())}>{"Cancel"}</button>
                    } else {
                        {self.file_button("Load weights", WEIGHTS_ENDING, false)}
                    }
                </div>
                {status}
                {self.alert.as_deref().map(alert)}
            </>
        }
    }

    pub fn progress_bar(&self) -> Html {
        let Some(progress) = &self.progress else { return Html::default() };
        let time = match progress.seconds_left.ceil() {
            _ if self.paused => "paused".into(),
            left @ ..100.0 => format!("{left} s left"),
            left @ 100.0.. => format!("{:.0} min left", left / 60.0),
            _ => String::new(),
        };
        html! {
            <div class="job">
                <progress aria-label={progress.stage.clone()} value={progress.share.to_string()} />
                <p class="row spread note"><span>{&progress.stage}</span><span>{time}</span></p>
            </div>
        }
    }

    fn file_button(&self, label: &'static str, accept: &'static str, multiple: bool) -> Html {
        let onchange = self.on(Self::read_files).reform(|event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let files = transfer::files(input.files());
            input.set_value("");
            files
        });
        html! { <label class="button">{label}<input type="file" {accept} {multiple} {onchange} /></label> }
    }
}
