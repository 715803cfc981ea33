//! The motion along a guard where crossings pile up: a ball at rest on the floor, or a block stuck
//! by friction (Filippov 1988).
//!
//! Endlessly many small jumps act as a force in their direction, just strong enough to keep a
//! constraint at zero.

use crate::formula::{Graph, Id, Leaf};
use crate::model::{Equations, Watch};

pub struct Rest {
    pub rates: Vec<Id>,
    /// Changes sign when the flow stops pushing into the guard. At an event's guard it has the sign
    /// of the crossing; at a switch it is negative.
    pub pressure: Id,
    pub settle: Vec<Id>,
    pub constraints: [Id; 2],
}

struct Calculus<'a> {
    graph: &'a mut Graph,
    fields: &'a [Id],
}

impl Calculus<'_> {
    fn gradient(&mut self, value: Id) -> Vec<Id> {
        let (partials, zero) = (self.graph.partials(value), self.graph.constant(0.0));
        self.fields.iter().map(|field| *partials.get(field).unwrap_or(&zero)).collect()
    }

    /// How fast `value` changes when the state moves at these rates.
    fn speed(&mut self, value: Id, rates: &[Id]) -> Id {
        let (gradient, time) = (self.gradient(value), self.graph.leaf(Leaf::Time));
        let (moving, waiting) = (self.graph.dot(&gradient, rates), self.graph.partial(value, time));
        self.graph.add(moving, waiting)
    }

    /// `base`, moved along `direction` so far that `value` would change by `-excess`.
    fn cancel(&mut self, base: &[Id], value: Id, excess: Id, direction: &[Id]) -> Option<Vec<Id>> {
        let gradient = self.gradient(value);
        let effect =
            Some(self.graph.dot(&gradient, direction)).filter(|&effect| self.graph.value(effect) != Some(0.0))?;
        let amount = self.graph.divide(excess, effect);
        let moved = base.iter().zip(direction).map(|(&base, &direction)| {
            let change = self.graph.multiply(amount, direction);
            self.graph.subtract(base, change)
        });
        Some(moved.collect())
    }
}

impl Rest {
    pub fn new(equations: &mut Equations, rates: &[Id], guard: usize) -> Option<Self> {
        let Equations { graph, fields, guards, actions, .. } = equations;
        let (value, zero) = (guards[guard].value, graph.constant(0.0));
        let mut calculus = Calculus { graph, fields };
        let normal = calculus.gradient(value);
        let (base, constraint, direction, pressure) = match guards[guard].watch {
            Watch::Floor => return None,
            Watch::Sign => {
                let [below, above] = [-1.0, 1.0].map(|side| {
                    let (leaf, side) = (calculus.graph.leaf(Leaf::Side(guard)), calculus.graph.constant(side));
                    calculus.graph.substitute(rates, leaf, side)
                });
                let jump =
                    above.iter().zip(&below).map(|(&above, &below)| calculus.graph.subtract(above, below)).collect();
                let (rising, falling) = (calculus.speed(value, &below), calculus.speed(value, &above));
                (below, value, jump, calculus.graph.multiply(rising, falling))
            }
            Watch::Event { index, .. } => {
                // A bounce sets a velocity, which moves the guard only through its speed.
                let speed = calculus.speed(value, rates);
                let is_set = |field: usize| actions[index][field] != fields[field];
                let only = |gradient: &[Id], keep: &dyn Fn(usize) -> bool| -> Vec<Id> {
                    (0..fields.len()).map(|field| if keep(field) { gradient[field] } else { zero }).collect()
                };
                let bounce = only(&calculus.gradient(speed), &|field| is_set(field) && normal[field] == zero);
                let (constraint, direction) = if bounce.iter().any(|&part| part != zero) {
                    (speed, bounce)
                } else {
                    (value, only(&normal, &is_set))
                };
                (rates.to_vec(), constraint, direction, calculus.speed(constraint, rates))
            }
        };
        let drift = calculus.speed(constraint, &base);
        let mut settle = calculus.cancel(fields, constraint, constraint, &direction)?;
        if constraint != value {
            settle = calculus.cancel(&settle, value, value, &normal)?;
        }
        let rates = calculus.cancel(&base, constraint, drift, &direction)?;
        Some(Self { rates, pressure, settle, constraints: [constraint, value] })
    }
}
