//! Thousands of ready-made products, and which of them would best extend a formula.

use super::span::INDEPENDENT;
use super::target::{Fitted, Target};
use super::vocabulary::{Family, families_of, families_of_pair, monomials_within};
use crate::discover::tree::{Product, Shape};
use crate::formula::dot;

/// With more inputs than this, factors of two inputs are left for edits to find.
const MAX_PAIRED_INPUTS: usize = 5;

/// One structure, at each tried value of its inner constants.
struct Entry {
    complexity: usize,
    products: Vec<Product>,
    /// Each product's averages, scaled to length 1.
    columns: Vec<Vec<f64>>,
}

pub struct Library(Vec<Entry>);

/// A product to add to a formula, and the misfit expected then.
pub struct Addition<'a> {
    pub product: &'a Product,
    pub misfit: f64,
    pub complexity: usize,
}

impl Library {
    pub fn new(target: &Target) -> Self {
        let points = &target.points;
        let inputs = points.len();
        let mut library = Self(Vec::new());
        let multipliers = monomials_within(inputs, 2, 21);
        let mut plain = monomials_within(inputs, 5, 130);
        for input in 0..inputs {
            let without = multipliers.iter().filter(|multiplier| multiplier.powers[input] == 0);
            plain.extend(
                without.flat_map(|multiplier| [-1, -2, -3].map(|power| multiplier.clone().times_input(input, power))),
            );
        }
        for product in plain {
            let values = product.evaluate_bare(points).values;
            library.push(target, [(product, values)].into_iter());
        }
        for input in 0..inputs {
            for family in families_of(input, points) {
                library.push_family(target, &family, &multipliers);
            }
            for earlier in (0..input).filter(|_| inputs <= MAX_PAIRED_INPUTS) {
                for family in families_of_pair(earlier, input, points) {
                    library.push_family(target, &family, &multipliers);
                }
            }
        }
        library
    }

    fn push_family(&mut self, target: &Target, family: &Family, multipliers: &[Product]) {
        let values: Vec<_> = family.iter().map(|factor| factor.evaluate(&target.points).values).collect();
        let mut multipliers = multipliers.to_vec();
        // A saturating ratio repeats its denominator's monomial above the line: y*x^3/(K + x^3).
        if family[0].shape == Shape::Reciprocal && family[0].inner.0[0].degree() > 1 {
            let repeated = family[0].inner.0[0].clone();
            let with_input = (0..repeated.powers.len()).map(|input| repeated.clone().times_input(input, 1));
            let higher: Vec<_> =
                with_input.chain([repeated.clone()]).filter(|higher| !multipliers.contains(higher)).collect();
            multipliers.extend(higher);
        }
        for multiplier in multipliers {
            let scale = multiplier.evaluate_bare(&target.points).values;
            let products = family.iter().zip(&values).map(|(factor, values)| {
                (multiplier.clone().times(factor.clone()), values.iter().zip(&scale).map(|(a, b)| a * b).collect())
            });
            self.push(target, products);
        }
    }

    fn push(&mut self, target: &Target, variants: impl Iterator<Item = (Product, Vec<f64>)>) {
        let unit_column = |(product, values): (Product, Vec<f64>)| {
            let column = target.averages_of(&values);
            let length = dot(&column, &column).sqrt();
            length.is_normal().then(|| (product.fitted(0.0), column.iter().map(|value| value / length).collect()))
        };
        let (products, columns): (Vec<Product>, _) = variants.filter_map(unit_column).unzip();
        if let Some(complexity) = products.first().map(Product::complexity) {
            self.0.push(Entry { complexity, products, columns });
        }
    }

    /// For each structure its best variant, allowing for small changes of all the formula's constants.
    pub fn additions(&self, target: &Target, mut parent: Fitted) -> Vec<Addition<'_>> {
        for column in target.inner_columns(&parent) {
            parent.span.push(column);
        }
        let Fitted { span, mut remainder, .. } = parent;
        span.remove_from(&mut remainder);
        let misfit = dot(&remainder, &remainder);
        let gain = |column: &Vec<f64>| {
            let new = 1.0 - span.directions.iter().map(|direction| dot(direction, column).powi(2)).sum::<f64>();
            if new > 100.0 * INDEPENDENT { dot(column, &remainder).powi(2) / new } else { 0.0 }
        };
        let best_variant = |entry: &'_ Entry| {
            let (index, gain) = entry.columns.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
            (gain > 0.0).then_some((index, (misfit - gain).max(0.0)))
        };
        let additions = self.0.iter().filter_map(|entry| {
            let (index, misfit) = best_variant(entry)?;
            Some(Addition { product: &entry.products[index], misfit, complexity: entry.complexity })
        });
        additions.collect()
    }
}
