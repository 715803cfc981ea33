//! What the user can do.

use super::{Offer, Store};
use crate::{
    model::edit,
    solve::{brush::Stroke, timeline::Change},
    ui::{embedding::is_hidden, keep::Work, learn, parts::Pick, shell::Panel, state::Tab},
    worker::training::Subject,
};

/// Presses of Step that cross a model's span, unless its samples are closer.
const STEPS_PER_SPAN: f64 = 100.0;

pub enum Action {
    Tab(Tab),
    Learn(learn::Settings),
    Gradient(Subject),
    Lab(String),
    Editing(bool),
    /// Begins afresh with another model file.
    Open(String),
    /// Replaces the file by an edited one. If that has a mistake it is kept as a draft.
    Rewrite(String),
    /// The same, as part of typing: one step of Undo takes back a whole burst.
    Type(String),
    /// Opens a project.
    Restore(Box<Work>),
    Set(String, f64),
    Blank(Pick),
    Grid(Vec<usize>),
    Brush(Stroke),
    Probe([f64; 2]),
    Feature(usize),
    TogglePlay,
    Step,
    Reset,
    Seek(f64),
    Speed(f64),
    Undo,
    Redo,
    Notify(String),
    Offer(Offer),
    Panel(Option<Panel>),
}

impl Store {
    /// Acts, or changes nothing and returns the reason.
    pub fn act(&mut self, action: Action) -> Result<(), String> {
        use Action::*;
        let is_own =
            matches!(action, Learn(_) | Rewrite(_) | Type(_) | Restore(_) | Set(..) | Blank(_) | Grid(_) | Brush(_));
        match action {
            Notify(_) | Offer(_) | Panel(_) => self.apply(action)?,
            Tab(_) | Open(_) | Restore(_) | Blank(_) | Undo | Redo => self.go(|store| store.apply(action))?,
            _ => self.apply(action).map(|()| self.keep_soon())?,
        }
        if is_own {
            self.touch();
        }
        Ok(())
    }

    fn apply(&mut self, action: Action) -> Result<(), String> {
        match action {
            Action::Tab(tab) => self.state().tab = tab,
            Action::Learn(settings) => self.state().learn = settings,
            Action::Gradient(subject) => self.state().gradient = Some(subject),
            Action::Lab(settings) => self.state().lab = settings,
            Action::Editing(editing) => self.state().editing = editing,
            Action::Open(text) => self.open(text)?,
            Action::Rewrite(text) => self.rewrite(text, None),
            Action::Type(text) => self.rewrite(text, Some("typing")),
            Action::Restore(work) => self.take_up(*work)?,
            Action::Set(name, value) => self.set(&name, value)?,
            // There would be no way back from the Learn tab.
            Action::Blank(_) if is_hidden("tabs") && self.session.state.tab != Tab::Learn => {}
            Action::Blank(pick) => {
                self.amend(edit::blank(&self.text, &pick.formula, pick.span))?;
                self.state().tab = Tab::Learn;
            }
            Action::Grid(points) => self.amend(edit::set_grid(&self.text, &points))?,
            Action::Brush(stroke) => {
                self.history.record(&self.session, Some("brush"));
                self.intervene(Change::Stroke(stroke));
            }
            Action::Probe(place) => self.state().probe = Some(place),
            Action::Feature(index) => self.state().featured = index,
            Action::TogglePlay => self.toggle_play(),
            Action::Step => {
                let time = &self.base.time;
                self.seek(self.session.playback.time + time.save.min(time.span() / STEPS_PER_SPAN))?;
            }
            Action::Reset => {
                self.history.record(&self.session, None);
                self.restart(self.model.clone(), self.text.to_string());
                self.session.playback.time = self.base.time.start;
            }
            Action::Seek(time) => self.seek(time)?,
            Action::Speed(speed) => self.session.playback.speed = speed,
            Action::Undo => self.travel(|store| store.history.undo(&store.session))?,
            Action::Redo => self.travel(|store| store.history.redo(&store.session))?,
            Action::Notify(message) => self.notice = Some(message.into()),
            Action::Offer(offer) => self.offer = Some(offer),
            Action::Panel(panel) => self.panel = panel,
        }
        Ok(())
    }
}
