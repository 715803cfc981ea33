//! One derivative of a model's last sample, by any method or by finite differences.

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{Differentiator, GradientError, Method};
use crate::formula::{Binary, Depends, Leaf, Node, Operator, Unary, suggestion};
use crate::model::{Model, ModelError};
use crate::solve::{Options, SolveError, Solver, System, Wrt};

/// The derivative of a state's last sample (of its mean, for a field) by a parameter.
#[derive(Clone)]
pub struct Question {
    system: System,
    state: usize,
    parameter: usize,
    /// How far finite differences move the parameter.
    nudge: f64,
    pub options: Options,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub value: f64,
    pub seconds: f64,
    pub bytes: usize,
    /// As in [`super::Gradient`]. Empty for the forward method.
    pub adjoint: Vec<(f64, Vec<f64>)>,
}

impl Question {
    pub fn new(model: &Model, state: &str, parameter: &str) -> Result<Self, ModelError> {
        let index = model.state_index(state).ok_or_else(|| {
            let hint = suggestion(state, model.states.iter().map(|state| state.name.as_str()));
            ModelError::unplaced(format!("the model has no state `{state}`{hint}"))
        })?;
        let parameter = model.parameter_index(parameter)?;
        let entry = &model.parameters[parameter];
        let nudge = 1e-4 * if entry.value == 0.0 { entry.max - entry.min } else { entry.value.abs() };
        Ok(Self { system: System::new(model)?, state: index, parameter, nudge, options: Options::default() })
    }

    /// `traced` asks for the adjoint too, which is then left out of the time.
    pub fn answer(&self, method: Method, traced: bool) -> Result<Outcome, GradientError> {
        if self.has_untracked_jump() {
            return Err(GradientError::Jumps);
        }
        let (cells, end) = (self.system.cells(), [self.system.time.end]);
        let options = Options { wrt: vec![Wrt::Coefficient(self.parameter)], ..self.options.clone() };
        let mut differentiator = Differentiator::new(self.system.clone(), method, options);
        let mut slope =
            |_, _: &[f64], cotangent: &mut [f64]| cotangent[self.state * cells..][..cells].fill(1.0 / cells as f64);
        let started = Instant::now();
        let mut gradient = differentiator.gradient(None, &end, &mut slope)?;
        let seconds = started.elapsed().as_secs_f64();
        if traced && method != Method::Forward {
            differentiator.traces = true;
            gradient = differentiator.gradient(None, &end, &mut slope)?;
        }
        Ok(Outcome { value: gradient.values[0], seconds, bytes: gradient.bytes, adjoint: gradient.adjoint })
    }

    /// A central difference of two runs at a much tighter tolerance.
    pub fn finite_difference(&self) -> Result<f64, SolveError> {
        let tolerance = Some(if self.system.has_space() { 1e-9 } else { 1e-12 });
        let mut solver = Solver::new(self.system.clone(), Options { tolerance, ..Options::default() });
        let (cells, value) = (self.system.cells(), self.system.coefficients()[self.parameter]);
        let mut mean_at = |value: f64| {
            solver.system_mut().set_coefficient(self.parameter, value);
            solver.start()?;
            let field = &solver.sample(self.system.time.end)?.state[self.state * cells..][..cells];
            Ok(field.iter().sum::<f64>() / cells as f64)
        };
        Ok((mean_at(value + self.nudge)? - mean_at(value - self.nudge)?) / (2.0 * self.nudge))
    }

    /// The solver finds only jumps that are the same in every cell. The moments of the others move
    /// unnoticed, which would leave a part out of the derivative.
    fn has_untracked_jump(&self) -> bool {
        let (graph, rates) = (&self.system.equations.graph, &self.system.equations.smooth_rates);
        let is_parameter = |id| *graph.node(id) == Node::Leaf(Leaf::Parameter(self.parameter));
        graph.reachable(rates, |_| true).into_iter().any(|id| {
            let jumps = match graph.node(id) {
                Node::Binary(Binary::Infix(operator), _) => operator.precedence() == Operator::COMPARISON,
                node => matches!(node, Node::Unary(Unary::Sign | Unary::Floor, _)),
            };
            let depends = graph.depends(id);
            let moves = || {
                depends.on(Depends::STATE)
                    || depends.on(Depends::TIME) && graph.reachable(&[id], |_| true).into_iter().any(is_parameter)
            };
            jumps && moves()
        })
    }
}
