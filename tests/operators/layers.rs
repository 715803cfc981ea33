//! Layers against their definitions.

use std::f64::consts::{E, TAU};

use lacuna::operators::networks::pade::{DEGREES, Pade, coefficients};
use lacuna::operators::networks::wavelet::{Wavelets, filters};
use lacuna::operators::tensor::{Dense, Depthwise, Grid, Pass, Plan, Spectral, Start, tensor, values};
use nalgebra::{Complex, DMatrix};

use crate::{assert_close, random};

#[test]
fn gelu_is_x_times_the_normal_distribution() {
    let mut plan = Plan::default();
    let layer = Dense::starting(&mut plan, 1, 1, Start::Constant(0.0));
    let output =
        layer.gelu(&Pass::new(&plan, &[1.0, 0.0], false), tensor(vec![-40.0, -1.0, 0.0, 0.5, 2.0, 40.0], [1, 6]));
    assert_close(&values(output), &[0.0, -0.158_655_26, 0.0, 0.345_731_23, 1.954_499_7, 40.0], 5e-6);
}

/// The digits of an index, for these sizes.
fn digits(index: usize, sizes: &[usize]) -> Vec<usize> {
    (0..sizes.len()).map(|axis| index / sizes[axis + 1..].iter().product::<usize>() % sizes[axis]).collect()
}

#[test]
fn a_spectral_convolution_is_a_sum_over_its_modes() {
    let (width, modes) = (2, 3);
    for axes in [vec![10], vec![27], vec![7, 8], vec![6, 8, 7]] {
        let (mut plan, grid) = (Plan::default(), Grid { samples: 2, axes: axes.clone() });
        let layer = Spectral::new(&mut plan, width, modes, axes.len());
        let (weights, input, points) = (random(plan.length(), 1), random(width * grid.total(), 2), grid.points());
        let found =
            layer.apply(&Pass::new(&plan, &weights, false), tensor(input.clone(), [width, grid.total()]), &grid);

        let sizes = [vec![2 * modes; axes.len() - 1], vec![modes]].concat();
        let (kept, mut expected) = (sizes.iter().product::<usize>(), vec![0.0; input.len()]);
        for mode in 0..kept {
            let signed = |index: usize| index as f64 - if index < modes { 0.0 } else { 2.0 * modes as f64 };
            let k: Vec<f64> = digits(mode, &sizes).into_iter().map(signed).collect();
            let wave = |point: usize| {
                let turns = digits(point, &axes).into_iter().enumerate().map(|(a, x)| k[a] * x as f64 / axes[a] as f64);
                Complex::cis(TAU * turns.sum::<f64>())
            };
            let share = if k[axes.len() - 1] == 0.0 { 1.0 } else { 2.0 } / points as f64;
            for index in 0..width * width * grid.samples {
                let [to, from, sample] = digits(index, &[width, width, grid.samples])[..] else { unreachable!() };
                let [source, target] = [from, to].map(|channel| (channel * grid.samples + sample) * points);
                let amplitude: Complex<f64> = (0..points).map(|p| wave(p).conj() * f64::from(input[source + p])).sum();
                let entry = &weights[(to * width + from) * 2 * kept + mode..];
                let mixed = amplitude * Complex::new(f64::from(entry[0]), f64::from(entry[kept])) * share;
                (0..points).for_each(|p| expected[target + p] += (mixed * wave(p)).re as f32);
            }
        }
        assert_close(&values(found), &expected, 2e-5);
    }
}

#[test]
fn a_dilated_convolution_reads_zeros_past_each_samples_ends() {
    let (mut plan, grid) = (Plan::default(), Grid { samples: 2, axes: vec![4] });
    let layer = Depthwise::new(&mut plan, 1, 3, 2, 1);
    let input = tensor(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], [1, 8]);
    let output = layer.apply(&Pass::new(&plan, &[100.0, 10.0, 1.0, 0.5], false), input, &grid);
    assert_close(&values(output), &[13.5, 24.5, 130.5, 240.5, 57.5, 68.5, 570.5, 680.5], 0.0);
}

