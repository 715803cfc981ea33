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
            self, Comparison, Figures, Job, Look, News, Outcome, Overview, Preview, Reading, Reply, Request, Step,
        },
    },
};

/// A busy worker that has been silent for longer is replaced, rather than waited for.
pub const PATIENCE_SECONDS: f64 = 2.0;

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

    pub(super) fn send_job(&mut self) {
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

    /// Makes way for another job.
    pub(super) fn give_up(&mut self, cause: &str) {
        let view = &self.view;
        let is_busy = view.running || (view.steps.is_empty() && view.refusal.is_none());
        if is_busy && training::now() - self.last_heard > PATIENCE_SECONDS {
            (self.bridge, self.file_sent) = (None, None);
        }
        self.called = training::now();
        self.answer(Err(cause.into()));
    }

    /// Forgets the job and the table, for those of another piece of work.
    pub(super) fn start_over(&mut self, upload: Option<Upload>, restored: Option<Training>) {
        self.give_up("other work was opened");
        self.bridge.iter().for_each(|bridge| bridge.send(&Request::Pause));
        *self = Self {
            bridge: self.bridge.take(),
            serial: self.serial + 1,
            called: self.called,
            upload,
            restored,
            ..Self::default()
        };
    }

    /// Forgets a restored job that the Learn tab never showed.
    pub fn drop_waiting(&mut self) {
        self.restored.take_if(|_| self.view.job.is_none());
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
