//! The solver worker, which comes in two builds that give the same numbers.
//!
//! The compact one is part of the page's own module, so the first frame needs one download. The fast one, built
//! for speed and with SIMD, is nearly as large again. It loads behind the running page, catches up, and takes over.

use gloo_timers::callback::Timeout;

use crate::ui::store::{Store, update};
use crate::worker::{
    Bridge, Notice,
    explorer::{Reply, Request},
};

/// The wait after the first frame, which leaves the network and the processor to the page as it settles.
const FAST_AFTER_MS: u32 = 1500;

pub struct Solvers {
    present: Bridge<Request, Reply>,
    stage: Stage,
}

enum Stage {
    Compact { timer: Option<Timeout> },
    Overtaken(Bridge<Request, Reply>),
    Fast,
}

impl Solvers {
    pub fn new() -> Self {
        let present = Bridge::spawn_page(|notice| update(|store| store.hear(notice)));
        Self { present, stage: Stage::Compact { timer: None } }
    }

    pub fn send(&self, request: &Request) {
        self.present.send(request);
    }

    /// Called with every frame; the first sets the fast build loading.
    pub fn note_frame(&mut self) {
        if let Stage::Compact { timer } = &mut self.stage {
            timer.get_or_insert_with(|| Timeout::new(FAST_AFTER_MS, || update(Store::start_overtaking)));
        }
    }
}

fn spawn_fast() -> Bridge<Request, Reply> {
    Bridge::spawn("solver", |notice| update(|store| store.hear_fast(notice)))
}

impl Store {
    /// Turns to the fast build now, whether or not it has caught up.
    pub fn use_fast_solver(&mut self) {
        let solvers = &mut self.player.solvers;
        solvers.present = match std::mem::replace(&mut solvers.stage, Stage::Fast) {
            Stage::Compact { .. } => spawn_fast(),
            Stage::Overtaken(fast) => fast,
            Stage::Fast => return,
        };
        self.player.ask_again();
    }

    fn start_overtaking(&mut self) {
        let fast = spawn_fast();
        fast.send(&Request::Show(self.show(0, self.session.playback.time)));
        self.player.solvers.stage = Stage::Overtaken(fast);
    }

    fn hear_fast(&mut self, notice: Notice<Reply>) {
        match (&self.player.solvers.stage, notice) {
            (Stage::Fast, notice) => self.hear(notice),
            (_, Notice::Reply(Reply::Frame(frame))) if !frame.exact => {}
            (_, Notice::Reply(_)) => self.use_fast_solver(),
            (Stage::Overtaken(fast), Notice::Restarted) => {
                fast.send(&Request::Show(self.show(0, self.session.playback.time)));
            }
            // It could not be loaded, so the compact one carries on.
            _ => {}
        }
    }
}
