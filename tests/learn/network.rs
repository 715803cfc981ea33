//! The network against its definition, and its derivatives against finite differences.

use lacuna::formula::dot;
use lacuna::network::{Activation, Mlp, Scale, Trace};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::assert_near;

fn evaluate(mlp: &Mlp, inputs: &[f64]) -> Vec<f64> {
    let mut outputs = vec![0.0; inputs.len() / mlp.inputs() * mlp.outputs()];
    mlp.evaluate(inputs, &mut outputs, &mut Trace::default());
    outputs
}

/// Networks of many shapes, each with inputs for one cell, for a few, and for several blocks.
fn samples() -> Vec<(Mlp, Vec<f64>)> {
    let (mut random, mut samples) = (Pcg64::seed_from_u64(1), Vec::new());
    for activation in Activation::ALL {
        for (hidden, cells) in
            [&[][..], &[7], &[2, 9, 5]].into_iter().flat_map(|hidden| [1, 3, 129].map(|cells| (hidden, cells)))
        {
            let mut mlp = Mlp::new(3, hidden, 2, activation).unwrap();
            mlp.randomise(&mut random, 1.0, 1.0);
            mlp.input_scales_mut()[1] = Scale { centre: 0.3, spread: 2.0 };
            mlp.output_scales_mut()[1] = Scale { centre: -1.0, spread: 3.0 };
            samples.push((mlp, (0..3 * cells).map(|_| random.random_range(-2.0..2.0)).collect()));
        }
    }
    samples
}

fn activate(activation: Activation, x: f64) -> f64 {
    match activation {
        Activation::Tanh => x.tanh(),
        Activation::Sigmoid => 1.0 / (1.0 + (-x).exp()),
        Activation::Softplus => x.max(0.0) + (-x.abs()).exp().ln_1p(),
        Activation::Relu => x.max(0.0),
    }
}

#[test]
fn activations_are_accurate_everywhere_and_pass_a_nan_on() {
    let inputs: Vec<f64> = (-3000..3000).map(|step| f64::from(step) * 0.0137).chain([1e-300, 1e6, -1e6]).collect();
    for activation in Activation::ALL {
        let mut mlp = Mlp::new(1, &[1], 1, activation).unwrap();
        mlp.weights_mut().copy_from_slice(&[1.0, 0.0, 1.0, 0.0]);
        for (&x, value) in inputs.iter().zip(evaluate(&mlp, &inputs)) {
            assert_near(value, activate(activation, x), 4e-15 * value.abs().max(1.0));
        }
        assert!(evaluate(&mlp, &[f64::NAN])[0].is_nan());
    }
}

#[test]
fn the_saved_form_spells_out_what_is_computed() {
    let numbers = |value: &toml::Value| -> Vec<f64> { value.clone().try_into().unwrap() };
    for (mlp, inputs) in samples() {
        let (saved, cells) = (toml::Table::try_from(&mlp).unwrap(), inputs.len() / 3);
        let (layers, outputs) = (saved["layers"].as_array().unwrap(), evaluate(&mlp, &inputs));
        let scaled =
            |(input, scale): (usize, &Scale)| (inputs[input * cells + cells - 1] - scale.centre) / scale.spread;
        let mut values: Vec<f64> = mlp.input_scales().iter().enumerate().map(scaled).collect();
        for (index, layer) in layers.iter().enumerate() {
            let units = layer["weights"].as_array().unwrap().iter().zip(numbers(&layer["biases"]));
            let sums =
                units.map(|(row, bias)| bias + numbers(row).iter().zip(&values).map(|(a, b)| a * b).sum::<f64>());
            values =
                sums.map(|sum| if index + 1 < layers.len() { activate(mlp.activation(), sum) } else { sum }).collect();
        }
        assert_near(outputs[2 * cells - 1], -1.0 + 3.0 * values[1], 1e-12);
        assert_eq!(toml::from_str::<Mlp>(&saved.to_string()).unwrap(), mlp);
    }
}

#[test]
fn derivatives_match_finite_differences() {
    const STEP: f64 = 1e-7;
    for (mlp, inputs) in samples() {
        let (cells, weights, mut trace) = (inputs.len() / 3, mlp.weights().len(), Trace::default());
        let (mut outputs, mut slopes) = (vec![0.0; 2 * cells], vec![0.0; 6 * cells]);
        let (mut jacobian, mut gradient) = (vec![0.0; 2 * weights * cells], vec![0.0; weights]);
        mlp.evaluate(&inputs, &mut outputs, &mut trace);
        mlp.slopes(&mut trace, &mut slopes);
        mlp.weight_jacobian(&mut trace, &mut jacobian);
        mlp.pull_weights(&mut trace, &inputs[..2 * cells], &mut gradient);
        let check = |nudged: Vec<f64>, exact: &[f64], index: usize| {
            let differences: Vec<f64> = nudged.iter().zip(&outputs).map(|(a, b)| (a - b) / STEP).collect();
            for (entry, &difference) in differences.iter().enumerate() {
                assert_near(exact[entry / cells * exact.len() / 2 + index * cells + entry % cells], difference, 1e-4);
            }
            differences
        };
        for input in 0..3 {
            let mut nudged = inputs.clone();
            nudged[input * cells..][..cells].iter_mut().for_each(|value| *value += STEP);
            check(evaluate(&mlp, &nudged), &slopes, input);
        }
        for (weight, &slope) in gradient.iter().enumerate() {
            let mut nudged = mlp.clone();
            nudged.weights_mut()[weight] += STEP;
            assert_near(slope, dot(&check(evaluate(&nudged, &inputs), &jacobian, weight), &inputs[..2 * cells]), 1e-3);
        }
    }
}

#[test]
fn damaged_weights_are_refused_with_the_cause() {
    let good = "activation = 'tanh'\ninput_scales = [{ centre = 0, spread = 1 }]\noutput_scales = [{ centre = 0, spread = 2 }]\n\
                layers = [{ weights = [[3], [4]], biases = [0, 0] }, { weights = [[5, 6]], biases = [0] }]";
    assert_eq!(toml::from_str::<Mlp>(good).unwrap().hidden(), [2]);
    for (from, to, cause) in
        [("[[5, 6]]", "[[5]]", "layer 2"), ("[3]", "[nan]", "finite"), ("spread = 2", "spread = 0", "spread")]
    {
        let error = toml::from_str::<Mlp>(&good.replace(from, to)).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
