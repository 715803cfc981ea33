//! The worker behind the Explore tab: it keeps a timeline, and answers with frames.

mod messages;
mod run;
mod survey;

use std::{collections::VecDeque, time::Duration};

pub use messages::*;
use run::Run;
use survey::Survey;
pub use survey::{MAP_SIDE, REGIONS};
use web_time::Instant;

use super::Service;
use crate::{
    data,
    model::Model,
    solve::{self, Options},
};

/// How long to work before looking for a newer request.
const SLICE: Duration = Duration::from_millis(6);
/// The work that a frame of play may take. Past it the run slows down, and the frame rate holds.
const FRAME: Duration = Duration::from_millis(12);
/// When the first preview is due, and how often the rest are.
const FIRST_PREVIEW: Duration = Duration::from_millis(8);
const NEXT_PREVIEW: Duration = Duration::from_millis(150);
/// Numbers in a table that still fits in a browser's string.
const MOST_SIMULATED: f64 = 2e7;

#[derive(Default)]
pub struct Explorer {
    simulations: VecDeque<String>,
    request: Option<Show>,
    job: Option<Job>,
    run: Option<Run>,
    survey: Survey,
}

struct Job {
    show: Show,
    started: Instant,
    preview_due: Duration,
}

/// The states to draw, as indices.
pub fn shown_states(model: &Model) -> Vec<usize> {
    match &model.view.show[..] {
        [] => (0..model.states.len()).collect(),
        names => names.iter().filter_map(|name| model.state_index(name)).collect(),
    }
}

impl Service for Explorer {
    type Request = Request;
    type Reply = Reply;

    fn receive(&mut self, request: Request) {
        match request {
            Request::Show(show) => self.request = Some(show),
            Request::Simulate(model) => self.simulations.push_back(model),
        }
    }

    fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        if let Some(model) = self.simulations.pop_front() {
            send(Reply::Simulated(simulate(&model)));
            return true;
        }
        if let Some(show) = self.request.take() {
            let serial = show.serial;
            self.job = self.begin(show).map_err(|cause| send(Reply::Refused(serial, cause))).ok();
        }
        if let (Some(job), Some(run)) = (&mut self.job, &mut self.run) {
            let Some(frame) = job.work(run) else { return true };
            let (exact, time) = (frame.exact, frame.time);
            send(Reply::Frame(Box::new(frame)));
            if !exact {
                return true;
            }
            self.survey.aim(run.timeline.model(), &job.show.edits, time);
            self.job = None;
        }
        self.survey.work(send)
    }
}

impl Explorer {
    fn begin(&mut self, show: Show) -> Result<Job, String> {
        let started = Instant::now();
        let run = Run::for_request(self.run.take(), &show)?;
        // A short run is worth waiting for: a preview of its middle would only flicker.
        let preview_due = if run.is_unfinished() { NEXT_PREVIEW } else { FIRST_PREVIEW };
        self.run = Some(run);
        Ok(Job { show, started, preview_due })
    }
}

impl Job {
    fn work(&mut self, run: &mut Run) -> Option<Frame> {
        let (show, until) = (&mut self.show, self.started.elapsed() + SLICE);
        loop {
            if let Some(time) = run.advance(show.hoped) {
                return Some(run.frame(show, Some(time)));
            }
            let (elapsed, reached) = (self.started.elapsed(), run.timeline.progress().0);
            let on_course = !run.is_unfinished() && reached >= show.time;
            if on_course && elapsed > FRAME && reached > show.time {
                show.hoped = show.hoped.min(reached);
            }
            if elapsed > self.preview_due && !on_course {
                self.preview_due = elapsed + NEXT_PREVIEW;
                return Some(run.frame(show, None));
            }
            if elapsed > until {
                return None;
            }
        }
    }
}

fn simulate(text: &str) -> Result<Simulation, String> {
    let started = Instant::now();
    let model = Model::parse(text).map_err(|error| error.to_string())?;
    let numbers = (model.time.span() / model.time.save + 1.0) * (model.cells() * (model.states.len() + 3)) as f64;
    if numbers > MOST_SIMULATED {
        return Err(format!(
            "the table would hold {numbers:.0} numbers, and the page's limit is {MOST_SIMULATED}; \
             raise `save`, or use `lacuna simulate`"
        ));
    }
    let run = solve::simulate(&model, Options::default()).map_err(|error| error.to_string())?;
    let seconds = started.elapsed().as_secs_f64();
    match run.failure {
        Some(failure) => Err(failure.to_string()),
        None => Ok(Simulation { seconds, csv: data::write_csv(&model, &run.times, &run.frames) }),
    }
}
