//! The L-stable ESDIRK pair of orders 4 and 3 from Kennedy and Carpenter (2003), "Additive
//! Runge-Kutta schemes for convection-diffusion-reaction equations".

use super::banded::Banded;
use super::{Attempt, Layout, Norm, Ode, Step, Stepper, Sweep, advance, pull_stages};
use crate::formula::{each, weighted_sum};
use crate::solve::System;
use crate::solve::system::{Band, Seeds};

const GAMMA: f64 = 0.25;
const NODES: [f64; 6] = [0.0, 0.5, 0.332, 0.62, 0.85, 1.0];
/// The row for each stage after the first, without its diagonal. The last stage is the solution.
const ROWS: [&[f64]; 5] = [
    &[0.25],
    &[8611.0 / 62500.0, -1743.0 / 31250.0],
    &[5012029.0 / 34652500.0, -654441.0 / 2922500.0, 174375.0 / 388108.0],
    &[15267082809.0 / 155376265600.0, -71443401.0 / 120774400.0, 730878875.0 / 902184768.0, 2285395.0 / 8070912.0],
    &[82889.0 / 524892.0, 0.0, 15625.0 / 83664.0, 69875.0 / 102672.0, -2260.0 / 8211.0],
];
const WEIGHTS: [f64; 6] = [ROWS[4][0], ROWS[4][1], ROWS[4][2], ROWS[4][3], ROWS[4][4], GAMMA];
const EMBEDDED: [f64; 6] = [
    4586570599.0 / 29645900160.0,
    0.0,
    178811875.0 / 945068544.0,
    814220225.0 / 1159782912.0,
    -3700637.0 / 11593932.0,
    61727.0 / 225920.0,
];
const MAX_ITERATIONS: usize = 8;
/// Newton's iteration stops at this share of the tolerance.
const NEWTON_SHARE: f64 = 0.05;

/// Solves with I − γh·J, where J is the Jacobian of the leading fields. Tangents have the same one.
#[derive(Clone)]
struct Newton {
    layout: Layout,
    band: Band,
    matrix: Banded,
    /// Directions that each move columns too far apart to share a row, and the Jacobian times them.
    probes: Vec<f64>,
    images: Vec<f64>,
    ordered: Vec<f64>,
}

/// Where each of a band's places lies in the first direction of `directions` tangents.
fn tangent_entries(band: &Band, cells: usize, directions: usize) -> impl Iterator<Item = usize> {
    band.order.iter().map(move |entry| entry + entry / cells * (directions - 1) * cells)
}

impl Newton {
    fn new(layout: Layout, band: Band) -> Self {
        let colours = layout.size().min(2 * band.width + 1);
        let mut probes = vec![0.0; layout.size() * colours];
        for (place, entry) in tangent_entries(&band, layout.cells, colours).enumerate() {
            probes[entry + place % colours * layout.cells] = 1.0;
        }
        Self {
            layout,
            matrix: Banded::default(),
            images: probes.clone(),
            probes,
            ordered: vec![0.0; layout.size()],
            band,
        }
    }

    /// Uses the Jacobian where the system was last linearised.
    fn factor(&mut self, system: &mut System, transposed: bool, scale: f64) {
        let (size, cells) = (self.layout.size(), self.layout.cells);
        let colours = self.probes.len() / size;
        system.push_flow(&Seeds::default(), &self.probes, &mut self.images);
        let places: Vec<_> = tangent_entries(&self.band, cells, colours).zip((0..colours).cycle()).collect();
        self.matrix.factor(size, self.band.width, |row, column| {
            let (rate, state) = if transposed { (column, row) } else { (row, column) };
            f64::from(row == column) - scale * self.images[places[rate].0 + places[state].1 * cells]
        });
    }

    /// Solves in place for the fields, and for their tangents if `vector` has them.
    fn solve(&mut self, vector: &mut [f64]) {
        let Layout { cells, directions, .. } = self.layout;
        let (fields, tangents) = vector.split_at_mut(self.layout.size());
        let mut solve = |vector: &mut [f64], entries: &[usize]| {
            self.ordered.iter_mut().zip(entries).for_each(|(to, &entry)| *to = vector[entry]);
            self.matrix.solve(&mut self.ordered);
            self.ordered.iter().zip(entries).for_each(|(from, &entry)| vector[entry] = *from);
        };
        solve(fields, &self.band.order);
        if directions > 0 && !tangents.is_empty() {
            let entries: Vec<_> = tangent_entries(&self.band, cells, directions).collect();
            (0..directions).for_each(|direction| solve(&mut tangents[direction * cells..], &entries));
        }
    }
}

#[derive(Clone)]
pub struct Implicit {
    newton: Newton,
    rates: [Vec<f64>; 6],
    /// The known part of the stage being solved.
    known: Vec<f64>,
    work: f64,
}

impl Implicit {
    pub fn new(layout: Layout, band: Band) -> Self {
        let zeros = vec![0.0; layout.length()];
        Self {
            newton: Newton::new(layout, band),
            rates: std::array::from_fn(|_| zeros.clone()),
            known: zeros,
            work: 0.0,
        }
    }

