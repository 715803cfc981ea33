//! Training as links and saved work keep it.

use serde::{Deserialize, Serialize};

use super::{Upload, job::reading, learner::View};
use crate::{
    model::Model,
    ui::{
        state::Tab,
        store::{Action, Offer, Store, dispatch},
    },
    worker::training::Job,
};

const ADOPT: &str = "Use the fit";

/// A job always gives the same result, so an unfinished one is kept as how far it had got.
#[derive(Clone, Serialize, Deserialize)]
pub struct Training {
    pub job: Job,
    pub steps: u32,
    pub is_running: bool,
    /// The model file with the weights in it, and the worker's record.
    pub result: Option<(String, String)>,
    pub candidate: Option<usize>,
    /// Whether the page's model was made from the result.
    pub is_adopted: bool,
}

impl Store {
    /// Nothing, if training has not begun or was about another model.
    pub fn training(&self) -> Option<Training> {
        let (learner, view) = (&self.learner, &self.learner.view);
        let Some((job, model)) = &view.job else { return learner.restored.clone() };
        let restored = learner.restored.as_ref();
        let result = view.outcome.as_ref().map(|outcome| (outcome.file.clone(), outcome.record.clone()));
        let training = Training {
            job: Job::clone(job),
            steps: (view.steps.len().saturating_sub(1) as u32).max(restored.map_or(0, |kept| kept.steps)),
            is_running: view.running,
            result: restored.and_then(|kept| kept.result.clone()).or(result),
            candidate: view.look.candidate,
            is_adopted: learner.adopted.iter().any(|file| **file == *self.text),
        };
        ((view.has_begun() || restored.is_some()) && self.is_same_subject(job, model)).then_some(training)
    }

    /// The trainer is left alone until the Learn tab is open.
    pub fn restore_training(&mut self, table: Option<Upload>, mut training: Option<Training>) {
        let orphan = training.take_if(|kept| reading(&kept.job).is_some() && table.is_none());
        self.learner.start_over(table, training);
        self.offer.take_if(|offer| offer.label == ADOPT);
        if let Some(Training { result: Some((file, _)), is_adopted: false, .. }) = orphan {
            // The other tabs showed the model without the fit, and must open as they were.
            if self.session.state.tab == Tab::Learn {
                self.rewrite(file, None);
                self.notice =
                    Some("The table is not in this link, but what was fitted to it is in the equation.".into());
            } else {
                let adopt = move || dispatch(Action::Rewrite(file.clone()));
                self.offer = Some(Offer::new("This link also holds a fit to a table.", ADOPT, adopt));
            }
        }
        if self.session.state.tab == Tab::Learn {
            self.follow_settings();
        }
    }

    /// Puts the restored job to the trainer, if one is waiting.
    pub(super) fn begin_restored(&mut self) {
        let learner = &mut self.learner;
        let Some(kept) = learner.restored.clone().filter(|_| learner.view.job.is_none()) else { return };
        let Ok(model) = Model::parse(&kept.job.model) else { return };
        learner.adopted = Vec::from_iter(kept.is_adopted.then(|| self.text.to_string()));
        let running = kept.is_running || kept.result.is_some();
        learner.view = View { job: Some((kept.job.into(), model.into())), running, ..View::default() };
        (learner.view.look.candidate, learner.view.is_restored) = (kept.candidate, kept.result.is_some());
        learner.catch_up(kept.steps);
    }
}
