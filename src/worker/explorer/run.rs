//! One model's timeline, and the frames that are made of it.

use super::{Failure, Frame, Past, Show, shown_states};
use crate::{
    formula::extent,
    model::{Model, ModelError},
    solve::timeline::{self, Cells, MARK_BYTES, Timeline},
};

/// Rows of a chart. A live run's are sent with every frame.
const MOST_ROWS: usize = 12_000;
const MOST_LIVE_ROWS: usize = 2000;

pub struct Run {
    pub timeline: Timeline,
    unkicked: Option<Timeline>,
    probe: usize,
    first_ranges: Vec<(f64, f64)>,
    /// Counts changes to what the charts show.
    version: u32,
}

impl Run {
    /// The run that a request is about: `last`, if that still serves.
    pub fn for_request(last: Option<Self>, show: &Show) -> Result<Self, String> {
        let version = last.as_ref().map_or(0, |last| last.version.wrapping_add(1));
        // A short run is solved again for a new probe, which then has its whole history.
        let serves = |last: &Self| {
            let model = last.timeline.model();
            *model.source == show.model && (model.time.live || last.probe == probe_cell(model, show.probe))
        };
        let mut run = match last.filter(serves) {
            Some(last) => last,
            None => Self::new(show, version).map_err(|error| error.to_string())?,
        };
        timeline::check(&show.edits, run.timeline.model())?;
        if run.timeline.follow(&show.edits) {
            run.version = version;
        }
        run.probe = probe_cell(run.timeline.model(), show.probe);
        run.timeline.move_probe(run.probe);
        Ok(run)
    }

    fn new(show: &Show, version: u32) -> Result<Self, ModelError> {
        let model = Model::parse(&show.model)?;
        let probe = probe_cell(&model, show.probe);
        let compares = model.view.mass.is_some() && !model.events.is_empty() && !model.time.live;
        let unkicked = compares.then(|| Timeline::new(Model { events: Vec::new(), ..model.clone() }, probe, 0));
        let (cells, states) = (model.cells(), model.states.len());
        let mut timeline = Timeline::new(model, probe, MARK_BYTES)?;
        let start = timeline.model().time.start;
        while timeline.advance(start).is_none() {}
        let range = |field: &[f64]| extent(field.iter().copied());
        let first_ranges = timeline.state().chunks(cells).take(states).map(range).collect();
        Ok(Self { timeline, unkicked: unkicked.and_then(Result::ok), probe, first_ranges, version })
    }

    /// Whether this is a short run that has yet to be solved in full.
    pub fn is_unfinished(&self) -> bool {
        let mut timelines = [&self.timeline].into_iter().chain(&self.unkicked);
        !self.timeline.model().time.live && timelines.any(|timeline| !timeline.is_complete())
    }

    /// One step towards `time`, after the whole of a short run; see [`Timeline::advance`].
    pub fn advance(&mut self, time: f64) -> Option<f64> {
        if !self.is_unfinished() {
            return self.timeline.advance(time);
        }
        let end = self.timeline.model().time.end;
        let mut timelines = [&mut self.timeline].into_iter().chain(&mut self.unkicked);
        timelines.find(|timeline| !timeline.is_complete())?.advance(end);
        self.version = self.version.wrapping_add(1);
        None
    }

    /// The frame at the time of arrival, or else a preview.
    pub fn frame(&self, show: &Show, arrival: Option<f64>) -> Frame {
        let (timeline, model) = (&self.timeline, self.timeline.model());
        let (time, state) = arrival.map_or(timeline.progress(), |time| (time, timeline.state()));
        let fields = state.chunks(model.cells()).take(model.states.len());
        Frame {
            serial: show.serial,
            time,
            exact: arrival.is_some(),
            fields: fields.map(|field| Cells(field.iter().map(|&value| value as f32).collect())).collect(),
            first_ranges: self.first_ranges.clone(),
            probe_cell: self.probe,
            past: (model.time.live || show.past_seen != Some(self.version)).then(|| self.past(time)),
            failure: timeline.failure().map(|(time, error)| Failure { time: *time, message: error.to_string() }),
            timeline_bytes: timeline.bytes(),
        }
    }

    /// A short run in full, or a live one's last span up to `time`.
    fn past(&self, time: f64) -> Past {
        let (model, record) = (self.timeline.model(), self.timeline.record());
        let (until, rows) = if model.time.live { (time, MOST_LIVE_ROWS) } else { (model.time.end, MOST_ROWS) };
        let last = until.max(model.time.end);
        let first = model.time.start + (last - model.time.end);
        Past {
            version: self.version,
            window: (first, last),
            traces: record.traces(first..until, rows),
            unkicked: self.unkicked.as_ref().map(|other| other.record().traces(first..until, rows)),
            films: shown_states(model).into_iter().filter_map(|state| record.film(state, first..last, until)).collect(),
        }
    }
}

/// The cell at these shares of the domain, or else at the model's probe, or else in the middle.
fn probe_cell(model: &Model, shares: Option<[f64; 2]>) -> usize {
    let Some(space) = &model.space else { return 0 };
    space.points.iter().enumerate().fold(0, |cell, (axis, &count)| {
        let given = model.view.probe.as_ref().and_then(|place| place.get(axis));
        let index = match (shares, given) {
            (Some(shares), _) => shares[axis] * count as f64,
            (None, Some(place)) => ((place - space.coordinate(axis, 0)) / space.spacing(axis)).round(),
            (None, None) => 0.5 * count as f64,
        };
        cell * count + (index as usize).min(count - 1)
    })
}
