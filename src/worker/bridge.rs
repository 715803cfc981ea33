//! The page's end of a supervised worker.

use std::{
    cell::{Cell, RefCell},
    marker::PhantomData,
    rc::{Rc, Weak},
};

use gloo_events::EventListener;
use js_sys::{Array, Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent, Worker, WorkerOptions, WorkerType};

use super::{address, lifeline, wire};

/// Deaths in a row, each soon after a start, at which the cause is taken to be the job itself.
const MOST_DEATHS: u32 = 4;
const SOON_MS: f64 = 10_000.0;

pub enum Notice<Reply> {
    Reply(Reply),
    /// The worker died and a new one is starting. It knows nothing: send the settings again.
    Restarted,
    /// The worker keeps dying. The next request starts a new one.
    Failed(String),
}

/// A typed connection to a worker, which ends when this is dropped.
pub struct Bridge<Request, Reply> {
    supervisor: Rc<Supervisor>,
    messages: PhantomData<(Request, Reply)>,
}

impl<Request: Serialize, Reply: DeserializeOwned> Bridge<Request, Reply> {
    /// Starts the worker built from this binary.
    pub fn spawn(binary: &str, notify: impl Fn(Notice<Reply>) + 'static) -> Self {
        Self::spawn_named(binary, binary, notify)
    }

    /// The same for a binary that has several services, and chooses one by its [name](super::own_name).
    pub fn spawn_named(binary: &str, name: &str, notify: impl Fn(Notice<Reply>) + 'static) -> Self {
        let (script, options) = (address(&format!("{binary}_loader.js")), WorkerOptions::new());
        options.set_name(name);
        Self::supervise(Box::new(move || Worker::new_with_options(&script, &options)), notify)
    }

    /// Starts a worker that runs the page's own module.
    pub fn spawn_page(notify: impl Fn(Notice<Reply>) + 'static) -> Self {
        Self::supervise(Box::new(page_worker), notify)
    }

    fn supervise(launch: Launch, notify: impl Fn(Notice<Reply>) + 'static) -> Self {
        let supervisor = Rc::new(Supervisor {
            launch,
            notify: Box::new(move |notice| {
                notify(match notice {
                    Notice::Reply(bytes) => Notice::Reply(wire::unpack(&bytes)),
                    Notice::Restarted => Notice::Restarted,
                    Notice::Failed(cause) => Notice::Failed(cause),
                });
            }),
            life: RefCell::default(),
            deaths: Cell::new(0),
        });
        supervisor.alive();
        Self { supervisor, messages: PhantomData }
    }

    pub fn send(&self, request: &Request) {
        self.supervisor.alive().post(wire::pack(request));
    }
}

type Launch = Box<dyn Fn() -> Result<Worker, JsValue>>;

fn page_worker() -> Result<Worker, JsValue> {
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options(&address("worker.js"), &options)?;
    // Trunk puts a hash in the name of the page's bindings, and names them in this link.
    let link = gloo_utils::document().query_selector("link[rel=modulepreload]")?.unwrap_throw();
    worker.post_message(&Array::of2(&Reflect::get(&link, &"href".into())?, &wasm_bindgen::module()))?;
    Ok(worker)
}

struct Supervisor {
    launch: Launch,
    notify: Box<dyn Fn(Notice<Uint8Array>)>,
    life: RefCell<Option<Rc<Life>>>,
    deaths: Cell<u32>,
}

/// One worker, from its start to its death.
struct Life {
    worker: Worker,
    born: f64,
    /// Requests made while it is still loading.
    waiting: RefCell<Option<Vec<(Uint8Array, Array)>>>,
    _listeners: [EventListener; 2],
}

impl Supervisor {
    /// The running worker, started now if there is none.
    fn alive(self: &Rc<Self>) -> Rc<Life> {
        let mut life = self.life.borrow_mut();
        life.get_or_insert_with(|| Rc::new_cyclic(|life| self.start(life))).clone()
    }

    fn start(self: &Rc<Self>, life: &Weak<Life>) -> Life {
        let worker = (self.launch)().expect_throw("this browser has no workers");
        let (supervisor, life) = (Rc::downgrade(self), life.clone());
        let message = EventListener::new(&worker, "message", {
            let supervisor = supervisor.clone();
            move |event| {
                if let Some(supervisor) = supervisor.upgrade() {
                    supervisor.hear(&life, event.unchecked_ref::<MessageEvent>().data());
                }
            }
        });
        let error = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref().map(ErrorEvent::message);
            if let Some(supervisor) = supervisor.upgrade() {
                supervisor.bury(cause.unwrap_or_else(|| {
                    "it could not be loaded: the connection is down, or Lacuna has been updated".into()
                }));
            }
        });
        Life {
            worker,
            born: js_sys::Date::now(),
            waiting: RefCell::new(Some(Vec::new())),
            _listeners: [message, error],
        }
    }

    fn hear(self: &Rc<Self>, life: &Weak<Life>, data: JsValue) {
        // A worker's first message, and its only text, is the name of its lifeline.
        let Some(lock) = data.as_string() else {
            return (self.notify)(Notice::Reply(data.unchecked_into()));
        };
        if let Some(life) = life.upgrade() {
            for message in life.waiting.take().into_iter().flatten() {
                life.post(message);
            }
        }
        let (supervisor, life) = (Rc::downgrade(self), life.clone());
        lifeline::watch(&lock, move || {
            if let Some(supervisor) = supervisor.upgrade().filter(|_| life.strong_count() > 0) {
                supervisor.bury("the browser ended it".into());
            }
        });
    }

    fn bury(self: &Rc<Self>, cause: String) {
        let young = self.life.take().is_some_and(|life| js_sys::Date::now() - life.born < SOON_MS);
        self.deaths.set(if young { self.deaths.get() + 1 } else { 1 });
        if self.deaths.get() >= MOST_DEATHS {
            self.deaths.set(0);
            (self.notify)(Notice::Failed(cause));
        } else {
            self.alive();
            (self.notify)(Notice::Restarted);
        }
    }
}

impl Life {
    fn post(&self, (bytes, transfer): (Uint8Array, Array)) {
        match &mut *self.waiting.borrow_mut() {
            Some(waiting) => waiting.push((bytes, transfer)),
            None => self.worker.post_message_with_transfer(&bytes, &transfer).unwrap_throw(),
        }
    }
}

impl Drop for Life {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
