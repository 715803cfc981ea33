//! A model compiled for one grid: its rates, starts and events, and their derivatives.

mod blend;
mod context;
mod jacobian;
mod kernel;
mod linear;
mod memory;
mod passes;
mod regime;
mod rest;
mod seeds;

use std::collections::HashMap;

pub use blend::Blend;
pub use jacobian::{Band, Stiffness};
pub use regime::Regime;
pub use seeds::{Seeds, Wrt};

use self::context::Context;
use self::kernel::Kernel;
use self::linear::Linear;
use self::memory::Memory;
use self::regime::Variant;
use super::space::Grid;
use crate::formula::{Binary, Depends, Id, Inputs, Node, Operator, Program, Unary};
use crate::model::{Equations, Model, ModelError, Space, Time};

/// A function that a [`System`] has compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Function(usize);

/// A state is laid out `[field][cell]`. The fields are the model's states, then those that events need.
#[derive(Clone)]
pub struct System {
    pub equations: Equations,
    pub time: Time,
    pub memory: Memory,
    has_space: bool,
    state_names: Vec<String>,
    nonnegative: Vec<usize>,
    coefficients: Vec<f64>,
    context: Context,
    functions: Vec<(Kernel, Option<Linear>)>,
    compiled: HashMap<Vec<Id>, Function>,
    uniform_programs: HashMap<Vec<Id>, Program>,
    /// The guards that the state rests on, and the functions that hold while it does.
    resting: Vec<usize>,
    variant: Variant,
    blended: Option<Function>,
    clamped: Vec<f64>,
    /// The entries of the last state that lay at zero while their rate pushed below it.
    pinned: Vec<usize>,
}

