//! A kernel's derivative at one point, as a list of linear edges between planes.
//!
//! The edges carry tangents and cotangents (`passes`), and on single numbers they give stiffness
//! bounds and dispersion relations (`jacobian`).

use std::collections::HashMap;
use std::ops::Range;

use super::context::Context;
use super::kernel::{Kernel, Operation};
use crate::formula::{Depends, Graph, Id, Inputs, Node, Program, Source, Spatial, each};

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

impl Edge {
    pub fn target(&self) -> usize {
        let (Self::Scale { to, .. } | Self::Operator { to, .. } | Self::Scalar { to, .. } | Self::Weights { to, .. }) =
            *self;
        to
    }
}

/// Factors are computed in four groups: uniform ones and planes, for states and for scalars.
const GROUPS: usize = 4;

#[derive(Clone)]
pub struct Linear {
    pub edges: Vec<Edge>,
    pub fields: usize,
    pub first_output: usize,
    pub planes: usize,
    /// No edge is a spatial operator.
    pub is_pointwise: bool,
    pub factors: Vec<f64>,
    programs: Vec<(Program, Range<usize>)>,
    /// For each network, its stage and where its slopes lie among the factors.
    slopes: Vec<(usize, Range<usize>)>,
    pub work: Vec<f64>,
    pub scratch: Vec<f64>,
}

struct Builder<'a> {
    graph: &'a mut Graph,
    kernel: &'a Kernel,
    context: &'a Context,
    /// Each edge, with the group that its factor's range counts from.
    edges: Vec<(Edge, usize)>,
    groups: [indexmap::IndexSet<Id>; GROUPS],
    /// The plane here of each of the kernel's stage results.
    results: HashMap<Id, usize>,
    planes: usize,
}

impl Builder<'_> {
    fn width(&self, group: usize) -> usize {
        if group.is_multiple_of(2) { 1 } else { self.context.cells() }
    }

    fn plane_of(&self, id: Id) -> Option<usize> {
        match *self.kernel.sources.get(&id)? {
            Source::Plane { group: 0, index } => Some(index),
            _ => self.results.get(&id).copied(),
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
            builder.planes += stage.results.len();
            match &stage.operation {
                Operation::Spatial(_) => {
                    for (to, &id) in (first..).zip(&stage.results) {
                        if let Node::Spatial(operator, _) = *builder.graph.node(id) {
                            builder.edges.push((Edge::Operator { from: arguments[0], to, operator }, GROUPS));
                        }
                    }
                }
                Operation::Network(..) => {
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
            builder.results.extend(stage.results.iter().copied().zip(first..));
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
            is_pointwise: builder.edges.iter().all(|(edge, _)| !matches!(edge, Edge::Operator { .. })),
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
        self.compute(0..1, Inputs { scalars: &context.scalars, planes: &[&[], &[]] });
        &self.factors[self.programs[0].1.clone()]
    }

    /// Moves to the point that the kernel has just evaluated.
    pub fn prepare(&mut self, kernel: &mut Kernel, context: &Context, state: &[f64], by_scalars: bool) {
        let groups = if by_scalars { GROUPS } else { GROUPS / 2 };
        self.compute(0..groups, Inputs { scalars: &context.scalars, planes: &[state, &kernel.planes] });
        for (stage, place) in &self.slopes {
            if let Operation::Network(network, trace) = &mut kernel.stages[*stage].operation {
                context.network(*network).slopes(trace, &mut self.factors[place.clone()]);
            }
        }
    }
}
