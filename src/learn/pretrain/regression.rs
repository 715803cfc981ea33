//! Training with no solver: conditions that are linear in the networks' outputs at fixed inputs.

use crate::formula::{add_scaled, dot};
use crate::learn::optimise::{Columns, Objective, Sink};
use crate::learn::problem::Problem;
use crate::network::{Mlp, Trace};
use crate::solve::SolveError;

/// Asks that `offset` + `couplings` · (the fitted parameters' unknowns, then all outputs) be zero.
pub struct Condition {
    pub offset: f64,
    pub couplings: Vec<f64>,
}

pub struct Example {
    /// The inputs of each network in turn.
    pub inputs: Vec<f64>,
    pub conditions: Vec<Condition>,
}

pub struct Regression {
    examples: Vec<Example>,
    networks: Vec<Mlp>,
    parameters: usize,
    columns: Columns,
    work: f64,
}

impl Regression {
    pub fn new(problem: &Problem, examples: Vec<Example>, shared: Vec<usize>) -> Self {
        Self {
            examples,
            networks: problem.networks().cloned().collect(),
            parameters: problem.parameter_count(),
            columns: Columns { shared, own: 0, runs: 0, first_own: 0 },
            work: 0.0,
        }
    }
}

impl Objective for Regression {
    fn columns(&self) -> &Columns {
        &self.columns
    }

    fn work(&self) -> f64 {
        self.work
    }

    fn visit(&mut self, unknowns: &[f64], with_slopes: bool, sink: Sink) -> Result<(), SolveError> {
        let mut count = self.parameters;
        for network in &mut self.networks {
            let weights = network.weights_mut();
            weights.copy_from_slice(&unknowns[count..][..weights.len()]);
            count += weights.len();
        }
        let outputs: usize = self.networks.iter().map(Mlp::outputs).sum();
        let mut values = [&unknowns[..self.parameters], &vec![0.0; outputs]].concat();
        let mut jacobians: Vec<_> =
            self.networks.iter().map(|mlp| vec![0.0; mlp.outputs() * mlp.weights().len()]).collect();
        let (mut trace, mut slopes, mut row) = (Trace::default(), vec![0.0; count], Vec::new());
        for example in &self.examples {
            let (mut input, mut output) = (0, self.parameters);
            for (network, jacobian) in self.networks.iter().zip(&mut jacobians) {
                network.evaluate(
                    &example.inputs[input..][..network.inputs()],
                    &mut values[output..][..network.outputs()],
                    &mut trace,
                );
                if with_slopes {
                    network.weight_jacobian(&mut trace, jacobian);
                }
                (input, output) = (input + network.inputs(), output + network.outputs());
            }
            for condition in &example.conditions {
                if with_slopes {
                    self.differentiate(condition, &jacobians, &mut slopes);
                    row.clear();
                    row.extend(self.columns.shared.iter().map(|&unknown| slopes[unknown]));
                }
                sink(0, condition.offset + dot(&condition.couplings, &values), &row);
            }
            self.work += 100.0
                + 2.0 * count as f64
                + (example.conditions.len() * row.len()) as f64 * (4.0 + 0.15 * row.len() as f64);
        }
        Ok(())
    }
}

impl Regression {
    fn differentiate(&self, condition: &Condition, jacobians: &[Vec<f64>], slopes: &mut [f64]) {
        let (direct, through_outputs) = condition.couplings.split_at(self.parameters);
        slopes.fill(0.0);
        slopes[..self.parameters].copy_from_slice(direct);
        let (mut first, mut couplings) = (self.parameters, through_outputs.iter());
        for (network, jacobian) in self.networks.iter().zip(jacobians) {
            for (by_weight, &coupling) in jacobian.chunks_exact(network.weights().len()).zip(&mut couplings) {
                add_scaled(coupling, by_weight, &mut slopes[first..]);
            }
            first += network.weights().len();
        }
    }
}
