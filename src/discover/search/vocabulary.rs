//! The monomials and factors that formulas are first built from.
//!
//! Inner constants are laid out relative to the range of the data, so units do not matter.

use crate::discover::tree::{Factor, Product, Shape, Sum};
use crate::formula::extent;

/// One factor at several values of its inner constants.
pub type Family = Vec<Factor>;

/// Multiples of a range that an offset may be, and rates in units of one over the range.
const OFFSETS: [f64; 11] = [0.001, 0.004, 0.012, 0.03, 0.06, 0.12, 0.25, 0.5, 1.0, 2.0, 5.0];
const RATES: [f64; 9] = [0.4, 0.9, 1.5, 2.3, 3.5, 5.5, 9.0, 15.0, 30.0];
const EXPONENTS: [f64; 9] = [-1.5, -0.5, 0.25, 0.45, 0.7, 1.3, 1.65, 2.4, 3.5];

/// Every monomial up to this degree, lowest first.
pub fn monomials(inputs: usize, degree: usize) -> Vec<Product> {
    let mut all = vec![Product::one(inputs)];
    let mut next = 0;
    while let Some(lower) = all.get(next).filter(|lower| lower.degree() < degree).cloned() {
        let last = lower.powers.iter().rposition(|&power| power > 0).unwrap_or(0);
        all.extend((last..inputs).map(|input| lower.clone().times_input(input, 1)));
        next += 1;
    }
    all
}

/// The monomials of as many whole degrees, from 1 up to this one, as fit within a count.
pub fn monomials_within(inputs: usize, degree: usize, count: usize) -> Vec<Product> {
    let sets = (2..=degree).map(|degree| monomials(inputs, degree));
    sets.take_while(|set| set.len() <= count).last().unwrap_or_else(|| monomials(inputs, 1))
}

/// An expression inside a factor, with the range that it takes.
pub struct Argument {
    sum: Sum,
    one: Product,
    low: f64,
    high: f64,
}

impl Argument {
    pub fn new(products: impl Into<Vec<Product>>, points: &[Vec<f64>]) -> Self {
        let sum = Sum(products.into());
        let values = sum.evaluate(points).values;
        let (low, high) = extent(values.iter().copied());
        Self { sum, one: Product::one(points.len()), low, high }
    }

    fn range(&self) -> f64 {
        self.high - self.low
    }

    pub fn size(&self) -> f64 {
        self.high.abs().max(self.low.abs())
    }

    pub fn plain(&self, shape: Shape) -> Factor {
        shape.of(self.sum.0.clone())
    }

    pub fn scaled(&self, rate: f64) -> Product {
        match &self.sum.0[..] {
            [only] => only.clone().fitted(rate),
            _ => self.one.clone().times(self.plain(Shape::Bracket)).fitted(rate),
        }
    }

    /// `shape(offset + argument)`, with offsets that keep the sum positive.
    pub fn shifted(&self, shape: Shape) -> Family {
        let offsets = OFFSETS.iter().map(|share| share * self.size() + (-self.low).max(0.0));
        offsets.map(|offset| shape.of(self.sum.with(self.one.clone().fitted(offset)).0)).collect()
    }

    /// `1/(offset - argument)`, which has a pole just past the data.
    fn pole_above(&self) -> Family {
        let negated = Sum(self.sum.0.iter().cloned().map(Product::negated).collect());
        let offsets = OFFSETS[3..].iter().map(|share| self.high + share * self.range());
        offsets.map(|offset| Shape::Reciprocal.of(negated.with(self.one.clone().fitted(offset)).0)).collect()
    }

    /// `shape(rate * argument)`, with rates of these signs.
    pub fn stretched(&self, shape: Shape, signs: &[f64]) -> Family {
        let rates = signs.iter().flat_map(|sign| RATES.map(|rate| sign * rate / self.range()));
        rates.map(|rate| shape.of([self.scaled(rate)])).collect()
    }

    /// Up to five periods across the range.
    fn waves(&self, shape: Shape) -> Family {
        (1..=40).map(|step| shape.of([self.scaled(0.8 * f64::from(step) / self.range())])).collect()
    }

    fn powers(&self) -> Family {
        EXPONENTS.map(|exponent| Factor { exponent, ..self.plain(Shape::Power) }).into()
    }

    /// `(offset + argument)^exponent`, falling.
    fn shifted_powers(&self) -> Family {
        let bases = self.shifted(Shape::Power).into_iter().skip(2).step_by(2);
        bases.flat_map(|base| [-0.5, -1.7].map(|exponent| Factor { exponent, ..base.clone() })).collect()
    }

    /// Places across the range, each with several widths.
    fn centres_and_widths(&self) -> impl Iterator<Item = (f64, f64)> {
        let at = move |step: i32, width: f64| (self.low + self.range() * f64::from(step) / 6.0, self.range() * width);
        (0..=6).flat_map(move |step| [0.06, 0.15, 0.35].map(|width| at(step, width)))
    }

    /// `1/(1 + exp(a + b*argument))`
    fn logistic(&self, sign: f64) -> Family {
        let step = |(centre, width): (f64, f64)| {
            let growth = Shape::Exp.of([self.one.clone().fitted(-sign * centre / width), self.scaled(sign / width)]);
            Shape::Reciprocal.of([self.one.clone(), self.one.clone().times(growth)])
        };
        self.centres_and_widths().map(step).collect()
    }

