//! A model as nodes of one graph, checked and ready for the solver.

use indexmap::IndexMap;

use super::scope::Scope;
use super::{Direction, Event, Formula, Model, ModelError, Stencil, Trigger, dealias, switches};
use crate::formula::{Binary, Depends, FormulaError, Graph, Id, Leaf, Node, Operator, Unary};

/// The fields are the model's states, then the parameters that events change, then one countdown
/// for each random event.
#[derive(Clone, Debug)]
pub struct Equations {
    pub graph: Graph,
    /// The leaf of each field.
    pub fields: Vec<Id>,
    /// The index of each parameter that events change.
    pub changing: Vec<usize>,
    pub initial: Vec<Id>,
    /// The rates as written.
    pub rates: Vec<Id>,
    /// The same, with their jumps left to the clocks and guards.
    pub smooth_rates: Vec<Id>,
    /// The value of every name that a formula can use.
    pub names: IndexMap<String, Id>,
    /// For each event, every field just after it.
    pub actions: Vec<Vec<Id>>,
    pub clocks: Vec<Clock>,
    pub guards: Vec<Guard>,
    /// How many uses of `noise()` and `random()` there are.
    pub draws: usize,
}

/// Times that are known in advance.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub first: Id,
    /// The period, and the last time.
    pub repeat: Option<[Id; 2]>,
    /// None for a switch in the rates.
    pub event: Option<usize>,
}

/// A value that the solver watches during each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    pub value: Id,
    pub watch: Watch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    Event {
        index: usize,
        direction: Direction,
    },
    /// The rates depend on its sign.
    Sign,
    /// The rates depend on its floor.
    Floor,
}

/// Where a formula stands, which limits what it can depend on.
#[derive(Clone, Copy)]
enum Role {
    Rate,
    Initial,
    Moment,
    Trigger,
    NewParameter,
}

struct Builder<'a> {
    model: &'a Model,
    scope: Scope<'a>,
    equations: Equations,
}

impl Equations {
    pub fn new(model: &Model) -> Result<Self, ModelError> {
        let is_set = |name: &str| model.events.iter().flat_map(|event| &event.set).any(|(target, _)| target == name);
        let changing: Vec<_> =
            (0..model.parameters.len()).filter(|&index| is_set(&model.parameters[index].name)).collect();
        let mut graph = Graph::default();
        let scope = Scope::new(&mut graph, model, &changing)?;
        let equations = Self {
            graph,
            fields: Vec::new(),
            changing,
            initial: Vec::new(),
            rates: Vec::new(),
            smooth_rates: Vec::new(),
            names: scope.names.iter().map(|(&name, &id)| (name.into(), id)).collect(),
            actions: Vec::new(),
            clocks: Vec::new(),
            guards: Vec::new(),
            draws: 0,
        };
        Builder { model, scope, equations }.build()
    }

    fn add_field(&mut self, leaf: Id, initial: Id, rate: Id) {
        self.fields.push(leaf);
        self.initial.push(initial);
        self.rates.push(rate);
    }
}

