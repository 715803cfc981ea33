//! The hand-written kernels as operations that burn can differentiate.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::{base::Checkpointer, strategy::CheckpointStrategy};
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, backend_extension};
use burn::tensor::{Tensor, TensorData};

use super::Planes;
use super::kernels::{self, Matrices, Stencil, products};
use super::waves::Waves;

/// GELU(input + bias), with a bias for each channel.
pub fn gelu(input: Planes, bias: Tensor<2>) -> Planes {
    Tensor::from_dispatch(<Dispatch as Fused>::fused_gelu(input.into_dispatch(), bias.into_dispatch()))
}

/// For each mode, the complex product of `[output][input][2 × modes]` and `[input][sample][2 × modes]`.
pub fn mix(weights: Tensor<3>, spectrum: Tensor<3>) -> Tensor<3> {
    Tensor::from_dispatch(<Dispatch as Fused>::mix(weights.into_dispatch(), spectrum.into_dispatch()))
}

/// What each tap of a convolution reads, as `[channel × tap][sample × point]`.
pub fn patches(input: Planes, stencil: Stencil) -> Planes {
    Tensor::from_dispatch(<Dispatch as Fused>::patches(input.into_dispatch(), stencil))
}

/// Which way a [`transform`] goes. Each is the other's transpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToModes,
    ToPoints,
}

/// Between `[line][point]` and `[line][real, imaginary × mode]`.
pub fn transform(lines: Tensor<2>, waves: Arc<Waves>, direction: Direction) -> Tensor<2> {
    Tensor::from_dispatch(<Dispatch as Fused>::transform(lines.into_dispatch(), waves, direction))
}

#[backend_extension(Autodiff, Flex)]
trait Fused: Backend {
    fn fused_gelu(input: FloatTensor<Self>, bias: FloatTensor<Self>) -> FloatTensor<Self>;
    fn mix(weights: FloatTensor<Self>, spectrum: FloatTensor<Self>) -> FloatTensor<Self>;
    fn patches(input: FloatTensor<Self>, stencil: Stencil) -> FloatTensor<Self>;
    fn transform(lines: FloatTensor<Self>, waves: Arc<Waves>, direction: Direction) -> FloatTensor<Self>;
}

impl Fused for Flex {
    fn fused_gelu(input: FlexTensor, bias: FlexTensor) -> FlexTensor {
        run_gelu([input, bias]).0
    }

    fn mix(weights: FlexTensor, spectrum: FlexTensor) -> FlexTensor {
        run_mix([weights, spectrum]).0
    }

    fn patches(input: FlexTensor, stencil: Stencil) -> FlexTensor {
        run_patches([input], stencil).0
    }

    fn transform(lines: FlexTensor, waves: Arc<Waves>, direction: Direction) -> FlexTensor {
        run_transform([lines], waves, direction).0
    }
}

impl<C: CheckpointStrategy> Fused for Autodiff<Flex, C> {
    fn fused_gelu(input: FloatTensor<Self>, bias: FloatTensor<Self>) -> FloatTensor<Self> {
        recorded::<C, 2>([input, bias], run_gelu)
    }

    fn mix(weights: FloatTensor<Self>, spectrum: FloatTensor<Self>) -> FloatTensor<Self> {
        recorded::<C, 2>([weights, spectrum], run_mix)
    }

    fn patches(input: FloatTensor<Self>, stencil: Stencil) -> FloatTensor<Self> {
        recorded::<C, 1>([input], |inputs| run_patches(inputs, stencil))
    }

    fn transform(lines: FloatTensor<Self>, waves: Arc<Waves>, direction: Direction) -> FloatTensor<Self> {
        recorded::<C, 1>([lines], |inputs| run_transform(inputs, waves, direction))
    }
}

/// Turns the gradient by an operation's output into those by its inputs.
type Transposed<const N: usize> = dyn Fn(&FlexTensor) -> [FlexTensor; N] + Send + Sync;

#[derive(Clone)]
struct Pullback<const N: usize>(Arc<Transposed<N>>);

impl<const N: usize> std::fmt::Debug for Pullback<N> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Pullback")
    }
}

#[derive(Debug)]
struct Pull;

impl<const N: usize> Backward<Flex, N> for Pull {
    type State = Pullback<N>;

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let pulled = ops.state.0(&gradients.consume::<Flex>(&ops.node).to_contiguous());
        for (parent, gradient) in ops.parents.into_iter().zip(pulled) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, gradient);
            }
        }
    }
}

