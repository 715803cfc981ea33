//! What the steppers and the stability charts need to know of the flow's Jacobian.

use std::ops::{AddAssign, Mul};

use super::System;
use super::linear::{Edge, Linear};
use crate::formula::Spatial;
use crate::solve::space::{Complex, Grid};
use crate::solve::step::largest;

/// The largest state whose Jacobian is factored as a dense matrix even though it has space.
const DENSE_SIZE: usize = 64;

/// Bounds on the Jacobian's eigenvalues.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stiffness {
    pub radius: f64,
    /// Of each field's effect on itself through decay and diffusion.
    pub damping: f64,
    /// Of each field's effect on itself through constant coefficients.
    pub linear: f64,
    /// Of all but that linear part.
    pub remainder: f64,
}

/// An order of the state's entries in which the Jacobian is banded.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// The entry at each place.
    pub order: Vec<usize>,
    /// How many diagonals lie on each side of the main one.
    pub width: usize,
}

/// The edges with each gain reduced to one number.
struct Gains<T> {
    edges: Vec<(usize, usize, T)>,
    planes: Vec<T>,
    first_output: usize,
}

impl<T: Copy + Default + From<f64> + AddAssign + Mul<Output = T>> Gains<T> {
    fn new(linear: &Linear, factor: impl Fn(&[f64]) -> f64, operator: impl Fn(Spatial) -> T) -> Self {
        let mut gains =
            Self { edges: Vec::new(), planes: vec![T::default(); linear.planes], first_output: linear.first_output };
        gains.update(linear, factor, operator);
        gains
    }

    fn update(&mut self, linear: &Linear, factor: impl Fn(&[f64]) -> f64, gain: impl Fn(Spatial) -> T) {
        self.edges.clear();
        self.edges.extend(linear.edges.iter().filter_map(|edge| match edge {
            Edge::Scale { from, to, factor: place } => {
                Some((*from, *to, factor(&linear.factors[place.clone()]).into()))
            }
            Edge::Operator { from, to, operator } => Some((*from, *to, gain(*operator))),
            _ => None,
        }));
    }

    fn apply(&mut self, fields: impl IntoIterator<Item = (usize, T)>) -> &[T] {
        self.planes.fill(T::default());
        fields.into_iter().for_each(|(field, value)| self.planes[field] = value);
        for &(from, to, gain) in &self.edges {
            let product = gain * self.planes[from];
            self.planes[to] += product;
        }
        &self.planes[self.first_output..]
    }

    fn column(&mut self, field: usize) -> &[T] {
        self.apply([(field, 1.0.into())])
    }
}

impl Gains<f64> {
    fn diagonal(mut self, fields: usize) -> Vec<f64> {
        (0..fields).map(|field| self.column(field)[field]).collect()
    }

    /// A bound on the spectral radius, less a diagonal, after Collatz and Wielandt. Geometric means
    /// keep the iteration from cycling on wave-like couplings.
    fn radius(&mut self, less: &[f64]) -> f64 {
        let (mut vector, mut best) = (vec![1.0; less.len()], f64::INFINITY);
        let mut ratios = vector.clone();
        for _ in 0..8 {
            let image = self.apply(vector.iter().copied().enumerate());
            (0..less.len()).for_each(|field| ratios[field] = (image[field] / vector[field] - less[field]).max(0.0));
            let bound = largest(&ratios);
            best = best.min(bound);
            if !bound.is_normal() {
                break;
            }
            vector.iter_mut().zip(&ratios).for_each(|(value, ratio)| *value *= (ratio / bound + 1e-6).sqrt());
        }
        best
    }
}

fn if_uniform(factor: &[f64]) -> f64 {
    if let [uniform] = factor { *uniform } else { 0.0 }
}

impl System {
    fn flow_edges(&mut self) -> (&Linear, &Grid) {
        let (linear, _, context) = self.linear(self.variant.rates);
        (linear, &context.operators.grid)
    }

