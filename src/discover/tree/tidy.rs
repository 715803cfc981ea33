//! Brings a tree to its one spelling after an edit or a fit.

use std::f64::consts::FRAC_PI_2;

use super::{Factor, Product, Shape, Sum};

impl Sum {
    /// Orders the parts, and removes those that say nothing. Outer coefficients may need a refit.
    pub fn tidied(mut self) -> Self {
        self.0.iter_mut().for_each(Product::tidy);
        self.0.sort_by_cached_key(Product::key);
        self.0.dedup_by(|later, earlier| {
            let alike = later.powers == earlier.powers && later.factors == earlier.factors;
            if alike {
                earlier.coefficient += later.coefficient;
                earlier.free = true;
            }
            alike
        });
        self
    }

    /// With every outer coefficient fitted, and a bracket multiplied out unless another factor shares it.
    pub fn opened(self) -> Self {
        let open = |product: Product| match &product.factors[..] {
            [Factor { shape: Shape::Bracket, inner, .. }] => {
                let times = |part: &Product| {
                    let mut term = Product { factors: Vec::new(), ..product.clone() };
                    term.absorb(part, 1);
                    term.fitted(product.coefficient * part.coefficient)
                };
                inner.0.iter().map(times).collect()
            }
            _ => vec![Product { free: true, ..product }],
        };
        Self(self.0.into_iter().flat_map(open).collect())
    }

    fn is_flat(&self) -> bool {
        self.0.iter().all(|product| product.factors.is_empty())
    }

    fn scale(&mut self, by: f64) {
        self.0.iter_mut().for_each(|product| product.coefficient *= by);
    }
}

impl Product {
    fn tidy(&mut self) {
        for mut factor in std::mem::take(&mut self.factors) {
            self.take_common_powers(&mut factor);
            factor.inner = factor.inner.tidied();
            if factor.inner.0.iter().all(Self::is_number) {
                continue;
            }
            if self.free {
                self.coefficient *= factor.normalise();
            }
            match (&factor.inner.0[..], factor.shape) {
                ([only], Shape::Bracket) => self.absorb(only, 1),
                ([only], Shape::Square) if only.factors.is_empty() => self.absorb(only, 2),
                ([only], Shape::Reciprocal) if only.factors.is_empty() => self.absorb(only, -1),
                _ => self.factors.push(factor),
            }
        }
        self.factors.sort_by_cached_key(|factor| (factor.shape, factor.inner.key()));
    }

    /// Turns `1/(K + 1/x)` into `x/(K*x + 1)`.
    fn take_common_powers(&mut self, factor: &mut Factor) {
        let times = match factor.shape {
            Shape::Bracket => 1,
            Shape::Reciprocal => -1,
            _ => return,
        };
        for (input, power) in self.powers.iter_mut().enumerate() {
            let common = factor.inner.0.iter().map(|product| product.powers[input]).min().unwrap_or(0);
            factor.inner.0.iter_mut().for_each(|product| product.powers[input] -= common);
            *power += times * common;
        }
    }

    fn absorb(&mut self, other: &Self, times: i8) {
        self.powers.iter_mut().zip(&other.powers).for_each(|(power, other)| *power += times * other);
        self.factors.extend(other.factors.iter().cloned());
    }
}

impl Factor {
    /// Takes out a scale or a sign that the product's coefficient can carry, and returns it.
    fn normalise(&mut self) -> f64 {
        let is_variable = |product: &Product| !product.is_number() && product.coefficient != 0.0;
        let Some(leading) = self.inner.0.iter().position(is_variable) else { return 1.0 };
        let coefficient = self.inner.0[leading].coefficient;
        let degree = match self.shape {
            Shape::Abs if self.inner.0.len() == 1 => {
                (self.inner.0[0].coefficient, self.inner.0[0].free) = (1.0, false);
                return coefficient.abs();
            }
            Shape::Sin | Shape::Tanh | Shape::Cos => {
                self.inner.scale(coefficient.signum());
                let sign = if self.shape == Shape::Cos { 1.0 } else { coefficient.signum() };
                return sign * self.reduce_phase();
            }
            Shape::Exp | Shape::Saturation | Shape::Log => return 1.0,
            Shape::Bracket | Shape::Abs => 1.0,
            Shape::Square => 2.0,
            Shape::Sqrt => 0.5,
            Shape::Power => self.exponent,
            Shape::Reciprocal => -1.0,
        };
        // One coefficient is redundant. It is that of an input, as in x/(K + x), unless the sum is nested.
        let fixed: Vec<&Product> = self.inner.0.iter().filter(|product| !product.free).collect();
        let is_movable = matches!(fixed[..], [only] if only.is_number()) && self.inner.is_flat();
        if !fixed.is_empty() && !is_movable {
            return 1.0;
        }
        self.inner.scale(1.0 / coefficient.abs());
        self.inner.0.iter_mut().for_each(|product| product.free = true);
        self.inner.0[leading].coefficient = coefficient.signum();
        self.inner.0[leading].free = false;
        coefficient.abs().powf(degree)
    }

    /// Takes whole quarter turns out of a wave's phase, and returns the sign that this leaves.
    fn reduce_phase(&mut self) -> f64 {
        let phase = self.inner.0.iter_mut().find(|product| product.free && product.is_number());
        let Some(phase) = phase.filter(|_| self.shape != Shape::Tanh) else { return 1.0 };
        let quarters = (phase.coefficient / FRAC_PI_2).round();
        phase.coefficient -= quarters * FRAC_PI_2;
        let quarters = (quarters + f64::from(self.shape == Shape::Cos)).rem_euclid(4.0);
        self.shape = if quarters % 2.0 == 0.0 { Shape::Sin } else { Shape::Cos };
        if quarters < 2.0 { 1.0 } else { -1.0 }
    }
}
