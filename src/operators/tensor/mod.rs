//! The layers that the networks are built from, on burn's tensors.

mod fourier;
mod fused;
mod grid;
mod kernels;
mod layers;
mod plan;
mod waves;

use burn::tensor::{Device, Tensor, TensorData};

pub use fourier::Spectral;
pub use grid::Grid;
pub use layers::{BatchNorm, Convolution, Dense, Depthwise, standardise};
pub use plan::{Pass, Plan, Slot, Start};
pub use waves::Waves;

/// Values laid out `[channel][sample × point]`, so that a pointwise layer is one matrix product.
pub type Planes = Tensor<2>;

pub fn tensor<const D: usize>(values: Vec<f32>, shape: [usize; D]) -> Tensor<D> {
    Tensor::from_data(TensorData::new(values, shape), &Device::flex())
}

pub fn values<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.try_into_vec_as().expect("a tensor on the processor can always be read")
}

/// A constant matrix, from a function of row and column.
pub fn matrix(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> f64) -> Tensor<2> {
    tensor((0..rows * columns).map(|index| entry(index / columns, index % columns) as f32).collect(), [rows, columns])
}
