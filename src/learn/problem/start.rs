//! Putting a solver at the start of a run or of a leg.

use super::{Problem, StartRule};
use crate::solve::{SolveError, Solver, System};

impl Problem {
    /// Gives a system these unknowns, and a run's own parameters.
    pub fn load(&self, system: &mut System, unknowns: &[f64], run: usize) {
        for (index, parameter) in self.model.parameters.iter().enumerate() {
            let own = self.data.runs[run].parameters.iter().find(|(name, _)| *name == parameter.name);
            system.set_coefficient(index, own.map_or(parameter.value, |own| own.1));
        }
        for (&(index, unit), unknown) in self.shared.iter().zip(unknowns) {
            system.set_coefficient(index, unit * unknown);
        }
    }

    /// Puts the solver at the start of a run.
    pub fn start(&self, solver: &mut Solver, unknowns: &[f64], run: usize) -> Result<(), SolveError> {
        self.load(solver.system_mut(), unknowns, run);
        solver.start()?;
        if self.rule == StartRule::Model {
            return Ok(());
        }
        let mut restart = Restart::from(solver, self.model.time.start)?;
        for (column, first) in self.firsts[run].iter().enumerate() {
            match (self.first_value(unknowns, run, column), first) {
                (Some(value), _) => restart.set_unknown(self.fields[column], value, self.own_count() - column),
                (None, Some(plane)) => restart.set(self.fields[column], plane),
                (None, None) => {}
            }
        }
        restart.apply(solver, self.start_time(run))
    }
}

/// A state and its tangents, to be partly overwritten and solved on from.
pub struct Restart {
    pub state: Vec<f64>,
    pub tangents: Vec<f64>,
}

impl Restart {
    pub fn from(solver: &mut Solver, t: f64) -> Result<Self, SolveError> {
        solver.sample(t).map(|sample| Self { state: sample.state.to_vec(), tangents: sample.tangents.to_vec() })
    }

    /// Gives a field values that depend on no unknown.
    pub fn set(&mut self, field: usize, plane: &[f64]) {
        let size = self.tangents.len() / self.state.len() * plane.len();
        self.state[field * plane.len()..][..plane.len()].copy_from_slice(plane);
        self.tangents[field * size..][..size].fill(0.0);
    }

    /// Gives an ODE's field a value that is itself the direction so many from the end.
    fn set_unknown(&mut self, field: usize, value: f64, from_end: usize) {
        self.set(field, &[value]);
        let directions = self.tangents.len() / self.state.len();
        if directions > 0 {
            self.tangents[(field + 1) * directions - from_end] = 1.0;
        }
    }

    pub fn apply(&self, solver: &mut Solver, t: f64) -> Result<(), SolveError> {
        solver.start_with(t, &self.state, &self.tangents)
    }
}
