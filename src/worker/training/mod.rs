//! The worker that trains, looks for formulas and compares gradients, and turns all that into numbers that the page only has to draw.

mod comparison;
mod gradients;
mod kept;
mod messages;
mod runs;
mod session;
mod source;
mod term;

pub use {
    comparison::{Comparison, Contender, Trial},
    gradients::{Reference, Subject},
    messages::*,
    runs::{Fields, Runs, Trace},
    session::now,
    term::{Layer, Misfit, SIDE, TILE, TermPicture},
};

use self::{gradients::Inquiry, session::Session};
use super::Service;
use crate::data::{DataError, Table};

pub type Point = (f64, f64);

/// A named stretch of an axis.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Span {
    pub name: String,
    pub low: f64,
    pub high: f64,
}

#[derive(Default)]
pub struct Training {
    file: Option<Vec<u8>>,
    table: Option<Result<Table, DataError>>,
    serial: u32,
    next: Option<(Job, f64)>,
    kept: Option<(String, String)>,
    session: Option<Session>,
    steps_allowed: u32,
    look: Look,
    question: Option<(String, Subject)>,
    inquiry: Option<Inquiry>,
}

impl Service for Training {
    type Request = Request;
    type Reply = Reply;

    fn receive(&mut self, request: Request) {
        match request {
            Request::Table(bytes) => self.file = Some(bytes),
            Request::Begin { serial, job, called } => {
                (self.serial, self.next, self.session, self.steps_allowed) = (serial, Some((job, called)), None, 0);
                self.kept = None;
            }
            Request::Restore { file, record } => self.kept = Some((file, record)),
            Request::Advance(steps) => self.steps_allowed = self.steps_allowed.saturating_add(steps),
            Request::Pause => self.steps_allowed = 0,
            Request::Look(look) => self.look = look,
            Request::Differentiate { serial, model, subject } => {
                (self.serial, self.question, self.inquiry) = (serial, Some((model, subject)), None);
            }
        }
    }

    fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        let serial = self.serial;
        let tell = &mut |news| send(Reply { serial, news });
        if let Some(bytes) = self.file.take() {
            self.table = Some(Table::parse(&bytes));
        } else if let Some((job, called)) = self.next.take() {
            match Session::new(&job, self.table.as_ref(), called, tell) {
                Ok(session) => self.session = Some(session),
                Err(cause) => tell(News::Refused(cause.to_string())),
            }
        } else if let Some((file, record)) = self.kept.take() {
            if let Some(Err(cause)) = self.session.as_mut().map(|session| session.restore(&file, &record, tell)) {
                self.session = None;
                tell(News::Refused(cause.to_string()));
            }
        } else if let Some((model, subject)) = self.question.take() {
            match Inquiry::new(&model, &subject) {
                Ok((inquiry, reference)) => {
                    self.inquiry = Some(inquiry);
                    tell(News::Differenced(reference));
                }
                Err(cause) => tell(News::Refused(cause.to_string())),
            }
        } else if let Some(outcome) = self.inquiry.as_mut().and_then(Inquiry::next) {
            tell(News::Differentiated(outcome));
        } else {
            let Some(session) = &mut self.session else { return false };
            let is_working = self.steps_allowed > 0 && !session.is_over();
            session.show(self.look, is_working, tell);
            if !is_working {
                return false;
            }
            self.steps_allowed -= 1;
            session.step(tell);
        }
        true
    }
}

/// `count` values from `low` to `high`, both included.
fn spread(low: f64, high: f64, count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| low + (high - low) * (index as f64 / (count - 1) as f64))
}
