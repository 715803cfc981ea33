//! Runs a linearisation's edges: forwards to push tangents, and backwards to pull cotangents.

use super::Seeds;
use super::context::Context;
use super::kernel::{Kernel, Operation, Stage};
use super::linear::{Edge, Linear};
use crate::formula::{add_scaled, copy, dot, each};

impl Linear {
    /// Tangents are laid out `[field][direction][cell]`, and the result `[output][direction][cell]`.
    pub fn push(
        &mut self,
        kernel: &mut Kernel,
        context: &mut Context,
        seeds: &Seeds,
        tangents: &[f64],
        out: &mut [f64],
    ) {
        if tangents.len() == self.fields && seeds.weights.is_empty() && self.is_pointwise {
            return self.push_numbers(seeds, tangents, out);
        }
        let (cells, width) = (context.cells(), tangents.len() / self.fields);
        let inner = self.first_output - self.fields;
        self.work.clear();
        self.work.resize(inner * width, 0.0);
        out.fill(0.0);
        for edge in &self.edges {
            let to = edge.target();
            let (earlier, target) = match to.checked_sub(self.first_output) {
                Some(output) => (&mut self.work[..], &mut out[output * width..]),
                None => self.work.split_at_mut((to - self.fields) * width),
            };
            let source = |from: usize| {
                &from
                    .checked_sub(self.fields)
                    .map_or_else(|| &tangents[from * width..], |inner| &earlier[inner * width..])[..width]
            };
            match edge {
                Edge::Scale { from, factor, .. } => {
                    add_product(&mut target[..width], &self.factors[factor.clone()], source(*from))
                }
                Edge::Operator { from, operator, .. } => {
                    for (field, target) in source(*from).chunks_exact(cells).zip(target.chunks_exact_mut(cells)) {
                        context.operators.apply(&[*operator], false, field, target);
                    }
                }
                Edge::Scalar { scalar, factor, .. } => {
                    for &(_, direction, amount) in seeds.scalars.iter().filter(|seed| seed.0 == *scalar) {
                        let cycle = self.factors[factor.clone()].iter().cycle();
                        target[direction * cells..][..cells]
                            .iter_mut()
                            .zip(cycle)
                            .for_each(|(sum, factor)| *sum += amount * factor);
                    }
                }
                Edge::Weights { stage, .. } => {
                    let Operation::Network(index, trace) = &mut kernel.stages[*stage].operation else { continue };
                    let (network, mut runs) =
                        (context.network(*index), seeds.weights.iter().filter(|run| run.network == *index).peekable());
                    if runs.peek().is_some() {
                        let length = network.weights().len() * cells;
                        self.scratch.resize(network.outputs() * length, 0.0);
                        network.weight_jacobian(trace, &mut self.scratch);
                        for (run, output) in
                            runs.flat_map(|run| (0..network.outputs()).map(move |output| (run, output)))
                        {
                            let target = &mut target[output * width + run.direction * cells..][..run.count * cells];
                            each(target, [&self.scratch[output * length + run.weight * cells..]], |sum, [slope]| {
                                sum + slope
                            });
                        }
                    }
                }
            }
        }
    }

