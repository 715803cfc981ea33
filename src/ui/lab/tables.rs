//! The user's runs, and the published figures.

use yew::prelude::*;

use super::runs::Row;
use super::state::Lab;
use super::transfer::WEIGHTS_ENDING;
use crate::operators::published;
use crate::ui::files::download_blob;
use crate::ui::parts::{Icon, with_digits};

pub fn error_text(error: Option<f64>) -> String {
    error.filter(|error| error.is_finite()).map_or("blew up".into(), |error| with_digits(error, 3))
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{} ms", with_digits(1e3 * seconds, 3)) } else { format!("{seconds:.1} s") }
}

/// With commas between thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

impl Lab {
    pub fn runs_table(&self) -> Html {
        let Some(data) = &self.data else { return html! { <section hidden=true /> } };
        let is_in_training = |row: &Row| row.run.unfinished.is_some() && self.draft.as_ref() == Some(&row.key);
        let rows = self.rows.iter().enumerate().filter(|(_, row)| row.run.is_on(data) && !is_in_training(row));
        let baselines = data.baselines.iter().map(|baseline| {
            html! {
                <tr class="baseline">
                    <th scope="row">{&baseline.name}</th><td>{error_text(Some(baseline.score.error))}</td><td>{0}</td><td>{0}</td><td />
                </tr>
            }
        });
        let timing = self
            .scored
            .as_ref()
            .map(|scored| format!(" The marked run predicts them in {}.", duration(scored.seconds)));
        html! {
            <section>
                <h2>{"Your runs"}</h2>
                <table aria-label="Your runs">
                    <thead><tr><th>{"Model"}</th><th>{"Error"}</th><th>{"Weights"}</th><th>{"Seconds"}</th><td /></tr></thead>
                    <tbody>{for rows.map(|(index, row)| self.run_row(index, row))}{for baselines}</tbody>
                </table>
                <p class="note">{format!("Relative L2 error, averaged over {} cases that training never saw.", data.windows)}{timing}</p>
            </section>
        }
    }

    fn run_row(&self, index: usize, row: &Row) -> Html {
        let (run, file, name) = (&row.run, row.file.clone(), format!("{}{WEIGHTS_ENDING}", row.run.task.name()));
        let remove = self.on(move |lab, ()| lab.remove_row(index));
        let cost = run.history.as_ref().map(|history| {
            let steps = if history.steps == 1 { "1 step".into() } else { format!("{} steps", grouped(history.steps)) };
            match history.generation_seconds {
                _ if run.unfinished.is_some() => format!("Interrupted after {steps}"),
                ..0.05 => steps,
                seconds => format!("{steps}, after {seconds:.1} s of solving for data"),
            }
        });
        html! {
            <tr aria-current={(self.current.as_ref() == Some(&row.key)).to_string()}>
                <th scope="row">
                    <button class="quiet" disabled={self.is_busy()} onclick={self.on(move |lab, _| lab.recall(index))}>{&run.label}</button>
                    if let Some(cost) = cost { <small>{cost}</small> }
                </th>
                <td>
                    if run.unfinished.is_some() {
                        <button disabled={self.is_busy()} aria-label={format!("Finish {}", run.label)}
                            onclick={self.on(move |lab, _| lab.resume(index))}>{"Finish"}</button>
                    } else {
                        {error_text(run.error)}
                    }
                </td>
                <td>{grouped(run.weights)}</td>
                <td>{run.history.as_ref().map_or("–".into(), |history| with_digits(history.seconds, 3))}</td>
                <td class="actions">
                    <button class="quiet" aria-label={format!("Save {}", run.label)} onclick={move |_| download_blob(&name, &file)}>{"Save"}</button>
                    {Icon::Close.button("Remove", !row.is_shipped(), move || remove.emit(()))}
                </td>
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
}
