//! The page's side of training: what was asked of the worker, and what has come back.
//!
//! A job always gives the same result, so a restarted worker needs only to be asked again.

use futures_channel::oneshot;
use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};

use super::{Shared, Training};
use crate::{
    discover::Findings,
    learn::Settings,
    model::Model,
    ui::store::{Store, update},
    worker::{
        Bridge, Notice,
        training::{
            self, Comparison, Figures, Job, Look, News, Outcome, Overview, Preview, Reading, Reply, Request, Source,
            Step,
        },
    },
};

/// A busy worker that has been silent for longer is replaced, rather than waited for.
pub const PATIENCE_SECONDS: f64 = 2.0;
const MOST_EARLIER: usize = 4;

#[derive(Default)]
pub struct Learner {
    /// Loaded when it is first needed.
    bridge: Option<Bridge<Request, Reply>>,
    serial: u32,
    called: f64,
    last_heard: f64,
    file_sent: Option<u32>,
    caller: Option<oneshot::Sender<Result<String, String>>>,
    pub upload: Option<Upload>,
    /// Model files that were made from the result, and so do not put it out of date.
    pub adopted: Vec<String>,
    /// What a link or saved work brought, for as long as it is the job in hand.
    pub restored: Option<Training>,
    pub view: View,
}

/// The user's table. It stays in this browser, unless the user puts it in a link or a project file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub name: String,
    #[serde(skip)]
    pub bytes: Shared<Uint8Array>,
    pub reading: Reading,
    pub in_use: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct View {
    pub job: Option<(Shared<Job>, Shared<Model>)>,
    pub running: bool,
    pub finished: bool,
    /// A stored result has the last weights only.
    pub is_restored: bool,
    pub look: Look,
    pub preview: Option<Shared<Preview>>,
    pub refusal: Option<String>,
    pub overview: Option<Shared<Overview>>,
    /// Empty until the job is ready.
    pub steps: Shared<Vec<Step>>,
    pub figures: Option<Shared<Figures>>,
    pub outcome: Option<Shared<Outcome>>,
    pub findings: Option<Shared<Findings>>,
    pub comparison: Option<Shared<Comparison>>,
    /// Other settings that were tried on the same model and data.
    pub earlier: Vec<(Settings, Shared<Vec<Step>>)>,
}

impl View {
    pub fn has_begun(&self) -> bool {
        self.running || self.steps.len() > 1
    }
}

impl Store {
    /// The job that the sliders and settings now describe.
    pub(super) fn wanted_job(&self) -> Job {
        let (learner, settings) = (&self.learner, &self.session.state.learn);
        let is_adopted = learner.adopted.iter().any(|file| **file == *self.text);
        let origin = learner.view.job.as_ref().filter(|_| is_adopted).map(|(job, _)| job.model.clone());
        let source = match learner.upload.as_ref().filter(|upload| upload.in_use) {
            Some(upload) => Source::Table { reading: upload.reading.clone(), held_out: settings.data.held_out },
            None => Source::Simulated(settings.data.clone()),
        };
        Job { model: origin.unwrap_or_else(|| self.text.to_string()), source, settings: settings.training.clone() }
    }

    pub(super) fn is_out_of_date(&self) -> bool {
        self.learner.view.job.as_ref().is_some_and(|(job, _)| **job != self.wanted_job())
    }

    /// Keeps the untrained figures in step with the settings. A result stays, unless it is about something else.
    pub(super) fn follow_settings(&mut self) {
        self.begin_restored();
        let Some((job, model)) = self.learner.view.job.clone() else { return self.begin() };
        if !self.is_out_of_date() {
            return;
        }
        if let Some(upload) = self.learner.upload.as_mut().filter(|_| !has_same_states(&model, &self.model)) {
            upload.reading.matching = None;
            // A table that suited another model is put aside. One that did not may be meant for this one.
            let did_suit = reading(&job).is_some_and(|read| read.file == upload.reading.file)
                && self.learner.view.refusal.is_none();
            upload.in_use &= !did_suit || model.title == self.model.title;
        }
        if !(self.is_same_subject(&job, &model) && self.learner.view.has_begun()) {
            self.begin();
        }
    }