    /// Writes the cotangent of the state. Those of the time, then of each coefficient, are added to
    /// `gradient` unless it is empty.
    pub fn pull(
        &mut self,
        kernel: &mut Kernel,
        context: &mut Context,
        cotangent: &[f64],
        out: &mut [f64],
        gradient: &mut [f64],
    ) {
        let cells = context.cells();
        if cells == 1 && self.is_pointwise {
            return self.pull_numbers(kernel, context, cotangent, out, gradient);
        }
        self.work.clear();
        self.work.resize(self.first_output * cells, 0.0);
        self.work.extend_from_slice(cotangent);
        for edge in self.edges.iter().rev() {
            let to = edge.target();
            let (earlier, later) = self.work.split_at_mut(to * cells);
            match edge {
                Edge::Scale { from, factor, .. } => {
                    add_product(&mut earlier[from * cells..][..cells], &self.factors[factor.clone()], &later[..cells]);
                }
                Edge::Operator { from, operator, .. } => {
                    self.scratch.resize(cells, 0.0);
                    context.operators.apply(&[*operator], true, &later[..cells], &mut self.scratch);
                    add_product(&mut earlier[from * cells..][..cells], &[1.0], &self.scratch);
                }
                _ if gradient.is_empty() => (),
                Edge::Scalar { scalar, factor, .. } => {
                    gradient[*scalar] += match &self.factors[factor.clone()] {
                        [uniform] => uniform * later[..cells].iter().sum::<f64>(),
                        plane => dot(plane, &later[..cells]),
                    };
                }
                Edge::Weights { stage, .. } => pull_weights(&mut kernel.stages[*stage], context, later, gradient),
            }
        }
        out.copy_from_slice(&self.work[..out.len()]);
    }

    /// The same where a plane is one number, which is all but free of setting up.
    fn push_numbers(&mut self, seeds: &Seeds, tangents: &[f64], out: &mut [f64]) {
        let work = numbers(&mut self.work, self.planes, 0, tangents);
        for edge in &self.edges {
            match edge {
                Edge::Scale { from, to, factor } => work[*to] += self.factors[factor.start] * work[*from],
                Edge::Scalar { scalar, to, factor } => {
                    for seed in seeds.scalars.iter().filter(|seed| seed.0 == *scalar) {
                        work[*to] += seed.2 * self.factors[factor.start];
                    }
                }
                _ => (),
            }
        }
        copy(out, &work[self.first_output..]);
    }

    fn pull_numbers(
        &mut self,
        kernel: &mut Kernel,
        context: &Context,
        cotangent: &[f64],
        out: &mut [f64],
        gradient: &mut [f64],
    ) {
        let work = numbers(&mut self.work, self.planes, self.first_output, cotangent);
        for edge in self.edges.iter().rev() {
            match edge {
                Edge::Scale { from, to, factor } => work[*from] += self.factors[factor.start] * work[*to],
                _ if gradient.is_empty() => (),
                Edge::Scalar { scalar, to, factor } => gradient[*scalar] += self.factors[factor.start] * work[*to],
                Edge::Weights { stage, to } => {
                    pull_weights(&mut kernel.stages[*stage], context, &work[*to..], gradient)
                }
                Edge::Operator { .. } => (),
            }
        }
        copy(out, work);
    }
}

/// `count` zeros, but for the `given` numbers from `first` on.
#[inline]
fn numbers<'a>(work: &'a mut Vec<f64>, count: usize, first: usize, given: &[f64]) -> &'a mut [f64] {
    work.resize(count, 0.0);
    for (index, number) in work.iter_mut().enumerate() {
        *number = given.get(index.wrapping_sub(first)).copied().unwrap_or(0.0);
    }
    work
}

fn pull_weights(stage: &mut Stage, context: &Context, cotangent: &[f64], gradient: &mut [f64]) {
    if let Operation::Network(index, trace) = &mut stage.operation {
        let network = context.network(*index);
        let gradient = &mut gradient[1 + context.first_weight(*index)..][..network.weights().len()];
        network.pull_weights(trace, &cotangent[..network.outputs() * context.cells()], gradient);
    }
}

/// Adds `source` times a factor that is one number, or a plane that repeats.
#[inline]
fn add_product(target: &mut [f64], factor: &[f64], source: &[f64]) {
    match (target, factor) {
        ([sum], [factor]) => *sum += factor * source[0],
        (target, &[factor]) => add_scaled(factor, source, target),
        (target, plane) => {
            for (target, source) in target.chunks_exact_mut(plane.len()).zip(source.chunks_exact(plane.len())) {
                each(target, [plane, source], |sum, [factor, value]| sum + factor * value);
            }
        }
    }
}
