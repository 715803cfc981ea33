//! The side column: the task, the model and its training.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::state::{Lab, WEIGHTS_ENDING};
use super::tables::grouped;
use super::transfer;
use crate::operators::tasks::Task;
use crate::operators::{Architecture, Budget, Size};
use crate::ui::parts::{Choice, Slider};

/// An error as a sentence.
fn sentence(cause: &str) -> String {
    let starts_with_file = cause.split(' ').next().is_some_and(|word| word.contains('.'));
    let (first, rest) = cause.split_at(cause.chars().next().filter(|_| !starts_with_file).map_or(0, char::len_utf8));
    format!("{}{rest}.", first.to_uppercase())
}

impl Lab {
    pub fn controls(&self) -> Html {
        let (task, design) = (self.task(), &self.design);
        let suited = move || Architecture::ALL.into_iter().filter(move |architecture| architecture.suits(task));
        let choose_model =
            self.on(move |lab, index| lab.choose(task, suited().nth(index).unwrap_or_default(), lab.size));
        let choose_size = self.on(move |lab, index: usize| {
            lab.choose(task, lab.design.architecture, [Size::Browser, Size::Published][index])
        });
        html! {
            <>
                <fieldset disabled={self.is_busy()}>
                    <section>
                        <Choice label="Task" options={Vec::from(Task::ALL.map(|task| AttrValue::from(task.title())))}
                            selected={task as usize} on_change={self.on(|lab, index: usize| lab.open(Task::ALL[index], None))} />
                        <p class="description">{task.description()}</p>
                        <p class="note">{self.data.as_ref().map_or("Solving for test data…", |data| &data.source)}</p>
                        if task == Task::Epidemic {
                            <div class="row">{self.file_button("Open reports", ".csv,.tsv,.txt", true)}</div>
                            <p class="note">
                                {"Or drop them here: Johns Hopkins daily reports for the US, or one table of date, \
                                  region, confirmed, recovered and deaths. They stay in your browser."}
                            </p>
                        }
                    </section>
                    <section>
                        <Choice label="Model" options={suited().map(|each| each.title().into()).collect::<Vec<AttrValue>>()}
                            selected={suited().position(|each| each == design.architecture).unwrap_or(0)} on_change={choose_model} />
                        <Choice label="Size" options={vec![AttrValue::from("For the browser"), "As published".into()]}
                            selected={self.size as usize} on_change={choose_size} />
                        if let Budget::Seconds(seconds) = self.training.budget {
                            <Slider label="Seconds" value={seconds} min={1.0} max={3600.0} log=true step={Some(1.0)}
                                on_change={self.on(|lab, seconds| lab.training.budget = Budget::Seconds(seconds))} />
                        }
                        <details class="fold"><summary>{"Switches"}</summary>{self.switches()}</details>
                    </section>
                </fieldset>
                <section>{self.transport()}</section>
            </>
        }
    }

    fn switches(&self) -> Html {
        let (task, design, training) = (self.task(), &self.design, &self.training);
        let count = |label: &'static str, value: usize, [min, max, step]: [usize; 3], set: fn(&mut Self, usize)| {
            html! {
                <Slider {label} value={value as f64} min={min as f64} max={max as f64} step={Some(step as f64)}
                    on_change={self.on(move |lab, value: f64| set(lab, value as usize))} />
            }
        };
        let switch = |label: &'static str, checked: bool, flip: fn(&mut Self)| {
            html! { <label class="row"><input type="checkbox" {checked} onchange={self.on(move |lab, _| flip(lab))} />{label}</label> }
        };
        html! {
            <div class="switches">
                {count("Width", design.width, [4, 128, 4], |lab, width| lab.design.width = width)}
                if design.architecture.has_modes() {
                    {count("Modes", design.modes, [1, 64, 1], |lab, modes| lab.design.modes = modes)}
                }
                if task.horizon() > 1 {
                    {count("Bundling", design.bundle, [1, task.horizon(), 1], |lab, frames| lab.design.bundle = frames)}
                    {count("Unrolling", training.unroll, [1, task.horizon(), 1], |lab, calls| lab.training.unroll = calls)}
                }
                {count("Batch", training.batch, [1, 64, 1], |lab, batch| lab.training.batch = batch)}
                <Slider label="Rate" value={training.rate} min={1e-4} max={0.1} log=true
                    on_change={self.on(|lab, rate| lab.training.rate = rate)} />
                {count("Seed", training.seed as usize, [0, 99, 1], |lab, seed| lab.training.seed = seed as u64)}
                if !design.architecture.is_forecaster() {
                    {switch("Positional encoding", design.positional, |lab| lab.design.positional ^= true)}
                }
                if task != Task::Epidemic {
                    {switch("RevIN", design.revin, |lab| lab.design.revin ^= true)}
                }
                if task.horizon() > 1 {
                    {switch("Pushforward", training.pushforward, |lab| lab.training.pushforward ^= true)}
                }
                {switch("Predict the change", design.residual, |lab| lab.design.residual ^= true)}
            </div>
        }
    }

    fn transport(&self) -> Html {
        let layout = self.data.as_ref().map_or_else(|| self.task().layout(), |data| data.layout.clone());
        let needs = self.training.needs(&self.design, &layout);
        let ready = needs.is_ok() && self.shown.is_some();
        let alert = |cause: &str| html! { <p class="alert" role="alert">{sentence(cause)}</p> };
        html! {
            <>
                if self.is_busy() {
                    {self.progress_bar()}
                } else {
                    <div class="row">
                        <button class="primary" disabled={!ready} onclick={self.on(|lab, _| lab.train())}>{"Train"}</button>
                        {self.file_button("Load weights", WEIGHTS_ENDING, false)}
                    </div>
                    {match needs {
                        Ok(needs) => html! {
                            <p class="note">
                                {format!("{} weights, from a random start, in about {:.0} MB.", grouped(needs.weights), needs.megabytes)}
                            </p>
                        },
                        Err(error) => alert(&error.to_string()),
                    }}
                }
                {self.alert.as_deref().map(alert)}
            </>
        }
    }

    pub fn progress_bar(&self) -> Html {
        let Some(progress) = &self.progress else { return Html::default() };
        let (paused, left) = (self.paused, progress.seconds_left.ceil());
        let time = match left {
            _ if paused => "paused".into(),
            ..100.0 => format!("{left} s left"),
            100.0.. => format!("{:.0} min left", left / 60.0),
            _ => String::new(),
        };
        html! {
            <div class="job">
                <div class="row">
                    <button class="primary" onclick={self.on(move |lab, _| lab.pause(!paused))}>
                        {if paused { "Resume" } else { "Pause" }}
                    </button>
                    <button onclick={self.on(|lab, _| lab.cancel())}>{"Cancel"}</button>
                </div>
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
