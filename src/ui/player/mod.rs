//! Keeps the solver worker on the playhead, and the playhead moving.
//!
//! The page says what it wants to see and never how to get there, so a restarted worker needs only to be
//! asked again. One question is open at a time, and the next is whatever is wanted by then.

mod solvers;

use std::rc::Rc;

use futures_channel::oneshot;
use gloo_render::{AnimationFrame, request_animation_frame};

use self::solvers::Solvers;
use super::{
    scene::Scene,
    state::{Session, Tab},
    store::{Store, update},
};
use crate::{
    model::Model,
    solve::timeline::Edit,
    worker::{
        Notice,
        explorer::{Frame, Reply, Request, Show, Simulation},
    },
};

/// A longer wait between frames slows the run down, rather than making it jump.
const LONGEST_FRAME_MS: f64 = 100.0;
/// Seconds in which a model that names no speed plays through its span.
const SECONDS_PER_SPAN: f64 = 12.0;

pub type Outcome<T> = oneshot::Receiver<Result<T, String>>;
type Promise<T> = oneshot::Sender<Result<T, String>>;

pub struct Player {
    solvers: Solvers,
    pub scene: Option<Rc<Scene>>,
    /// Exact frames received since the page opened.
    pub frames: u64,
    question: Option<Question>,
    serial: u32,
    /// Milliseconds of play that no question has asked for yet.
    owed: f64,
    last_tick: Option<f64>,
    ticker: Option<AnimationFrame>,
    /// Callers who wait for the answer to a question of at least this serial.
    waiting: Vec<(u32, Promise<()>)>,
    simulations: Vec<Promise<Simulation>>,
}

struct Question {
    model: Rc<Model>,
    edits: Rc<Vec<Edit>>,
    time: f64,
    probe: Option<[f64; 2]>,
    /// Whether anything has come back, if only a preview.
    answered: bool,
    settled: bool,
}

impl Player {
    pub fn new() -> Self {
        Self {
            solvers: Solvers::new(),
            scene: None,
            frames: 0,
            question: None,
            serial: 0,
            owed: 0.0,
            last_tick: None,
            ticker: None,
            waiting: Vec::new(),
            simulations: Vec::new(),
        }
    }

    /// Resolves once the scene is exactly what the session now asks for.
    pub fn shown(&mut self) -> Outcome<()> {
        let (promise, outcome) = oneshot::channel();
        self.waiting.push((self.serial + 1, promise));
        outcome
    }

    pub fn simulate(&mut self, model: &str) -> Outcome<Simulation> {
        let (promise, outcome) = oneshot::channel();
        self.simulations.push(promise);
        self.solvers.send(&Request::Simulate(model.into()));
        outcome
    }

    /// Keeps the present curves in view, faintly, beside those to come.
    pub fn leave_ghost(&mut self) {
        if let Some(scene) = self.scene.as_mut().filter(|scene| !scene.model.time.live) {
            Rc::make_mut(scene).ghost = Some(scene.past.clone());
        }
    }

    pub fn forget_ghost(&mut self) {
        if let Some(scene) = &mut self.scene {
            Rc::make_mut(scene).ghost = None;
        }
    }

    /// For a worker that has heard nothing yet.
    fn ask_again(&mut self) {
        self.question = None;
    }

    fn settle(&mut self, outcome: &Result<(), String>) {
        let serial = self.serial;
        for (_, promise) in self.waiting.extract_if(.., |(least, _)| *least <= serial) {
            let _ = promise.send(outcome.clone());
        }
    }
}

impl Store {
    /// Whether the worker's last question is still what the session wants.
    fn is_asked(&self) -> bool {
        self.player.question.as_ref().is_some_and(|question| {
            Rc::ptr_eq(&question.model, &self.base)
                && Rc::ptr_eq(&question.edits, &self.session.playback.edits)
                && question.time == self.session.playback.time
                && question.probe == self.session.state.probe
        })
    }