impl System {
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        Self::build(model, None)
    }

    /// The same system on fewer points. Fields that depend on place alone are averaged, not sampled.
    pub fn coarsened(model: &Model, points: &[usize]) -> Result<Self, ModelError> {
        let mut coarse = model.clone();
        for (count, &fewer) in coarse.space.iter_mut().flat_map(|space| &mut space.points).zip(points) {
            *count = fewer.clamp(1, *count);
        }
        Self::build(&coarse, model.space.clone())
    }

    fn build(model: &Model, fine: Option<Space>) -> Result<Self, ModelError> {
        if let Some((name, network)) = model.unknown_term() {
            let cause = format!("`{name}` is unknown: give it a formula in [terms], or learn it from data");
            return Err(ModelError::at(&model.source, network.span.clone(), cause));
        }
        let equations = Equations::new(model)?;
        let context = Context::new(model, &equations, fine);
        let weights = context.networks.iter().flatten().flat_map(|mlp| mlp.weights());
        let mut system = Self {
            time: model.time,
            memory: Memory::default(),
            has_space: model.space.is_some(),
            state_names: model.states.iter().map(|state| state.name.clone()).collect(),
            nonnegative: (0..model.states.len()).filter(|&index| model.states[index].nonnegative).collect(),
            coefficients: model.parameters.iter().map(|parameter| &parameter.value).chain(weights).copied().collect(),
            functions: Vec::new(),
            compiled: HashMap::new(),
            uniform_programs: HashMap::new(),
            resting: Vec::new(),
            variant: Variant::default(),
            blended: None,
            clamped: Vec::new(),
            pinned: Vec::new(),
            equations,
            context,
        };
        system.variant = system.variant(&[]).unwrap_or_default();
        Ok(system)
    }

    /// Whether the states meet no network, exponential, logarithm or general power.
    pub fn has_cheap_rates(&self) -> bool {
        let graph = &self.equations.graph;
        let is_dear = |&id: &Id| {
            let node = graph.node(id);
            graph.depends(id).on(Depends::STATE)
                && matches!(
                    node,
                    Node::Network { .. }
                        | Node::Unary(Unary::Exp | Unary::Log, _)
                        | Node::Binary(Binary::Infix(Operator::Power), _)
                )
        };
        !graph.reachable(&self.equations.smooth_rates, |_| true).iter().any(is_dear)
    }

    pub fn fields(&self) -> usize {
        self.equations.fields.len()
    }

    /// How many of the fields are the model's own states.
    pub fn states(&self) -> usize {
        self.state_names.len()
    }

    pub fn cells(&self) -> usize {
        self.context.cells()
    }

    /// How many numbers a state has.
    pub fn size(&self) -> usize {
        self.fields() * self.cells()
    }

    pub fn grid(&self) -> &Grid {
        &self.context.operators.grid
    }

    pub fn has_space(&self) -> bool {
        self.has_space
    }

    /// How messages refer to a field.
    pub fn field_name(&self, field: usize) -> String {
        self.state_names.get(field).map_or("an event's own value".into(), |name| format!("`{name}`"))
    }

    /// The parameters in order, then the weights of each trained network.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    pub fn set_coefficient(&mut self, index: usize, value: f64) {
        self.coefficients[index] = value;
        match self.context.weight_of(index) {
            Some((network, weight)) => {
                self.context.networks[network].iter_mut().for_each(|mlp| mlp.weights_mut()[weight] = value)
            }
            None => self.context.scalars[1 + index] = value,
        }
    }

    pub fn seeds(&self, wrt: &[Wrt]) -> Seeds {
        Seeds::new(&self.context, wrt)
    }

    pub fn initial_state(&mut self) -> Vec<f64> {
        let (start, mut state) = (self.start_function(), vec![0.0; self.size()]);
        self.evaluate(start, self.time.start, &[], &mut state);
        state
    }

    /// The function that gives the initial state, ready with its random numbers.
    pub fn start_function(&mut self) -> Function {
        self.context.draw([0, 0]);
        self.function(&self.equations.initial.clone())
    }

    /// The function that gives the state after an event, ready with the random numbers of that firing.
    pub fn event_function(&mut self, event: usize, firing: u64) -> Function {
        self.context.draw([1 + event as u64, firing]);
        self.function(&self.equations.actions[event].clone())
    }

    /// The rates as the model writes them, at any time and state.
    pub fn rate(&mut self, t: f64, state: &[f64], out: &mut [f64]) {
        let rates = self.function(&self.equations.rates.clone());
        self.evaluate(rates, t, state, out);
    }

    /// The field of a term, or of any other name that a formula can use. Empty for an unknown name.
    pub fn term(&mut self, name: &str, t: f64, state: &[f64]) -> Vec<f64> {
        let Some(&id) = self.equations.names.get(name) else { return Vec::new() };
        let (term, mut field) = (self.function(&[id]), vec![0.0; self.cells()]);
        self.evaluate(term, t, state, &mut field);
        field
    }

    /// The values of nodes that depend on parameters alone.
    pub fn constants(&mut self, ids: &[Id]) -> Vec<f64> {
        let program = self.uniform_programs.entry(ids.to_vec()).or_insert_with(|| {
            let graph = &mut self.equations.graph;
            let source = |id| Some((id, self.context.offsets.source(graph.node(id))?));
            let sources: HashMap<_, _> = graph.reachable(ids, |_| true).into_iter().filter_map(source).collect();
            Program::compile(graph, ids, 1, &|id| sources.get(&id).copied())
        });
        let mut values = vec![0.0; ids.len()];
        program.run(Inputs { scalars: &self.context.scalars, planes: &[&[], &[]] }, &mut values);
        values
    }

    pub fn function(&mut self, outputs: &[Id]) -> Function {
        if let Some(&function) = self.compiled.get(outputs) {
            return function;
        }
        self.functions.push((Kernel::compile(&mut self.equations.graph, outputs, &self.context), None));
        *self.compiled.entry(outputs.to_vec()).or_insert(Function(self.functions.len() - 1))
    }

    #[inline]
    pub fn evaluate(&mut self, function: Function, t: f64, state: &[f64], out: &mut [f64]) {
        self.context.scalars[0] = t;
        self.functions[function.0].0.evaluate(&mut self.context, state, out);
    }

    #[inline]
    fn linear(&mut self, function: Function) -> (&mut Linear, &mut Kernel, &mut Context) {
        let (kernel, linear) = &mut self.functions[function.0];
        let fields = self.equations.fields.len();
        let linear =
            linear.get_or_insert_with(|| Linear::new(&mut self.equations.graph, kernel, &self.context, fields));
        (linear, kernel, &mut self.context)
    }

    /// Evaluates a function, and readies `push` and `pull` at that point. They can take in the time
    /// and the parameters only `by_scalars`.
    pub fn linearise(&mut self, function: Function, t: f64, state: &[f64], out: &mut [f64], by_scalars: bool) {
        self.evaluate(function, t, state, out);
        let (linear, kernel, context) = self.linear(function);
        linear.prepare(kernel, context, state, by_scalars);
    }

    /// The Jacobian times `tangents`, which are laid out `[field][direction][cell]`.
    pub fn push(&mut self, function: Function, seeds: &Seeds, tangents: &[f64], out: &mut [f64]) {
        let (linear, kernel, context) = self.linear(function);
        linear.push(kernel, context, seeds, tangents, out);
    }

    /// The transposed Jacobian times `cotangent`. The parts for the time and for each coefficient
    /// are added to `gradient`, in that order, unless it is empty.
    pub fn pull(&mut self, function: Function, cotangent: &[f64], out: &mut [f64], gradient: &mut [f64]) {
        let (linear, kernel, context) = self.linear(function);
        linear.pull(kernel, context, cotangent, out, gradient);
    }
}
