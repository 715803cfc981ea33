//! A compiled function of time, state and coefficients. Rates, starts, events and guards are all kernels.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::context::Context;
use crate::formula::{Depends, Graph, Id, Inputs, Leaf, Node, Program, Source, Spatial};
use crate::network::Trace;
use crate::solve::space::Grid;

/// Work that is not pointwise. It fills planes that later stages and the outputs read.
#[derive(Clone)]
pub struct Stage {
    pub arguments: Vec<Id>,
    pub operation: Operation,
    pub results: Vec<Id>,
    first_plane: usize,
    feed: Feed,
}

#[derive(Clone)]
pub enum Operation {
    /// Only those that need the whole field. Differences are taken where they are used.
    Spatial(Vec<Spatial>),
    Network(usize, Trace),
}

#[derive(Clone)]
enum Feed {
    /// The only argument is stored already.
    Plane { group: usize, index: usize },
    /// The arguments are computed into the stage's first planes.
    Program(Program),
}

#[derive(Clone)]
pub struct Kernel {
    pub outputs: Vec<Id>,
    pub stages: Vec<Stage>,
    /// Plane group 0 is the state, and group 1 is `planes`.
    pub sources: HashMap<Id, Source>,
    pub planes: Vec<f64>,
    program: Program,
    /// The plane of each use of `noise()`, and the stream that they were drawn from.
    noise: Vec<(usize, usize)>,
    stream: Option<u64>,
}

impl Kernel {
    pub fn compile(graph: &mut Graph, outputs: &[Id], context: &Context) -> Self {
        let mut kernel = Self {
            outputs: outputs.to_vec(),
            stages: Vec::new(),
            sources: HashMap::new(),
            planes: Vec::new(),
            program: Program::default(),

            noise: Vec::new(),
            stream: None,
        };
        let cells = context.cells();
        let is_fixed = |graph: &Graph, id| {
            graph.depends(id).on(Depends::PLACE) && graph.depends(id).only_on(Depends::PLACE | Depends::WALL)
        };
        // The nodes that each stage yields, by the network it runs (if any) and its arguments.
        let mut groups: IndexMap<(Option<usize>, Vec<Id>), Vec<Id>> = IndexMap::new();
        for id in graph.reachable(outputs, |id| !is_fixed(graph, id)) {
            match graph.node(id).clone() {
                _ if is_fixed(graph, id) => kernel.add_plane(id, context.fixed_field(graph, id)),
                Node::Leaf(Leaf::Noise(draw)) => {
                    kernel.noise.push((kernel.planes.len() / cells, draw));
                    kernel.add_plane(id, vec![0.0; cells]);
                }
                Node::Spatial(_, operand) => groups.entry((None, vec![operand])).or_default().push(id),
                Node::Network { index, inputs, .. } => {
                    let all = (0..context.network(index).outputs())
                        .map(|output| graph.network(index, output, inputs.clone()));
                    groups.insert((Some(index), inputs.clone()), all.collect());
                }
                node => kernel.sources.extend(context.offsets.source(&node).map(|source| (id, source))),
            }
        }
        for ((network, arguments), results) in groups {
            kernel.add_stage(graph, &context.operators.grid, network, arguments, results);
        }
        kernel.program = kernel.program(graph, outputs, cells);
        kernel
    }

    fn add_plane(&mut self, id: Id, values: Vec<f64>) {
        self.sources.insert(id, Source::Plane { group: 1, index: self.planes.len() / values.len() });
        self.planes.extend(values);
    }

    fn add_stage(
        &mut self,
        graph: &mut Graph,
        grid: &Grid,
        network: Option<usize>,
        arguments: Vec<Id>,
        results: Vec<Id>,
    ) {
        let (cells, first_plane) = (grid.cells(), self.planes.len() / grid.cells());
        let (feed, group, index) = match (arguments.len(), self.sources.get(&arguments[0])) {
            (1, Some(&Source::Plane { group, index })) => (Feed::Plane { group, index }, group, index),
            _ => {
                self.planes.resize((first_plane + arguments.len()) * cells, 0.0);
                (Feed::Program(self.program(graph, &arguments, cells)), 1, first_plane)
            }
        };
        let mut operators = Vec::new();
        for &id in &results {
            if let Node::Spatial(operator, _) = *graph.node(id) {
                if let Some(stencil) = grid.stencil(operator).filter(|_| cells > 1) {
                    self.sources.insert(id, Source::Difference { group, index, stencil });
                    continue;
                }
                operators.push(operator);
            }
            self.add_plane(id, vec![0.0; cells]);
        }
        let operation =
            network.map_or(Operation::Spatial(operators), |index| Operation::Network(index, Trace::default()));
        self.stages.push(Stage { arguments, operation, results, first_plane, feed });
    }

    /// A program over the values that this kernel has at hand after an evaluation.
    pub fn program(&self, graph: &mut Graph, outputs: &[Id], cells: usize) -> Program {
        Program::compile(graph, outputs, cells, &|id| self.sources.get(&id).copied())
    }

    /// Writes one plane for each output.
    #[inline]
    pub fn evaluate(&mut self, context: &mut Context, state: &[f64], out: &mut [f64]) {
        if !(self.stages.is_empty() && self.noise.is_empty()) {
            self.fill_planes(context, state);
        }
        self.program.run(Inputs { scalars: &context.scalars, planes: &[state, &self.planes] }, out);
    }

    /// The same for a function that reads other vectors too, as plane groups 2 to 4.
    pub fn evaluate_with(&mut self, context: &mut Context, state: &[f64], [a, b, c]: [&[f64]; 3], out: &mut [f64]) {
        self.fill_planes(context, state);
        self.program.run(Inputs { scalars: &context.scalars, planes: &[state, &self.planes, a, b, c] }, out);
    }

    fn fill_planes(&mut self, context: &mut Context, state: &[f64]) {
        let cells = context.cells();
        if !self.noise.is_empty() && self.stream.replace(context.stream) != Some(context.stream) {
            for &(plane, draw) in &self.noise {
                self.planes[plane * cells..][..cells].copy_from_slice(&context.noise(draw));
            }
        }
        for stage in &mut self.stages {
            let (earlier, own) = self.planes.split_at_mut(stage.first_plane * cells);
            let inputs = Inputs { scalars: &context.scalars, planes: &[state, earlier] };
            let (arguments, results) = match &mut stage.feed {
                Feed::Plane { group, index } => (&inputs.planes[*group][*index * cells..][..cells], own),
                Feed::Program(program) => {
                    let (arguments, results) = own.split_at_mut(stage.arguments.len() * cells);
                    program.run(inputs, arguments);
                    (&*arguments, results)
                }
            };
            match &mut stage.operation {
                Operation::Spatial(operators) => context.operators.apply(operators, false, arguments, results),
                Operation::Network(index, trace) => {
                    let network = context.network(*index);
                    network.evaluate(arguments, &mut results[..network.outputs() * cells], trace);
                }
            }
        }
    }
}
