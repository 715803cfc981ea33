//! The directions in which a solution is differentiated.

use super::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrt {
    /// An index into the system's coefficients.
    Coefficient(usize),
    /// An index into the state at the start.
    Start(usize),
    /// Every parameter and every starting value at once. With its error controlled, this one
    /// direction makes the steps fit for differentiating in any other.
    Everything,
}

impl Wrt {
    /// The entries that it moves in a starting state of this size.
    pub fn start_entries(self, size: usize) -> std::ops::Range<usize> {
        match self {
            Self::Coefficient(_) => 0..0,
            Self::Start(entry) => entry..entry + 1,
            Self::Everything => 0..size,
        }
    }
}

/// How each direction moves the time, the parameters and the weights.
#[derive(Clone, Debug, Default)]
pub struct Seeds {
    pub directions: usize,

    /// The scalar (0 is the time), the direction, and how far it moves.
    pub scalars: Vec<(usize, usize, f64)>,
    pub weights: Vec<WeightRun>,
}

/// Consecutive weights that consecutive directions move.
#[derive(Clone, Copy, Debug)]
pub struct WeightRun {
    pub network: usize,
    /// The first, within its network and among all coefficients.
    pub weight: usize,
    coefficient: usize,
    pub direction: usize,
    pub count: usize,
}

impl Seeds {
    pub(super) fn new(context: &Context, wrt: &[Wrt]) -> Self {
        let mut seeds = Self { directions: wrt.len(), ..Self::default() };
        for (direction, &wrt) in wrt.iter().enumerate() {
            if wrt == Wrt::Everything {
                seeds.scalars.extend((1..context.offsets.sides).map(|scalar| (scalar, direction, 1.0)));
            }
            let Wrt::Coefficient(index) = wrt else { continue };
            let Some((network, weight)) = context.weight_of(index) else {
                seeds.scalars.push((1 + index, direction, 1.0));
                continue;
            };
            match seeds.weights.last_mut() {
                Some(run)
                    if (run.network, run.weight + run.count, run.direction + run.count)
                        == (network, weight, direction) =>
                {
                    run.count += 1
                }
                _ => seeds.weights.push(WeightRun { network, weight, coefficient: index, direction, count: 1 }),
            }
        }
        seeds
    }

    /// The derivative in each direction, given that by each coefficient.
    pub fn along(&self, by_coefficient: &[f64]) -> Vec<f64> {
        let mut along = vec![0.0; self.directions];
        self.scalars.iter().for_each(|&(scalar, direction, _)| along[direction] += by_coefficient[scalar - 1]);
        for run in &self.weights {
            along[run.direction..][..run.count].copy_from_slice(&by_coefficient[run.coefficient..][..run.count]);
        }
        along
    }

    /// The same directions, each also moving the time.
    pub fn delayed(&self, delays: &[f64]) -> Self {
        let mut seeds = self.clone();
        let moved = delays.iter().enumerate().filter(|(_, delay)| **delay != 0.0);
        seeds.scalars.extend(moved.map(|(direction, &delay)| (0, direction, delay)));
        seeds
    }
}
