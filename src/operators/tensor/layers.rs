//! Pointwise layers, convolutions and normalisation.

use burn::tensor::Tensor;

use super::{Grid, Pass, Plan, Planes, Slot, Start, fused};

const EPSILON: f32 = 1e-5;

/// The same affine map at every point.
pub struct Dense {
    pub weights: Slot,
    pub bias: Slot,
}

impl Dense {
    pub fn new(plan: &mut Plan, inputs: usize, outputs: usize) -> Self {
        Self::starting(plan, inputs, outputs, Start::for_inputs(inputs))
    }

    pub fn starting(plan: &mut Plan, inputs: usize, outputs: usize, start: Start) -> Self {
        plan.keep(2 * outputs);
        Self { weights: plan.add([outputs, inputs], start), bias: plan.add([outputs, 1], start) }
    }

    pub fn apply(&self, pass: &Pass, input: Planes) -> Planes {
        pass.get(self.weights).matmul(input) + pass.get(self.bias)
    }

    pub fn gelu(&self, pass: &Pass, input: Planes) -> Planes {
        fused::gelu(pass.get(self.weights).matmul(input), pass.get(self.bias))
    }

    /// GELU(this layer of `input`, plus `other`).
    pub fn gelu_with(&self, pass: &Pass, input: Planes, other: Planes) -> Planes {
        fused::gelu(pass.get(self.weights).matmul(input) + other, pass.get(self.bias))
    }
}

/// Three taps along each axis, zero padding and no bias.
pub struct Convolution(Slot);

impl Convolution {
    pub fn new(plan: &mut Plan, inputs: usize, outputs: usize, dimensions: usize) -> Self {
        let read = inputs * 3usize.pow(dimensions as u32);
        plan.keep(read + outputs);
        Self(plan.add([outputs, read], Start::for_inputs(read)))
    }

    pub fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        pass.get(self.0).matmul(fused::patches(input, grid.stencil(3, 1)))
    }
}

/// A convolution of each channel by itself.
pub struct Depthwise {
    weights: Slot,
    bias: Slot,
    taps: usize,
    dilation: usize,
}

impl Depthwise {
    pub fn new(plan: &mut Plan, channels: usize, taps: usize, dilation: usize, dimensions: usize) -> Self {
        let size = taps.pow(dimensions as u32);
        let start = Start::for_inputs(size);
        plan.keep(2 * channels * size);
        Self { weights: plan.add([channels, size], start), bias: plan.add([channels, 1], start), taps, dilation }
    }

    pub fn apply(&self, pass: &Pass, input: Planes, grid: &Grid) -> Planes {
        let ([channels, total], stencil) = (input.dims(), grid.stencil(self.taps, self.dilation));
        let read: Tensor<3> = fused::patches(input, stencil).reshape([channels, stencil.size(), total]);
        let weights: Tensor<3> = pass.get(self.weights).reshape([channels, 1, stencil.size()]);
        weights.matmul(read).reshape([channels, total]) + pass.get(self.bias)
    }
}

/// To zero mean and unit variance along an axis. Also gives that mean and variance.
pub fn standardise(input: Planes, axis: usize) -> (Planes, [Tensor<2>; 2]) {
    let mean = input.clone().mean_dim(axis);
    let centred = input - mean.clone();
    let variance = centred.clone().square().mean_dim(axis);
    (centred * (variance.clone() + EPSILON).sqrt().recip(), [mean, variance])
}

/// Batch normalisation (Ioffe and Szegedy 2015).
pub struct BatchNorm {
    gain: Slot,
    shift: Slot,
    mean: Slot,
    variance: Slot,
}

impl BatchNorm {
    pub fn new(plan: &mut Plan, channels: usize) -> Self {
        plan.keep(4 * channels);
        let starts = [Start::Constant(1.0), Start::Constant(0.0), Start::Statistic(0.0), Start::Statistic(1.0)];
        let [gain, shift, mean, variance] = starts.map(|start| plan.add([channels, 1], start));
        Self { gain, shift, mean, variance }
    }

    pub fn apply(&self, pass: &Pass, input: Planes) -> Planes {
        let standard = if pass.training {
            let (standard, [mean, variance]) = standardise(input, 1);
            pass.observe(self.mean, mean);
            pass.observe(self.variance, variance);
            standard
        } else {
            (input - pass.get(self.mean)) * (pass.get(self.variance) + EPSILON).sqrt().recip()
        };
        standard * pass.get(self.gain) + pass.get(self.shift)
    }
}
