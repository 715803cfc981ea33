//! Orszag's two-thirds rule, applied to the nonlinear part of a rate only, so that diffusion still
//! damps the highest wavenumbers.

use std::collections::HashMap;

use crate::formula::{Binary, Depends, Graph, Id, Node, Operator, Spatial, Unary};

pub fn dealias(graph: &mut Graph, rate: Id) -> Id {
    let zero = graph.constant(0.0);
    let is_field = |graph: &Graph, id| graph.depends(id).on(Depends::STATE) && graph.depends(id).on(Depends::PLACE);
    // Each node as the sum of its linear and its nonlinear part.
    let mut parts: HashMap<Id, [Id; 2]> = HashMap::new();
    for id in graph.reachable(&[rate], |_| true) {
        let linear_in = match *graph.node(id) {
            _ if !is_field(graph, id) => Some(vec![]),
            Node::Leaf(_) => Some(vec![]),
            Node::Unary(Unary::Negate, a) | Node::Spatial(_, a) => Some(vec![a]),
            Node::Binary(Binary::Infix(Operator::Add | Operator::Subtract), [a, b]) => Some(vec![a, b]),
            Node::Binary(Binary::Infix(Operator::Multiply | Operator::Divide), [a, b]) if !is_field(graph, b) => {
                Some(vec![a])
            }
            Node::Binary(Binary::Infix(Operator::Multiply), [a, b]) if !is_field(graph, a) => Some(vec![b]),
            _ => None,
        };
        let split = match linear_in {
            None => [zero, id],
            Some(operands) if operands.is_empty() => [id, zero],
            Some(operands) => [0, 1].map(|part| {
                graph.rebuild(id, |operand| if operands.contains(&operand) { parts[&operand][part] } else { operand })
            }),
        };
        parts.insert(id, split);
    }
    let [linear, nonlinear] = parts[&rate];
    let filtered = graph.spatial(Spatial::Dealias, nonlinear);
    graph.add(linear, filtered)
}
