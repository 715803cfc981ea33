//! The directions in which a solution is differentiated.

use super::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrt {
    /// An index into the system's coefficients.
    Coefficient(usize),
    /// An index into the state at the start.
    Start(usize),
}

/// How each direction moves the time, the parameters and the weights.
#[derive(Clone, Debug, Default)]
pub struct Seeds {
    pub directions: usize,
    pub wrt: Vec<Wrt>,
    /// The scalar (0 is the time), the direction, and how far it moves.
    pub scalars: Vec<(usize, usize, f64)>,
    pub weights: Vec<WeightRun>,
}

/// Consecutive weights that consecutive directions move.
#[derive(Clone, Copy, Debug)]
pub struct WeightRun {
    pub network: usize,
    pub weight: usize,
    pub direction: usize,
    pub count: usize,
}

impl Seeds {
    pub(super) fn new(context: &Context, wrt: &[Wrt]) -> Self {
        let mut seeds = Self { directions: wrt.len(), wrt: wrt.to_vec(), ..Self::default() };
        for (direction, &wrt) in wrt.iter().enumerate() {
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
                _ => seeds.weights.push(WeightRun { network, weight, direction, count: 1 }),
            }
        }
        seeds
    }

    /// The derivative in each direction, given that by each coefficient.
    pub fn along(&self, by_coefficient: &[f64]) -> Vec<f64> {
        self.wrt
            .iter()
            .map(|wrt| if let Wrt::Coefficient(index) = *wrt { by_coefficient[index] } else { 0.0 })
            .collect()
    }

    /// The same directions, each also moving the time.
    pub fn delayed(&self, delays: &[f64]) -> Self {
        let mut seeds = self.clone();
        let moved = delays.iter().enumerate().filter(|(_, delay)| **delay != 0.0);
        seeds.scalars.extend(moved.map(|(direction, &delay)| (0, direction, delay)));
        seeds
    }
}
