//! The functions φₖ(z) = Σ zʲ/(j + k)! of exponential integrators.

use crate::solve::space::Complex;

/// φ₀ to φ₃ at one argument.
#[derive(Clone, Copy)]
pub struct Phi(pub [Complex; 4]);

impl Phi {
    pub fn new(z: Complex) -> Self {
        if z.norm_sqr() < 0.25 {
            // The recurrence below would cancel here.
            let phi3 = (4..16).rev().fold(Complex::ONE, |sum, k| 1.0 + z * sum / f64::from(k)) / 6.0;
            let phi2 = 0.5 + z * phi3;
            let phi1 = 1.0 + z * phi2;
            return Self([1.0 + z * phi1, phi1, phi2, phi3]);
        }
        let (phi0, inverse) = (if z.im == 0.0 { z.re.exp().into() } else { z.exp() }, z.inv());
        let phi1 = (phi0 - 1.0) * inverse;
        let phi2 = (phi1 - 1.0) * inverse;
        Self([phi0, phi1, phi2, (phi2 - 0.5) * inverse])
    }

    /// The same functions at twice the argument.
    pub fn doubled(self) -> Self {
        let [phi0, phi1, phi2, phi3] = self.0;
        let sum = phi0 + 1.0;
        Self([phi0 * phi0, sum * phi1 / 2.0, (sum * phi2 + phi1) / 4.0, (sum * phi3 + phi2 + phi1 / 2.0) / 8.0])
    }
}
