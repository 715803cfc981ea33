//! Everything that a kernel reads besides the state.

use rand::distr::Open01;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::Blend;
use crate::formula::{Depends, Graph, Id, Inputs, Leaf, Node, Program, Source};
use crate::model::{Equations, Model, Space};
use crate::network::Mlp;
use crate::solve::space::{Grid, Operators};

/// Where each kind of uniform value starts among the scalars, after the time and the parameters.
#[derive(Clone, Copy)]
pub struct Offsets {
    pub sides: usize,
    pub struck: usize,
    pub weights: usize,
    draws: usize,
}

#[derive(Clone)]
pub struct Context {
    pub scalars: Vec<f64>,
    pub offsets: Offsets,
    pub networks: Vec<Option<Mlp>>,
    pub operators: Operators,
    /// Names the present set of random numbers.
    pub stream: u64,
    seed: u64,
    space: Option<Space>,
    /// On a coarsened grid, the model's own space. Fixed fields and noise are averaged from it.
    fine: Option<Space>,
}

impl Offsets {
    pub fn scalar(self, leaf: Leaf) -> Option<usize> {
        match leaf {
            Leaf::Time => Some(0),
            Leaf::Parameter(index) => Some(1 + index),
            Leaf::Side(index) => Some(self.sides + index),
            Leaf::Struck(index) => Some(self.struck + index),
            Leaf::Weight(index) => Some(self.weights + index),
            Leaf::Random(index) => Some(self.draws + index),
            _ => None,
        }
    }

    pub fn source(self, node: &Node) -> Option<Source> {
        match *node {
            Node::Leaf(Leaf::State(index) | Leaf::UniformState(index)) => Some(Source::Plane { group: 0, index }),
            Node::Leaf(Leaf::Other { vector, field }) => Some(Source::Plane { group: 2 + vector, index: field }),
            Node::Leaf(leaf) => self.scalar(leaf).map(Source::Scalar),
            _ => None,
        }
    }
}

fn generator(keys: [u64; 2]) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(keys[0]).next_u64() ^ keys[1])
}

impl Context {
    pub fn new(model: &Model, equations: &Equations, fine: Option<Space>) -> Self {
        let sides = 1 + model.parameters.len();
        let struck = sides + equations.guards.len();
        let weights = struck + equations.clocks.len();
        let offsets = Offsets { sides, struck, weights, draws: weights + Blend::TERMS };
        let mut scalars = vec![model.time.start];
        scalars.extend(model.parameters.iter().map(|parameter| parameter.value));
        scalars.resize(offsets.draws + equations.draws, 0.0);
        let mut context = Self {
            scalars,
            offsets,
            networks: model.learn.networks.iter().map(|network| network.trained.clone()).collect(),
            operators: Operators::new(Grid::new(model.space.as_ref())),
            stream: 0,
            seed: model.seed,
            space: model.space.clone(),
            fine,
        };
        context.draw([0, 0]);
        context
    }

    pub fn cells(&self) -> usize {
        self.operators.grid.cells()
    }

    pub fn network(&self, index: usize) -> &Mlp {
        self.networks[index].as_ref().expect("a system is built only when its networks have weights")
    }

    /// Where a network's weights start among the coefficients.
    pub fn first_weight(&self, index: usize) -> usize {
        self.offsets.sides - 1 + self.networks[..index].iter().flatten().map(|mlp| mlp.weights().len()).sum::<usize>()
    }

    /// The network that a coefficient belongs to, and its place there. None for a parameter.
    pub fn weight_of(&self, coefficient: usize) -> Option<(usize, usize)> {
        (0..self.networks.len())
            .rev()
            .find_map(|index| Some((index, coefficient.checked_sub(self.first_weight(index))?)))
    }

    /// Turns to the random numbers of an occasion. They depend on it and on the seed alone, so a
    /// replay draws the same ones.
    pub fn draw(&mut self, [source, count]: [u64; 2]) {
        if self.scalars.len() > self.offsets.draws {
            self.stream = generator([generator([self.seed, source]).next_u64(), count]).next_u64();
            let mut random = Pcg64Mcg::seed_from_u64(self.stream);
            self.scalars[self.offsets.draws..].fill_with(|| random.sample(Open01));
        }
    }

    pub fn noise(&self, draw: usize) -> Vec<f64> {
        let grid = Grid::new(self.fine.as_ref().or(self.space.as_ref()));
        let values: Vec<f64> =
            generator([self.stream, draw as u64]).sample_iter(StandardNormal).take(grid.cells()).collect();
        grid.restrict(&values, &self.operators.grid)
    }

    /// The field of a node that depends on place alone.
    pub fn fixed_field(&self, graph: &mut Graph, id: Id) -> Vec<f64> {
        let fine = self.fine.as_ref().filter(|_| !graph.depends(id).on(Depends::WALL));
        let space = fine.or(self.space.as_ref()).expect("only a model with space has places");
        let grid = Grid::new(Some(space));
        let (mut leaves, mut planes) = (Vec::new(), Vec::new());
        for part in graph.reachable(&[id], |_| true) {
            if let Node::Leaf(leaf) = *graph.node(part) {
                leaves.push(part);
                planes.extend(grid.plane(space, leaf));
            }
        }
        let source = |id| leaves.iter().position(|&leaf| leaf == id).map(|index| Source::Plane { group: 0, index });
        let mut field = vec![0.0; grid.cells()];
        Program::compile(graph, &[id], grid.cells(), &source)
            .run(Inputs { scalars: &[], planes: &[&planes, &[]] }, &mut field);
        if fine.is_some() { grid.restrict(&field, &self.operators.grid) } else { field }
    }
}
