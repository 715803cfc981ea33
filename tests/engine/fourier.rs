use lacuna::formula::{Difference, Mesh, Stencil};
use lacuna::solve::space::{Complex, Fourier, Waves};
use proptest::prelude::*;

use crate::support::*;

fn rough(cells: usize) -> Vec<f64> {
    (0..cells).map(|cell| (1.0 + (cell * cell) as f64 * 0.37).sin()).collect()
}

fn check_transform(shape @ [rows, columns]: [usize; 2]) {
    let (field, mut fourier) = (rough(rows * columns), Fourier::new(shape));
    let mut spectrum = vec![Waves::ZERO; fourier.entries()];
    fourier.forward(&field, &mut spectrum);
    for (mode, [down, across]) in spectrum.iter().flat_map(|waves| waves.parts()).zip(fourier.angles()) {
        let phase = |cell: usize| -down * (cell / columns) as f64 - across * (cell % columns) as f64;
        let sum: Complex = field.iter().enumerate().map(|(cell, value)| value * Complex::cis(phase(cell))).sum();
        assert!((mode - sum / field.len() as f64).norm() < 1e-12, "{shape:?} at {down}, {across}");
    }
    let mut back = vec![0.0; field.len()];
    fourier.inverse(&spectrum, &mut back);
    assert_all_near(&back, &field, 1e-12);
}

#[test]
fn every_line_transforms_as_the_plain_sum_does() {
    for length in (1..=70).chain([101, 128, 210, 257, 384, 1000]) {
        check_transform([1, length]);
        check_transform([length, 1]);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_plane_transforms_as_the_plain_sum_does(rows in 2..26usize, columns in 2..26usize) {
        check_transform([rows, columns]);
    }

    #[test]
    fn a_stencil_gives_the_same_on_any_stretch_of_cells(
        shape in [1..7usize, 1..7usize],
        periodic in any::<[bool; 2]>(),
        cuts in [0.0..1.0, 0.0..1.0f64],
    ) {
        let ([rows, columns], field) = (shape, rough(shape[0] * shape[1]));
        let beside = |d: usize, index: usize, shift: isize| {
            let (index, count) = (index as isize + shift, shape[d] as isize);
            (if periodic[d] { index.rem_euclid(count) } else { index.clamp(0, count - 1) }) as usize
        };
        let exact: Vec<f64> = (0..rows * columns).map(|cell| {
            let at = |down, across| field[beside(0, cell / columns, down) * columns + beside(1, cell % columns, across)];
            2.0 * (at(-1, 0) + at(1, 0) - 2.0 * at(0, 0)) + 3.0 * (at(0, -1) + at(0, 1) - 2.0 * at(0, 0))
        }).collect();
        let [start, end] = [cuts[0].min(cuts[1]), cuts[0].max(cuts[1])].map(|share| (share * exact.len() as f64) as usize);
        let mut out = vec![f64::NAN; end + 1 - start];
        let stencil = Stencil { mesh: Mesh { shape, periodic }, difference: Difference::Laplacian([2.0, 3.0]) };
        stencil.apply(&field, start, &mut out);
        assert_all_near(&out, &exact[start..=end], 1e-13);
    }
}
