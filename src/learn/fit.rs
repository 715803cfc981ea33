//! The result of training, and what can be asked of it.

use std::rc::Rc;

use indexmap::IndexMap;

use super::grid::{Probe, is_picked};
use super::optimise::{Normal, Prior};
use super::problem::Problem;
use super::search::plan;
use super::search::workshop::Workshop;
use super::shooting::{Ground, Shooting};
use super::{LearnError, Record, Settings, StartRule, Trainer, prepare};
use crate::data::Dataset;
use crate::model::{Model, Network};
use crate::solve::Run;

#[derive(Clone, Debug)]
pub struct Fit {
    /// With the weights and the fitted parameters in it.
    pub model: Model,
    /// Infinite if the model cannot be solved over the data.
    pub loss: f64,
    pub held_out_loss: Option<f64>,
    pub baseline_loss: f64,
    /// With each state measured in its own deviation, so that the baseline is 1.
    pub scaled_loss: f64,
    /// How many values were trained on.
    pub values: usize,
    pub parameters: IndexMap<String, f64>,
    /// Infinite for a parameter that the data do not fix.
    pub standard_errors: IndexMap<String, f64>,
    pub start_rule: StartRule,
    /// `[run][observed state]`: the first values, where those were fitted.
    pub starts: Vec<Vec<f64>>,
}

/// What a network is given and gives back along the fitted runs, where there are data.
#[derive(Clone, Debug)]
pub struct Footprint {
    /// `[input][sample]`
    pub inputs: Vec<Vec<f64>>,
    /// `[output][sample]`
    pub outputs: Vec<Vec<f64>>,
}

/// Trains to the end. With nothing to fit, it only scores the model.
pub fn fit(model: &Model, data: &Dataset, settings: &Settings) -> Result<Fit, LearnError> {
    let mut trainer = Trainer::new(model, data, settings)?;
    while trainer.finish().is_none() {
        trainer.step();
    }
    Ok(trainer.fit())
}

impl Fit {
    pub(super) fn new(workshop: &Workshop, record: &Record) -> Self {
        let problem = &workshop.fine.problem;
        let model = problem.model_with(&record.unknowns);
        let fitted = problem.shared[..problem.parameter_count()].iter().map(|&(index, _)| &model.parameters[index]);
        let start = |run| {
            (0..problem.own_count())
                .map(|column| problem.first_value(&record.unknowns, run, column).unwrap_or(0.0))
                .collect()
        };
        Self {
            parameters: fitted.map(|parameter| (parameter.name.clone(), parameter.value)).collect(),
            model,
            loss: record.loss,
            held_out_loss: record.held_out_loss,
            baseline_loss: workshop.baseline_loss,
            scaled_loss: record.scaled_loss,
            values: workshop.values,
            standard_errors: IndexMap::new(),
            start_rule: problem.rule,
            starts: (0..problem.data.runs.len()).map(start).collect(),
        }
    }

    /// One free run, from that run's start and with its parameters. Times before its start are left out.
    pub fn predict(&self, data: &Dataset, run: usize, times: &[f64]) -> Result<Run, LearnError> {
        if run >= data.runs.len() {
            return Err(LearnError::Input(format!("the data have no run number {}", run + 1)));
        }
        let problem = Problem::new(&self.model, Rc::new(data.clone()))?;
        let (mut solver, mut solved) = (problem.solver(None), Run::default());
        let start = problem.start_time(run);
        let outcome = problem.start(&mut solver, &problem.unknowns(&self.starts), run).and_then(|()| {
            for &t in times.iter().filter(|&&t| t >= start - problem.model.time.round_off(t)) {
                solved.frames.push(solver.sample(t)?.state.to_vec());
                solved.times.push(t);
            }
            Ok(())
        });
        Ok(Run { failure: outcome.err(), ..solved })
    }

