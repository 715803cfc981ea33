//! A tree's values at sample points, with their slopes in its constants.
//!
//! The search tries thousands of trees a second on about a hundred points each, so compiling each
//! to a [`crate::formula::Program`] would cost more than it saves.

use super::{Factor, Product, Shape, Sum};
use crate::formula::add_scaled;

/// A steeper power is an exponential in disguise.
const MAX_EXPONENT: f64 = 12.0;

/// Values at the points, and their derivatives by each fitted constant.
pub struct Jet {
    pub values: Vec<f64>,
    /// `[constant][point]`
    pub slopes: Vec<Vec<f64>>,
}

fn multiply(values: &mut [f64], by: &[f64]) {
    values.iter_mut().zip(by).for_each(|(value, by)| *value *= by);
}

impl Sum {
    /// `points` is `[input][point]`. Where the formula is undefined its values are not finite.
    pub fn evaluate(&self, points: &[Vec<f64>]) -> Jet {
        let mut sum = Jet { values: vec![0.0; points[0].len()], slopes: Vec::new() };
        for product in &self.0 {
            let Jet { values, slopes } = product.evaluate_bare(points);
            add_scaled(product.coefficient, &values, &mut sum.values);
            sum.slopes.extend(product.free.then_some(values));
            for mut slope in slopes {
                slope.iter_mut().for_each(|value| *value *= product.coefficient);
                sum.slopes.push(slope);
            }
        }
        sum
    }
}

impl Product {
    /// The product without its coefficient.
    pub fn evaluate_bare(&self, points: &[Vec<f64>]) -> Jet {
        let mut product = Jet { values: vec![1.0; points[0].len()], slopes: Vec::new() };
        for (input, &power) in points.iter().zip(&self.powers) {
            for _ in 0..power {
                multiply(&mut product.values, input);
            }
            for _ in power..0 {
                multiply(&mut product.values, &reciprocal(input));
            }
        }
        for factor in &self.factors {
            let Jet { values, mut slopes } = factor.evaluate(points);
            product.slopes.iter_mut().for_each(|slope| multiply(slope, &values));
            slopes.iter_mut().for_each(|slope| multiply(slope, &product.values));
            product.slopes.extend(slopes);
            multiply(&mut product.values, &values);
        }
        product
    }
}

/// Undefined throughout if the sign changes, since a pole then lies between the points.
fn reciprocal(values: &[f64]) -> Vec<f64> {
    let one_sign = values.iter().all(|&value| value * values[0] > 0.0);
    let numerator = if one_sign { 1.0 } else { f64::NAN };
    values.iter().map(|value| numerator / value).collect()
}

impl Factor {
    pub fn evaluate(&self, points: &[Vec<f64>]) -> Jet {
        let Jet { values: inner, mut slopes } = self.inner.evaluate(points);
        let each = |function: &dyn Fn(f64) -> f64| inner.iter().map(|&value| function(value)).collect::<Vec<_>>();
        let values = match self.shape {
            Shape::Bracket => inner.clone(),
            Shape::Square => each(&|z| z * z),
            Shape::Power => {
                each(&|z| if z < 0.0 || self.exponent.abs() > MAX_EXPONENT { f64::NAN } else { z.powf(self.exponent) })
            }
            Shape::Sqrt => each(&f64::sqrt),
            Shape::Abs => each(&f64::abs),
            Shape::Exp => each(&f64::exp),
            Shape::Saturation => each(&|z| 1.0 - z.exp()),
            Shape::Log => each(&f64::ln),
            Shape::Sin => each(&f64::sin),
            Shape::Cos => each(&f64::cos),
            Shape::Tanh => each(&f64::tanh),
            Shape::Reciprocal => reciprocal(&inner),
        };
        let pairs = || inner.iter().zip(&values);
        if !slopes.is_empty() {
            let steepness: Vec<f64> = pairs().map(|(&z, &value)| self.steepness(z, value)).collect();
            slopes.iter_mut().for_each(|slope| multiply(slope, &steepness));
        }
        if self.shape == Shape::Power {
            slopes.push(pairs().map(|(&z, value)| if z > 0.0 { value * z.ln() } else { 0.0 }).collect());
        }
        Jet { values, slopes }
    }

    /// The derivative of the shape at `z`, where it has this value.
    fn steepness(&self, z: f64, value: f64) -> f64 {
        match self.shape {
            Shape::Bracket => 1.0,
            Shape::Square => 2.0 * z,
            Shape::Power | Shape::Sqrt if z == 0.0 => 0.0,
            Shape::Power => self.exponent * value / z,
            Shape::Sqrt => 0.5 / value,
            Shape::Abs => z.signum(),
            Shape::Exp => value,
            Shape::Saturation => value - 1.0,
            Shape::Log => 1.0 / z,
            Shape::Sin => z.cos(),
            Shape::Cos => -z.sin(),
            Shape::Tanh => 1.0 - value * value,
            Shape::Reciprocal => -value * value,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::evaluate;

    /// Values agree with the printed formula's, and slopes with finite differences.
    #[test]
    fn every_shape_evaluates_as_it_prints() {
        use Shape::{Abs, Bracket, Cos, Exp, Log, Power, Reciprocal, Saturation, Sin, Sqrt, Square, Tanh};
        let (names, points) = (["x", "y"].map(String::from), [vec![0.3, 1.2], vec![0.8, 2.0]]);
        let printed =
            |formula: &Sum| evaluate(&formula.rounded(&names, 17), &[("x", &points[0]), ("y", &points[1])]).unwrap();
        let one = Product::one(2);
        for shape in [Bracket, Square, Power, Sqrt, Abs, Exp, Saturation, Log, Sin, Cos, Tanh, Reciprocal] {
            let factor = Factor {
                exponent: 1.7,
                ..shape.of([one.clone().fitted(2.0), one.clone().times_input(0, 2).fitted(-0.6)])
            };
            let product = one
                .clone()
                .times_input(1, -2)
                .times(factor)
                .times(Shape::Sin.of([one.clone().times_input(1, 1).fitted(-0.9)]));
            let formula = Sum(vec![one.clone().fitted(0.5), product.fitted(-1.3)]);
            let (jet, values) = (formula.evaluate(&points), printed(&formula));
            let is_near = |a: &[f64], b: &[f64], within: f64| a.iter().zip(b).all(|(a, b)| (a - b).abs() < within);
            assert!(is_near(&jet.values, &values, 1e-10), "{shape:?}");
            assert!(is_near(&printed(&formula.clone().tidied()), &values, 1e-10), "{shape:?}");
            assert_eq!(jet.slopes.len(), formula.constants().len());
            for (index, slope) in jet.slopes.iter().enumerate() {
                let mut moved = formula.clone();
                *moved.constants_mut()[index] += 1e-6;
                let difference: Vec<f64> = printed(&moved).iter().zip(&values).map(|(a, b)| (a - b) / 1e-6).collect();
                assert!(is_near(slope, &difference, 1e-3), "{shape:?}, constant {index}");
            }
        }
    }
}