    /// `exp(a*(b + argument)^2)`
    fn bump(&self) -> Family {
        let bump = |(centre, width): (f64, f64)| {
            let distance = Shape::Square.of(self.sum.with(self.one.clone().fitted(-centre)).0);
            Shape::Exp.of([self.one.clone().times(distance).fitted(-0.5 / (width * width))])
        };
        self.centres_and_widths().map(bump).collect()
    }
}

/// Factors of one input.
pub fn families_of(input: usize, points: &[Vec<f64>]) -> Vec<Family> {
    let one = Product::one(points.len());
    let raised = |power| one.clone().times_input(input, power);
    let [x, square, cube, fourth, inverse] = [1, 2, 3, 4, -1].map(|power| Argument::new([raised(power)], points));
    let mut families = vec![
        x.pole_above(),
        x.shifted(Shape::Log),
        x.shifted(Shape::Sqrt),
        square.shifted(Shape::Sqrt),
        x.stretched(Shape::Exp, &[-1.0, 1.0]),
        square.stretched(Shape::Exp, &[-1.0]),
        x.stretched(Shape::Saturation, &[-1.0, 1.0]),
        x.stretched(Shape::Tanh, &[1.0]),
        x.waves(Shape::Sin),
        x.waves(Shape::Cos),
        x.logistic(-1.0),
        x.logistic(1.0),
        x.bump(),
        x.shifted_powers(),
        square.shifted_powers(),
    ];
    families.extend([&x, &square, &cube, &fourth].map(|argument| argument.shifted(Shape::Reciprocal)));
    families.extend([Shape::Sin, Shape::Cos].map(|shape| vec![x.plain(shape)]));
    let peaked = |root: f64| {
        let denominators = [0.3, 1.0, 3.0, 10.0].map(|sharpness| {
            [one.clone().fitted(root / sharpness), raised(1), raised(2).fitted(1.0 / (root * sharpness))]
        });
        denominators.map(|denominator| Shape::Reciprocal.of(denominator))
    };
    families.push(OFFSETS[3..9].iter().flat_map(|share| peaked(share * x.size())).collect());
    if x.low < 0.0 {
        families.push(vec![x.plain(Shape::Abs)]);
    } else {
        families.extend([Shape::Sqrt, Shape::Log].map(|shape| vec![x.plain(shape)]));
        families.push(x.powers());
        families.push(RATES.map(|rate| Shape::Exp.of([inverse.scaled(-0.5 * rate * x.high)])).into());
        // Hill's function, 1/(1 + (x/K)^n), rising or falling.
        let hill = |half: f64, exponent: f64| {
            let power = one.clone().times(Factor { exponent, ..x.plain(Shape::Power) });
            Shape::Reciprocal.of([one.clone(), power.fitted(half.powf(-exponent))])
        };
        for sign in [-1.0, 1.0] {
            let halves = [0.1, 0.2, 0.35, 0.5, 0.7].map(|share| share * x.high);
            families.push(halves.iter().flat_map(|&half| [1.5, 2.5, 5.0, 9.0].map(|n| hill(half, sign * n))).collect());
        }
    }
    families
}

/// Factors of two inputs.
pub fn families_of_pair(first: usize, second: usize, points: &[Vec<f64>]) -> Vec<Family> {
    let one = Product::one(points.len());
    let monomial = |i, j| one.clone().times_input(first, i).times_input(second, j);
    let [x, y, product] = [(1, 0), (0, 1), (1, 1)].map(|(i, j)| Argument::new([monomial(i, j)], points));
    let sum = Argument::new([monomial(1, 0), monomial(0, 1)], points);
    let difference = Argument::new([monomial(1, 0), monomial(0, 1).negated()], points);
    let radius = Argument::new([monomial(2, 0), monomial(0, 2)], points);
    let ratios = [0.03, 0.1, 0.3, 0.6, 1.0, 2.0, 4.0, 10.0, 30.0].map(|ratio| ratio * x.size() / y.size());
    let mixed = |ratio: f64| Argument::new([monomial(1, 0), y.scaled(ratio)], points);
    let mut families = vec![
        product.shifted(Shape::Reciprocal),
        product.stretched(Shape::Exp, &[-1.0, 1.0]),
        product.waves(Shape::Sin),
        product.waves(Shape::Cos),
        difference.stretched(Shape::Tanh, &[1.0]),
        difference.waves(Shape::Sin),
        radius.shifted(Shape::Reciprocal),
        radius.stretched(Shape::Exp, &[-1.0]),
        radius.powers(),
        vec![radius.plain(Shape::Sqrt)],
        ratios.map(|ratio| mixed(ratio).plain(Shape::Reciprocal)).into(),
        ratios[1..8]
            .iter()
            .flat_map(|&ratio| mixed(ratio).shifted(Shape::Reciprocal).into_iter().skip(4).step_by(2))
            .collect(),
    ];
    for argument in [sum, difference, product] {
        families.extend([Shape::Sin, Shape::Cos].map(|shape| vec![argument.plain(shape)]));
    }
    families
}
