//! A kernel's derivative at one point, as a list of linear edges between planes.
//!
//! Running the edges forwards pushes tangents, running them backwards pulls cotangents, and running
//! them on single numbers gives stiffness bounds and dispersion relations.

use std::collections::HashMap;
use std::ops::Range;

use super::Seeds;
use super::context::Context;
use super::kernel::{Kernel, Operation};
use crate::formula::{Depends, Graph, Id, Inputs, Program, Source, Spatial, each};
use crate::network::dot;

/// Planes are numbered so that `from < to`: the state's fields come first and the outputs last.
#[derive(Clone)]
pub enum Edge {
    /// Adds `from` times a factor, which is one number or a plane.
    Scale {
        from: usize,
        to: usize,
        factor: Range<usize>,
    },
    Operator {
        from: usize,
        to: usize,
        operator: Spatial,
    },
    /// Adds the time or a parameter, times a factor.
    Scalar {
        scalar: usize,
        to: usize,
        factor: Range<usize>,
    },
    /// Adds the effect of a network's weights to the planes of its outputs, from `to` on.
    Weights {
        stage: usize,
        to: usize,
    },
}

/// Factors are computed in four groups: uniform ones and planes, for states and for scalars.
const GROUPS: usize = 4;

#[derive(Clone)]
pub struct Linear {
    pub edges: Vec<Edge>,
    pub fields: usize,
    pub first_output: usize,
    pub planes: usize,
    pub factors: Vec<f64>,
    programs: Vec<(Program, Range<usize>)>,
    /// For each network, its stage and where its slopes lie among the factors.
    slopes: Vec<(usize, Range<usize>)>,
    work: Vec<f64>,
    scratch: Vec<f64>,
}

struct Builder<'a> {
    graph: &'a mut Graph,
    kernel: &'a Kernel,
    context: &'a Context,
    /// Each edge, with the group that its factor's range counts from.
    edges: Vec<(Edge, usize)>,
    groups: [indexmap::IndexSet<Id>; GROUPS],
    /// The plane here of each of the kernel's stage results.
    results: HashMap<usize, usize>,
    planes: usize,
}

impl Builder<'_> {
    fn width(&self, group: usize) -> usize {
        if group.is_multiple_of(2) { 1 } else { self.context.cells() }
    }

    fn plane_of(&self, id: Id) -> Option<usize> {
        match *self.kernel.sources.get(&id)? {
            Source::Plane { group: 0, index } => Some(index),
            Source::Plane { index, .. } => self.results.get(&index).copied(),
            Source::Scalar(_) => None,
        }
    }

    /// Adds a plane for the derivative of a pointwise formula.
    fn add_row(&mut self, root: Id) -> usize {
        let to = self.planes;
        self.planes += 1;
        for (by, factor) in self.graph.partials(root) {
            let (from, scalar) = match (self.plane_of(by), self.kernel.sources.get(&by)) {
                (Some(from), _) => (from, false),
                (_, Some(&Source::Scalar(scalar))) if scalar < self.context.offsets.sides => (scalar, true),
                _ => continue,
            };
            let varies =
                self.graph.depends(factor).on(Depends::PLACE | Depends::STATE | Depends::SPATIAL | Depends::NETWORK);
            let group = 2 * usize::from(scalar) + usize::from(varies);
            let start = self.groups[group].insert_full(factor).0 * self.width(group);
            let factor = start..start + self.width(group);
            let edge =
                if scalar { Edge::Scalar { scalar: from, to, factor } } else { Edge::Scale { from, to, factor } };
            self.edges.push((edge, group));
        }
        to
    }
}

