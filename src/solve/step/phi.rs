//! The functions φₖ(z) = Σ zʲ/(j + k)! of exponential integrators.

use wide::f64x2;

use crate::solve::space::{Complex, Waves};

/// φ₀ to φ₃ at two arguments.
#[derive(Clone, Copy)]
pub struct Phi(pub [Waves; 4]);

fn exp(z: Complex) -> Complex {
    match z {
        // Far below round-off, as most modes of a stiff field are.
        _ if z.re < -50.0 => Complex::ZERO,
        _ if z.im == 0.0 => z.re.exp().into(),
        _ => z.exp(),
    }
}

impl Phi {
    pub fn new(z: Waves) -> Self {
        let square = z.re * z.re + z.im * z.im;
        // The recurrence would cancel near zero.
        let is_small = square.simd_lt(f64x2::splat(0.25));
        if is_small.all() {
            return Self::by_series(z);
        }
        let (one, inverse) = (Waves::real(1.0), z.conj() * (f64x2::ONE / square));
        let phi0 = Waves::of(z.parts().map(exp));
        let phi1 = (phi0 - one) * inverse;
        let phi2 = (phi1 - one) * inverse;
        let mut all = [phi0, phi1, phi2, (phi2 - Waves::real(0.5)) * inverse];
        if is_small.any() {
            for (far, near) in all.iter_mut().zip(Self::by_series(z).0) {
                *far = Waves { re: is_small.select(near.re, far.re), im: is_small.select(near.im, far.im) };
            }
        }
        Self(all)
    }

    fn by_series(z: Waves) -> Self {
        let one = Waves::real(1.0);
        let phi3 = (4..16).rev().fold(one, |sum, k| one + z * f64::from(k).recip() * sum) * (1.0 / 6.0);
        let phi2 = Waves::real(0.5) + z * phi3;
        let phi1 = one + z * phi2;
        Self([one + z * phi1, phi1, phi2, phi3])
    }

    /// The same functions at twice the argument.
    pub fn doubled(self) -> Self {
        let [phi0, phi1, phi2, phi3] = self.0;
        let sum = phi0 + Waves::real(1.0);
        Self([phi0 * phi0, sum * phi1 * 0.5, (sum * phi2 + phi1) * 0.25, (sum * phi3 + phi2 + phi1 * 0.5) * 0.125])
    }
}