    /// Puts a new question to the worker, if there is one and the worker has answered the last.
    pub(super) fn ask(&mut self) {
        let is_asked = self.is_asked();
        let (player, playback, span) = (&mut self.player, &mut self.session.playback, &self.base.time);
        let playing = playback.playing && self.session.state.tab == Tab::Explore;
        if !playing {
            (player.ticker, player.last_tick, player.owed) = (None, None, 0.0);
        } else if player.ticker.is_none() {
            player.ticker = Some(request_animation_frame(|now| update(|store| store.player.tick(now))));
        }
        let (answered, settled) = player.question.as_ref().map_or((true, true), |last| (last.answered, last.settled));
        let awaited = player.waiting.iter().any(|(least, _)| *least > player.serial);
        if !answered || (is_asked && !awaited && !(settled && player.owed > 0.0)) {
            return;
        }

        let pace = self.base.view.speed.unwrap_or(span.span() / SECONDS_PER_SPAN);
        let (time, seconds) = (playback.time, std::mem::take(&mut player.owed) / 1000.0);
        playback.time += seconds * pace * playback.speed;
        if !span.live {
            playback.time = playback.time.min(span.end);
        }
        player.serial += 1;
        let past_seen = player.question.as_ref().and(player.scene.as_ref()).map(|scene| scene.past.version);
        player.question = Some(Question {
            model: self.base.clone(),
            edits: playback.edits.clone(),
            time: playback.time,
            probe: self.session.state.probe,
            answered: false,
            settled: false,
        });
        self.player.solvers.send(&Request::Show(Show { past_seen, ..self.show(self.player.serial, time) }));
    }

    /// The request for a frame no earlier than `time`, and at the playhead if the worker is quick enough.
    fn show(&self, serial: u32, time: f64) -> Show {
        let Session { state, playback, .. } = &self.session;
        let (model, edits) = (state.model.clone(), playback.edits.to_vec());
        Show { serial, model, edits, probe: state.probe, time, hoped: playback.time, past_seen: None }
    }

    fn hear(&mut self, notice: Notice<Reply>) {
        let player = &mut self.player;
        match notice {
            Notice::Reply(Reply::Frame(frame)) if frame.serial == player.serial => self.take_frame(*frame),
            Notice::Reply(Reply::Frame(_)) => {}
            Notice::Reply(Reply::Stability(mut stability)) => {
                if let Some(scene) = &mut player.scene {
                    // A worker that has just taken over would blank the map for a moment.
                    let drawn =
                        scene.stability.as_ref().filter(|last| stability.is_provisional && !last.regions.is_empty());
                    if let Some(last) = drawn {
                        stability.regions.clone_from(&last.regions);
                    }
                    Rc::make_mut(scene).stability = Some(Rc::new(stability));
                }
            }
            Notice::Reply(Reply::Simulated(result)) => drop(player.simulations.remove(0).send(result)),
            Notice::Reply(Reply::Refused(serial, cause)) if serial == player.serial => self.halt(cause),
            Notice::Reply(Reply::Refused(..)) => {}
            Notice::Restarted => {
                player.ask_again();
                player.simulations.clear();
                self.notice = Some("The solver stopped and was restarted. Nothing was lost.".into());
            }
            Notice::Failed(cause) => {
                player.simulations.clear();
                self.halt(format!("The solver keeps stopping ({cause}). Try a smaller grid, or reload the page."));
            }
        }
    }

    /// Gives up on the open question.
    fn halt(&mut self, cause: String) {
        if let Some(question) = &mut self.player.question {
            (question.answered, question.settled) = (true, true);
        }
        self.session.playback.playing = false;
        // A model that waits to learn a term is sound, and has no solution to show yet.
        if self.base.unknown_term().is_some() {
            self.player.scene = None;
        } else {
            self.notice = Some(cause.clone().into());
        }
        self.player.settle(&Err(cause));
    }

    fn take_frame(&mut self, frame: Frame) {
        let is_asked = self.is_asked();
        let (player, playback) = (&mut self.player, &mut self.session.playback);
        let Some(question) = &mut player.question else { return };
        (question.answered, question.settled) = (true, frame.exact);
        if frame.exact && is_asked {
            // The worker may have stopped short: it was out of time, or the solution ends here.
            (playback.time, question.time) = (frame.time, frame.time);
            let stuck = frame.failure.as_ref().is_some_and(|failure| frame.time >= failure.time);
            playback.reached = if stuck { frame.time } else { playback.reached.max(frame.time) };
            let span = &question.model.time;
            playback.playing &= !stuck && (span.live || frame.time < span.end);
        }
        let exact = frame.exact;
        player.scene = Some(Rc::new(Scene::following(player.scene.as_deref(), question.model.clone(), frame)));
        player.solvers.note_frame();
        if exact {
            player.frames += 1;
            player.settle(&Ok(()));
        }
    }
}

impl Player {
    fn tick(&mut self, now: f64) {
        self.ticker = None;
        if let Some(last) = self.last_tick.replace(now) {
            self.owed = (self.owed + now - last).min(LONGEST_FRAME_MS);
        }
    }
}
