//! The operator lab's worker.

mod job;
mod kept;
mod messages;
mod settings;

use std::collections::VecDeque;

use web_time::Instant;

pub use kept::{Kept, Outcome};
pub use messages::{Data, History, Progress, Reply, Request, Run, Scored, Shown, View};
pub use settings::{MOST_SECONDS, MOST_STEPS, Outlook, Settings};

use super::Service;
use crate::operators::experiments::Trial;
use crate::operators::inspect::{Example, Spectrum};
use crate::operators::tasks::{Corpus, Part, Score, Task, finite};
use crate::operators::{Budget, Operator, OperatorError, Result};
use job::Job;

/// The label and history of an operator's new row in the table.
type Row = (String, Option<History>);

#[derive(Default)]
pub struct Lab {
    requests: VecDeque<Request>,
    corpus: Option<Corpus>,
    operator: Option<Operator>,
    view: View,
    job: Option<Job>,
    paused: bool,
    /// What the page has yet to be told.
    view_due: bool,
    data_due: bool,
    score_due: bool,
    row_due: Option<Row>,
}

impl Service for Lab {
    type Request = Request;
    type Reply = Reply;

    fn receive(&mut self, request: Request) {
        self.requests.push_back(request);
    }

    fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        // Weights wait until the last ones have their row.
        let owes_row = self.corpus.is_some() && self.score_due && self.row_due.is_some();
        let outcome = match self.requests.pop_front_if(|request| !(owes_row && matches!(request, Request::Load { .. })))
        {
            Some(request) => self.accept(request, send).map(|()| true),
            None => self.advance(send),
        };
        outcome.unwrap_or_else(|error| {
            send(Reply::Refused(error.to_string()));
            if self.job.is_none() {
                send(Reply::Progress(None));
            }
            true
        })
    }
}

impl Lab {
    fn accept(&mut self, request: Request, send: &mut dyn FnMut(Reply)) -> Result<()> {
        match request {
            Request::Open { task, set } => {
                let mut corpus = Corpus::new(task)?;
                set.iter().try_for_each(|set| corpus.unpack(set))?;
                self.open(corpus, send)?;
            }
            Request::Reports(files) => self.open(Corpus::from_reports(&files)?, send)?,
            Request::Load { weights, label } => {
                let operator = Operator::from_bytes(&weights)?;
                let task = operator.design.task;
                if self.corpus.as_ref().is_none_or(|corpus| corpus.task != task) {
                    let cause = format!("these weights are for the task \"{}\"; choose it first", task.title());
                    return Err(OperatorError::BadInput(cause));
                }
                let row = label.map(|label| (format!("{} ({label})", operator.design.label()), None));
                (self.operator, self.row_due, self.score_due, self.view_due) = (Some(operator), row, true, true);
            }
            Request::View(view) => (self.view, self.view_due) = (view, true),
            Request::Train(design, training) => {
                (self.job, self.paused) = (Some(Job::new(vec![Trial { name: "", design, training }], None)), false);
            }
            Request::Experiment(experiment, steps) => {
                let trials = experiment.trials(Budget::Steps(steps));
                (self.job, self.paused) = (Some(Job::new(trials, Some(experiment))), false);
            }
            Request::Pause(paused) => self.paused = paused,
            Request::Cancel => self.finish(send)?,
        }
        Ok(())
    }

    /// A link or a lesson can change the task in mid-training, which then counts as cancelled.
    fn open(&mut self, corpus: Corpus, send: &mut dyn FnMut(Reply)) -> Result<()> {
        if self.job.is_some() {
            self.finish(send)?;
        }
        (self.corpus, self.operator) = (Some(corpus), None);
        (self.view_due, self.data_due, self.score_due) = (true, true, false);
        Ok(())
    }