impl Linear {
    pub fn new(graph: &mut Graph, kernel: &Kernel, context: &Context, fields: usize) -> Self {
        let cells = context.cells();
        let mut builder = Builder {
            graph,
            kernel,
            context,
            edges: Vec::new(),
            groups: Default::default(),
            results: HashMap::new(),
            planes: fields,
        };
        let (mut slopes, mut length) = (Vec::new(), 0);
        for (index, stage) in kernel.stages.iter().enumerate() {
            let arguments: Vec<_> =
                stage.arguments.iter().map(|&id| builder.plane_of(id).unwrap_or_else(|| builder.add_row(id))).collect();
            let first = builder.planes;
            match &stage.operation {
                Operation::Spatial(operators) => {
                    let edge = |(to, &operator)| (Edge::Operator { from: arguments[0], to, operator }, GROUPS);
                    builder.edges.extend((first..).zip(operators).map(edge));
                    builder.planes += operators.len();
                }
                Operation::Network(network, _) => {
                    builder.planes += context.network(*network).outputs();
                    let start = length;
                    for (to, &from) in
                        (first..builder.planes).flat_map(|to| arguments.iter().map(move |from| (to, from)))
                    {
                        builder.edges.push((Edge::Scale { from, to, factor: length..length + cells }, GROUPS));
                        length += cells;
                    }
                    builder.edges.push((Edge::Weights { stage: index, to: first }, GROUPS));
                    slopes.push((index, start..length));
                }
            }
            builder.results.extend((stage.first_plane..).zip(first..builder.planes));
        }
        let first_output = builder.planes;
        for &output in &kernel.outputs {
            builder.add_row(output);
        }

        let mut programs = Vec::new();
        for group in 0..GROUPS {
            let (ids, width): (Vec<_>, _) = (builder.groups[group].iter().copied().collect(), builder.width(group));
            programs.push((kernel.program(builder.graph, &ids, width), length..length + ids.len() * width));
            length += ids.len() * width;
        }
        for (edge, group) in &mut builder.edges {
            if let (Edge::Scale { factor, .. } | Edge::Scalar { factor, .. }, Some((_, place))) =
                (edge, programs.get(*group))
            {
                *factor = place.start + factor.start..place.start + factor.end;
            }
        }
        Self {
            edges: builder.edges.into_iter().map(|(edge, _)| edge).collect(),
            fields,
            first_output,
            planes: builder.planes,
            factors: vec![0.0; length],
            programs,
            slopes,
            work: Vec::new(),
            scratch: Vec::new(),
        }
    }

    fn compute(&mut self, groups: Range<usize>, inputs: Inputs) {
        for (program, place) in self.programs[groups].iter_mut().filter(|(_, place)| !place.is_empty()) {
            let factors = &mut self.factors[place.clone()];
            program.run(inputs, factors);
            // An infinite slope, like that of √u at zero, would turn a zero tangent into NaN.
            each(factors, [], |factor, []| if factor.is_finite() { factor } else { 0.0 });
        }
    }

    /// The factors that are the same in every cell, whatever the state.
    pub fn uniform_factors(&mut self, context: &Context) -> &[f64] {
        self.compute(0..1, Inputs { scalars: &context.scalars, planes: [&[], &[]] });
        &self.factors[self.programs[0].1.clone()]
    }

    /// Moves to the point that the kernel has just evaluated.
    pub fn prepare(&mut self, kernel: &mut Kernel, context: &Context, state: &[f64], by_scalars: bool) {
        let groups = if by_scalars { GROUPS } else { GROUPS / 2 };
        self.compute(0..groups, Inputs { scalars: &context.scalars, planes: [state, &kernel.planes] });
        for (stage, place) in &self.slopes {
            if let Operation::Network(network, trace) = &mut kernel.stages[*stage].operation {
                context.network(*network).slopes(trace, &mut self.factors[place.clone()]);
            }
        }
    }

    /// Tangents are laid out `[field][direction][cell]`, and the result `[output][direction][cell]`.
    pub fn push(
        &mut self,
        kernel: &mut Kernel,
        context: &mut Context,
        seeds: &Seeds,
        tangents: &[f64],
        out: &mut [f64],
    ) {
        let (cells, width) = (context.cells(), tangents.len() / self.fields);
        let inner = self.first_output - self.fields;
        self.work.clear();
        self.work.resize(inner * width, 0.0);
        out.fill(0.0);
        for edge in &self.edges {
            let (Edge::Scale { to, .. }
            | Edge::Operator { to, .. }
            | Edge::Scalar { to, .. }
            | Edge::Weights { to, .. }) = *edge;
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
        self.work.clear();
        self.work.resize(self.first_output * cells, 0.0);
        self.work.extend_from_slice(cotangent);
        for edge in self.edges.iter().rev() {
            let (Edge::Scale { to, .. }
            | Edge::Operator { to, .. }
            | Edge::Scalar { to, .. }
            | Edge::Weights { to, .. }) = *edge;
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
                Edge::Weights { stage, .. } => {
                    let Operation::Network(index, trace) = &mut kernel.stages[*stage].operation else { continue };
                    let network = context.network(*index);
                    let gradient = &mut gradient[1 + context.first_weight(*index)..][..network.weights().len()];
                    network.pull_weights(trace, &later[..network.outputs() * cells], gradient);
                }
            }
        }
        out.copy_from_slice(&self.work[..out.len()]);
    }
}

/// Adds `source` times a factor that is one number, or a plane that repeats.
#[inline]
fn add_product(target: &mut [f64], factor: &[f64], source: &[f64]) {
    match (target, factor) {
        ([sum], [factor]) => *sum += factor * source[0],
        (target, &[factor]) => each(target, [source], |sum, [value]| sum + factor * value),
        (target, plane) => {
            for (target, source) in target.chunks_exact_mut(plane.len()).zip(source.chunks_exact(plane.len())) {
                each(target, [plane, source], |sum, [factor, value]| sum + factor * value);
            }
        }
    }
}
