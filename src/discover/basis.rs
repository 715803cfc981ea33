//! Smooth bumps that span the possible corrections to a term, where the data are.

use super::search::Span;
use crate::formula::{Expr, Kind, Operator, extent};

/// In units of the range of each input. Narrower bumps join only where wide ones have run out.
const WIDTHS: [f64; 3] = [0.8, 0.25, 0.06];
/// A bump joins if at least this share of its squared length is new.
const NOVELTY: f64 = 1e-6;

pub struct Basis {
    /// Which of the footprint's samples stand for it.
    pub chosen: Vec<usize>,
    /// `[input][chosen sample]`
    pub points: Vec<Vec<f64>>,
    /// Of the bumps' values at the points.
    pub span: Span,
    /// Each bump's central point and width.
    bumps: Vec<(usize, f64)>,
    /// One over the range of each input, or zero if it never varies.
    scales: Vec<f64>,
}

/// The least and the greatest.
impl Basis {
    /// At most `size` bumps over a footprint, which is `[input][sample]`.
    pub fn new(footprint: &[Vec<f64>], size: usize) -> Self {
        let scale = |(low, high): (f64, f64)| if high - low > 1e-9 * high.abs() { (high - low).recip() } else { 0.0 };
        let scales: Vec<f64> = footprint.iter().map(|input| scale(extent(input.iter().copied()))).collect();
        let chosen = choose(footprint, &scales, 2 * size, size);
        let points: Vec<Vec<f64>> =
            footprint.iter().map(|input| chosen.iter().map(|&sample| input[sample]).collect()).collect();
        let (mut span, mut bumps) = (Span::default(), Vec::new());
        for width in WIDTHS {
            let bump = |centre: usize| -> Vec<f64> {
                (0..chosen.len())
                    .map(|point| 1.0 / (1.0 + distance(&points, &scales, point, centre) / (width * width)))
                    .collect()
            };
            let centres = span.push_most_novel((0..chosen.len()).map(bump).collect(), size - bumps.len(), NOVELTY);
            bumps.extend(centres.into_iter().map(|centre| (centre, width)));
        }
        Self { chosen, points, span, bumps, scales }
    }

    pub fn size(&self) -> usize {
        self.bumps.len()
    }

    /// `base` plus each bump times a parameter with the given name.
    pub fn added_to(&self, base: Expr, inputs: &[String], heights: &[String]) -> Expr {
        let binary = |operator, left, right| Expr::from(Kind::Binary(operator, Box::new(left), Box::new(right)));
        let (number, name) =
            (|value| Expr::from(Kind::Number(value)), |name: &String| Expr::from(Kind::Name(name.clone())));
        self.bumps.iter().zip(heights).fold(base, |sum, (&(centre, width), height)| {
            let denominator =
                inputs.iter().zip(&self.points).zip(&self.scales).fold(number(1.0), |sum, ((input, values), scale)| {
                    let scaled = binary(Operator::Multiply, name(input), number(scale / width));
                    let offset = binary(Operator::Subtract, scaled, number(values[centre] * scale / width));
                    binary(Operator::Add, sum, binary(Operator::Power, offset, number(2.0)))
                });
            binary(Operator::Add, sum, binary(Operator::Divide, name(height), denominator))
        })
    }
}

/// Squared, between two samples.
fn distance(inputs: &[Vec<f64>], scales: &[f64], one: usize, other: usize) -> f64 {
    inputs.iter().zip(scales).map(|(input, scale)| ((input[one] - input[other]) * scale).powi(2)).sum()
}

/// `even` samples spaced through the footprint's order, which weight it as the data do, and `spread`
/// more, each the farthest from all before it, which reach its corners.
fn choose(footprint: &[Vec<f64>], scales: &[f64], spread: usize, even: usize) -> Vec<usize> {
    let count = footprint[0].len();
    let mut gaps = vec![f64::INFINITY; count];
    let next = |index: usize| {
        let farthest = || (0..count).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0);
        let next = if index < even { index * count / even } else { farthest() };
        gaps.iter_mut().enumerate().for_each(|(sample, gap)| *gap = gap.min(distance(footprint, scales, sample, next)));
        next
    };
    (0..even + spread).map(next).collect()
}
