//! Formulas in the form that the search edits: sums of products, whose factors hold sums in turn.
//!
//! Any expression tree can be written this way, and most of its respellings (`a*b` and `b*a`,
//! `a*(b*c)`) become one tree, so that the search does not visit them all.

mod evaluate;
mod print;
mod tidy;

/// What each part adds to a formula's complexity.
const CONSTANT_COST: usize = 6;
const ODDITY_COST: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum(pub Vec<Product>);

/// `coefficient * x^i * y^j * factor * …`
#[derive(Clone, Debug, PartialEq)]
pub struct Product {
    pub coefficient: f64,
    /// Whether the coefficient is fitted. If not, it is a small whole number.
    pub free: bool,
    /// A whole power for each input.
    pub powers: Vec<i8>,
    pub factors: Vec<Factor>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub shape: Shape,
    pub inner: Sum,
    /// Fitted if the shape is a power, and otherwise unused.
    pub exponent: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Bracket,
    Square,
    Power,
    Sqrt,
    Abs,
    Exp,
    /// `1 - exp(…)`
    Saturation,
    Log,
    Sin,
    Cos,
    Tanh,
    Reciprocal,
}

/// A formula without the values of its constants. Keys order simple formulas first.
pub type Key = Vec<i16>;

/// Each step up to a cube costs 2, and later ones more. Dividing costs 2 as well.
fn power_cost(power: i8) -> usize {
    let size = usize::from(power.unsigned_abs());
    2 * size + size.saturating_sub(3) + if power < 0 { 2 } else { 0 }
}

impl Shape {
    /// Roughly, how surprising it is in a law of nature.
    fn cost(self) -> usize {
        match self {
            Self::Bracket => 1,
            Self::Square | Self::Reciprocal => 2,
            Self::Exp | Self::Sin | Self::Cos | Self::Sqrt | Self::Abs => 3,
            Self::Log => 4,
            Self::Saturation | Self::Tanh => 5,
            Self::Power => 3 + CONSTANT_COST,
        }
    }

    pub fn of(self, inner: impl Into<Vec<Product>>) -> Factor {
        Factor { shape: self, inner: Sum(inner.into()), exponent: 1.0 }
    }
}

impl Product {
    /// The number 1, in a formula of so many inputs.
    pub fn one(inputs: usize) -> Self {
        Self { coefficient: 1.0, free: false, powers: vec![0; inputs], factors: Vec::new() }
    }

    pub fn times_input(mut self, input: usize, power: i8) -> Self {
        self.powers[input] += power;
        self
    }

    pub fn times(mut self, factor: Factor) -> Self {
        self.factors.push(factor);
        self
    }

    /// With a fitted coefficient, which starts at this value.
    pub fn fitted(self, coefficient: f64) -> Self {
        Self { coefficient, free: true, ..self }
    }

    pub fn negated(self) -> Self {
        Self { coefficient: -self.coefficient, ..self }
    }

    pub fn degree(&self) -> usize {
        self.powers.iter().map(|power| usize::from(power.unsigned_abs())).sum()
    }

    pub fn is_number(&self) -> bool {
        self.degree() == 0 && self.factors.is_empty()
    }

    pub fn complexity(&self) -> usize {
        let coefficient =
            if self.free { CONSTANT_COST } else { usize::from(self.coefficient.abs() != 1.0) * CONSTANT_COST / 2 };
        let powers: usize = self.powers.iter().map(|&power| power_cost(power)).sum();
        coefficient + powers + self.factors.iter().map(Factor::complexity).sum::<usize>()
    }

    /// The fitted constants within its factors, which the formula depends on nonlinearly.
    pub fn inner_constants(&mut self) -> Vec<&mut f64> {
        self.factors.iter_mut().flat_map(Factor::constants_mut).collect()
    }

    pub fn key(&self) -> Key {
        let mut key = vec![self.factors.len() as i16, self.degree() as i16];
        key.extend(self.powers.iter().map(|&power| -i16::from(power)));
        for factor in &self.factors {
            key.push(factor.shape as i16);
            key.extend(factor.inner.key());
        }
        key.push(if self.free { 0 } else { self.coefficient as i16 });
        key
    }
}

impl Factor {
    /// Laws seldom have a pole or a wave of a product, and noise often asks for them. A fitted
    /// frequency costs more than other constants, since it has so many tries at the data.
    fn complexity(&self) -> usize {
        let has_sign = |sign: f64| self.inner.0.iter().any(|product| sign * product.coefficient > 0.0);
        let has_pole = self.shape == Shape::Reciprocal && has_sign(1.0) && has_sign(-1.0);
        let oddity = |part: &Product| {
            usize::from(part.free && !part.is_number()) * 2 + usize::from(part.degree() > 1) * ODDITY_COST
        };
        let waves =
            if matches!(self.shape, Shape::Sin | Shape::Cos) { self.inner.0.iter().map(oddity).sum() } else { 0 };
        self.shape.cost() + self.inner.complexity() + usize::from(has_pole) * ODDITY_COST + waves
    }

    fn constants_mut(&mut self) -> Vec<&mut f64> {
        let mut constants = self.inner.constants_mut();
        constants.extend((self.shape == Shape::Power).then_some(&mut self.exponent));
        constants
    }
}

impl Sum {
    pub fn complexity(&self) -> usize {
        self.0.iter().map(Product::complexity).sum()
    }

    /// Every fitted constant: for each product its coefficient, then those within its factors.
    pub fn constants_mut(&mut self) -> Vec<&mut f64> {
        let mut constants = Vec::new();
        for product in &mut self.0 {
            constants.extend(product.free.then_some(&mut product.coefficient));
            constants.extend(product.factors.iter_mut().flat_map(Factor::constants_mut));
        }
        constants
    }

    pub fn constants(&self) -> Vec<f64> {
        self.clone().constants_mut().into_iter().map(|value| *value).collect()
    }

    pub fn is_polynomial(&self) -> bool {
        self.0.iter().all(|product| product.factors.is_empty() && product.powers.iter().all(|&power| power >= 0))
    }

    pub fn key(&self) -> Key {
        std::iter::once(self.0.len() as i16).chain(self.0.iter().flat_map(Product::key)).collect()
    }

    pub fn with(&self, product: Product) -> Self {
        Self(self.0.iter().cloned().chain([product]).collect())
    }

    pub fn without(&self, index: usize) -> Self {
        let mut rest = self.clone();
        rest.0.remove(index);
        rest
    }
}
