//! The forward pass of a backward method, and what it keeps.

use super::path::Path;
use super::{GradientError, Slope};
use crate::solve::events::Jump;
use crate::solve::step::{StepRecord, largest};
use crate::solve::{Method, Solver};

const MAX_MEGABYTES: usize = 800;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// Only the jumps and the samples.
    Marks,
    Steps,
    Path,
}

/// A point at which the adjoint changes at once.
pub enum Mark {
    Sample {
        state: Vec<f64>,
        cotangent: Vec<f64>,
    },
    Jump(Box<Jump>),
    /// These entries came to be held at zero.
    Pinned(Vec<usize>),
}

pub struct Tape {
    pub start: f64,
    pub start_state: Vec<f64>,
    /// In the order of their times.
    pub marks: Vec<(f64, Mark)>,
    pub steps: Vec<StepRecord>,
    pub path: Path,
    /// The largest that each field has been.
    pub peaks: Vec<f64>,
    /// In evaluations of the rates.
    pub work: f64,
    pub bytes: usize,
}

impl Tape {
    /// Runs a started solver through `times`.
    pub fn record(
        solver: &mut Solver,
        times: &[f64],
        slope: Slope,
        keep: Keep,
        tolerance: f64,
    ) -> Result<Self, GradientError> {
        let size = solver.system().size();
        let mut tape = Self {
            start: solver.time(),
            start_state: solver.state().to_vec(),
            marks: Vec::new(),
            steps: Vec::new(),
            path: Path::new(size),
            peaks: solver.state().chunks(solver.system().cells()).map(largest).collect(),
            work: 0.0,
            bytes: 0,
        };
        let memory = &mut solver.system_mut().memory;
        memory.clear();
        memory.is_on = keep == Keep::Steps;
        for (index, &t) in times.iter().enumerate() {
            while !solver.has_reached(t) {
                // Steps that end on the samples leave no interpolant to differentiate.
                tape.step(solver, if keep == Keep::Steps { t } else { f64::INFINITY }, keep, tolerance)?;
            }
            let (mut state, mut cotangent) = (vec![0.0; size], vec![0.0; size]);
            solver.interpolate(t, &mut state);
            slope(index, &state, &mut cotangent);
            let is_at_end = t >= solver.time() - solver.system().time.round_off(t);
            tape.bytes += 2 * size_of_val(state.as_slice());
            tape.marks.push((if is_at_end { solver.time() } else { t }, Mark::Sample { state, cotangent }));
        }
        // The last step may have gone beyond the last sample.
        tape.marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        tape.work = solver.statistics().evaluations;
        tape.bytes += tape.path.bytes() + solver.system().memory.bytes();
        Ok(tape)
    }

    fn step(&mut self, solver: &mut Solver, limit: f64, keep: Keep, tolerance: f64) -> Result<(), GradientError> {
        let (start, remembered) = (solver.time(), solver.system().memory.count());
        solver.step_before(limit)?;
        let end = solver.time();
        match (solver.take_jump(), keep) {
            (Some(jump), _) => {
                self.bytes += size_of::<Jump>() + 2 * size_of_val(jump.before.as_slice());
                self.marks.push((end, Mark::Jump(Box::new(jump))));
            }
            (None, Keep::Marks) => {
                let sizes = solver.state().chunks(solver.system().cells()).map(largest);
                self.peaks.iter_mut().zip(sizes).for_each(|(peak, size)| *peak = peak.max(size));
            }
            (None, Keep::Steps) => {
                let mut record = solver.step_record();
                // Unless a jump lies between, a step starts from the last evaluation of the one before.
                let follows = !matches!(self.marks.last(), Some((t, Mark::Jump(_))) if *t == start);
                record.remembered = remembered.saturating_sub(follows.into())..solver.system().memory.count();
                self.bytes += record.bytes();
                self.steps.push(record);
            }
            (None, Keep::Path) => {
                let tolerance = Some(tolerance).filter(|_| solver.statistics().method == Method::Exponential);
                self.path.extend([start, end], tolerance, &mut |t, out| solver.interpolate(t, out));
            }
        }
        if !solver.pinned().is_empty() {
            self.marks.push((end, Mark::Pinned(solver.pinned().to_vec())));
        }
        check_size(self.bytes + self.path.bytes())
    }
}

pub fn check_size(bytes: usize) -> Result<(), GradientError> {
    if bytes >> 20 < MAX_MEGABYTES { Ok(()) } else { Err(GradientError::TooLarge(MAX_MEGABYTES)) }
}
