use std::f64::consts::{PI, TAU};

use lacuna::model::Model;
use lacuna::solve::{System, Wrt};

use crate::support::*;

fn on_grid(space: &str, rate: &str, initial: &str, end: f64) -> Model {
    model(&format!(
        r#"parameters.p = 0.7; space = {{ {space} }}; equations.u = "{rate}"; initial.u = "{initial}"; time.end = {end}"#
    ))
}

fn first_rate(model: &Model) -> Vec<f64> {
    let mut system = System::new(model).unwrap();
    let (state, mut rate) = (system.initial_state(), vec![0.0; system.size()]);
    system.rate(0.0, &state, &mut rate);
    rate
}

#[test]
fn derivatives_are_second_order_or_spectral() {
    let cases: [Surface; 7] = [
        ("dx(u)", |x, y| x.cos() * (2.0 * y).cos()),
        ("dy(u)", |x, y| -2.0 * x.sin() * (2.0 * y).sin()),
        ("lap(u)", |x, y| -5.0 * x.sin() * (2.0 * y).cos()),
        ("dxxx(u)", |x, y| -x.cos() * (2.0 * y).cos()),
        ("dyyyy(u) + dxx(u)", |x, y| 15.0 * x.sin() * (2.0 * y).cos()),
        ("dx(dy(u))", |x, y| -2.0 * x.cos() * (2.0 * y).sin()),
        ("invlap(u + 3) + mean(u)", |x, y| -x.sin() * (2.0 * y).cos() / 5.0),
    ];
    for (rate, exact) in cases {
        let error = |points: &str, stencil: &str| {
            let model = on_grid(
                &format!(r#"size = ["2*pi", "pi"], points = {points}, stencil = "{stencil}""#),
                rate,
                "sin(x)*cos(2*y)",
                1.0,
            );
            distance(&first_rate(&model), &field(&model, exact))
        };
        assert_near(error("[20, 28]", "central") / error("[40, 56]", "central"), 4.0, 0.1);
        assert_near(error("[11, 6]", "spectral").max(error("[8, 13]", "spectral")), 0.0, 1e-11);
    }
}

#[test]
fn walls_mirror_or_negate_their_ghost_cells() {
    let rates = |boundary: &str, rate: &str| {
        first_rate(&on_grid(&format!("size = 3, points = 3, boundary = {boundary}"), rate, "x^2 + 0.75", 1.0))
    };
    // The cells hold 1, 3 and 7.
    assert_eq!(rates("'neumann'", "lap(u)"), [2.0, 2.0, -4.0]);
    assert_eq!(rates("'dirichlet'", "lap(u)"), [0.0, 2.0, -18.0]);
    assert_eq!(rates("'neumann'", "dx(u)"), [1.0, 3.0, 2.0]);
    assert_eq!(rates("'dirichlet'", "dx(u)"), [2.0, 3.0, -5.0]);
    assert_eq!(rates("'dirichlet'", "dx(u^2)"), [4.0, 24.0, 20.0]);
    assert_eq!(rates("'neumann'", "dx(dx(u))"), [2.0, 0.5, -2.5]);
    assert_eq!(rates("'dirichlet'", "lap(lap(u))"), [2.0, -22.0, 56.0]);
    assert_eq!(rates("{ left = { value = 2 }, right = { slope = 1 } }", "lap(u)"), [4.0, 2.0, -3.0]);
}

#[test]
fn the_inverse_laplacian_undoes_the_laplacian_at_walls() {
    for boundary in [
        "'dirichlet'",
        "{ left = 'neumann', right = 'neumann', top = 'dirichlet', bottom = 'dirichlet' }",
        "{ top = 'dirichlet', bottom = 'dirichlet' }",
    ] {
        let model = on_grid(
            &format!("size = [1, 2], points = [7, 10], boundary = {boundary}"),
            "lap(invlap(u)) - u",
            "noise()",
            1.0,
        );
        assert_all_near(&first_rate(&model), &[0.0; 70], 1e-11);
    }
}

#[test]
fn a_robin_wall_that_changes_in_time_converges() {
    // u = exp(t + x) solves u′ = u″, with 2u + ∂u/∂n = exp(t) on the left and t·u + ∂u/∂n = (t + 1)·exp(t + 1) on the right.
    let error = |points: usize| {
        let boundary = "{ left.robin = [2, 1, 'exp(t)'], right.u.robin = ['t', 1, '(t + 1)*exp(t + x)'] }";
        let model = on_grid(&format!("size = 1, points = {points}, boundary = {boundary}"), "lap(u)", "exp(x)", 1.0);
        distance(&solve_with(&model, tight(1e-9)).frames.pop().unwrap(), &field(&model, |x, _| (1.0 + x).exp()))
    };
    assert_near(error(20) / error(40), 4.0, 0.2);
}

#[test]
fn stiff_diffusion_decays_at_the_grids_own_rate_with_every_boundary() {
    for (boundary, wave) in [("periodic", "sin"), ("neumann", "cos"), ("dirichlet", "sin")] {
        let initial = format!("{wave}(2*pi*x)*{wave}(pi*y)");
        let model =
            on_grid(&format!("size = [1, 2], points = [33, 20], boundary = '{boundary}'"), "lap(u)", &initial, 0.05);
        let rate = (66.0 * (PI / 33.0).sin()).powi(2) + (20.0 * (PI / 20.0).sin()).powi(2);
        let run = solve(&model);
        let exact: Vec<_> = run.frames[0].iter().map(|value| value * (-0.05 * rate).exp()).collect();
        assert_all_near(run.frames.last().unwrap(), &exact, 1e-4);
    }
}

#[test]
fn waves_keep_their_shape() {
    let text = r#"space = { size = 1, points = 400 }; equations = { u = "v", v = "lap(u)" }; time.end = 1
        initial = { u = "sin(2*pi*x)", v = "-2*pi*cos(2*pi*x)" }"#;
    let model = model(text);
    assert_all_near(&last(&model)[..400], &field(&model, |x, _| (TAU * x).sin()), 2e-4);
}

#[test]
fn a_driven_field_is_followed_by_the_exponential_method() {
    let model = on_grid("size = 1, points = 64", "100*lap(u) + cos(300*t)", "0", 3.0);
    assert_near(last(&model)[0], 900f64.sin() / 300.0, 1e-6);
}

#[test]
fn products_are_dealiased_but_linear_terms_are_not() {
    let model = on_grid("size = '2*pi', points = 16, stencil = 'spectral'", "p*(u^2 + dxx(u))", "cos(7*x)", 1.0);
    // cos² has the wavenumber 14, which this grid would mistake for 2; the rule is for lower ones.
    let low = on_grid("size = '2*pi', points = 16, stencil = 'spectral'", "u^2", "cos(5*x)", 1.0);
    assert_all_near(&first_rate(&low), &[0.5; 16], 1e-12);
    let seventh: f64 =
        first_rate(&model).iter().zip(field(&model, |x, _| (7.0 * x).cos())).map(|(a, b)| a * b / 8.0).sum();
    assert_near(seventh, -49.0 * 0.7, 1e-10);
}

#[test]
fn noise_is_standard_seeded_and_fresh_for_each_use() {
    let mut model = on_grid("size = [1, 1], points = [200, 200]", "0", "(noise() - noise())/sqrt(2)", 1.0);
    let values = last(&model);
    assert_near(mean(&values), 0.0, 0.02);
    assert_near(mean(&values.iter().map(|value| value * value).collect::<Vec<_>>()), 1.0, 0.03);
    assert_eq!(last(&model), values);
    model.seed = 1;
    assert_ne!(last(&model), values);
}

#[test]
fn random_fields_have_the_published_size() {
    let cases = [
        ("size = 1, points = 64", "randomfield(25, 5, 2)", 0.594),
        ("size = [1, 1], points = [24, 24]", "randomfield(sqrt(2)*7^1.5, 7, 2.5)", 0.262),
    ];
    for (space, initial, size) in cases {
        let mut model = on_grid(space, "0", initial, 1.0);
        let squares = (0..600).flat_map(|seed| {
            model.seed = seed;
            System::new(&model).unwrap().initial_state().into_iter().map(|value| value * value)
        });
        assert_near(mean(&squares.collect::<Vec<_>>()).sqrt() / size, 1.0, 0.05);
    }
}

#[test]
fn a_coarse_grid_averages_what_is_fixed_in_space() {
    let model = built_in("brusselator");
    let (mut fine, mut coarse) = (System::new(&model).unwrap(), System::coarsened(&model, &[1, 1]).unwrap());
    assert_near(coarse.initial_state()[0], mean(&fine.initial_state()[..256]), 1e-12);
    assert_near(coarse.term("f", 2.0, &[0.0; 2])[0], 5.0 * 7.0 / 256.0, 1e-12);
}

#[test]
fn pulling_is_the_transpose_of_pushing() {
    let rate = "dx(u^2*x) + p*dyy(dx(u)) + lap(p*u)*dy(u) + mean(u^2)*u + dxxx(u)";
    let robin =
        "boundary = { left.robin = ['p', 1, 'u^2'], right = 'dirichlet', top = 'neumann', bottom.value = 'x*p' }";
    for (space, extra) in [
        ("stencil = 'spectral'", "dx(invlap(u))"),
        ("stencil = 'central'", "invlap(u)"),
        ("boundary = 'dirichlet'", "invlap(u)"),
        (robin, "0"),
    ] {
        let model =
            on_grid(&format!("size = [5, 7], points = [6, 5], {space}"), &format!("{rate} + {extra}"), "noise()", 1.0);
        let mut system = System::new(&model).unwrap();
        let (state, seeds) = (system.initial_state(), system.seeds(&[Wrt::Coefficient(0)]));
        let [tangent, cotangent] =
            [1.3, 2.9].map(|step| (0..30).map(|index| (step * f64::from(index * index)).sin()).collect::<Vec<_>>());
        let ([mut pushed, mut pulled, mut above, mut below], mut gradient) = ([[0.0; 30]; 4], [0.0; 2]);
        system.linearise_flow(0.0, &state, &mut pushed, true);
        system.push_flow(&seeds, &tangent, &mut pushed);
        system.pull_flow(&cotangent, &mut pulled, &mut gradient);
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        assert_near(dot(&pushed, &cotangent), dot(&pulled, &tangent) + gradient[1], 1e-10);
        for (shift, out) in [(1e-6, &mut above), (-1e-6, &mut below)] {
            system.set_coefficient(0, 0.7 + shift);
            system.rate(0.0, &state.iter().zip(&tangent).map(|(u, du)| u + shift * du).collect::<Vec<_>>(), out);
        }
        assert_all_near(&pushed, &above.iter().zip(below).map(|(a, b)| (a - b) / 2e-6).collect::<Vec<_>>(), 1e-6);
    }
}
