//! The user's runs, the published figures, and the experiments.

use yew::prelude::*;

use super::state::{Lab, WEIGHTS_ENDING};
use super::transfer;
use crate::operators::experiments::{Comparison, Experiment, SEEDS};
use crate::operators::{Budget, published};
use crate::ui::parts::{Slider, number, rounded};
use crate::worker::lab::Run;

pub fn error_text(error: f64) -> String {
    if error.is_finite() { number(rounded(error, 3)) } else { "blew up".into() }
}

/// With commas between thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

fn comparison_table(comparison: &Comparison) -> Html {
    let rows = comparison.contenders.iter().map(|(name, errors)| {
        let cell = |seed: usize| html! { <td>{errors.get(seed).map(|&error| error_text(error))}</td> };
        html! { <tr><th scope="row">{name}</th>{for (0..SEEDS).map(cell)}</tr> }
    });
    html! {
        <table>
            <caption>{comparison.verdict()}</caption>
            <thead><tr><th>{&comparison.condition}</th>{for (1..=SEEDS).map(|seed| html! { <th>{format!("Seed {seed}")}</th> })}</tr></thead>
            <tbody>
                {for rows}
                <tr class="baseline">
                    <th scope="row">{"Best trivial baseline"}</th>
                    {for (0..SEEDS).map(|_| html! { <td>{error_text(comparison.baseline)}</td> })}
                </tr>
            </tbody>
        </table>
    }
}

impl Lab {
    pub fn runs_table(&self) -> Html {
        let Some(data) = &self.data else { return Html::default() };
        let runs = self.runs.iter().enumerate().filter(|(_, (run, _))| run.source == data.source);
        let baselines = data.baselines.iter().map(|baseline| {
            html! {
                <tr class="baseline">
                    <th scope="row">{&baseline.name}</th><td>{error_text(baseline.score.error)}</td><td>{0}</td><td>{0}</td><td />
                </tr>
            }
        });
        html! {
            <section>
                <h2>{"Your runs"}</h2>
                <table aria-label="Your runs">
                    <thead><tr><th>{"Model"}</th><th>{"Error"}</th><th>{"Weights"}</th><th>{"Seconds"}</th><td /></tr></thead>
                    <tbody>{for runs.map(|(index, (run, error))| self.run_row(index, run, *error))}{for baselines}</tbody>
                </table>
                <p class="note">{format!("Relative L2 error, averaged over {} cases that training never saw.", data.windows)}</p>
            </section>
        }
    }

    fn run_row(&self, index: usize, run: &Run, error: f64) -> Html {
        let save = self.on(move |lab, _| {
            transfer::download(&format!("{}{WEIGHTS_ENDING}", lab.task().name()), &lab.runs[index].0.file)
        });
        let detail = run
            .cost
            .map(|cost| format!("{} steps, after {:.1} s of solving for data", cost.steps, cost.generation_seconds));
        html! {
            <tr aria-current={(self.current == Some(index)).to_string()}>
                <th scope="row">
                    <button class="quiet" disabled={self.is_busy()} onclick={self.on(move |lab, _| lab.recall(index))}>{&run.label}</button>
                </th>
                <td>{error_text(error)}</td>
                <td>{grouped(run.weights)}</td>
                <td title={detail}>{run.cost.map_or("–".into(), |cost| format!("{:.0}", cost.seconds))}</td>
                <td><button class="quiet" onclick={save}>{"Save"}</button></td>
            </tr>
        }
    }

    pub fn published_table(&self) -> Html {
        let figures = published::figures(self.task());
        let entries = figures.iter().map(|entry| {
            let errors: Vec<_> = entry.errors.iter().map(|(model, error)| format!("{model} {error}")).collect();
            html! { <p><b>{entry.source}{": "}</b>{errors.join("; ")}{". "}<span class="note">{entry.budget}{"."}</span></p> }
        });
        html! {
            <section hidden={figures.is_empty()}>
                <h2>{"Published, on other data and other budgets"}</h2>
                {for entries}
            </section>
        }
    }

    pub fn experiments(&self) -> Html {
        let cards = Experiment::ALL.map(|experiment| {
            let minutes = experiment.trials(Budget::Steps(0)).len() as f64 * self.experiment_seconds / 60.0;
            html! {
                <div class="experiment">
                    <div class="row spread">
                        <b>{experiment.title()}</b>
                        <button disabled={self.is_busy()} aria-label={format!("Run: {}", experiment.title())}
                            onclick={self.on(move |lab, _| lab.run_experiment(experiment))}>
                            {format!("Run ({} min)", minutes.ceil())}
                        </button>
                    </div>
                    <p class="note">{experiment.claim()}</p>
                    {for self.comparisons[experiment as usize].iter().map(comparison_table)}
                </div>
            }
        });
        html! {
            <section>
                <h2>{"Test the articles' claims"}</h2>
                <div class="experiments">{for cards}</div>
                <Slider label="Seconds a run" value={self.experiment_seconds} min={1.0} max={600.0} log=true step={Some(1.0)}
                    on_change={self.on(|lab, seconds| lab.experiment_seconds = seconds)} />
            </section>
        }
    }
}