    fn finish(&mut self, send: &mut dyn FnMut(Reply)) -> Result<()> {
        if let (Some((operator, label, history)), Some(corpus)) =
            (self.job.take().and_then(Job::into_result), &self.corpus)
        {
            let stage = "Scoring on the test data".into();
            send(Reply::Progress(Some(Progress { stage, share: 1.0, seconds_left: f64::NAN })));
            send(Reply::Scored(scored(&operator, corpus, Some((label, Some(history))))?));
            (self.operator, self.view_due) = (Some(operator), true);
        }
        send(Reply::Progress(None));
        Ok(())
    }

    /// The most urgent piece of work. One example comes first, so that there is something to see at once.
    fn advance(&mut self, send: &mut dyn FnMut(Reply)) -> Result<bool> {
        let Some(corpus) = &mut self.corpus else { return Ok(false) };
        let (task, (solved, wanted)) = (corpus.task, corpus.progress(Part::Test));
        if self.view_due && (solved == wanted || solved > 0 && self.view == View::default()) {
            self.view_due = false;
            self.show()?.into_iter().for_each(|shown| send(Reply::Shown(task, shown)));
        } else if solved < wanted {
            if let Err(error) = corpus.grow(Part::Test) {
                self.corpus = None;
                return Err(error);
            }
        } else if std::mem::take(&mut self.data_due) {
            let horizon = task.horizon();
            let Corpus { layout, regions, source, .. } = &*corpus;
            let (windows, baselines) = (corpus.windows(horizon).len(), corpus.baselines(horizon)?);
            let (layout, regions, source) = (layout.clone(), regions.clone(), source.clone());
            send(Reply::Data(Data { task, layout, regions, source, windows, baselines }));
        } else if let (true, Some(operator)) = (std::mem::take(&mut self.score_due), &self.operator) {
            send(Reply::Scored(scored(operator, corpus, self.row_due.take())?));
        } else if let Some(job) = self.job.as_mut().filter(|_| !self.paused) {
            // The example keeps up with the learning curve.
            let view_due = &mut self.view_due;
            let is_cheap = matches!(self.view, View::Test(_));
            let more = job.work(corpus, &mut |reply| {
                *view_due |= is_cheap && matches!(reply, Reply::Curve(..));
                send(reply);
            });
            if !more.inspect_err(|_| (self.job, self.view_due) = (None, true))? {
                self.finish(send)?;
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn show(&self) -> Result<Option<Shown>> {
        let Some(corpus) = &self.corpus else { return Ok(None) };
        let operator = self.job.as_ref().and_then(Job::operator).or(self.operator.as_ref());
        let windows = corpus.windows(corpus.task.horizon());
        Ok(match (&self.view, operator) {
            (&View::Test(index), _) => {
                let window = windows[index % windows.len()];
                Some(Shown::Test(Example::new(&corpus.layout, window.given, window.truth, operator)))
            }
            (&View::Finer(index), Some(operator)) => {
                let index = index % windows.len();
                let series = index * corpus.test.len() / windows.len();
                Some(Shown::Finer(operator.refine(series, windows[index].start)?))
            }
            (View::Drawing(drawing), Some(operator)) => Some(Shown::Race(operator.race(drawing)?)),
            _ => None,
        })
    }
}

fn scored(operator: &Operator, corpus: &Corpus, row: Option<Row>) -> Result<Scored> {
    let (task, horizon, weights) = (corpus.task, corpus.task.horizon(), operator.design.weights()?);
    let (windows, started) = (corpus.windows(horizon), Instant::now());
    let predictions = operator.answer(&windows, &corpus.layout, horizon);
    let (seconds, score) = (started.elapsed().as_secs_f64(), Score::new(&windows, &predictions, horizon));
    let (source, error) = (corpus.source.clone(), finite(score.error));
    Ok(Scored {
        task,
        run: row.map(|(label, history)| (Run { task, label, source, weights, error, history }, operator.to_bytes())),
        score,
        seconds,
        spectrum: (task != Task::Epidemic).then(|| Spectrum::new(corpus, &predictions)),
        pictures: operator.weight_pictures(),
    })
}