    /// At the point where the flow was last linearised.
    pub fn stiffness(&mut self) -> Stiffness {
        let (linear, grid) = self.flow_edges();
        let mut all = Gains::new(linear, largest, |operator| grid.bound(operator));
        let radius = all.radius(&vec![0.0; linear.fields]);
        if grid.cells() == 1 {
            return Stiffness { radius, remainder: radius, ..Stiffness::default() };
        }
        let if_even = |operator| match operator {
            Spatial::Derivative { orders, .. } if orders.iter().any(|order| order % 2 == 1) => 0.0,
            _ => grid.bound(operator),
        };
        let damping = Gains::new(linear, largest, if_even).diagonal(linear.fields);
        let constant = Gains::new(linear, |factor| if_uniform(factor).abs(), |operator| grid.bound(operator))
            .diagonal(linear.fields);
        Stiffness { radius, damping: largest(&damping), linear: largest(&constant), remainder: all.radius(&constant) }
    }

    /// The constant coefficients at time `t`. `linear_symbols` changes only when they do.
    pub fn constant_factors(&mut self, t: f64) -> &[f64] {
        self.context.scalars[0] = t;
        let (linear, _, context) = self.linear(self.variant.rates);
        linear.uniform_factors(context)
    }

    /// What the constant coefficients alone multiply each wave of each field by, as `[field][wave]`.
    pub fn linear_symbols(&mut self, waves: impl Iterator<Item = [f64; 2]>) -> Vec<Vec<Complex>> {
        let (linear, grid) = self.flow_edges();
        let mut gains = Gains::new(linear, if_uniform, |_| Complex::ZERO);
        let mut symbols = vec![Vec::new(); linear.fields];
        for wave in waves {
            gains.update(linear, if_uniform, |operator| grid.symbol(operator, wave));
            symbols.iter_mut().enumerate().for_each(|(field, symbols)| symbols.push(gains.column(field)[field]));
        }
        symbols
    }

    /// The Jacobian for one wave on a uniform state, by columns, given what each operator does to it.
    pub fn wave_matrix(&mut self, symbol: impl Fn(Spatial) -> Complex) -> Vec<Complex> {
        let (linear, _) = self.flow_edges();
        let mut gains = Gains::new(linear, |factor| factor[0], symbol);
        (0..linear.fields).flat_map(|field| gains.column(field).to_vec()).collect()
    }

    /// How many cells away a rate can look, if its operators are all stencils.
    fn reach(&mut self) -> Option<usize> {
        let (linear, grid) = self.flow_edges();
        let mut reach = vec![0; linear.planes];
        for edge in &linear.edges {
            match *edge {
                Edge::Scale { from, to, .. } => reach[to] = reach[to].max(reach[from]),
                Edge::Operator { from, to, operator: Spatial::Derivative { laplacian: 0.., .. } } if !grid.spectral => {
                    reach[to] = reach[from] + 1
                }
                Edge::Operator { .. } => return None,
                _ => (),
            }
        }
        reach.into_iter().max()
    }

    /// How many diagonals the Jacobian has on each side, if it is small or narrow enough to factor.
    pub fn band_width(&mut self) -> Option<usize> {
        let (fields, size, grid) = (self.fields(), self.size(), self.grid().clone());
        match self.reach() {
            _ if grid.cells() == 1 => Some(size - 1),
            Some(0) => Some(fields - 1),
            Some(reach) if grid.shape[0] == 1 => {
                Some(((reach << usize::from(grid.periodic[1])) * fields + fields).min(size) - 1)
            }
            _ => (size <= DENSE_SIZE).then_some(size - 1),
        }
    }

    pub fn band(&mut self) -> Option<Band> {
        let (fields, cells, ring) = (self.fields(), self.cells(), self.grid().periodic[1]);
        // A ring is folded flat, so that its two ends lie side by side.
        let cell = |place: usize| match (ring, place % 2) {
            (false, _) => place,
            (true, 0) => place / 2,
            (true, _) => cells - 1 - place / 2,
        };
        let order = (0..fields * cells).map(|place| place % fields * cells + cell(place / fields));
        Some(Band { width: self.band_width()?, order: order.collect() })
    }
}
