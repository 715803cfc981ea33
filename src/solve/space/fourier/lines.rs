//! The complex Fourier transform of many lines at once: Stockham's self-sorting passes, or
//! Bluestein's convolution for a length with a large prime factor.

use std::f64::consts::TAU;

use super::{Complex, Waves};

const RADICES: [usize; 5] = [4, 2, 3, 5, 7];

/// Values lie `[place along the line][line]`, so that the inner loops run across the lines.
#[derive(Clone)]
pub enum Lines {
    Passes { passes: Vec<Pass>, buffers: [Vec<Waves>; 2] },
    Convolution { count: usize, chirp: Vec<Waves>, kernel: Vec<Waves>, longer: Box<Lines>, buffers: [Vec<Waves>; 2] },
}

#[derive(Clone)]
pub struct Pass {
    radix: usize,
    /// The number of lines times the earlier radices.
    stride: usize,
    /// For each group of butterflies, what turns its results.
    turns: Vec<Waves>,
    /// The roots of unity of the radix.
    roots: Vec<Waves>,
}

/// exp(−2πi·part/whole).
pub fn root(part: u64, whole: usize) -> Complex {
    Complex::cis(-TAU * ((part % whole as u64) as f64 / whole as f64))
}

impl Lines {
    pub fn new(length: usize, count: usize) -> Self {
        let both = |part: usize, whole| Waves::of([root(part as u64, whole); 2]);
        let (mut passes, mut left) = (Vec::new(), length);
        for radix in RADICES {
            while left.is_multiple_of(radix) {
                let turns = (0..left).map(|index| both(index / radix * (index % radix), left)).collect();
                let roots = (0..radix).map(|k| both(k, radix)).collect();
                passes.push(Pass { radix, stride: length / left * count, turns, roots });
                left /= radix;
            }
        }
        let buffers = |length: usize| [vec![Waves::ZERO; length * count], vec![Waves::ZERO; length * count]];
        if left == 1 {
            return Self::Passes { passes, buffers: buffers(length) };
        }
        let padded = (2 * length - 1).next_power_of_two();
        let chirp: Vec<_> = (0..length as u64).map(|j| Waves::of([root(j * j, 2 * length); 2])).collect();
        let spread = |j: usize| chirp.get(j.min(padded - j)).map_or(Waves::ZERO, |c| c.conj() * (1.0 / padded as f64));
        let mut kernel = vec![Waves::ZERO; padded];
        Self::new(padded, 1).transform(&(0..padded).map(spread).collect::<Vec<_>>(), &mut kernel);
        Self::Convolution { count, chirp, kernel, longer: Box::new(Self::new(padded, count)), buffers: buffers(padded) }
    }

    /// toₖ = Σ fromⱼ·exp(−2πi·jk/n). Read backwards from its first entry, that is the inverse too.
    pub fn transform(&mut self, from: &[Waves], to: &mut [Waves]) {
        match self {
            Self::Passes { passes, buffers: [last, next] } => match passes.as_slice() {
                [] => to.copy_from_slice(from),
                [only] => only.run(from, to),
                [first, between @ .., closing] => {
                    let (mut last, mut next) = (last.as_mut_slice(), next.as_mut_slice());
                    first.run(from, last);
                    for pass in between {
                        pass.run(last, next);
                        (last, next) = (next, last);
                    }
                    closing.run(last, to);
                }
            },
            Self::Convolution { count, chirp, kernel, longer, buffers: [values, modes] } => {
                let (count, padded) = (*count, kernel.len());
                let multiply = |to: &mut [Waves], factors: &[Waves], from: &[Waves], place: &dyn Fn(usize) -> usize| {
                    for (j, (to, &factor)) in to.chunks_exact_mut(count).zip(factors).enumerate() {
                        to.iter_mut().zip(&from[place(j) * count..]).for_each(|(to, &from)| *to = from * factor);
                    }
                };
                values[from.len()..].fill(Waves::ZERO);
                multiply(values, chirp, from, &|j| j);
                longer.transform(values, modes);
                multiply(values, kernel, modes, &|j| j);
                longer.transform(values, modes);
                multiply(to, chirp, modes, &|j| (padded - j) % padded);
            }
        }
    }
}

impl Pass {
    fn run(&self, from: &[Waves], to: &mut [Waves]) {
        match self.radix {
            4 => self.sweep::<4>(from, to),
            2 => self.sweep::<2>(from, to),
            3 => self.sweep::<3>(from, to),
            5 => self.sweep::<5>(from, to),
            _ => self.sweep::<7>(from, to),
        }
    }

    #[inline(never)]
    fn sweep<const R: usize>(&self, from: &[Waves], mut rest: &mut [Waves]) {
        let (roots, part, stride) = (&self.roots[..R], from.len() / R, self.stride);
        for (group, turns) in self.turns.as_chunks::<R>().0.iter().enumerate() {
            let (mut inputs, mut to) = ([from; R], [(); R].map(|()| <&mut [Waves]>::default()));
            for k in 0..R {
                (inputs[k], (to[k], rest)) = (&from[k * part + group * stride..][..stride], rest.split_at_mut(stride));
            }
            // The first group needs no turning, and the last pass has no other.
            if group == 0 {
                (0..stride).for_each(|i| butterfly::<R>(roots, |j| inputs[j][i], |k, result| to[k][i] = result));
            } else {
                let turned = |k: usize, result| if k == 0 { result } else { result * turns[k] };
                (0..stride)
                    .for_each(|i| butterfly::<R>(roots, |j| inputs[j][i], |k, result| to[k][i] = turned(k, result)));
            }
        }
    }
}

/// The transform of `R` values.
#[inline(always)]
fn butterfly<const R: usize>(roots: &[Waves], value: impl Fn(usize) -> Waves, mut put: impl FnMut(usize, Waves)) {
    match R {
        2 => {
            let (a, b) = (value(0), value(1));
            put(0, a + b);
            put(1, a - b);
        }
        4 => {
            let [a, b, c, d] = [value(0), value(1), value(2), value(3)];
            let ((even, odd), [third, first]) = ((a + c, b + d), (a - c).with_turned(b - d));
            put(0, even + odd);
            put(1, first);
            put(2, even - odd);
            put(3, third);
        }
        _ => {
            let mut total = value(0);
            for k in 1..R.div_ceil(2) {
                let (mut even, mut odd) = (value(0), Waves::ZERO);
                for j in 1..R.div_ceil(2) {
                    even = even + (value(j) + value(R - j)) * roots[j * k % R].re;
                    odd = odd + (value(j) - value(R - j)) * roots[j * k % R].im;
                }
                let [own, opposite] = even.with_turned(odd);
                total = total + (value(k) + value(R - k));
                put(k, own);
                put(R - k, opposite);
            }
            put(0, total);
        }
    }
}
