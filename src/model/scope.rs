//! What the names and the spatial functions in a model's formulas mean.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::walls::Walls;
use super::{Formula, Model, ModelError, Space, Stencil};
use crate::formula::{Expr, FormulaError, Function, Graph, Id, Kind, Leaf, Node, Spatial, Unary, suggestion};

pub struct Scope<'a> {
    model: &'a Model,
    pub names: IndexMap<&'a str, Id>,
    /// Absent while the boundary conditions themselves are read.
    walls: Option<Walls<'a>>,
    /// How many times `noise()` and `random()` have been used.
    pub draws: usize,
}

/// What fills a term.
#[derive(Clone, Copy)]
enum Filling<'a> {
    Formula(&'a Formula),
    Network { index: usize, output: usize },
}

impl<'a> Scope<'a> {
    /// `changing` lists the parameters that events set, which become states after the model's own.
    pub fn new(graph: &mut Graph, model: &'a Model, changing: &[usize]) -> Result<Self, ModelError> {
        let axes = model.space.as_ref().map_or(0, |space| space.points.len());
        let state = if axes == 0 { Leaf::UniformState } else { Leaf::State };
        let mut leaves = vec![("t", Leaf::Time)];
        leaves.extend(["x", "y"].into_iter().zip((0..axes).map(Leaf::Coordinate)));
        leaves.extend(model.states.iter().enumerate().map(|(index, entry)| (entry.name.as_str(), state(index))));
        for (index, parameter) in model.parameters.iter().enumerate() {
            let hidden = changing.iter().position(|&changed| changed == index);
            let leaf = hidden.map_or(Leaf::Parameter(index), |hidden| Leaf::UniformState(model.states.len() + hidden));
            leaves.push((&parameter.name, leaf));
        }
        let names = leaves.into_iter().map(|(name, leaf)| (name, graph.leaf(leaf))).collect();
        let mut scope = Self { model, names, walls: None, draws: 0 };
        if let Some(space) = &model.space {
            scope.walls = Some(Walls::new(graph, space, &model.states, |graph, formula| scope.lower(graph, formula))?);
        }
        scope.define_terms(graph)?;
        Ok(scope)
    }

    pub fn error(&self, formula: &Formula, error: FormulaError) -> ModelError {
        ModelError::in_formula(&self.model.source, &formula.span, &formula.text, error)
    }

    pub fn lower(&mut self, graph: &mut Graph, formula: &Formula) -> Result<Id, ModelError> {
        let mut resolve = |graph: &mut Graph, part: &Expr, operands: &[Id]| {
            match &part.kind {
                Kind::Call(function, _) => self.call(graph, *function, operands),
                _ => self.name(&part.to_string()),
            }
            .map_err(|cause| FormulaError::new(part.span.clone(), cause))
        };
        graph.formula(&formula.expr, &mut resolve).map_err(|error| self.error(formula, error))
    }

    pub fn draw(&mut self, graph: &mut Graph, leaf: fn(usize) -> Leaf) -> Id {
        self.draws += 1;
        graph.leaf(leaf(self.draws - 1))
    }

    fn name(&self, name: &str) -> Result<Id, String> {
        self.names.get(name).copied().ok_or_else(|| {
            let terms = self.model.terms.iter().map(|term| term.name.as_str());
            if terms.clone().any(|term| term == name) {
                return format!("a boundary condition cannot use the term `{name}`; write it out");
            }
            let hint = match name {
                _ if Function::ALL.iter().any(|function| function.name() == name) => {
                    format!("; for the function write `{name}(…)`")
                }
                "e" => "; for the exponential write `exp(…)`".into(),
                _ => suggestion(name, self.names.keys().copied().chain(terms).chain(["pi"])),
            };
            format!("unknown name `{name}`{hint}")
        })
    }

    fn call(&mut self, graph: &mut Graph, function: Function, operands: &[Id]) -> Result<Id, String> {
        let name = function.name();
        let space = match (function, &self.model.space) {
            (Function::Random, _) => return Ok(self.draw(graph, Leaf::Random)),
            (Function::Noise, _) => return Ok(self.draw(graph, Leaf::Noise)),
            (Function::RandomField, Some(space)) => return self.random_field(graph, space, operands),
            (_, None) => return Err(format!("`{name}` needs a [space] section")),
            (_, Some(space)) => space,
        };
        let walls = self.walls.as_mut().ok_or_else(|| format!("a boundary condition cannot use `{name}`"))?;
        let operand = operands[0];
        let (orders, laplacian) = match (function, function.derivative()) {
            (_, Some((axis, _))) if axis >= space.points.len() => return Err(format!("`{name}` needs a 2D space")),
            (_, Some((axis, order))) => (std::array::from_fn(|along| if along == axis { order } else { 0 }), 0),
            (Function::Lap, _) => ([0, 0], 1),
            (Function::InvLap, _) => ([0, 0], -1),
            _ => return Ok(graph.spatial(Spatial::Mean, operand)),
        };
        match space.stencil {
            Stencil::Spectral => Ok(spectral_derivative(graph, orders, laplacian, operand)),
            Stencil::Central => walls.derivative(graph, orders, laplacian, operand),
        }
    }

