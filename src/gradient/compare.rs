//! One derivative of a model's last sample, by any method or by finite differences.

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::{Differentiator, GradientError, Method};
use crate::formula::{Binary, Depends, Leaf, Node, Operator, Unary, suggestion};
use crate::model::{Model, ModelError};
use crate::solve::step::largest;
use crate::solve::{Options, SolveError, Solver, System, Wrt};

/// How closely runs at two tolerances must agree. The finer is then some thirty times better.
const AGREEMENT: f64 = 2e-4;

/// The derivative of a state's last sample (of its mean, for a field) by a parameter.
#[derive(Clone)]
pub struct Question {
    system: System,
    state: usize,
    parameter: usize,
    /// A typical size of the parameter.
    scale: f64,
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
        let scale = if entry.value == 0.0 { entry.max - entry.min } else { entry.value.abs() };
        Ok(Self { system: System::new(model)?, state: index, parameter, scale, options: Options::default() })
    }

    /// Unless the options give a tolerance, it is tightened until the value settles, since a
    /// derivative can be far more sensitive than the solution. The time and memory are those of the
    /// last run. `traced` asks for the adjoint too.
    pub fn answer(&self, method: Method, traced: bool) -> Result<Outcome, GradientError> {
        if self.has_untracked_jump() {
            return Err(GradientError::Jumps);
        }
        let mut tolerance = self.options.tolerance.unwrap_or(if self.system.has_space() { 3e-5 } else { 1e-6 });
        let (mut outcome, size) = self.run(method, tolerance, false)?;
        let mut is_settled = self.options.tolerance.is_some();
        while !is_settled {
            tolerance /= 30.0;
            if tolerance < 1e-13 {
                return Err(GradientError::Unsettled);
            }
            let rough = std::mem::replace(&mut outcome, self.run(method, tolerance, false)?.0);
            // A derivative that barely moves the state counts as settled, or zero never would.
            let negligible = 1e-3 * size / self.scale;
            is_settled = (outcome.value - rough.value).abs() <= AGREEMENT * (outcome.value.abs() + negligible);
        }
        if traced && method != Method::Forward {
            outcome.adjoint = self.run(method, tolerance, true)?.0.adjoint;
        }
        Ok(outcome)
    }

    /// Also gives the size of the state's last sample.
    fn run(&self, method: Method, tolerance: f64, traces: bool) -> Result<(Outcome, f64), GradientError> {
        let (cells, wrt) = (self.system.cells(), vec![Wrt::Coefficient(self.parameter)]);
        let options = Options { wrt, tolerance: Some(tolerance), ..self.options.clone() };
        let mut differentiator = Differentiator::new(self.system.clone(), method, options);
        differentiator.traces = traces;
        let (started, mut size) = (Instant::now(), 0.0);
        let gradient = differentiator.gradient(None, &[self.system.time.end], &mut |_, state, cotangent| {
            size = largest(&state[self.state * cells..][..cells]);
            cotangent[self.state * cells..][..cells].fill(1.0 / cells as f64);
        })?;
        let seconds = started.elapsed().as_secs_f64();
        Ok((Outcome { value: gradient.values[0], seconds, bytes: gradient.bytes, adjoint: gradient.adjoint }, size))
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
        let nudge = self.scale * if self.system.has_space() { 1e-4 } else { 1e-5 };
        Ok((mean_at(value + nudge)? - mean_at(value - nudge)?) / (2.0 * nudge))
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
