//! A tree as a formula that a model can hold.

use super::{Factor, Product, Shape, Sum};
use crate::formula::{Expr, Function, Kind, Operator, rounded};

fn number(value: f64) -> Expr {
    Kind::Number(value).into()
}

fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Kind::Binary(operator, Box::new(left), Box::new(right)).into()
}

fn negate(expr: Expr) -> Expr {
    match expr.kind {
        Kind::Number(value) => number(-value),
        _ => Kind::Negate(Box::new(expr)).into(),
    }
}

/// Spells each fitted constant, in the order of [`Sum::constants`].
type Speller<'a> = &'a mut dyn FnMut(f64) -> Expr;

impl Sum {
    /// The formula in these inputs, with constants rounded to so many significant digits.
    pub fn rounded(&self, inputs: &[String], digits: usize) -> Expr {
        let mut shown = self.clone();
        shown.lead_inner_sums_with_plus();
        shown.spelled(inputs, &mut |value| number(rounded(value, digits)))
    }

    /// So that `(x - 2)` is not shown as `(-2 + x)`.
    fn lead_inner_sums_with_plus(&mut self) {
        for Factor { inner, .. } in self.0.iter_mut().flat_map(|product| &mut product.factors) {
            inner.0.sort_by_key(|product| product.coefficient < 0.0);
            inner.lead_inner_sums_with_plus();
        }
    }

    pub fn spelled(&self, inputs: &[String], constant: Speller) -> Expr {
        let mut sum: Option<Expr> = None;
        for product in &self.0 {
            let coefficient = if product.free { constant(product.coefficient) } else { number(product.coefficient) };
            let negative = matches!(coefficient.kind, Kind::Number(value) if value < 0.0);
            sum = Some(match sum {
                None => product.spelled(coefficient, inputs, constant),
                Some(sum) if negative => {
                    binary(Operator::Subtract, sum, product.spelled(negate(coefficient), inputs, constant))
                }
                Some(sum) => binary(Operator::Add, sum, product.spelled(coefficient, inputs, constant)),
            });
        }
        sum.unwrap_or_else(|| number(0.0))
    }
}

impl Product {
    fn spelled(&self, coefficient: Expr, inputs: &[String], constant: Speller) -> Expr {
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (name, &power) in inputs.iter().zip(&self.powers).filter(|(_, power)| **power != 0) {
            let input = Kind::Name(name.clone()).into();
            let raised =
                if power.abs() == 1 { input } else { binary(Operator::Power, input, number(power.abs().into())) };
            if power > 0 { &mut above } else { &mut below }.push(raised);
        }
        for factor in &self.factors {
            if factor.shape == Shape::Reciprocal { &mut below } else { &mut above }
                .push(factor.spelled(inputs, constant));
        }
        if self.free || self.coefficient.abs() != 1.0 || above.is_empty() {
            above.insert(0, coefficient);
        } else if coefficient == number(-1.0) {
            above[0] = negate(above[0].clone());
        }
        let multiplied =
            |parts: Vec<Expr>| parts.into_iter().reduce(|left, right| binary(Operator::Multiply, left, right));
        let numerator = multiplied(above).unwrap_or_else(|| number(1.0));
        match multiplied(below) {
            Some(denominator) => binary(Operator::Divide, numerator, denominator),
            None => numerator,
        }
    }
}

impl Factor {
    /// For a reciprocal, this is what the product divides by.
    fn spelled(&self, inputs: &[String], constant: Speller) -> Expr {
        let inner = self.inner.spelled(inputs, constant);
        let call = |function, inner| Expr::from(Kind::Call(function, vec![inner]));
        match self.shape {
            Shape::Bracket | Shape::Reciprocal => inner,
            Shape::Square => binary(Operator::Power, inner, number(2.0)),
            Shape::Power => binary(Operator::Power, inner, constant(self.exponent)),
            Shape::Saturation => binary(Operator::Subtract, number(1.0), call(Function::Exp, inner)),
            Shape::Sqrt => call(Function::Sqrt, inner),
            Shape::Abs => call(Function::Abs, inner),
            Shape::Exp => call(Function::Exp, inner),
            Shape::Log => call(Function::Log, inner),
            Shape::Sin => call(Function::Sin, inner),
            Shape::Cos => call(Function::Cos, inner),
            Shape::Tanh => call(Function::Tanh, inner),
        }
    }
}
