//! Takes the jumps out of the rates.
//!
//! Each comparison, `sign` or `floor` of something uniform in space is replaced by a value that the
//! solver holds during a step, and changes at the exact time of the jump.

use indexmap::IndexSet;

use super::{Clock, Guard, Watch};
use crate::formula::{Binary, Depends, Graph, Id, Leaf, Node, Operator, Unary};

/// The rates without jumps. The clocks and guards that find the jumps are appended.
pub fn freeze(graph: &mut Graph, rates: &[Id], clocks: &mut Vec<Clock>, guards: &mut Vec<Guard>) -> Vec<Id> {
    let (mut times, mut watched) = (IndexSet::new(), IndexSet::new());
    let frozen = graph.rewrite(rates, |graph, id| {
        let depends = graph.depends(id);
        if depends.on(Depends::PLACE) || !depends.on(Depends::TIME | Depends::STATE) {
            return id;
        }
        let (value, watch, comparison) = match *graph.node(id) {
            Node::Unary(Unary::Floor, a) => (a, Watch::Floor, None),
            Node::Unary(Unary::Sign, a) => (a, Watch::Sign, None),
            Node::Binary(comparison @ Binary::Infix(operator), [a, b])
                if operator.precedence() == Operator::COMPARISON =>
            {
                (graph.subtract(a, b), Watch::Sign, Some(comparison))
            }
            _ => return id,
        };
        let side = match root_in_time(graph, value).filter(|_| watch == Watch::Sign) {
            Some((time, slope)) => {
                let struck = graph.leaf(Leaf::Struck(clocks.len() + times.insert_full(time).0));
                graph.scale(slope.signum(), struck)
            }
            None => graph.leaf(Leaf::Side(guards.len() + watched.insert_full(Guard { value, watch }).0)),
        };
        let zero = graph.constant(0.0);
        comparison.map_or(side, |comparison| graph.binary(comparison, side, zero))
    });
    clocks.extend(times.into_iter().map(|first| Clock { first, repeat: None, event: None }));
    guards.extend(watched);
    frozen
}

/// Where a value that is linear in time passes zero, and its slope.
fn root_in_time(graph: &mut Graph, value: Id) -> Option<(Id, f64)> {
    if !graph.depends(value).only_on(Depends::TIME | Depends::PARAMETER) {
        return None;
    }
    let (time, zero) = (graph.leaf(Leaf::Time), graph.constant(0.0));
    let slope = graph.partial(value, time);
    let slope = graph.value(slope).filter(|&slope| slope != 0.0)?;
    let at_zero = graph.substitute(&[value], time, zero)[0];
    Some((graph.scale(-1.0 / slope, at_zero), slope))
}