    /// For each network, about `limit` samples, spread evenly over the training rows.
    pub fn footprint(&self, data: &Dataset, limit: usize) -> Result<Vec<Footprint>, LearnError> {
        let problem = Problem::new(&self.model, Rc::new(data.clone()))?;
        let networks = &self.model.learn.networks;
        let empty = |network: &Network| Footprint {
            inputs: vec![Vec::new(); network.inputs.len()],
            outputs: vec![Vec::new(); network.outputs.len()],
        };
        let mut footprints: Vec<_> = networks.iter().map(empty).collect();
        let share = limit as f64 / data.runs.iter().map(|run| run.training_rows().len()).sum::<usize>() as f64;
        let (unknowns, mut solver, mut system) =
            (problem.unknowns(&self.starts), problem.solver(None), problem.system.clone());
        let (mut counted, mut failure) = (0, None);
        for (index, run) in data.runs.iter().enumerate() {
            problem.load(&mut system, &unknowns, index);
            let outcome = problem.start(&mut solver, &unknowns, index).and_then(|()| {
                for (t, rows) in run.training_frames() {
                    let picked = rows.filter(|row| is_picked(counted + row, share));
                    let cells: Vec<usize> =
                        picked.map(|row| Probe::at(problem.space(), run, row).nearest_cell()).collect();
                    if cells.is_empty() {
                        continue;
                    }
                    let state = solver.sample(t)?.state;
                    for (network, Footprint { inputs, outputs }) in networks.iter().zip(&mut footprints) {
                        for (name, samples) in
                            network.inputs.iter().chain(&network.outputs).zip(inputs.iter_mut().chain(outputs))
                        {
                            let plane = system.term(name, t, state);
                            samples.extend(cells.iter().map(|&cell| plane[cell % plane.len()]));
                        }
                    }
                }
                Ok(())
            });
            (counted, failure) = (counted + run.training_rows().len(), failure.or(outcome.err()));
        }
        match failure {
            Some(failure) if footprints.iter().any(|footprint| footprint.outputs[0].is_empty()) => Err(failure.into()),
            _ => Ok(footprints),
        }
    }
}

/// From the curvature of the loss, with whatever else was fitted (weights, first values) left free to compensate.
pub(crate) fn standard_errors(ground: &Ground, unknowns: &[f64], prior: &Prior) -> IndexMap<String, f64> {
    let problem = &ground.problem;
    let errors = (problem.parameter_count() > 0).then(|| errors_in_units(ground, unknowns, prior)).flatten();
    let error = |index: usize| errors.as_ref().map_or(f64::INFINITY, |errors| errors[index] * problem.shared[index].1);
    problem.model.learn.parameters.iter().enumerate().map(|(index, name)| (name.clone(), error(index))).collect()
}

fn errors_in_units(ground: &Ground, unknowns: &[f64], prior: &Prior) -> Option<Vec<f64>> {
    /// Keeps the matrix invertible; a variance that only this holds down is really infinite.
    const RIDGE: f64 = 1e-11;
    let shared = prepare::movable(&ground.problem, false);
    let normal =
        Normal::at(&mut Shooting::new(ground, plan::polish(&ground.problem), shared.clone()), unknowns).ok()?;
    let typical = normal.typical_curvature();
    let rough_noise = normal.sum_of_squares / normal.rows as f64;
    let ridge = |index: usize| RIDGE * normal.curvature(index).filter(|curvature| *curvature > 0.0).unwrap_or(typical);
    let added =
        |index: usize| ridge(index) + shared.get(index).map_or(0.0, |&unknown| rough_noise * prior.precisions[unknown]);
    let variances = normal.factor(added)?.variances();
    let held = |index: usize| variances[index] * added(index);
    let freedom = (0..shared.len()).map(|index| 1.0 - held(index)).sum::<f64>() + normal.own_in_use() as f64;
    let noise = normal.sum_of_squares / Some(normal.rows as f64 - freedom).filter(|spare| *spare > 0.5)?;
    let error = |index: usize| if held(index) < 0.01 { (noise * variances[index]).sqrt() } else { f64::INFINITY };
    Some((0..ground.problem.parameter_count()).map(error).collect())
}
