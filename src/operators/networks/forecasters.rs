//! Forecasting baselines that see one region's whole window at once.

use burn::tensor::Tensor;
use burn::tensor::activation::{leaky_relu, relu, softmax};

use super::{Network, Ports, Stack};
use crate::operators::tensor::{Dense, Grid, Pass, Plan, Planes, Slot, Start, matrix, standardise};

pub const HEADS: usize = 4;

pub struct FullyConnected(Stack);

impl FullyConnected {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let widths = [vec![ports.inputs()], vec![ports.design.width; ports.design.depth]].concat();
        let stack = Stack::head(plan, ports, &widths, ports.outputs());
        Self(Stack { activation: |planes| leaky_relu(planes, 0.01), ..stack })
    }
}

impl Network for FullyConnected {
    fn apply(&self, pass: &Pass, input: Planes, _: &Grid) -> Planes {
        self.0.apply(pass, input)
    }
}

struct LayerNorm([Slot; 2]);

impl LayerNorm {
    fn new(plan: &mut Plan, width: usize) -> Self {
        plan.keep(4 * width);
        Self([1.0, 0.0].map(|start| plan.add([width, 1], Start::Constant(start))))
    }

    fn apply(&self, pass: &Pass, input: Planes) -> Planes {
        standardise(input, 0).0 * pass.get(self.0[0]) + pass.get(self.0[1])
    }
}

struct Encoder {
    /// Queries, keys, values, and the map that joins the heads.
    attention: [Dense; 4],
    feed_forward: Stack,
    norms: [LayerNorm; 2],
}

/// An encoder over the days (Vaswani and others 2017), read out at the last of them.
pub struct Transformer {
    embedding: Dense,
    layers: Vec<Encoder>,
    exit: Dense,
    days: usize,
}

impl Transformer {
    pub fn new(plan: &mut Plan, ports: &Ports) -> Self {
        let (design, width, days) = (ports.design, ports.design.width, ports.design.history);
        let encoder = |plan: &mut Plan| {
            plan.keep(3 * HEADS * days);
            Encoder {
                attention: [(); 4].map(|()| Dense::new(plan, width, width)),
                feed_forward: Stack::new(plan, &[width, design.head, width], relu),
                norms: [(); 2].map(|()| LayerNorm::new(plan, width)),
            }
        };
        let (embedding, layers) = plan.repeated(days as f64, |plan| {
            (Dense::new(plan, ports.fields, width), (0..design.depth).map(|_| encoder(plan)).collect())
        });
        Self { embedding, layers, exit: ports.exit(plan, width, ports.outputs()), days }
    }
}

impl Network for Transformer {
    fn apply(&self, pass: &Pass, input: Planes, _: &Grid) -> Planes {
        let (days, [channels, series]) = (self.days, input.dims());
        // The columns become [series][day].
        let tokens =
            input.reshape([days, channels / days * series]).transpose().reshape([channels / days, series * days]);
        let embedded = self.embedding.apply(pass, tokens);
        let width = embedded.dims()[0];
        let positions = matrix(width, days, |channel, day| {
            let angle = day as f64 / 1e4f64.powf((channel / 2 * 2) as f64 / width as f64);
            if channel % 2 == 0 { angle.sin() } else { angle.cos() }
        });
        let (mut planes, depth) = (embedded + positions.repeat_dim(1, series), width / HEADS);
        for Encoder { attention, feed_forward, norms } in &self.layers {
            let [queries, keys, values]: [Tensor<4>; 3] = [0, 1, 2].map(|index| {
                attention[index].apply(pass, planes.clone()).reshape([HEADS, depth, series, days]).swap_dims(1, 2)
            });
            let shares = softmax(queries.transpose().matmul(keys) / (depth as f32).sqrt(), 3);
            let attended = values.matmul(shares.transpose()).swap_dims(1, 2).reshape([width, series * days]);
            planes = norms[0].apply(pass, planes + attention[3].apply(pass, attended));
            planes = norms[1].apply(pass, planes.clone() + feed_forward.apply(pass, planes));
        }
        self.exit.apply(pass, planes.reshape([width * series, days]).narrow(1, days - 1, 1).reshape([width, series]))
    }
}
