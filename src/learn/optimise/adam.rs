//! Adam (Kingma and Ba 2015), which here steps back from weights that cannot be solved.

use super::{Minimiser, Objective, Progress, Slope, moved};
use crate::solve::SolveError;

const MOMENTUM: f64 = 0.9;
const MEMORY: f64 = 0.999;
const RETREATS: usize = 8;

pub struct Adam {
    rate: f64,
    steps: i32,
    /// The running means of each slope and of its square.
    moments: Vec<(f64, f64)>,
    here: Option<Slope>,
}

impl Adam {
    pub fn new(rate: f64) -> Self {
        Self { rate, steps: 0, moments: Vec::new(), here: None }
    }

    fn direction(&mut self, gradient: &[f64]) -> Vec<f64> {
        self.steps += 1;
        self.moments.resize(gradient.len(), (0.0, 0.0));
        let (first_bias, second_bias) = (1.0 - MOMENTUM.powi(self.steps), 1.0 - MEMORY.powi(self.steps));
        let component = |((mean, square), slope): (&mut (f64, f64), &f64)| {
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - MEMORY) * (slope * slope - *square);
            -(*mean / first_bias) / ((*square / second_bias).sqrt() + 1e-8)
        };
        self.moments.iter_mut().zip(gradient).map(component).collect()
    }
}

impl Minimiser for Adam {
    fn iterate(
        &mut self,
        objective: &mut dyn Objective,
        unknowns: &mut Vec<f64>,
    ) -> Result<Option<Progress>, SolveError> {
        let here = self.here.take().map_or_else(|| Slope::at(objective, unknowns), Ok)?;
        let direction = self.direction(&here.gradient);
        let mut retreats = 0;
        loop {
            let trial = moved(unknowns, self.rate / 4_f64.powi(retreats as i32), &direction);
            match Slope::at(objective, &trial) {
                Ok(there) => {
                    let progress = here.progress_to(&there);
                    (*unknowns, self.here) = (trial, Some(there));
                    return Ok(Some(progress));
                }
                Err(failure) if retreats == RETREATS => return Err(failure),
                Err(_) => retreats += 1,
            }
        }
    }
}
