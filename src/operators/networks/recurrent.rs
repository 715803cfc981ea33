//! Forecasting baselines that read one region's window day by day.

use burn::tensor::Tensor;
use burn::tensor::activation::{elu, sigmoid};

use super::{Network, Ports, Stack};
use crate::operators::tensor::{Dense, Grid, Pass, Plan, Planes, matrix};

fn zeros(rows: usize, grid: &Grid) -> Planes {
    matrix(rows, grid.total(), |_, _| 0.0)
}

fn joined(first: Planes, second: Planes) -> Planes {
    Tensor::cat(vec![first, second], 0)
}

/// A long short-term memory cell (Hochreiter and Schmidhuber 1997).
struct Lstm([Dense; 4]);

impl Lstm {
    fn new(plan: &mut Plan, inputs: usize, width: usize) -> Self {
        plan.keep(6 * width);
        Self([(); 4].map(|()| Dense::new(plan, inputs + width, width)))
    }

    fn step(&self, pass: &Pass, input: Planes, [hidden, cell]: [Planes; 2]) -> [Planes; 2] {
        let both = joined(input, hidden);
        let [write, forget, read, news] = self.0.each_ref().map(|gate| gate.apply(pass, both.clone()));
        let cell = sigmoid(forget) * cell + sigmoid(write) * news.tanh();
        [sigmoid(read) * cell.clone().tanh(), cell]
    }
}

/// An encoder, and a decoder that is fed its own output (Sutskever, Vinyals and Le 2014).
pub struct Seq2Seq {
    encoder: Lstm,
    decoder: Lstm,
    exit: Dense,
    /// Its width, and the fields in a day, and the days to give.
    sizes: [usize; 3],
}

impl Seq2Seq {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, fields, width) = (ports.design, ports.fields, ports.design.width);
        let [encoder, decoder] = [design.history, design.bundle]
            .map(|days| plan.repeated(days as f64, |plan| Lstm::new(plan, fields, width)));
        Self { encoder, decoder, exit: ports.exit(plan, width, fields), sizes: [width, fields, design.bundle] }
    }
}

impl Network for Seq2Seq {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let [width, fields, days] = self.sizes;
        let start = [zeros(width, grid), zeros(width, grid)];
        let mut state =
            input.split(fields, 0).into_iter().fold(start, |state, day| self.encoder.step(pass, day, state));
        let mut outputs = vec![zeros(fields, grid)];
        for day in 0..days {
            state = self.decoder.step(pass, outputs[day].clone(), state);
            outputs.push(self.exit.apply(pass, state[0].clone()));
        }
        Tensor::cat(outputs.split_off(1), 0)
    }
}

/// A latent neural ODE (Chen and others 2018): a GRU finds the start, and one Runge-Kutta step is a day.
pub struct LatentOde {
    /// The GRU's reset gate, update gate and candidate.
    gates: [Dense; 3],
    rate: Stack,
    decoder: Stack,
    /// Its width, and the fields in a day, and the days to give.
    sizes: [usize; 3],
}

impl LatentOde {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, fields, width) = (ports.design, ports.fields, ports.design.width);
        let gates = plan
            .repeated(2.0 * design.history as f64, |plan| [(); 3].map(|()| Dense::new(plan, fields + width, width)));
        let rate = plan.repeated(8.0 * design.bundle as f64, |plan| {
            Stack::new(plan, &vec![width; design.depth + 2], |planes| elu(planes, 1.0))
        });
        let decoder =
            plan.repeated(design.bundle as f64, |plan| Stack::head(plan, ports, &[width, design.head], fields));
        Self { gates, rate, decoder, sizes: [width, fields, design.bundle] }
    }
}

impl Network for LatentOde {
    fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let ([width, fields, days], [reset, update, candidate]) = (self.sizes, &self.gates);
        let mut state = zeros(width, grid);
        for day in input.split(fields, 0) {
            let both = joined(day.clone(), state.clone());
            let recalled = sigmoid(reset.apply(pass, both.clone())) * state.clone();
            let news = candidate.apply(pass, joined(day, recalled)).tanh();
            state = state.clone() + sigmoid(update.apply(pass, both)) * (news - state);
        }
        // The forecast spans one unit of latent time.
        let change = |state: Planes| self.rate.apply(pass, state) / days as f32;
        let mut day = |_| {
            let first = change(state.clone());
            let second = change(state.clone() + first.clone() * 0.5);
            let third = change(state.clone() + second.clone() * 0.5);
            let fourth = change(state.clone() + third.clone());
            state = state.clone() + (first + (second + third) * 2.0 + fourth) / 6.0;
            self.decoder.apply(pass, state.clone())
        };
        Tensor::cat((0..days).map(&mut day).collect(), 0)
    }
}
