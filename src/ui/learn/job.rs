//! Which job the trainer should have, as the model, the data and the settings change.

use super::{Shared, learner::View};
use crate::{
    model::Model,
    ui::store::Store,
    worker::training::{Job, Look, Reading, Source},
};

const MOST_EARLIER: usize = 4;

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
        learner.give_up("the training was replaced by another");
        let last = std::mem::take(&mut learner.view);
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
