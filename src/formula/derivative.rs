//! Symbolic derivatives of pointwise arithmetic.

use std::collections::BTreeMap;

use super::{Binary, Graph, Id, Node, Operator, Unary};

impl Graph {
    /// The nonzero partial derivatives of `root`, by each leaf, spatial operation and network
    /// output that its arithmetic uses. Jumps (comparisons, `sign`, `floor`) count as flat.
    pub fn partials(&mut self, root: Id) -> BTreeMap<Id, Id> {
        let mut waiting = BTreeMap::from([(root, self.constant(1.0))]);
        let mut partials = BTreeMap::new();
        while let Some((id, outer)) = waiting.pop_last() {
            let node = self.node(id).clone();
            if self.value(outer) == Some(0.0) || self.value(id).is_some() {
                continue;
            }
            if !node.is_pointwise() {
                partials.insert(id, outer);
                continue;
            }
            for (position, &operand) in node.operands().iter().enumerate() {
                let inner = self.slope(id, position);
                let mut product = self.multiply(outer, inner);
                if let Some(&earlier) = waiting.get(&operand) {
                    product = self.add(earlier, product);
                }
                waiting.insert(operand, product);
            }
        }
        partials
    }

    pub fn partial(&mut self, root: Id, by: Id) -> Id {
        self.partials(root).remove(&by).unwrap_or_else(|| self.constant(0.0))
    }

    /// The derivative of one operation by its operand at `position`.
    fn slope(&mut self, id: Id, position: usize) -> Id {
        match *self.node(id) {
            Node::Unary(operation, x) => self.unary_slope(operation, x, id),
            Node::Binary(operation, operands) => self.binary_slope(operation, operands, id, position),
            _ => unreachable!("only arithmetic has slopes"),
        }
    }

    fn unary_slope(&mut self, operation: Unary, x: Id, result: Id) -> Id {
        let one = self.constant(1.0);
        match operation {
            Unary::Negate => self.constant(-1.0),
            Unary::Sin => self.unary(Unary::Cos, x),
            Unary::Cos => {
                let sine = self.unary(Unary::Sin, x);
                self.negate(sine)
            }
            Unary::Tan => self.dot(&[one, result], &[one, result]),
            Unary::Atan => {
                let denominator = self.dot(&[one, x], &[one, x]);
                self.divide(one, denominator)
            }
            Unary::Exp => result,
            Unary::Log => self.divide(one, x),
            Unary::Sqrt => {
                let half = self.constant(0.5);
                self.divide(half, result)
            }
            Unary::Tanh => {
                let square = self.multiply(result, result);
                self.subtract(one, square)
            }
            Unary::Sinh => self.unary(Unary::Cosh, x),
            Unary::Cosh => self.unary(Unary::Sinh, x),
            Unary::Exprel(order) => self.unary(Unary::Exprel(order + 1), x),
            Unary::Abs => self.unary(Unary::Sign, x),
            Unary::Sign | Unary::Floor => self.constant(0.0),
        }
    }

    fn binary_slope(&mut self, operation: Binary, [a, b]: [Id; 2], result: Id, position: usize) -> Id {
        use Binary::{Infix, Max, Min};
        let one = self.constant(1.0);
        match (operation, position) {
            (Infix(Operator::Add), _) | (Infix(Operator::Subtract), 0) => one,
            (Infix(Operator::Subtract), _) => self.constant(-1.0),
            (Infix(Operator::Multiply), _) => [b, a][position],
            (Infix(Operator::Divide), 0) => self.divide(one, b),
            (Infix(Operator::Divide), _) => {
                let ratio = self.divide(result, b);
                self.negate(ratio)
            }
            (Infix(Operator::Power), 0) => {
                let exponent = self.subtract(b, one);
                let lower = self.power(a, exponent);
                self.multiply(b, lower)
            }
            (Infix(Operator::Power), _) => {
                // A negative base has whole powers, and a NaN here would spoil their other slope.
                let size = self.unary(Unary::Abs, a);
                let logarithm = self.unary(Unary::Log, size);
                self.multiply(result, logarithm)
            }
            (Infix(_), _) => self.constant(0.0),
            (Min, _) => self.binary(Infix([Operator::LessEqual, Operator::Greater][position]), a, b),
            (Max, _) => self.binary(Infix([Operator::GreaterEqual, Operator::Less][position]), a, b),
        }
    }
}
