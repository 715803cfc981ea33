//! Two complex numbers side by side, so that all arithmetic on them is SIMD.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use wide::f64x2;

use super::Complex;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Waves {
    pub re: f64x2,
    pub im: f64x2,
}

impl Waves {
    pub const ZERO: Self = Self { re: f64x2::ZERO, im: f64x2::ZERO };

    #[inline(always)]
    pub fn real(value: f64) -> Self {
        Self { re: f64x2::splat(value), im: f64x2::ZERO }
    }

    pub fn of([a, b]: [Complex; 2]) -> Self {
        Self { re: [a.re, b.re].into(), im: [a.im, b.im].into() }
    }

    pub fn parts(self) -> [Complex; 2] {
        [0, 1].map(|lane| Complex::new(self.re.as_array()[lane], self.im.as_array()[lane]))
    }

    #[inline(always)]
    pub fn conj(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    /// self + i·other and self − i·other.
    #[inline(always)]
    pub(super) fn with_turned(self, other: Self) -> [Self; 2] {
        [
            Self { re: self.re - other.im, im: self.im + other.re },
            Self { re: self.re + other.im, im: self.im - other.re },
        ]
    }

    /// The first number of each, and the second of each.
    #[inline(always)]
    pub(super) fn transposed(self, other: Self) -> [Self; 2] {
        let ([re_0, re_1], [im_0, im_1]) =
            (f64x2::transpose([self.re, other.re]), f64x2::transpose([self.im, other.im]));
        [Self { re: re_0, im: im_0 }, Self { re: re_1, im: im_1 }]
    }
}

impl Add for Waves {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Waves {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Waves {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

impl Mul<f64x2> for Waves {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64x2) -> Self {
        Self { re: self.re * factor, im: self.im * factor }
    }
}

impl Mul<f64> for Waves {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        self * f64x2::splat(factor)
    }
}
