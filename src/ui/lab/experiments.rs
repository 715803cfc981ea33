//! A card for each of the articles' claims.

use yew::prelude::*;

use super::state::Lab;
use super::tables::{error_text, grouped};
use crate::operators::experiments::{Comparison, Experiment, SEEDS};
use crate::ui::parts::Slider;
use crate::worker::lab::MOST_STEPS;

fn comparison_table(comparison: &Comparison) -> Html {
    let rows = comparison.contenders.iter().map(|contender| {
        let cell = |seed: usize| html! { <td>{contender.errors.get(seed).map(|&error| error_text(error))}</td> };
        html! {
            <tr>
                <th scope="row">{&contender.name}<small>{format!("{} weights", grouped(contender.weights))}</small></th>
                {for (0..SEEDS).map(cell)}
            </tr>
        }
    });
    html! {
        <table>
            <caption>{comparison.verdict()}</caption>
            <thead><tr><th>{&comparison.condition}</th>{for (1..=SEEDS).map(|seed| html! { <th>{format!("Seed {seed}")}</th> })}</tr></thead>
            <tbody>
                {for rows}
                <tr class="baseline">
                    <th scope="row">{"Best trivial baseline"}</th>
                    {for (0..SEEDS).map(|_| html! { <td>{error_text(Some(comparison.baseline))}</td> })}
                </tr>
            </tbody>
        </table>
    }
}

impl Lab {
    pub fn experiments(&self) -> Html {
        html! {
            <section>
                <h2>{"Test the articles' claims"}</h2>
                <p class="note">{"Every model trains for the same steps on three seeds, which takes a few minutes."}</p>
                <div class="experiments">{for Experiment::ALL.map(|experiment| self.card(experiment))}</div>
            </section>
        }
    }

    fn card(&self, experiment: Experiment) -> Html {
        let (outcome, title) = (&self.outcomes[experiment as usize], experiment.title());
        let is_running = self.is_busy() && self.experiment == Some(experiment);
        let verb = if is_running { "Cancel" } else { "Run" };
        let onclick = self.on(move |lab, _| if is_running { lab.cancel() } else { lab.run_experiment(experiment) });
        let set_steps =
            self.on(move |lab, steps: f64| lab.settings.experiment_steps[experiment as usize] = Some(steps as usize));
        html! {
            <div class="experiment" role="group" aria-label={title}>
                <div class="row spread">
                    <b>{title}</b>
                    <button disabled={self.is_busy() && !is_running} aria-label={format!("{verb}: {title}")} {onclick}>{verb}</button>
                </div>
                <p class="note">{experiment.claim()}</p>
                <div hidden={is_running}>
                    <Slider label="Steps" value={self.settings.steps_of(experiment) as f64} min={10.0} max={MOST_STEPS as f64}
                        log=true step={Some(10.0)} on_change={set_steps} />
                </div>
                if is_running { {self.progress_bar()} }
                {for outcome.comparisons.iter().map(comparison_table)}
                if !outcome.comparisons.is_empty() {
                    <p class="note">{format!("Relative L2 error after {} steps.", grouped(outcome.steps))}</p>
                }
            </div>
        }
    }
}
