//! Where the data come from, and how much of them is held out.

use yew::prelude::*;

use super::{adjust, change, table};
use crate::ui::{
    files::{self, ChooseFile},
    parts::{Choice, Slider},
    store::{use_app, use_store},
};

#[component]
pub fn Data() -> Html {
    let app = use_app();
    let (upload, preview) = use_store(|store| (store.learner.upload.clone(), store.learner.view.preview.clone()));
    let made = use_store(|store| store.learner.view.overview.as_ref().map(|overview| overview.samples));
    let recipe = &app.state.learn.data;
    let in_use = upload.as_ref().filter(|upload| upload.in_use);
    let switch = |to_table: bool| {
        move |_| change(|store| store.learner.upload.iter_mut().for_each(|upload| upload.in_use = to_table))
    };
    let runs = in_use.zip(preview).filter(|(_, preview)| preview.runs.len() > 1).map(|(upload, preview)| {
        let names = preview.runs.iter().map(|name| format!("Only {name}"));
        let options: Vec<AttrValue> = [format!("All {}", preview.runs.len())].into_iter().chain(names).map(Into::into).collect();
        let on_change = |index: usize| table::reread(|reading| reading.only_run = index.checked_sub(1));
        html! { <Choice label="Runs to fit" {options} selected={upload.reading.only_run.map_or(0, |run| run + 1)} {on_change} /> }
    });
    let samples = recipe.samples.or(made).unwrap_or_default() as f64;
    html! {
        <section class="settings">
            <h2>{"Data"}</h2>
            <div class="pair">
                <button aria-pressed={in_use.is_none().to_string()} onclick={switch(false)}>{"Simulated"}</button>
                if let Some(upload) = &upload {
                    <button aria-pressed={upload.in_use.to_string()} onclick={switch(true)}><span>{&upload.name}</span></button>
                }
                <ChooseFile label={if upload.is_some() { "Another…" } else { "Your table…" }} kind="Table file"
                    accept=".csv,.tsv,.txt,.dat" on_file={files::open_table} />
            </div>
            if in_use.is_none() {
                <Slider label="Noise, %" value={100.0 * recipe.noise} min={0.0} max={20.0} step={0.1}
                    on_change={|noise: f64| adjust(|settings| settings.data.noise = noise / 100.0)} />
                <Slider label="Samples" value={samples} min={3.0} max={samples.max(1000.0)} step={1.0} log=true
                    on_change={|samples: f64| adjust(|settings| settings.data.samples = Some(samples as usize))} />
                <Slider label="Runs" value={recipe.runs as f64} min={1.0} max={12.0} step={1.0}
                    on_change={|runs: f64| adjust(|settings| settings.data.runs = runs as usize)} />
            }
            {for runs}
            <Slider label="Held out, %" value={100.0 * recipe.held_out} min={0.0} max={80.0} step={1.0}
                on_change={|share: f64| adjust(|settings| settings.data.held_out = share / 100.0)} />
            <table::PasteBox />
        </section>
    }
}
