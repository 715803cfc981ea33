//! A run that can be visited at any time, edited in the past, and kept in bounded memory.
//!
//! The solver's steps never depend on where it is sampled, so the model and the list of edits determine every
//! frame to the last bit. Going back restores a checkpoint and replays from there.

mod cells;
mod edit;
mod marks;
mod record;

pub use cells::Cells;
pub use edit::{Change, Edit, append, check, parameters_at};
use marks::{Mark, Marks};
pub use record::{Film, Record, Traces};

use super::{Options, SolveError, Solver, Stop, System};
use crate::model::{Model, ModelError};

/// What the checkpoints may take, and how many are worth having.
pub const MARK_BYTES: usize = 204 << 20;
const MOST_MARKS: usize = 400;
/// Work is counted in values of the rate, and one evaluation costs this many beside its own.
const WORK_PER_EVALUATION: f64 = 100.0;
const WORK_BETWEEN_MARKS: f64 = 2e5;
/// Rows of the record in one span of the model, without space and with it; short steps add more.
const ROWS_PER_SPAN: [f64; 2] = [1000.0, 300.0];
const MOST_ROWS_PER_STEP: f64 = 200.0;

/// One course that the run has taken.
struct Branch {
    edits: Vec<Edit>,
    marks: Marks,
    record: Record,
    /// The latest time that has been visited.
    visited: f64,
    /// The last time that could be solved, and why no later one can.
    failure: Option<(f64, SolveError)>,
}

pub struct Timeline {
    model: Model,
    solver: Solver,
    branch: Branch,
    /// The course given up at the last fork so that going back to it is quick.
    /// It holds only the marks from the time beside it on.
    abandoned: Option<(Branch, f64)>,
    mark_bytes: usize,
    /// Where the solver's last step began: it can give the times after that. Infinite if it has left the branch.
    stepped_from: f64,
    applied: usize,
    work: f64,
    state: Vec<f64>,
}

