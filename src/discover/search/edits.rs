//! The formulas that are one small change away from another.

use super::vocabulary::{Argument, monomials_within};
use crate::discover::tree::{Factor, Product, Shape, Sum};

/// Each with something removed, or with a fitted constant fixed at a natural value.
pub fn simplifications(formula: &Sum) -> Vec<Sum> {
    let mut simpler: Vec<Sum> = (0..formula.0.len()).map(|index| formula.without(index)).collect();
    simpler.extend(edit_products(formula, &simplify));
    simpler
}

/// Each with something changed or added within one product.
pub fn variations(formula: &Sum, points: &[Vec<f64>]) -> Vec<Sum> {
    let mut varied = edit_products(formula, &|product| vary(product, points));
    for (index, product) in formula.0.iter().enumerate() {
        varied.extend(extend(product, points).into_iter().map(|longer| formula.without(index).with(longer)));
    }
    varied
}

/// Applies an edit to each product in turn, at any depth.
fn edit_products(sum: &Sum, edit: &dyn Fn(&Product) -> Vec<Product>) -> Vec<Sum> {
    let mut edited = Vec::new();
    for (index, product) in sum.0.iter().enumerate() {
        let within = edit_factors(product, |factor| {
            edit_products(&factor.inner, edit).into_iter().map(|inner| Factor { inner, ..*factor }).collect()
        });
        edited.extend(edit(product).into_iter().chain(within).map(|product| sum.without(index).with(product)));
    }
    edited
}

fn edit_factors(product: &Product, edit: impl Fn(&Factor) -> Vec<Factor>) -> Vec<Product> {
    let edits = product.factors.iter().enumerate();
    edits
        .flat_map(|(index, factor)| {
            edit(factor).into_iter().map(move |factor| without_factor(product, index).times(factor))
        })
        .collect()
}

fn without_factor(product: &Product, index: usize) -> Product {
    let mut rest = product.clone();
    rest.factors.remove(index);
    rest
}

fn simplify(product: &Product) -> Vec<Product> {
    let mut simpler = edit_factors(product, |factor| {
        let terms = 0..factor.inner.0.len();
        let mut simpler: Vec<Factor> =
            terms.map(|term| Factor { inner: factor.inner.without(term), ..*factor }).collect();
        // Angles have a natural unit, so a rate near 1, 2 or 3 may well be whole.
        for (term, rate) in factor.inner.0.iter().enumerate() {
            let whole = rate.coefficient.round();
            let is_near = rate.free
                && !rate.is_number()
                && (1.0..=3.0).contains(&whole.abs())
                && (rate.coefficient - whole).abs() < 0.3;
            if matches!(factor.shape, Shape::Sin | Shape::Cos) && is_near {
                let fixed = Product { coefficient: whole, free: false, ..rate.clone() };
                simpler.push(factor.shape.of(factor.inner.without(term).with(fixed).0));
            }
        }
        if factor.shape == Shape::Power {
            simpler.extend(
                [Shape::Sqrt, Shape::Reciprocal, Shape::Square].map(|shape| Factor { shape, ..factor.clone() }),
            );
        }
        // Over a short stretch, any of these is a straight line.
        if matches!(factor.shape, Shape::Sin | Shape::Tanh | Shape::Saturation) {
            simpler.push(Factor { shape: Shape::Bracket, ..factor.clone() });
        }
        simpler
    });
    for (index, factor) in product.factors.iter().enumerate() {
        simpler.push(without_factor(product, index));
        if let (Shape::Power, [base]) = (factor.shape, &factor.inner.0[..])
            && base.degree() == 1
        {
            let mut whole = without_factor(product, index);
            whole
                .powers
                .iter_mut()
                .zip(&base.powers)
                .for_each(|(power, base)| *power += base * factor.exponent.round() as i8);
            simpler.push(whole);
        }
    }
    simpler
}

fn vary(product: &Product, points: &[Vec<f64>]) -> Vec<Product> {
    let one = Product::one(points.len());
    let mut varied = edit_factors(product, |factor| {
        let mut varied: Vec<Factor> =
            relatives(factor.shape).iter().map(|&shape| Factor { shape, ..factor.clone() }).collect();
        for monomial in monomials_within(points.len(), 2, 10) {
            let is_there = factor.inner.0.iter().any(|term| term.powers == monomial.powers && term.factors.is_empty());
            if !is_there {
                varied.push(Factor { inner: factor.inner.with(monomial.fitted(0.0)), ..*factor });
            }
        }
        for (shape, exponent) in [(Shape::Sqrt, 0.5), (Shape::Reciprocal, -1.0)] {
            varied.extend((factor.shape == shape).then(|| Factor { shape: Shape::Power, exponent, ..factor.clone() }));
        }
        varied
    });
    if !product.free {
        varied.push(product.clone().fitted(product.coefficient));
    }
    for (input, &power) in product.powers.iter().enumerate() {
        varied.extend([1, -1].map(|step| product.clone().times_input(input, step)));
        if power != 0 {
            let base = Shape::Power.of([one.clone().times_input(input, 1)]);
            varied.push(product.clone().times_input(input, -power).times(Factor { exponent: power.into(), ..base }));
        }
    }
    varied
}

/// Shapes that data on a short range confuse with this one.
fn relatives(shape: Shape) -> &'static [Shape] {
    match shape {
        Shape::Sin => &[Shape::Tanh, Shape::Cos],
        Shape::Cos | Shape::Tanh => &[Shape::Sin],
        Shape::Exp => &[Shape::Saturation],
        Shape::Saturation => &[Shape::Exp],
        Shape::Bracket => &[Shape::Square, Shape::Sqrt],
        Shape::Sqrt => &[Shape::Log, Shape::Bracket],
        Shape::Log => &[Shape::Sqrt],
        Shape::Square | Shape::Power | Shape::Abs | Shape::Reciprocal => &[],
    }
}

/// The product times one more factor, which starts out nearly flat or takes an input's place.
fn extend(product: &Product, points: &[Vec<f64>]) -> Vec<Product> {
    let one = Product::one(points.len());
    let has = |shape| product.factors.iter().any(|factor| factor.shape == shape);
    let mut longer = Vec::new();
    for input in (0..points.len()).filter(|_| product.factors.len() < 2) {
        for power in [1, 2] {
            let monomial = one.clone().times_input(input, power);
            let argument = Argument::new([monomial], points);
            let flat = |shape: Shape| shape.of([one.clone(), argument.scaled(0.0)]);
            longer.push(product.clone().times(flat(Shape::Reciprocal)));
            if !has(Shape::Exp) {
                longer.push(product.clone().times(Shape::Exp.of([argument.scaled(0.0)])));
            }
            if !product.factors.is_empty() {
                longer.push(product.clone().times(flat(Shape::Bracket)));
            }
            if power == 1 {
                let gentle = argument.scaled(1.0 / argument.size());
                longer.push(product.clone().times(Shape::Cos.of([gentle.clone()])));
                if product.powers[input] > 0 {
                    let lowered = product.clone().times_input(input, -1);
                    longer.extend(
                        [Shape::Sin, Shape::Tanh].map(|shape| lowered.clone().times(shape.of([gentle.clone()]))),
                    );
                    longer.push(lowered.times(Shape::Saturation.of([gentle.negated()])));
                }
            }
        }
    }
    longer
}