    pub(super) fn is_same_subject(&self, job: &Job, model: &Model) -> bool {
        has_same_states(model, &self.model)
            && model.title == self.model.title
            && unknowns(model) == unknowns(&self.model)
            && reading(job) == reading(&self.wanted_job())
    }

    /// Readies the wanted job, untrained.
    pub fn begin(&mut self) {
        let job = self.wanted_job();
        let (learner, old) = (&mut self.learner, &self.model);
        let last = std::mem::take(&mut learner.view);
        let is_busy = last.running || (last.steps.is_empty() && last.refusal.is_none());
        if is_busy && training::now() - learner.last_heard > PATIENCE_SECONDS {
            (learner.bridge, learner.file_sent) = (None, None);
        }
        let mut view = View { look: Look { record: None, candidate: None, ..last.look }, ..View::default() };
        let mut model = Shared::from(Model::clone(old));
        if let Some((before, known)) = last.job {
            if before.model == job.model && before.source == job.source {
                view.earlier = last.earlier;
                if last.steps.len() > 1 {
                    view.earlier.retain(|(settings, _)| *settings != before.settings);
                    view.earlier.drain(..(view.earlier.len() + 1).saturating_sub(MOST_EARLIER));
                    view.earlier.push((before.settings.clone(), last.steps));
                }
            }
            // The old figures stay until the new ones come, so that nothing flickers under a slider.
            if known.title == model.title {
                (view.preview, view.overview, view.figures) = (last.preview, last.overview, last.figures);
            } else {
                view.look = Look::default();
            }
            if before.model == job.model {
                model = known;
            } else {
                learner.adopted.clear();
            }
        }
        view.job = Some((job.into(), model));
        (learner.view, learner.restored) = (view, None);
        learner.answer(Err("the training was replaced by another".into()));
        learner.called = training::now();
        learner.send_job();
    }

    /// Goes on with the job, or starts over if that is finished or out of date.
    pub fn train(&mut self) {
        let view = &self.learner.view;
        if view.job.is_none() || view.finished || view.refusal.is_some() || self.is_out_of_date() {
            self.begin();
        }
        self.learner.advance(u32::MAX);
    }
}

fn has_same_states(one: &Model, other: &Model) -> bool {
    one.states.iter().map(|state| &state.name).eq(other.states.iter().map(|state| &state.name))
}

fn unknowns(model: &Model) -> impl PartialEq {
    let networks = model.learn.networks.iter().map(|network| (&network.inputs, &network.outputs));
    (networks.collect::<Vec<_>>(), &model.learn.parameters)
}

pub(super) fn reading(job: &Job) -> Option<&Reading> {
    match &job.source {
        Source::Table { reading, .. } => Some(reading),
        Source::Simulated(_) => None,
    }
}

impl Learner {
    pub(super) fn advance(&mut self, steps: u32) {
        self.view.running = steps == u32::MAX;
        self.look(|look| look.record = None);
        self.send(&Request::Advance(steps));
    }

    pub(super) fn pause(&mut self) {
        self.view.running = false;
        self.send(&Request::Pause);
    }

    pub(super) fn look(&mut self, change: impl FnOnce(&mut Look)) {
        change(&mut self.view.look);
        self.send(&Request::Look(self.view.look));
    }

    pub(super) fn take_table(&mut self, name: String, bytes: Uint8Array) {
        let file = self.upload.as_ref().map_or(0, |upload| upload.reading.file + 1);
        self.upload =
            Some(Upload { name, bytes: bytes.into(), reading: Reading { file, ..Reading::default() }, in_use: true });
        (self.view.preview, self.view.figures) = (None, None);
    }

    /// Resolves to the report of the job in hand, as JSON.
    pub(super) fn report(&mut self) -> oneshot::Receiver<Result<String, String>> {
        let (caller, report) = oneshot::channel();
        self.caller = Some(caller);
        report
    }

