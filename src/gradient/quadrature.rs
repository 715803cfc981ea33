//! Integrals of a vector over an interval.

use crate::formula::each;
use crate::solve::step::largest;

/// Nodes on [−1, 1], with their weights in Kronrod's seven-point rule and in Gauss's three-point one.
const RULE: [[f64; 3]; 7] = [
    [-0.9604912687080203, 0.10465622602646726, 0.0],
    [-0.7745966692414834, 0.26848808986833345, 5.0 / 9.0],
    [-0.43424374934680254, 0.40139741477596225, 0.0],
    [0.0, 0.45091653865847414, 8.0 / 9.0],
    [0.43424374934680254, 0.40139741477596225, 0.0],
    [0.7745966692414834, 0.26848808986833345, 5.0 / 9.0],
    [0.9604912687080203, 0.10465622602646726, 0.0],
];
const MAX_HALVINGS: u32 = 6;

/// Adds its value at a point, times a weight, to a sum.
pub type Integrand<'a> = &'a mut dyn FnMut(f64, f64, &mut [f64]);

pub fn gauss([start, end]: [f64; 2], integrand: Integrand, sum: &mut [f64]) {
    let half = (end - start) / 2.0;
    RULE.iter()
        .skip(1)
        .step_by(2)
        .for_each(|[node, _, weight]| integrand(start + half * (1.0 + node), half * weight, sum));
}

/// Halves the interval until the two rules agree, relative to the part or to the sum so far.
pub fn kronrod(span: [f64; 2], tolerance: f64, integrand: Integrand, sum: &mut [f64]) {
    let [mut value, mut part, mut error] = [(); 3].map(|()| vec![0.0; sum.len()]);
    let mut waiting = vec![(span, MAX_HALVINGS)];
    while let Some(([start, end], halvings)) = waiting.pop() {
        let half = (end - start) / 2.0;
        part.fill(0.0);
        error.fill(0.0);
        for [node, fine, coarse] in RULE {
            value.fill(0.0);
            integrand(start + half * (1.0 + node), half, &mut value);
            each(&mut part, [&value], |part, [value]| part + fine * value);
            each(&mut error, [&value], |error, [value]| error + (fine - coarse) * value);
        }
        if halvings > 0 && largest(&error) > tolerance * largest(&part).max(largest(sum)) {
            waiting.extend([([start, start + half], halvings - 1), ([start + half, end], halvings - 1)]);
        } else {
            each(sum, [&part], |sum, [part]| sum + part);
        }
    }
}
