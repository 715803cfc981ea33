//! Linear stability of a field's uniform steady state (Turing 1952), from the model's own Jacobian.

use std::f64::consts::PI;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::space::Complex;
use super::step::largest;
use super::{Options, Solver, System};
use crate::formula::Spatial;
use crate::model::Model;

/// How many wavenumbers are searched for a peak of growth.
const WAVES: u32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Regime {
    Steady,
    /// The uniform state itself is unstable.
    Oscillating,
    /// Diffusion makes a standing wave of some length grow.
    Turing,
    Mixed,
}

/// The model on one cell of endless space, at its start time, with fixed fields averaged.
pub struct Stability {
    system: System,
    /// The last steady state found, then the places to look for one.
    guesses: [Vec<f64>; 3],
    /// From waves far longer than the domain to far shorter than a cell.
    wavenumbers: [f64; 2],
}

impl Stability {
    /// None for a model without space, or one that cannot start.
    pub fn new(model: &Model) -> Option<Self> {
        let mut endless = model.clone();
        let space = endless.space.as_mut()?;
        space.walls.fill(None);
        let wavenumbers = [0.01 * PI / space.size[0], 10.0 * PI / space.spacing(0)];
        let mut solver = Solver::new(System::coarsened(&endless, &[1, 1]).ok()?, Options::default());
        solver.start().ok()?;
        let (start, mut ones) = (solver.state().to_vec(), solver.state().to_vec());
        ones[..model.states.len()].fill(1.0);
        Some(Self { system: solver.system().clone(), guesses: [start.clone(), start, ones], wavenumbers })
    }

    pub fn set_parameter(&mut self, index: usize, value: f64) {
        self.system.set_coefficient(index, value);
    }

    /// Finds the uniform steady state by Newton's method. `growth_rate` is then about that state.
    pub fn steady_state(&mut self) -> Option<Vec<f64>> {
        self.guesses[0] = self.guesses.clone().into_iter().find_map(|guess| self.newton(guess))?;
        Some(self.guesses[0][..self.system.states()].to_vec())
    }

    fn newton(&mut self, mut state: Vec<f64>) -> Option<Vec<f64>> {
        let (count, mut rates) = (self.system.states(), vec![0.0; state.len()]);
        for _ in 0..40 {
            self.system.linearise_flow(self.system.time.start, &state, &mut rates, false);
            if largest(&rates[..count]) == 0.0 {
                return Some(state);
            }
            let change =
                self.matrix(0.0).map(|entry| entry.re).lu().solve(&DVector::from_column_slice(&rates[..count]))?;
            state.iter_mut().zip(&change).for_each(|(value, change)| *value -= change);
            if !largest(&state).is_finite() {
                return None;
            }
            if largest(change.as_slice()) <= 1e-10 * largest(&state) {
                return Some(state);
            }
        }
        None
    }

    fn matrix(&mut self, wavenumber: f64) -> DMatrix<Complex> {
        let columns = self.system.wave_matrix(|operator| match operator {
            Spatial::Derivative { laplacian: ..0, .. } if wavenumber == 0.0 => Complex::ZERO,
            Spatial::Derivative { orders: [x, 0], laplacian } => {
                Complex::new(0.0, wavenumber).powu(x.into()) * (-wavenumber * wavenumber).powi(laplacian.into())
            }
            Spatial::Mean => f64::from(wavenumber == 0.0).into(),
            _ => f64::from(operator == Spatial::Dealias).into(),
        });
        let (states, fields) = (self.system.states(), self.system.fields());
        DMatrix::from_fn(states, states, |row, column| columns[column * fields + row])
    }

    /// The eigenvalue with the largest real part.
    fn leading(&mut self, wavenumber: f64) -> Complex {
        let matrix = self.matrix(wavenumber);
        if let &[a, c, b, d] = matrix.as_slice() {
            return (a + d) / 2.0 + (((a - d) / 2.0).powu(2) + b * c).sqrt();
        }
        let eigenvalues = matrix.try_schur(1e-12, 1000).and_then(|schur| schur.eigenvalues());
        eigenvalues.iter().flatten().copied().max_by(|a, b| a.re.total_cmp(&b.re)).unwrap_or(f64::NAN.into())
    }

    /// How fast a small wave along x grows. Its wavelength is 2π over the wavenumber.
    pub fn growth_rate(&mut self, wavenumber: f64) -> f64 {
        self.leading(wavenumber).re
    }

    /// Whether a measure of a wave has a peak above zero at some wavenumber.
    fn peaks_above_zero(&mut self, measure: impl Fn(&mut Self, f64) -> f64) -> bool {
        let [low, high] = self.wavenumbers;
        let mut at = |place: f64| measure(self, low * (high / low).powf(place / f64::from(WAVES)));
        let values: Vec<_> = (0..=WAVES).map(|place| at(place.into())).collect();
        let is_peak = |three: &[f64]| three[1] > three[0].max(three[2]) + 1e-9 * three[1].abs();
        (0..).zip(values.windows(3)).filter(|(_, three)| is_peak(three)).any(|(place, three)| {
            let (mut left, mut right) = (f64::from(place), f64::from(place + 2));
            while three[1] <= 0.0 && right - left > 2e-3 {
                let middle = (left + right) / 2.0;
                *(if at(middle + 1e-4) > at(middle) { &mut left } else { &mut right }) = middle;
            }
            three[1] > 0.0 || at(left) > 0.0
        })
    }

    /// None where there is no steady state.
    pub fn regime(&mut self) -> Option<Regime> {
        self.steady_state()?;
        let oscillates = self.growth_rate(0.0) > 0.0;
        let diffusion = self.matrix(self.wavenumbers[1]) - self.matrix(0.0);
        let is_equal =
            diffusion.diagonal().iter().all(|entry| (entry - diffusion[0]).l1_norm() <= 1e-9 * entry.l1_norm());
        // A fast oscillation can hide the peak of growth. Turing's threshold is then still where a
        // real eigenvalue passes zero, which flips the determinant.
        let has_pattern = if oscillates && !is_equal {
            self.peaks_above_zero(|this, wavenumber| -(-this.matrix(wavenumber)).determinant().re)
        } else {
            self.peaks_above_zero(Self::growth_rate)
        };
        Some(match (oscillates, has_pattern) {
            (false, false) => Regime::Steady,
            (true, false) => Regime::Oscillating,
            (false, true) => Regime::Turing,
            (true, true) => Regime::Mixed,
        })
    }
}