    /// White noise, filtered to the covariance σ²(−Δ + τ²)^(−γ).
    fn random_field(&mut self, graph: &mut Graph, space: &Space, operands: &[Id]) -> Result<Id, String> {
        let (Some(tau), Some(gamma)) = (graph.value(operands[1]), graph.value(operands[2])) else {
            return Err("the second and third arguments of `randomfield` must be constants".into());
        };
        let white = self.draw(graph, Leaf::Noise);
        let smooth = graph.spatial(Spatial::Smooth([tau.to_bits(), gamma.to_bits()]), white);
        let size = graph.scale((space.cells() as f64).sqrt(), operands[0]);
        Ok(graph.multiply(size, smooth))
    }

    /// Defines each term after those it uses. A stack stands in for recursion, as chains can be long.
    fn define_terms(&mut self, graph: &mut Graph) -> Result<(), ModelError> {
        let model = self.model;
        let mut fillings: IndexMap<&str, Filling> =
            model.terms.iter().map(|term| (term.name.as_str(), Filling::Formula(&term.formula))).collect();
        for (index, network) in model.learn.networks.iter().enumerate() {
            for (output, name) in network.outputs.iter().enumerate() {
                if network.trained.is_some() || !fillings.contains_key(name.as_str()) {
                    fillings.insert(name, Filling::Network { index, output });
                }
            }
        }
        // A network's inputs count even while a formula fills the term, so that training finds no circle.
        let mut uses: HashMap<&str, Vec<&str>> =
            model.terms.iter().map(|term| (term.name.as_str(), term.formula.expr.names().collect())).collect();
        for network in &model.learn.networks {
            for name in &network.outputs {
                uses.entry(name).or_default().extend(network.inputs.iter().map(String::as_str));
            }
        }
        for &first in fillings.keys() {
            let mut path = vec![first];
            while let Some(&name) = path.last().filter(|_| !self.names.contains_key(first)) {
                let waiting =
                    uses[name].iter().find(|used| fillings.contains_key(*used) && !self.names.contains_key(*used));
                if let Some(&next) = waiting {
                    if let Some(start) = path.iter().position(|&earlier| earlier == next) {
                        return Err(self.circle(fillings[name], &path[start..]));
                    }
                    path.push(next);
                } else {
                    let id = self.fill(graph, fillings[name])?;
                    self.names.insert(name, id);
                    path.pop();
                }
            }
        }
        Ok(())
    }

    fn fill(&mut self, graph: &mut Graph, filling: Filling) -> Result<Id, ModelError> {
        match filling {
            Filling::Formula(formula) => self.lower(graph, formula),
            Filling::Network { index, output } => {
                let inputs = self.model.learn.networks[index].inputs.iter().map(|name| self.name(name));
                Ok(graph.network(index, output, inputs.collect::<Result<_, _>>().map_err(ModelError::unplaced)?))
            }
        }
    }

    fn circle(&self, last: Filling, names: &[&str]) -> ModelError {
        let cause = format!("these terms are circular, each defined by the next: {} → {}", names.join(" → "), names[0]);
        match last {
            Filling::Formula(formula) => self.error(formula, FormulaError::new(0..0, cause)),
            Filling::Network { index, .. } => {
                ModelError::at(&self.model.source, self.model.learn.networks[index].span.clone(), cause)
            }
        }
    }
}

/// Nested spectral derivatives merge into one, which saves their transforms.
fn spectral_derivative(graph: &mut Graph, orders: [u8; 2], laplacian: i8, operand: Id) -> Id {
    match *graph.node(operand) {
        Node::Unary(Unary::Negate, inner) => {
            let derivative = spectral_derivative(graph, orders, laplacian, inner);
            graph.negate(derivative)
        }
        Node::Spatial(Spatial::Derivative { orders: [x, y], laplacian: power }, inner)
            if x.max(y).max(power.unsigned_abs()) < 8 && power * laplacian >= 0 =>
        {
            graph.spatial(
                Spatial::Derivative { orders: [orders[0] + x, orders[1] + y], laplacian: laplacian + power },
                inner,
            )
        }
        _ => graph.spatial(Spatial::Derivative { orders, laplacian }, operand),
    }
}
