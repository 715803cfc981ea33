//! The changes that actions make to the session: to the model, the run and the playhead.

use std::rc::Rc;

use super::Store;
use crate::{
    model::{Model, ModelError, Parameter, edit},
    solve::timeline::{self, Change, Edit},
    ui::{
        parts::prefers_stillness,
        state::{Playback, Session, State},
    },
};

impl Store {
    pub fn state(&mut self) -> &mut State {
        Rc::make_mut(&mut self.session.state)
    }

    pub fn open(&mut self, text: String) -> Result<(), String> {
        let State { tab, editing, .. } = *self.session.state;
        let state =
            Rc::new(State { model: text, tab, editing, lab: self.session.state.lab.clone(), ..State::default() });
        let playback = Playback { time: f64::MIN, reached: f64::MIN, ..Playback::default() };
        self.replace(Session { state, playback, ..Session::default() })?;
        self.leave_work();
        Ok(())
    }

    /// Another model is another piece of work, unless it is part of a lesson.
    fn leave_work(&mut self) {
        if self.course.is_none() {
            self.keeper.turn_page();
        }
    }

    /// Takes up another session, in a way that Undo reverses.
    pub fn replace(&mut self, mut session: Session) -> Result<(), String> {
        let before = self.session.clone();
        session.serial = before.serial + 1;
        session.playback.playing &= !prefers_stillness();
        self.load(session)?;
        self.learner.drop_waiting();
        if self.player.scene.is_some() {
            self.history.record(&before, None);
        }
        Ok(())
    }

    pub(super) fn travel(&mut self, to: fn(&mut Self) -> Option<Session>) -> Result<(), String> {
        let Some(mut session) = to(self) else { return Ok(()) };
        let (state, present) = (Rc::make_mut(&mut session.state), &self.session.state);
        (state.tab, state.editing, state.learn) = (present.tab, present.editing, present.learn.clone());
        state.lab.clone_from(&present.lab);
        if session.serial != self.session.serial {
            self.leave_work();
        }
        self.load(session)
    }

    /// Takes up a session that may have come from a link, and so is checked.
    fn load(&mut self, mut session: Session) -> Result<(), String> {
        let model = Model::parse(&session.state.model).map_err(|error| format!("The model has a mistake: {error}"))?;
        let playback = &mut session.playback;
        timeline::check(&playback.edits, &model)?;
        playback.time = within_run(&model, playback.time);
        playback.reached = within_run(&model, playback.reached).max(playback.time);
        playback.speed = playback.speed.clamp(1e-3, 1e3);
        self.mistake = session.state.draft.as_deref().and_then(|draft| Model::parse(draft).err()).map(Rc::new);
        self.session = session;
        self.rebase(Rc::new(model));
        self.player.forget_ghost();
        Ok(())
    }

    fn rebase(&mut self, model: Rc<Model>) {
        (self.base, self.model) = (model.clone(), model);
        self.text = self.session.state.model.as_str().into();
    }

    pub fn rewrite(&mut self, text: String, gesture: Option<&str>) {
        if self.history.record(&self.session, gesture) {
            self.player.leave_ghost();
        }
        match Model::parse(&text) {
            Ok(model) => {
                (self.state().draft, self.mistake) = (None, None);
                if text != *self.text {
                    self.restart(Rc::new(model), text);
                }
            }
            Err(mistake) => (self.state().draft, self.mistake) = (Some(text), Some(Rc::new(mistake))),
        }
    }

    /// Takes up an edit that the page made for the user, unless it would spoil the model.
    pub(super) fn amend(&mut self, edited: Result<String, ModelError>) -> Result<(), String> {
        let text = edited.map_err(|error| error.to_string())?;
        Model::parse(&text).map_err(|error| error.cause)?;
        self.rewrite(text, None);
        Ok(())
    }

    /// Drops the strokes and slider changes. A live run starts over; a short one keeps its playhead.
    pub(super) fn restart(&mut self, model: Rc<Model>, text: String) {
        let playback = &mut self.session.playback;
        playback.edits = Rc::default();
        playback.time = if model.time.live { model.time.start } else { within_run(&model, playback.time) };
        playback.reached = playback.time;
        self.state().model = text;
        self.rebase(model);
    }

    pub(super) fn set(&mut self, name: &str, value: f64) -> Result<(), String> {
        let parameter = self.base.parameter_index(name).map_err(|error| error.cause)?;
        let moved = Parameter { value, ..self.base.parameters[parameter].clone() };
        let text = edit::set_parameter(&self.text, &moved).map_err(|error| error.to_string())?;
        let model = Model::parse(&text).map_err(|error| error.cause)?;
        if self.history.record(&self.session, Some("slider")) {
            self.player.leave_ghost();
        }
        if let Some(Ok(draft)) = self.session.state.draft.as_ref().map(|draft| edit::set_parameter(draft, &moved)) {
            self.mistake = Model::parse(&draft).err().map(Rc::new);
            self.state().draft = Some(draft);
        }
        if model.time.live && self.session.playback.time > model.time.start {
            self.intervene(Change::Set { parameter, value });
        } else {
            // The run is solved again from its start, which may itself depend on the parameter.
            if model.time.live {
                self.fork();
            }
            Rc::make_mut(&mut self.session.playback.edits).retain(|edit| matches!(edit.change, Change::Stroke(_)));
            self.state().model = text;
            self.rebase(Rc::new(model));
        }
        Ok(())
    }

    /// Changes the run from the playhead on.
    pub(super) fn intervene(&mut self, change: Change) {
        self.fork();
        let Playback { edits, time, .. } = &mut self.session.playback;
        timeline::append(Rc::make_mut(edits), Edit { time: *time, change });
    }

    /// Gives up what lay ahead of the playhead.
    fn fork(&mut self) {
        let Playback { edits, time, reached, .. } = &mut self.session.playback;
        Rc::make_mut(edits).retain(|edit| edit.time <= *time);
        if std::mem::replace(reached, *time) > *time && self.base.time.live {
            self.notice = Some("The run takes a new course from here. Undo brings back the old one.".into());
        }
    }

    pub(super) fn toggle_play(&mut self) {
        let (playback, time) = (&mut self.session.playback, &self.base.time);
        playback.playing = !playback.playing;
        if playback.playing && !time.live && playback.time >= time.end {
            playback.time = time.start;
        }
    }

    pub(super) fn seek(&mut self, time: f64) -> Result<(), String> {
        if !time.is_finite() {
            return Err("The time must be a finite number.".into());
        }
        let playback = &mut self.session.playback;
        (playback.time, playback.playing) = (within_run(&self.base, time), false);
        playback.reached = playback.reached.max(playback.time);
        Ok(())
    }

    /// Moves the sliders to where they stood at the playhead.
    pub fn follow_playhead(&mut self) {
        let Playback { edits, time, .. } = &self.session.playback;
        let values = timeline::parameters_at(&self.base, edits, *time);
        if self.model.parameters.iter().map(|parameter| parameter.value).eq(values.iter().copied()) {
            return;
        }
        let mut model = Model::clone(&self.base);
        let mut text = self.session.state.model.clone();
        for (parameter, value) in model.parameters.iter_mut().zip(values).filter(|(now, value)| now.value != *value) {
            parameter.value = value;
            text = edit::set_parameter(&text, parameter).unwrap_or(text);
        }
        (self.model, self.text) = (Rc::new(model), text.into());
    }
}

fn within_run(model: &Model, time: f64) -> f64 {
    time.max(model.time.start).min(if model.time.live { f64::MAX } else { model.time.end })
}
