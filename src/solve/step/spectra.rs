//! Whole vectors in Fourier space, and the linear part of the rate that acts on them there.

use indexmap::IndexSet;

use super::{Layout, Ode};
use crate::solve::space::{Complex, Fourier, Waves};

/// A vector's spectrum is that of each plane, then one entry for each extra number.
#[derive(Clone)]
pub struct Spectra {
    layout: Layout,
    fourier: Fourier,
    /// The constant coefficients that the symbols were made from.
    factors: Option<Vec<f64>>,
    /// The distinct values of the linear part. The first is zero, which serves the extra numbers.
    pub symbols: Vec<Waves>,
    /// Which of them each entry of a spectrum has.
    pub kinds: Vec<u32>,
    pub is_real: bool,
}

impl Spectra {
    pub fn new(layout: Layout, shape: [usize; 2]) -> Self {
        Self { layout, fourier: Fourier::new(shape), factors: None, symbols: vec![], kinds: vec![], is_real: true }
    }

    pub fn zeros(&self) -> Vec<Waves> {
        vec![Waves::ZERO; self.entries(self.layout.length())]
    }

    /// Reads the linear part from the system, and says whether it has changed.
    pub fn update(&mut self, ode: &mut dyn Ode, t: f64) -> bool {
        let adjoint = ode.is_adjoint();
        let factors = ode.system().constant_factors(if adjoint { -t } else { t });
        if self.factors.as_deref() == Some(factors) {
            return false;
        }
        self.factors = Some(factors.to_vec());
        let mut distinct = IndexSet::from([[0; 4]]);
        let mut kind = |&[a, b]: &[Complex; 2]| {
            let sign = if adjoint { -1.0 } else { 1.0 };
            distinct.insert_full([a.re, b.re, sign * a.im, sign * b.im].map(|part| (part + 0.0).to_bits())).0 as u32
        };
        let symbols = ode.system().linear_symbols(self.fourier.angles());
        let fields: Vec<Vec<u32>> =
            symbols.iter().map(|field| field.as_chunks().0.iter().map(&mut kind).collect()).collect();
        let tangents = fields.iter().flat_map(|field| std::iter::repeat_n(field, self.layout.directions));
        self.kinds = fields.iter().chain(tangents).flatten().copied().chain(vec![0; self.layout.extra]).collect();
        self.is_real = distinct.iter().all(|bits| bits[2..] == [0, 0]);
        let symbol = |[a, b, c, d]: [f64; 4]| Waves { re: [a, b].into(), im: [c, d].into() };
        self.symbols = distinct.into_iter().map(|bits| symbol(bits.map(f64::from_bits))).collect();
        true
    }

    fn planes(&self, length: usize) -> usize {
        length.min(self.layout.length() - self.layout.extra) / self.layout.cells
    }

    /// How many entries of a spectrum stand for the leading `length` of a vector.
    pub fn entries(&self, length: usize) -> usize {
        self.planes(length) * self.fourier.entries() + (length - self.planes(length) * self.layout.cells)
    }

    pub fn forward(&mut self, vector: &[f64], spectrum: &mut [Waves]) {
        let (planes, cells, entries) = (self.planes(vector.len()), self.layout.cells, self.fourier.entries());
        for plane in 0..planes {
            self.fourier.forward(&vector[plane * cells..][..cells], &mut spectrum[plane * entries..]);
        }
        let extra = spectrum[planes * entries..].iter_mut().zip(&vector[planes * cells..]);
        extra.for_each(|(to, &from)| *to = Waves::real(from));
    }

    /// Gives as many leading entries as `vector` has room for.
    pub fn inverse(&mut self, spectrum: &[Waves], vector: &mut [f64]) {
        let (planes, cells, entries) = (self.planes(vector.len()), self.layout.cells, self.fourier.entries());
        for plane in 0..planes {
            self.fourier.inverse(&spectrum[plane * entries..], &mut vector[plane * cells..][..cells]);
        }
        let extra = vector[planes * cells..].iter_mut().zip(&spectrum[planes * entries..]);
        extra.for_each(|(to, from)| *to = from.re.as_array()[0]);
    }

    /// Weighs the first `N` of `spectra` into `sum`, with the row of `table` for each entry's symbol.
    pub fn combine<const N: usize>(&self, table: &[[Waves; N]], spectra: &[Vec<Waves>], sum: &mut [Waves]) {
        let (kinds, mut inputs) = (&self.kinds[..sum.len()], [&[][..]; N]);
        for (input, spectrum) in inputs.iter_mut().zip(spectra) {
            *input = &spectrum[..sum.len()];
        }
        for entry in 0..sum.len() {
            let weights = &table[kinds[entry] as usize];
            sum[entry] = if self.is_real {
                (1..N).fold(inputs[0][entry] * weights[0].re, |sum, k| sum + inputs[k][entry] * weights[k].re)
            } else {
                (1..N).fold(inputs[0][entry] * weights[0], |sum, k| sum + inputs[k][entry] * weights[k])
            };
        }
    }

    /// The spectrum of what is left of a rate without the linear part, given that of the state.
    pub fn remainder(&mut self, state: &[Waves], rate: &[f64], remainder: &mut [Waves]) {
        self.forward(rate, remainder);
        for ((value, state), &kind) in remainder.iter_mut().zip(state).zip(&self.kinds) {
            let symbol = self.symbols[kind as usize];
            *value = *value - if self.is_real { *state * symbol.re } else { *state * symbol };
        }
    }
}