    fn answer(&mut self, report: Result<String, String>) {
        if let Some(caller) = self.caller.take() {
            let _ = caller.send(report);
        }
    }

    fn send(&mut self, request: &Request) {
        let spawn = || Bridge::spawn("trainer", |notice| update(|store| hear(store, notice)));
        self.bridge.get_or_insert_with(spawn).send(request);
    }

    fn send_job(&mut self) {
        let Some((job, _)) = self.view.job.clone() else { return };
        if let Some(upload) = self.upload.as_ref().filter(|upload| self.file_sent != Some(upload.reading.file)) {
            self.file_sent = Some(upload.reading.file);
            self.send(&Request::Table(upload.bytes.to_vec()));
        }
        (self.serial, self.last_heard) = (self.serial + 1, training::now());
        self.send(&Request::Begin { serial: self.serial, job: Job::clone(&job), called: self.called });
        if let Some((file, record)) = self.restored.as_ref().and_then(|kept| kept.result.clone()) {
            self.send(&Request::Restore { file, record });
        }
        self.look(|_| ());
    }

    /// Has a new worker catch up with the one that died.
    fn replay(&mut self) {
        self.file_sent = None;
        let done = std::mem::take(&mut self.view.steps).len().saturating_sub(1) as u32;
        let view = &mut self.view;
        view.running |= view.outcome.take().is_some();
        (view.finished, view.findings, view.comparison) = (false, None, None);
        self.catch_up(done);
    }

    pub(super) fn catch_up(&mut self, steps: u32) {
        self.send_job();
        self.send(&Request::Advance(if self.view.running { u32::MAX } else { steps }));
    }

    /// Forgets the job and the table, for those of another piece of work.
    pub(super) fn start_over(&mut self, upload: Option<Upload>, restored: Option<Training>) {
        self.answer(Err("other work was opened".into()));
        // A busy worker might not hear for seconds.
        let bridge = self.bridge.take().filter(|_| !self.view.running);
        *self = Self { bridge, serial: self.serial + 1, called: training::now(), upload, restored, ..Self::default() };
    }

    fn refuse(&mut self, cause: String) {
        (self.view.running, self.view.refusal) = (false, Some(cause.clone()));
        if self.view.steps.is_empty() {
            (self.view.overview, self.view.figures) = (None, None);
        }
        self.answer(Err(cause));
    }

    fn take(&mut self, news: News) {
        let view = &mut self.view;
        match news {
            News::Preview(preview) => view.preview = Some(preview.into()),
            News::Refused(cause) => self.refuse(cause),
            News::Ready(overview) => view.overview = Some(overview.into()),
            News::Progress(steps, figures) => {
                if !steps.is_empty() {
                    view.steps = [&view.steps[..], &steps].concat().into();
                }
                view.figures = Some((*figures).into());
            }
            News::Trained(outcome) => view.outcome = Some(outcome.into()),
            News::Found(findings) => view.findings = Some(findings.into()),
            News::Compared(comparison) => view.comparison = Some(comparison.into()),
            News::Finished(report) => {
                (view.running, view.finished) = (false, true);
                self.answer(Ok(report));
            }
            News::Differenced(_) | News::Differentiated(_) => {}
        }
    }
}

fn hear(store: &mut Store, notice: Notice<Reply>) {
    let learner = &mut store.learner;
    learner.last_heard = training::now();
    match notice {
        Notice::Reply(Reply { serial, news }) if serial == learner.serial => {
            let is_result = matches!(news, News::Trained(_)) && !learner.view.is_restored;
            learner.take(news);
            if is_result {
                store.keep_soon();
            }
        }
        Notice::Reply(_) => {}
        Notice::Restarted => {
            learner.replay();
            store.notice = Some("The trainer stopped and was restarted with the same settings.".into());
        }
        Notice::Failed(cause) => {
            learner.file_sent = None;
            learner.refuse(format!("the trainer keeps stopping ({cause}). Try a smaller network or less data."));
        }
    }
}
