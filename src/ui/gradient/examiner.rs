//! The page's side of the comparison. It has a worker of its own, so that training need not wait.

use std::rc::Rc;

use futures_channel::oneshot;

use crate::{
    gradient::{Method, Outcome},
    ui::{
        learn::{PATIENCE_SECONDS, Shared},
        store::update,
    },
    worker::{
        Bridge, Notice,
        training::{self, News, Reference, Reply, Request, Subject},
    },
};

#[derive(Default)]
pub struct Examiner {
    bridge: Option<Bridge<Request, Reply>>,
    serial: u32,
    question: Option<(Rc<str>, Subject)>,
    busy_since: Option<f64>,
    caller: Option<oneshot::Sender<Answers>>,
    pub answers: Answers,
}

#[derive(Clone, Default, PartialEq)]
pub struct Answers {
    pub reference: Option<Result<Shared<Reference>, String>>,
    /// Following [`Method::ALL`], as far as they have come.
    pub outcomes: Vec<Shared<Result<Outcome, String>>>,
}

impl Examiner {
    pub(super) fn follow(&mut self, model: &Rc<str>, subject: &Subject) {
        if !self.question.as_ref().is_some_and(|(text, asked)| text == model && asked == subject) {
            self.ask(model, subject);
        }
    }

    pub(super) fn ask(&mut self, model: &Rc<str>, subject: &Subject) {
        if self.busy_since.is_some_and(|since| training::now() - since > PATIENCE_SECONDS) {
            self.bridge = None;
        }
        (self.question, self.caller) = (Some((model.clone(), subject.clone())), None);
        self.send();
    }

    /// Resolves once every method has answered the open question.
    pub(super) fn answered(&mut self) -> oneshot::Receiver<Answers> {
        let (caller, answers) = oneshot::channel();
        self.caller = Some(caller);
        answers
    }

    fn send(&mut self) {
        let Some((model, subject)) = self.question.clone() else { return };
        (self.serial, self.busy_since, self.answers) = (self.serial + 1, Some(training::now()), Answers::default());
        let spawn = || Bridge::spawn("trainer", |notice| update(|store| store.examiner.hear(notice)));
        self.bridge.get_or_insert_with(spawn).send(&Request::Differentiate {
            serial: self.serial,
            model: model.to_string(),
            subject,
        });
    }

    fn hear(&mut self, notice: Notice<Reply>) {
        let answers = &mut self.answers;
        match notice {
            Notice::Reply(Reply { serial, news }) if serial == self.serial => match news {
                News::Differenced(reference) => answers.reference = Some(Ok(reference.into())),
                News::Differentiated(outcome) => answers.outcomes.push(outcome.into()),
                News::Refused(cause) => answers.reference = Some(Err(cause)),
                _ => return,
            },
            Notice::Reply(_) => return,
            Notice::Restarted => return self.send(),
            Notice::Failed(cause) => answers.reference = Some(Err(format!("the worker keeps stopping ({cause})"))),
        }
        let is_over = answers.outcomes.len() == Method::ALL.len() || matches!(answers.reference, Some(Err(_)));
        self.busy_since = (!is_over).then(training::now);
        if let Some(caller) = self.caller.take_if(|_| is_over) {
            let _ = caller.send(answers.clone());
        }
    }
}
