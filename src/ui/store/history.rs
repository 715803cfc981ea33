//! Undo and redo.

use crate::ui::state::Session;

const MOST_STEPS: usize = 200;
/// Acts of one kind that follow each other this quickly, such as a drag or a typed word, are one step.
const GESTURE_MS: f64 = 700.0;

#[derive(Default)]
pub struct History {
    past: Vec<Session>,
    future: Vec<Session>,
    gesture: Option<(String, f64)>,
}

impl History {
    /// Notes the session as it is before an act, and says whether that begins a new step.
    pub fn record(&mut self, session: &Session, gesture: Option<&str>) -> bool {
        let now = js_sys::Date::now();
        let last = std::mem::replace(&mut self.gesture, gesture.map(|name| (name.into(), now)));
        if last.is_some_and(|(name, then)| Some(name.as_str()) == gesture && now - then < GESTURE_MS) {
            return false;
        }
        if self.past.len() == MOST_STEPS {
            self.past.remove(0);
        }
        self.past.push(session.clone());
        self.future.clear();
        true
    }

    pub fn undo(&mut self, present: &Session) -> Option<Session> {
        self.gesture = None;
        self.past.pop().inspect(|_| self.future.push(present.clone()))
    }

    pub fn redo(&mut self, present: &Session) -> Option<Session> {
        self.gesture = None;
        self.future.pop().inspect(|_| self.past.push(present.clone()))
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Whether there is something to undo, and something to redo.
    pub fn available(&self) -> (bool, bool) {
        (!self.past.is_empty(), !self.future.is_empty())
    }
}