impl Timeline {
    /// `probe` is the cell whose values are recorded, and `mark_bytes` the memory for checkpoints.
    pub fn new(model: Model, probe: usize, mark_bytes: usize) -> Result<Self, ModelError> {
        let system = System::new(&model)?;
        let record = Record::new(&model, probe);
        Ok(Self {
            state: vec![0.0; system.fields() * system.cells()],
            solver: Solver::new(system, Options::default()),
            branch: Branch { edits: Vec::new(), marks: Marks::default(), record, visited: f64::MIN, failure: None },
            abandoned: None,
            model,
            mark_bytes,
            stepped_from: f64::INFINITY,
            applied: 0,
            work: 0.0,
        })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn record(&self) -> &Record {
        &self.branch.record
    }

    pub fn move_probe(&mut self, cell: usize) {
        let branches = [&mut self.branch].into_iter().chain(self.abandoned.iter_mut().map(|(branch, _)| branch));
        branches.for_each(|branch| branch.record.move_probe(cell));
    }

    pub fn failure(&self) -> Option<&(f64, SolveError)> {
        self.branch.failure.as_ref()
    }

    /// Whether the run has been visited at its end, or cannot get there.
    pub fn is_complete(&self) -> bool {
        self.branch.visited >= self.model.time.end || self.branch.failure.is_some()
    }

    pub fn bytes(&self) -> usize {
        let branches = [&self.branch].into_iter().chain(self.abandoned.iter().map(|(branch, _)| branch));
        branches.map(|branch| branch.marks.bytes() + branch.record.bytes()).sum()
    }

    /// Makes these the run's edits, and says whether they differ. All before the first difference is kept.
    pub fn follow(&mut self, edits: &[Edit]) -> bool {
        let branch = &mut self.branch;
        let common = branch.edits.iter().zip(edits).take_while(|(old, new)| old == new).count();
        let differing = branch.edits.get(common).into_iter().chain(edits.get(common));
        let Some(fork) = differing.map(|edit| edit.time).reduce(f64::min) else { return false };
        // The solver takes times that differ by round-off for the same time.
        let cut = fork - self.model.time.round_off(fork);
        if self.applied > common || self.stepped_from >= cut {
            self.stepped_from = f64::INFINITY;
        }

        if let Some((mut other, cut)) = self.abandoned.take_if(|(other, _)| other.edits == edits) {
            let later = branch.marks.split_off(cut);
            branch.marks.append(std::mem::replace(&mut other.marks, later));
            std::mem::swap(&mut branch.marks, &mut other.marks);
            self.abandoned = Some((std::mem::replace(branch, other), cut));
            return true;
        }
        let (marks, failure) = (branch.marks.split_off(cut), branch.failure.take());
        let old_edits = std::mem::replace(&mut branch.edits, edits.to_vec());
        if fork < branch.visited {
            let record = branch.record.clone();
            self.abandoned = Some((Branch { edits: old_edits, marks, record, visited: branch.visited, failure }, cut));
        }
        branch.record.truncate(fork);
        branch.visited = branch.visited.min(fork.next_down());
        true
    }

    /// Does one step of the work of getting to `time`. On arrival it gives the time, which is earlier if the
    /// run fails before it, and [`state`](Self::state) is the state there.
    pub fn advance(&mut self, time: f64) -> Option<f64> {
        let time = self.failure().map_or(time, |(last, _)| time.min(*last));
        let mut before = self.model.time.start;
        let outcome = self.come_near(time).and_then(|()| {
            before = self.solver.time();
            self.approach(time)
        });
        outcome.unwrap_or_else(|error| {
            let last = self.branch.edits.get(self.applied).map_or(before, |edit| edit.time.min(before)).min(time);
            // A run that fails again on the way to its last good time has no frame to show.
            let again = self.branch.failure.replace((last, error)).is_some();
            self.stepped_from = f64::INFINITY;
            again.then_some(last)
        })
    }

    /// The state at the last arrival, laid out `[field][cell]`.
    pub fn state(&self) -> &[f64] {
        &self.state
    }

    /// How far the solver has got, and its state there: a preview on the way to a later time.
    pub fn progress(&self) -> (f64, &[f64]) {
        (self.solver.time(), self.solver.state())
    }

    fn approach(&mut self, time: f64) -> Result<Option<f64>, SolveError> {
        let edit = self.branch.edits.get(self.applied).map_or(f64::INFINITY, |edit| edit.time);
        if !self.solver.has_reached(time.min(edit)) {
            self.step(edit)?;
            return Ok(None);
        }
        self.state.copy_from_slice(self.solver.sample(time.min(edit))?.state);
        if edit <= time {
            self.apply_edit()?;
            return Ok(None);
        }
        self.branch.visited = self.branch.visited.max(time);
        Ok(Some(time))
    }

    /// Puts the solver on the latest known place from which `time` lies ahead.
    fn come_near(&mut self, time: f64) -> Result<(), SolveError> {
        // Leaping over a stretch that was never recorded would leave a hole in the charts.
        let recorded = self.branch.record.end().unwrap_or(f64::MIN);
        let cut = time - self.model.time.round_off(time);
        let mark = self.branch.marks.before(cut.min(recorded.next_up()));
        let is_behind =
            self.stepped_from < cut && self.branch.edits[..self.applied].last().is_none_or(|edit| edit.time <= time);
        if is_behind && mark.is_none_or(|mark| mark.work <= self.work) {
            return Ok(());
        }
        self.applied = mark.map_or(0, |mark| mark.applied);
        self.work = mark.map_or(0.0, |mark| mark.work);
        let values = parameters_at(&self.model, &self.branch.edits[..self.applied], f64::INFINITY);
        for (index, value) in values.into_iter().enumerate() {
            self.solver.system_mut().set_coefficient(index, value);
        }
        self.stepped_from = mark.map_or(f64::MIN, |mark| mark.time);
        if let Some(mark) = mark {
            self.solver.restore(&mark.checkpoint);
        } else {
            self.solver.start()?;
            if self.branch.record.end().is_none() {
                self.branch.record.push(self.model.time.start, self.solver.state());
            }
        }
        Ok(())
    }

    /// One step of the solver, recorded as far as `next_edit`.
    fn step(&mut self, next_edit: f64) -> Result<(), SolveError> {
        let (from, evaluations) = (self.solver.time(), self.solver.statistics().evaluations);
        let stop = self.solver.step()?;
        let (to, record) = (self.solver.time(), &mut self.branch.record);
        let spent = (self.solver.statistics().evaluations - evaluations).max(1.0);
        self.work += spent * (self.state.len() as f64 + WORK_PER_EVALUATION);
        self.stepped_from = from;

        let last = if self.model.time.live { next_edit } else { next_edit.min(self.model.time.end) };
        let spacing = self.model.time.span() / ROWS_PER_SPAN[usize::from(self.model.space.is_some())];
        let rows = ((to - from) / spacing).round().clamp(1.0, MOST_ROWS_PER_STEP);
        for row in 1..=rows as usize {
            let time = (to - (to - from) * (1.0 - row as f64 / rows)).min(last);
            if record.end().is_none_or(|end| time > end) && time > from {
                self.solver.interpolate(time, &mut self.state);
                record.push(time, &self.state);
            }
        }
        if matches!(stop, Stop::Event(_)) && to < last && record.end() <= Some(to) {
            record.push(to, self.solver.state());
        }
        if (next_edit.is_infinite() || !self.solver.has_reached(next_edit))
            && self.branch.marks.distance_from(self.work) >= WORK_BETWEEN_MARKS
        {
            self.leave_mark();
        }
        Ok(())
    }

    fn leave_mark(&mut self) {
        let (time, checkpoint) = (self.solver.time(), self.solver.checkpoint());
        let most = (self.mark_bytes / size_of_val(checkpoint.state())).clamp(2, MOST_MARKS);
        let marks = &mut self.branch.marks;
        marks.insert(Mark { time, applied: self.applied, work: self.work, checkpoint });
        let spare = self.abandoned.as_mut().map(|(branch, _)| &mut branch.marks);
        match spare {
            _ if marks.len() + spare.as_ref().map_or(0, |spare| spare.len()) <= most => {}
            Some(spare) if 3 * spare.len() > marks.len() => spare.thin(f64::INFINITY),
            _ => marks.thin(self.work),
        }
    }

    /// Makes the next edit, given the state at its time.
    fn apply_edit(&mut self) -> Result<(), SolveError> {
        let Branch { edits, record, .. } = &mut self.branch;
        let Edit { time, change } = &edits[self.applied];
        let is_new = record.end() <= Some(*time);
        if record.end() < Some(*time) {
            record.push(*time, &self.state);
        }
        match (change, &self.model.space) {
            (Change::Set { parameter, value }, _) => self.solver.system_mut().set_coefficient(*parameter, *value),
            (Change::Stroke(stroke), Some(space)) => {
                let floor = if self.model.states[stroke.state].nonnegative { 0.0 } else { f64::MIN };
                let cells = &mut self.state[stroke.state * space.cells()..][..space.cells()];
                stroke.paint(space, cells, stroke.value.max(floor));
                if is_new {
                    record.push(*time, &self.state);
                }
            }
            (Change::Stroke(_), None) => {}
        }
        (self.applied, self.stepped_from) = (self.applied + 1, f64::MIN);
        self.solver.resume(*time, &self.state)
    }
}
