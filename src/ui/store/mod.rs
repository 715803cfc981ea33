//! The page's one store. Components read it through hooks, and change it by [`dispatch`] or [`update`].

mod actions;
mod changes;
mod history;

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use wasm_bindgen::UnwrapThrowExt;
use yew::prelude::*;

pub use self::actions::Action;
use self::history::History;
use super::{
    gradient::Examiner,
    keep::Keeper,
    learn::{Learner, Shared},
    lesson::Course,
    parts::prefers_stillness,
    player::Player,
    shell::Panel,
    state::{Playback, Session, State},
};
use crate::model::{Model, ModelError, gallery};

const OPENING: &str = "labyrinth";

thread_local! {
    static STORE: RefCell<Store> = RefCell::new(Store::new());
    static WATCHERS: RefCell<Vec<Weak<dyn Fn()>>> = RefCell::default();
}

pub struct Store {
    pub session: Session,
    /// The model that the run starts from.
    pub base: Rc<Model>,
    /// The model and its file with the sliders as they stand at the playhead.
    pub model: Rc<Model>,
    pub text: Rc<str>,
    /// What is wrong with the draft.
    pub mistake: Option<Rc<ModelError>>,
    pub history: History,
    pub player: Player,
    pub learner: Learner,
    pub examiner: Examiner,
    pub course: Option<Shared<Course>>,
    pub keeper: Keeper,
    pub panel: Option<Panel>,
    pub is_presenting: bool,
    pub notice: Option<AttrValue>,
    pub offer: Option<Offer>,
}

/// A message with a button.
#[derive(Clone, PartialEq)]
pub struct Offer {
    pub text: AttrValue,
    pub label: &'static str,
    pub accept: Callback<()>,
    /// Otherwise it stays until it is answered.
    pub is_passing: bool,
}

impl Offer {
    pub fn new(text: impl Into<AttrValue>, label: &'static str, accept: impl Fn() + 'static) -> Self {
        Self { text: text.into(), label, accept: Callback::from(move |()| accept()), is_passing: false }
    }
}

/// What most components need. It does not change from frame to frame.
#[derive(Clone)]
pub struct App {
    pub state: Rc<State>,
    pub model: Rc<Model>,
    pub text: Rc<str>,
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state) && Rc::ptr_eq(&self.model, &other.model)
    }
}

impl Store {
    pub fn opening_model() -> &'static str {
        gallery::text(OPENING).unwrap_throw()
    }

    fn new() -> Self {
        let text = Self::opening_model();
        let model = Rc::new(Model::parse(text).unwrap_throw());
        let (time, playing) = (model.time.start, !prefers_stillness());
        let playback = Playback { time, reached: time, playing, ..Playback::default() };
        Self {
            session: Session { state: Rc::new(State { model: text.into(), ..State::default() }), playback, serial: 0 },
            base: model.clone(),
            model,
            text: text.into(),
            mistake: None,
            history: History::default(),
            player: Player::new(),
            learner: Learner::default(),
            examiner: Examiner::default(),
            course: None,
            keeper: Keeper::new(),
            panel: None,
            is_presenting: false,
            notice: None,
            offer: None,
        }
    }

    /// If the attempt fails, the page says why.
    pub fn report(&mut self, attempt: impl FnOnce(&mut Self) -> Result<(), String>) {
        if let Err(cause) = attempt(self) {
            self.notice = Some(cause.into());
        }
    }

    fn app(&self) -> App {
        App { state: self.session.state.clone(), model: self.model.clone(), text: self.text.clone() }
    }
}

/// Acts for the user. If that fails, the page says why.
pub fn dispatch(action: Action) {
    update(|store| store.report(|store| store.act(action)));
}

pub(super) fn update<T>(change: impl FnOnce(&mut Store) -> T) -> T {
    let result = STORE.with_borrow_mut(|store| {
        let result = change(store);
        store.follow_playhead();
        store.ask();
        result
    });
    let watchers: Vec<_> = WATCHERS.with_borrow_mut(|watchers| {
        watchers.retain(|watcher| watcher.strong_count() > 0);
        watchers.iter().filter_map(Weak::upgrade).collect()
    });
    watchers.iter().for_each(|watcher| watcher());
    result
}

pub fn read<T>(select: impl FnOnce(&Store) -> T) -> T {
    STORE.with_borrow(select)
}

pub fn app() -> App {
    read(Store::app)
}

#[hook]
pub fn use_app() -> App {
    use_store(Store::app)
}

/// A part of the store. The component is drawn again whenever that part changes.
#[hook]
pub fn use_store<T>(select: fn(&Store) -> T) -> T
where
    T: PartialEq + 'static,
{
    let redraw = use_force_update();
    let _watcher = use_memo((), move |()| {
        let last = RefCell::new(read(select));
        let watcher: Rc<dyn Fn()> = Rc::new(move || {
            let now = read(select);
            if now != *last.borrow() {
                last.replace(now);
                redraw.force_update();
            }
        });
        WATCHERS.with_borrow_mut(|watchers| watchers.push(Rc::downgrade(&watcher)));
        watcher
    });
    read(select)
}
