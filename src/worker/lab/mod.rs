//! The operator lab's worker.

mod job;
mod kept;
mod messages;
mod scoring;
mod settings;

use std::collections::VecDeque;

use web_time::Duration;

pub use kept::{Kept, Outcome};
pub use messages::{Data, History, Progress, Reply, Request, Run, Saved, Scored, Shown, View};
pub use settings::{MOST_SECONDS, MOST_STEPS, Outlook, Settings};

use super::Service;
use crate::operators::experiments::Trial;
use crate::operators::inspect::Example;
use crate::operators::tasks::{Corpus, Part};
use crate::operators::{Budget, Operator, OperatorError, Result};
use job::Job;
use scoring::Scoring;

/// Requests are heard between slices of work.
const SLICE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Lab {
    requests: VecDeque<Request>,
    corpus: Option<Corpus>,
    operator: Option<Operator>,
    view: View,
    job: Option<Job>,
    scoring: Option<Scoring>,
    paused: bool,
    /// What the page has yet to be told.
    view_due: bool,
    data_due: bool,
}

impl Service for Lab {
    type Request = Request;
    type Reply = Reply;

    fn receive(&mut self, request: Request) {
        self.requests.push_back(request);
    }

    fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        // Weights wait until the last ones have their row.
        let owes_row = self.corpus.is_some() && self.scoring.as_ref().is_some_and(|scoring| scoring.run.is_some());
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
            Request::Reports(number, files) => {
                let files: Vec<_> = files.into_iter().map(|(name, bytes)| (name, bytes.into_vec())).collect();
                self.open(Corpus::from_reports(&files)?, send)?;
                send(Reply::Accepted(number));
            }
            Request::Load { weights, label } => {
                let operator = Operator::from_bytes(&weights)?;
                let task = operator.design.task;
                if self.corpus.as_ref().is_none_or(|corpus| corpus.task != task) {
                    let cause = format!("these weights are for the task \"{}\"; choose it first", task.title());
                    return Err(OperatorError::BadInput(cause));
                }
                let (source, weights) = (String::new(), operator.design.weights()?);
                let label = label.map(|label| format!("{} ({label})", operator.design.label()));
                let run = label.map(|label| Run {
                    task,
                    label,
                    source,
                    weights,
                    error: None,
                    history: None,
                    unfinished: None,
                });
                self.score(operator, Scoring::new(run, false));
            }
            Request::View(view) => (self.view, self.view_due) = (view, true),
            Request::Train(design, training) => {
                (self.job, self.paused) = (Some(Job::new(vec![Trial { name: "", design, training }], None)), false);
            }
            Request::Resume(saved) => (self.job, self.paused) = (Some(Job::resume(saved)?), false),
            Request::Experiment(experiment, steps) => {
                let trials = experiment.trials(Budget::Steps(steps));
                (self.job, self.paused) = (Some(Job::new(trials, Some(experiment))), false);
            }
            Request::Pause(paused) => {
                self.paused = paused;
                if paused {
                    self.send_draft(send)?;
                }
            }
            Request::Cancel => {
                self.scoring.take_if(|scoring| scoring.is_shown);
                self.end_job(send)?;
            }
        }
        Ok(())
    }

    /// A link or a lesson can change the task in mid-training, which leaves the run unfinished.
    fn open(&mut self, corpus: Corpus, send: &mut dyn FnMut(Reply)) -> Result<()> {
        self.send_draft(send)?;
        if self.job.take().is_some() | self.scoring.take().is_some_and(|scoring| scoring.is_shown) {
            send(Reply::Progress(None));
        }
        (self.corpus, self.operator, self.view_due, self.data_due) = (Some(corpus), None, true, true);
        Ok(())
    }

    fn send_draft(&mut self, send: &mut dyn FnMut(Reply)) -> Result<()> {
        if let (Some(job), Some(corpus)) = (&mut self.job, &self.corpus) {
            job.send_draft(corpus, send)?;
        }
        Ok(())
    }

    fn end_job(&mut self, send: &mut dyn FnMut(Reply)) -> Result<()> {
        let ended = self.job.take().zip(self.corpus.as_ref()).map(|(job, corpus)| job.end(corpus, send));
        match ended.transpose()?.flatten() {
            Some((operator, run)) => self.score(operator, Scoring::new(Some(run), true)),
            None => send(Reply::Progress(None)),
        }
        Ok(())
    }

    fn score(&mut self, operator: Operator, scoring: Scoring) {
        (self.operator, self.scoring, self.paused, self.view_due) = (Some(operator), Some(scoring), false, true);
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
        } else if let (Some(scoring), Some(operator)) = (&mut self.scoring, &self.operator) {
            if self.paused && scoring.is_shown {
                return Ok(false);
            }
            let (progress, is_shown) = (scoring.work(operator, corpus), scoring.is_shown);
            if let Some(scoring) = self.scoring.take_if(|_| progress.is_none()) {
                send(Reply::Scored(scoring.conclude(operator, corpus)));
            }
            if is_shown && (progress.is_some() || self.job.is_none()) {
                send(Reply::Progress(progress));
            }
        } else if let Some(job) = self.job.as_mut().filter(|_| !self.paused) {
            // The example keeps up with the learning curve.
            let view_due = &mut self.view_due;
            let is_cheap = matches!(self.view, View::Test(_));
            let more = job.work(corpus, &mut |reply| {
                *view_due |= is_cheap && matches!(reply, Reply::Curve(..));
                send(reply);
            });
            if !more.inspect_err(|_| (self.job, self.view_due) = (None, true))? {
                self.end_job(send)?;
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
