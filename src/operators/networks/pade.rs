//! The Padé exponential unit (Gupta, Xiao, Balan and Bogdan 2022).

use burn::tensor::activation::relu;

use crate::operators::tensor::{Dense, Grid, Pass, Plan, Planes, Spectral};

/// The degrees of the numerator and the denominator.
pub const DEGREES: [usize; 2] = [5, 6];

/// The numerator and the denominator of the [p/q] approximant of exp, lowest power first.
pub fn coefficients([p, q]: [usize; 2]) -> [Vec<f64>; 2] {
    [(p, 1.0), (q, -1.0)].map(|(degree, sign)| {
        let mut terms = vec![1.0];
        for j in 0..degree {
            terms.push(terms[j] * sign * (degree - j) as f64 / ((p + q - j) * (j + 1)) as f64);
        }
        terms
    })
}

/// numerator(𝓛) ReLU(W denominator(𝓛) x + β). The dense layer stands where the approximant has an inverse.
pub struct Pade {
    pub linear: Spectral,
    pub between: Dense,
    polynomials: [Vec<f64>; 2],
}

impl Pade {
    pub fn new(plan: &mut Plan, width: usize, modes: usize, dimensions: usize) -> Self {
        let uses = (DEGREES[0] + DEGREES[1]) as f64;
        let linear = plan.repeated(uses, |plan| Spectral::new(plan, width, modes, dimensions));
        Self { linear, between: Dense::new(plan, width, width), polynomials: coefficients(DEGREES) }
    }

    pub fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let polynomial = |terms: &[f64], x: Planes| {
            let (mut power, mut sum) = (x.clone(), x);
            for &term in &terms[1..] {
                power = self.linear.apply(pass, power, grid);
                sum = sum + power.clone() * term;
            }
            sum
        };
        let [numerator, denominator] = &self.polynomials;
        polynomial(numerator, relu(self.between.apply(pass, polynomial(denominator, input))))
    }
}