    /// Solves Y = known + γh·f(t, Y), from the guess in `step.finish`.
    fn solve_stage(&mut self, ode: &mut dyn Ode, t: f64, step: &mut Step, norm: &Norm) -> bool {
        let (scale, mut last) = (GAMMA * step.h, f64::INFINITY);
        for iteration in 0..MAX_ITERATIONS {
            self.work += 1.0 + self.solve_work();
            ode.rate(t, &step.finish, &mut step.error);
            each(&mut step.error, [&self.known, &step.finish], |rate, [known, y]| known + scale * rate - y);
            self.newton.solve(&mut step.error);
            each(&mut step.finish, [&step.error], |y, [change]| y + change);
            let change = norm.of_all(&step.error);
            let contraction = if iteration == 0 { 0.5 } else { change / last };
            if change <= NEWTON_SHARE
                || (contraction < 1.0 && change * contraction / (1.0 - contraction) <= NEWTON_SHARE)
            {
                return true;
            }
            // Tangents follow the fields one iteration behind, so the second change may still grow.
            if !change.is_finite() || (iteration > 1 && contraction >= 1.0) {
                return false;
            }
            last = change;
        }
        false
    }

    /// A rough cost of one solve, in evaluations of the rates.
    fn solve_work(&self) -> f64 {
        1.0 + self.newton.band.width as f64 / if self.newton.layout.cells == 1 { 8.0 } else { 2.0 }
    }

    /// On a stiff problem a step can be far longer than its interpolant is good for, so the
    /// interpolant's defect at the midpoint counts as an error too.
    fn interpolation_error(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &Norm) -> f64 {
        let mut middle = std::mem::take(&mut self.known);
        self.interpolate(step, 0.5, &mut middle);
        ode.rate(step.t + 0.5 * step.h, &middle, &mut step.error);
        self.known = middle;
        let (h, defect) = (step.h, &mut step.error[..norm.controlled_length()]);
        let inputs = [&step.start, &step.finish, &step.start_rate, &step.finish_rate].map(Vec::as_slice);
        each(defect, inputs, |rate, [y0, y1, f0, f1]| GAMMA * (h * (rate + 0.25 * (f0 + f1)) - 1.5 * (y1 - y0)));
        self.newton.solve(defect);
        norm.of(defect)
    }
}

impl Stepper for Implicit {
    fn error_order(&self) -> f64 {
        4.0
    }

    fn attempt(&mut self, ode: &mut dyn Ode, step: &mut Step, norm: &mut Norm) -> Attempt {
        let (scale, adjoint) = (GAMMA * step.h, ode.is_adjoint());
        ode.linearise(step.t, &step.start);
        self.newton.factor(ode.system(), adjoint, scale);
        self.work = 3.0 + 6.0 * self.solve_work();
        self.rates[0].copy_from_slice(&step.start_rate);
        for (stage, row) in (1..).zip(ROWS) {
            advance(
                &mut self.known,
                &step.start,
                step.h,
                row.iter().copied().zip(self.rates.iter().map(Vec::as_slice)),
            );
            each(&mut step.finish, [&self.known, &self.rates[stage - 1]], |_, [known, rate]| known + scale * rate);
            if stage == 1 {
                norm.weigh(&step.start, &step.finish);
            }
            if !self.solve_stage(ode, step.t + NODES[stage] * step.h, step, norm) {
                return Attempt { error: f64::INFINITY, work: self.work };
            }
            // Taken from the stage's equation, since f would magnify Newton's error by the stiffness.
            each(&mut self.rates[stage], [&step.finish, &self.known], |_, [y, known]| (y - known) / scale);
        }
        step.finish_rate.copy_from_slice(&self.rates[5]);
        norm.weigh(&step.start, &step.finish);
        let weights = WEIGHTS.iter().zip(EMBEDDED).map(|(weight, embedded)| step.h * (weight - embedded));
        let error = &mut step.error[..norm.controlled_length()];
        weighted_sum(error, 0.0, weights.zip(self.rates.iter().map(Vec::as_slice)));
        self.newton.solve(error);
        let error = norm.of(error);
        Attempt { error: error.max(self.interpolation_error(ode, step, norm)), work: self.work }
    }

    fn pull(&mut self, step: &Step, sweep: &mut Sweep, cotangent: &mut [f64]) {
        pull_stages(&ROWS, &WEIGHTS, step.h, cotangent, |stage, of_rate, out| {
            if stage == 0 {
                return sweep.pull_at(0, of_rate, out);
            }
            let row = ROWS[stage - 1].iter().copied().chain([GAMMA]);
            advance(&mut self.known, &step.start, step.h, row.zip(self.rates.iter().map(Vec::as_slice)));
            sweep.linearise(step.t + NODES[stage] * step.h, &self.known);
            self.newton.factor(sweep.system(), true, GAMMA * step.h);
            self.newton.solve(of_rate);
            sweep.pull(of_rate, out);
        });
    }
}
