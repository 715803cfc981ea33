//! Central differences next to walls.
//!
//! The solver's stencils always mirror the cell at a wall. Any other condition is a pointwise
//! correction in the cells along it, built here from the true ghost value. So conditions can depend
//! on time, place and parameters, and are differentiated like any other formula.

use std::collections::{BTreeMap, HashMap};

use super::{Condition, Formula, ModelError, Space, State};
use crate::formula::{Graph, Id, Leaf, Node, Spatial};

pub struct Walls<'a> {
    space: &'a Space,
    sides: Vec<Side>,
}

struct Side {
    axis: usize,
    /// −1 at the near wall, 1 at the far one.
    outward: f64,
    mask: Id,
    /// The value one cell beyond the wall, of each node for which it is known.
    ghosts: HashMap<Id, Id>,
}

#[derive(Clone, Copy, PartialEq)]
enum Difference {
    First(usize),
    Second(usize),
    Laplacian,
}

impl<'a> Walls<'a> {
    pub fn new(
        graph: &mut Graph,
        space: &'a Space,
        states: &[State],
        mut lower: impl FnMut(&mut Graph, &Formula) -> Result<Id, ModelError>,
    ) -> Result<Self, ModelError> {
        let mut sides = Vec::new();
        for (axis, walls) in space.walls.iter().enumerate() {
            for (wall, outward) in walls.iter().flatten().zip([-1.0, 1.0]) {
                let (position, step) =
                    (graph.leaf(Leaf::Coordinate(axis)), graph.constant(outward * space.spacing(axis)));
                let at_wall = graph.constant(if outward > 0.0 { space.size[axis] } else { 0.0 });
                let mut ghosts = HashMap::from([(position, graph.add(position, step))]);
                for (index, state) in states.iter().enumerate() {
                    let inside = graph.leaf(Leaf::State(index));
                    let ghost = match wall.condition(&state.name) {
                        Condition::Neumann => inside,
                        Condition::Dirichlet => graph.negate(inside),
                        Condition::Robin(formulas) => {
                            let coefficients =
                                formulas.iter().map(|formula| lower(graph, formula)).collect::<Result<Vec<_>, _>>()?;
                            let coefficients = graph.substitute(&coefficients, position, at_wall);
                            robin_ghost(graph, &coefficients, inside, space.spacing(axis))
                        }
                    };
                    ghosts.insert(inside, ghost);
                }
                sides.push(Side { axis, outward, mask: graph.leaf(Leaf::Wall { axis, far: outward > 0.0 }), ghosts });
            }
        }
        Ok(Self { space, sides })
    }

    pub fn derivative(&mut self, graph: &mut Graph, orders: [u8; 2], laplacian: i8, operand: Id) -> Result<Id, String> {
        match laplacian {
            ..0 => return self.inverse_laplacian(graph, operand),
            1.. => return Ok(self.difference(graph, Difference::Laplacian, operand)),
            0 => (),
        }
        let mut result = operand;
        for (axis, order) in orders.into_iter().enumerate() {
            for _ in 0..order / 2 {
                result = self.difference(graph, Difference::Second(axis), result);
            }
            if order % 2 == 1 {
                result = self.difference(graph, Difference::First(axis), result);
            }
        }
        Ok(result)
    }

    fn inverse_laplacian(&mut self, graph: &mut Graph, operand: Id) -> Result<Id, String> {
        let result = graph.spatial(Spatial::Derivative { orders: [0, 0], laplacian: -1 }, operand);
        for side in &mut self.sides {
            let reflection = self.space.reflection(side.axis);
            let reflection =
                reflection.ok_or("`invlap` needs opposite walls to be both \"neumann\" or both \"dirichlet\"")?;
            side.ghosts.insert(result, graph.scale(reflection, result));
        }
        Ok(result)
    }

    fn difference(&mut self, graph: &mut Graph, difference: Difference, operand: Id) -> Id {
        let along = |axis: usize, order: u8| std::array::from_fn(|each| if each == axis { order } else { 0 });
        let (orders, laplacian) = match difference {
            Difference::First(axis) => (along(axis, 1), 0),
            Difference::Second(axis) => (along(axis, 2), 0),
            Difference::Laplacian => ([0, 0], 1),
        };
        let mirrored = graph.spatial(Spatial::Derivative { orders, laplacian }, operand);
        let ghosts: Vec<Id> = self.sides.iter_mut().map(|side| side.ghost(graph, operand)).collect();
        // Walls with the same correction share one mask, and so one pass over the cells.
        let mut masks = BTreeMap::new();
        for (side, &ghost) in self.sides.iter().zip(&ghosts) {
            let spacing = self.space.spacing(side.axis);
            let weight = match (orders[side.axis], laplacian) {
                (1, _) => side.outward / (2.0 * spacing),
                (0, 0) => continue,
                _ => spacing.powi(-2),
            };
            let (mask, zero) = (graph.scale(weight, side.mask), graph.constant(0.0));
            let sum = masks.entry(graph.subtract(ghost, operand)).or_insert(zero);
            *sum = graph.add(*sum, mask);
        }
        let (excesses, masks): (Vec<_>, Vec<_>) = masks.into_iter().unzip();
        let correction = graph.dot(&excesses, &masks);
        let result = graph.add(mirrored, correction);
        for (side, ghost) in self.sides.iter_mut().zip(ghosts) {
            let beyond = if difference == Difference::First(side.axis) {
                // The slope at the wall itself is known, and is the mean of the two cells' slopes.
                let excess = graph.subtract(ghost, operand);
                let twice = graph.scale(2.0 * side.outward / self.space.spacing(side.axis), excess);
                graph.subtract(twice, result)
            } else {
                let reflection = reflection(graph, operand, ghost);
                graph.multiply(reflection, result)
            };
            if graph.value(result).is_none() {
                side.ghosts.insert(result, beyond);
            }
        }
        result
    }
}

impl Side {
    fn ghost(&mut self, graph: &mut Graph, root: Id) -> Id {
        let is_open = |graph: &Graph, id| !matches!(graph.node(id), Node::Spatial(..));
        for id in graph.reachable(&[root], |id| !self.ghosts.contains_key(&id) && is_open(graph, id)) {
            if !self.ghosts.contains_key(&id) {
                let ghost = if is_open(graph, id) { graph.rebuild(id, |operand| self.ghosts[&operand]) } else { id };
                self.ghosts.insert(id, ghost);
            }
        }
        self.ghosts[&root]
    }
}

/// The factor by which a wall reflects a field's even derivatives.
fn reflection(graph: &mut Graph, inside: Id, ghost: Id) -> Id {
    let negated = graph.negate(inside);
    match graph.node(inside) {
        Node::Leaf(Leaf::State(_)) => graph.partial(ghost, inside),
        _ if ghost == negated => graph.constant(-1.0),
        _ => graph.constant(1.0),
    }
}

/// Solves a·(g + u)/2 + b·(g − u)/h = c for the ghost value g.
fn robin_ghost(graph: &mut Graph, coefficients: &[Id], inside: Id, spacing: f64) -> Id {
    let (a, b) = (graph.scale(0.5, coefficients[0]), graph.scale(1.0 / spacing, coefficients[1]));
    let (sum, difference) = (graph.add(a, b), graph.subtract(b, a));
    let (factor, offset) = (graph.divide(difference, sum), graph.divide(coefficients[2], sum));
    let reflected = graph.multiply(factor, inside);
    graph.add(reflected, offset)
}