fn recorded<C: CheckpointStrategy, const N: usize>(
    inputs: [FloatTensor<Autodiff<Flex, C>>; N],
    run: impl FnOnce([FlexTensor; N]) -> (FlexTensor, Pullback<N>),
) -> FloatTensor<Autodiff<Flex, C>> {
    let nodes = inputs.each_ref().map(|input| input.node());
    let (output, pullback) = run(inputs.map(|input| input.into_primitive()));
    match <Pull as Backward<Flex, N>>::prepare::<C>(Pull, nodes).compute_bound().stateful() {
        OpsKind::Tracked(preparation) => preparation.finish(pullback, output),
        OpsKind::UnTracked(preparation) => preparation.finish(output),
    }
}

fn slice(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("kernels are given contiguous tensors")
}

fn shape<const D: usize>(tensor: &FlexTensor) -> [usize; D] {
    tensor.layout().shape().dims()
}

fn flex<const D: usize>(values: Vec<f32>, shape: [usize; D]) -> FlexTensor {
    FlexTensor::from_data(TensorData::new(values, shape))
}

fn run_gelu(inputs: [FlexTensor; 2]) -> (FlexTensor, Pullback<2>) {
    let [input, bias] = inputs.map(|input| input.to_contiguous());
    let [channels, points] = shape(&input);
    let (values, slopes) = kernels::gelu(slice(&input), slice(&bias));
    let pullback = move |gradient: &FlexTensor| {
        let pulled: Vec<f32> = slice(gradient).iter().zip(&slopes).map(|(gradient, slope)| gradient * slope).collect();
        let pulled = flex(pulled, [channels, points]);
        [pulled.clone(), <Flex as burn::backend::ops::FloatTensorOps<Flex>>::float_sum_dim(pulled, 1)]
    };
    (flex(values, [channels, points]), Pullback(Arc::new(pullback)))
}

fn matrices(tensor: &FlexTensor) -> Matrices<'_> {
    let [rows, columns, parts] = shape(tensor);
    Matrices { values: slice(tensor), rows, columns, modes: parts / 2 }
}

fn run_mix(inputs: [FlexTensor; 2]) -> (FlexTensor, Pullback<2>) {
    let [weights, spectrum] = inputs.map(|input| input.to_contiguous());
    let ([outputs, inputs, parts], [_, samples, _]) = (shape(&weights), shape(&spectrum));
    let output = products(&matrices(&weights).by_rows(), &matrices(&spectrum).by_columns(), [1.0, 1.0]);
    let pullback = move |gradient: &FlexTensor| {
        let (gradient, weights, spectrum) = (matrices(gradient), matrices(&weights), matrices(&spectrum));
        [
            flex(products(&gradient.by_rows(), &spectrum.by_rows(), [1.0, -1.0]), [outputs, inputs, parts]),
            flex(products(&weights.by_columns(), &gradient.by_columns(), [-1.0, 1.0]), [inputs, samples, parts]),
        ]
    };
    (flex(output, [outputs, samples, parts]), Pullback(Arc::new(pullback)))
}

fn run_patches([input]: [FlexTensor; 1], stencil: Stencil) -> (FlexTensor, Pullback<1>) {
    let input = input.to_contiguous();
    let (source, [channels, points]) = (slice(&input), shape(&input));
    let mut output = vec![0.0; source.len() * stencil.size()];
    stencil
        .runs(channels, points, |from, to, length| output[to..][..length].copy_from_slice(&source[from..][..length]));
    let pullback = move |gradient: &FlexTensor| {
        let (gradient, mut pulled) = (slice(gradient), vec![0.0; channels * points]);
        stencil.runs(channels, points, |from, to, length| {
            pulled[from..][..length].iter_mut().zip(&gradient[to..]).for_each(|(sum, part)| *sum += part);
        });
        [flex(pulled, [channels, points])]
    };
    (flex(output, [channels * stencil.size(), points]), Pullback(Arc::new(pullback)))
}

fn run_transform([lines]: [FlexTensor; 1], waves: Arc<Waves>, direction: Direction) -> (FlexTensor, Pullback<1>) {
    let apply = move |lines: &FlexTensor, to_modes: bool| {
        let [count, _] = shape(lines);
        if to_modes {
            flex(waves.analyse(slice(lines)), [count, 2 * waves.modes])
        } else {
            flex(waves.synthesise(slice(lines)), [count, waves.points])
        }
    };
    let to_modes = direction == Direction::ToModes;
    (apply(&lines.to_contiguous(), to_modes), Pullback(Arc::new(move |gradient| [apply(gradient, !to_modes)])))
}