#[test]
fn pade_coefficients_are_the_tabulated_ones() {
    let [a, b] = coefficients(DEGREES);
    let numerator = [1.0, 5.0 / 11.0, 1.0 / 11.0, 1.0 / 99.0, 1.0 / 1584.0, 1.0 / 55440.0];
    let denominator = [1.0, -6.0 / 11.0, 3.0 / 22.0, -2.0 / 99.0, 1.0 / 528.0, -1.0 / 9240.0, 1.0 / 332640.0];
    assert_eq!((a.len(), b.len()), (6, 7));
    let mut pairs = a.iter().chain(&b).zip(numerator.iter().chain(&denominator));
    assert!(pairs.all(|(found, expected)| (found / expected - 1.0).abs() < 1e-14));
    assert!((a.iter().sum::<f64>() / b.iter().sum::<f64>() - (E - 1.4e-11)).abs() < 1e-12);
}

/// On a grid of one point 𝓛 is a plain matrix, so that every norm in the theorem can be computed.
#[test]
fn pade_gradients_keep_to_the_papers_bounds() {
    let (width, grid, mut plan) = (4, Grid { samples: 1, axes: vec![1] }, Plan::default());
    let unit = Pade::new(&mut plan, width, 1, 1);
    let [linear, dense, bias] =
        [unit.linear.weights, unit.between.weights, unit.between.bias].map(|slot| plan.range(slot));
    let norm = |rows: usize, entries: &[f32]| {
        DMatrix::from_row_slice(rows, entries.len() / rows, entries).singular_values().max()
    };
    let mut largest_share = 0f32;
    for seed in 0..40 {
        let weights: Vec<f32> =
            random(plan.length(), seed).iter().map(|weight| weight * (seed + 1) as f32 / 20.0).collect();
        let x = random(width, 100 + seed);
        let row = |output: usize| {
            let pass = Pass::new(&plan, &weights, true);
            pass.gradient(unit.apply(&pass, tensor(x.clone(), [width, 1]), &grid).narrow(0, output, 1).sum())
        };
        let jacobian: Vec<Vec<f32>> = (0..width).map(row).collect();
        let size = norm(width, &weights[linear.clone()].iter().copied().step_by(2).collect::<Vec<_>>());
        let (w, b, x) = (norm(width, &weights[dense.clone()]), norm(1, &weights[bias.clone()]), norm(1, &x));
        let bounds = [
            // Each of 𝓛's width² entries has a derivative of norm one.
            (&linear, size.exp() * (b + w * x) * width as f32),
            (&dense, size.exp() * x),
            (&bias, (size * DEGREES[0] as f32 / (DEGREES[0] + DEGREES[1]) as f32).exp()),
        ];
        for (part, bound) in bounds {
            let block: Vec<f32> = jacobian.iter().flat_map(|row| &row[part.clone()]).copied().collect();
            largest_share = largest_share.max(norm(width, &block) / bound);
        }
    }
    assert!((0.5..=1.0001).contains(&largest_share), "{largest_share}");
}

#[test]
fn wavelet_filters_are_orthogonal_and_match_the_closed_form() {
    for order in 1..=4 {
        let matrix = filters(order);
        assert!((&matrix * matrix.transpose()).is_identity(1e-12));
    }
    let root = 3f64.sqrt() / 2.0;
    let expected = DMatrix::from_row_slice(2, 4, &[1.0, 0.0, 1.0, 0.0, -root, 0.5, root, 0.5]);
    assert!((filters(2).rows(0, 2) * 2f64.sqrt() - expected).norm() < 1e-12);
}

#[test]
fn merging_undoes_splitting() {
    let (grid, wavelets) = (Grid { samples: 3, axes: vec![16] }, Wavelets::new(1));
    let input = random(8 * grid.total(), 3);
    let parts = wavelets.split(tensor(input.clone(), [8, grid.total()]), &grid);
    assert_close(&values(wavelets.merge(parts, &grid)), &input, 1e-6);

    // In 2D the mixed details are dropped, so it is splitting that undoes merging.
    let (grid, wavelets) = (Grid { samples: 2, axes: vec![4, 4] }, Wavelets::new(2));
    let parts = [4, 5].map(|seed| random(8 * 8, seed));
    let again = wavelets.split(wavelets.merge(parts.clone().map(|part| tensor(part, [8, 8])), &grid), &grid);
    again.into_iter().zip(parts).for_each(|(again, part)| assert_close(&values(again), &part, 1e-6));
}

#[test]
fn folding_gathers_each_square_of_four() {
    let grid = Grid { samples: 1, axes: vec![2, 4] };
    let folded = grid.fold(tensor((0..8).map(|value| value as f32).collect(), [1, 8]));
    assert_eq!(values(folded), [0.0, 2.0, 1.0, 3.0, 4.0, 6.0, 5.0, 7.0]);
}