impl Builder<'_> {
    fn build(mut self) -> Result<Equations, ModelError> {
        let model = self.model;
        for state in &model.states {
            let mut rate = self.lower(&state.rate, Role::Rate)?;
            if model.space.as_ref().is_some_and(|space| space.stencil == Stencil::Spectral) {
                rate = dealias::dealias(&mut self.equations.graph, rate);
            }
            let initial = self.lower(&state.initial, Role::Initial)?;
            self.equations.add_field(self.equations.names[&state.name], initial, rate);
        }
        for index in self.equations.changing.clone() {
            let (value, zero) = (self.equations.graph.leaf(Leaf::Parameter(index)), self.equations.graph.constant(0.0));
            self.equations.add_field(self.equations.names[&model.parameters[index].name], value, zero);
        }
        let changes: Vec<_> =
            model.events.iter().enumerate().map(|(index, event)| self.event(index, event)).collect::<Result<_, _>>()?;
        let mut equations = self.equations;
        let action = |changes: &IndexMap<Id, Id>| {
            equations.fields.iter().map(|field| *changes.get(field).unwrap_or(field)).collect()
        };
        equations.actions = changes.iter().map(action).collect();
        equations.smooth_rates =
            switches::freeze(&mut equations.graph, &equations.rates, &mut equations.clocks, &mut equations.guards);
        equations.draws = self.scope.draws;
        Ok(equations)
    }

    /// Adds the event's trigger, and returns the fields it changes with their new values.
    fn event(&mut self, index: usize, event: &Event) -> Result<IndexMap<Id, Id>, ModelError> {
        let mut changes = IndexMap::new();
        match &event.trigger {
            Trigger::At(times) => {
                for time in times {
                    let first = self.lower(time, Role::Moment)?;
                    self.equations.clocks.push(Clock { first, repeat: None, event: Some(index) });
                }
            }
            Trigger::Every { start, every, end } => {
                let first = self.lower(start.as_ref().unwrap_or(&self.model.time.start.into()), Role::Moment)?;
                let last = self.lower(end.as_ref().unwrap_or(&f64::MAX.into()), Role::Moment)?;
                let period = self.lower(every, Role::Moment)?;
                if self.equations.graph.value(period).is_some_and(|period| period <= 0.0) {
                    return Err(self.error(every, "`every` must be above zero"));
                }
                self.equations.clocks.push(Clock { first, repeat: Some([period, last]), event: Some(index) });
            }
            Trigger::When { formula, direction } => {
                if formula.expr.precedence() == Operator::COMPARISON {
                    let cause = "`when` takes a formula that crosses zero, not a comparison: for `u > 1` write `u - 1`, with direction = \"up\"";
                    return Err(self.error(formula, cause));
                }
                let value = self.lower(formula, Role::Trigger)?;
                self.equations.guards.push(Guard { value, watch: Watch::Event { index, direction: *direction } });
            }
            Trigger::Rate(formula) => {
                // The rate's integral has to reach an exponentially distributed amount (Gillespie 1977).
                let rate = self.lower(formula, Role::Trigger)?;
                let graph = &mut self.equations.graph;
                let countdown = graph.leaf(Leaf::UniformState(self.equations.fields.len()));
                let (uniform, zero) = (self.scope.draw(graph, Leaf::Random), graph.constant(0.0));
                let (amount, rate) = (graph.unary(Unary::Log, uniform), graph.binary(Binary::Max, rate, zero));
                self.equations.add_field(countdown, amount, rate);
                self.equations
                    .guards
                    .push(Guard { value: countdown, watch: Watch::Event { index, direction: Direction::Up } });
                changes.insert(countdown, amount);
            }
        }
        for (target, formula) in &event.set {
            let value = match self.model.state_index(target) {
                Some(_) => self.scope.lower(&mut self.equations.graph, formula)?,
                None => self.lower(formula, Role::NewParameter)?,
            };
            changes.insert(self.equations.names[target], value);
        }
        Ok(changes)
    }

    fn error(&self, formula: &Formula, cause: &str) -> ModelError {
        self.scope.error(formula, FormulaError::new(0..0, cause))
    }

    fn lower(&mut self, formula: &Formula, role: Role) -> Result<Id, ModelError> {
        let mut id = self.scope.lower(&mut self.equations.graph, formula)?;
        if matches!(role, Role::Initial | Role::Moment) {
            id = self.with_starting_parameters(id);
        }
        let depends = self.equations.graph.depends(id);
        let varies = depends.on(Depends::PLACE) && self.model.space.is_some();
        let cause = match role {
            Role::Rate | Role::Trigger if depends.on(Depends::CHANCE) => {
                "random numbers can be used only in [initial] and in an event's `set`"
            }
            Role::Initial if depends.on(Depends::STATE) => "an initial value cannot depend on a state",
            Role::Moment if !depends.only_on(Depends::PARAMETER) => "an event's time can depend only on parameters",
            Role::Trigger | Role::NewParameter if varies => {
                "this must be one number for the whole space, such as `mean(…)`"
            }
            _ if self.equations.graph.value(id).is_some_and(|value| !value.is_finite()) => "this has no finite value",
            _ => return Ok(id),
        };
        Err(self.error(formula, cause))
    }

    /// Before any event, a parameter that events change still has its given value.
    fn with_starting_parameters(&mut self, id: Id) -> Id {
        let (states, changing) = (self.model.states.len(), &self.equations.changing);
        self.equations.graph.rewrite(&[id], |graph, id| match *graph.node(id) {
            Node::Leaf(Leaf::UniformState(field)) if field >= states => {
                graph.leaf(Leaf::Parameter(changing[field - states]))
            }
            _ => id,
        })[0]
    }
}
