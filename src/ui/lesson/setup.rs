//! From a step's setup to the page, and back.

use std::rc::Rc;

use crate::{
    lesson::Setup,
    ui::{
        learn,
        state::{Playback, Session, State, Tab},
        store::Store,
    },
};

impl Store {
    pub(super) fn set_up(&mut self, setup: &Setup) -> Result<(), String> {
        let state = State {
            model: setup.file().map_err(|error| error.cause)?.unwrap_or_else(|| self.text.to_string()),
            tab: setup.tab,
            learn: learn::Settings { training: setup.training.clone(), data: setup.data.clone() },
            gradient: setup.gradient.clone(),
            lab: if setup.operators.is_empty() { self.session.state.lab.clone() } else { setup.operators.clone() },
            ..State::default()
        };
        let (edits, time) = (Rc::new(setup.edits.clone()), setup.time.unwrap_or(f64::MIN));
        let playback = Playback { edits, time, reached: time, playing: setup.play, ..Playback::default() };
        self.replace(Session { state: Rc::new(state), playback, ..Session::default() })?;
        match &mut self.learner.upload {
            Some(upload) => upload.in_use = setup.table,
            None if setup.table => self.notice = Some("This step needs a table, and none came with the lesson.".into()),
            None => {}
        }
        if setup.tab == Tab::Learn {
            self.begin();
            if setup.play {
                self.train();
            }
        }
        Ok(())
    }

    /// The step that would set the page up as it is now.
    pub(super) fn present_setup(&self) -> Setup {
        let Session { state, playback, .. } = &self.session;
        let (tab, is_moved) = (state.tab, playback.time > self.base.time.start);
        let mut setup = Setup { model: Some(self.text.clone()), tab, ..Setup::default() };
        match tab {
            Tab::Explore => {
                (setup.model, setup.edits) = (Some(state.model.as_str().into()), playback.edits.to_vec());
                (setup.time, setup.play) = (is_moved.then_some(playback.time), playback.playing);
            }
            Tab::Learn => {
                (setup.data, setup.training) = (state.learn.data.clone(), state.learn.training.clone());
                setup.table = self.learner.upload.as_ref().is_some_and(|upload| upload.in_use);
                setup.play = self.learner.view.has_begun();
            }
            Tab::Gradients => setup.gradient.clone_from(&state.gradient),
            Tab::Operators => (setup.model, setup.operators) = (None, state.lab.clone()),
        }
        setup
    }
}
