use lacuna::solve::stability::{Regime, Stability};

use crate::support::*;

#[test]
fn the_brusselators_regions_follow_their_closed_forms() {
    let mut stability = Stability::new(&built_in("labyrinth")).unwrap();
    for (a, b) in (1..40).flat_map(|a| (1..20).map(move |b| (0.251 * f64::from(a), 0.3 * f64::from(b)))) {
        stability.set_parameter(0, a);
        stability.set_parameter(1, b);
        assert_all_near(&stability.steady_state().unwrap(), &[b, a / b], 1e-8);
        let expected = match (a > 1.0 + b * b, a > (1.0 + b / 8f64.sqrt()).powi(2)) {
            (false, false) => Regime::Steady,
            (true, false) => Regime::Oscillating,
            (false, true) => Regime::Turing,
            (true, true) => Regime::Mixed,
        };
        assert_eq!(stability.regime(), Some(expected), "A = {a}, B = {b}");
    }
}

#[test]
fn equal_diffusion_gives_no_pattern() {
    let mut stability =
        Stability::new(&with(&built_in("labyrinth"), &[("ratio", 1.0), ("A", 9.0), ("B", 1.0)])).unwrap();
    assert_eq!(stability.regime(), Some(Regime::Oscillating));
}

#[test]
fn growth_rates_serve_other_models() {
    let mut stability = Stability::new(&built_in("ks")).unwrap();
    stability.steady_state().unwrap();
    assert_near(stability.growth_rate(0.6), 0.6f64.powi(2) - 0.6f64.powi(4), 1e-12);
    let three = r#"space = { size = 1, points = 8 }; initial = { a = 0, b = 0, c = 0 }; time.end = 1
        equations = { a = "b + lap(a)", b = "c + lap(b)", c = "8*a + lap(c)" }"#;
    let mut stability = Stability::new(&model(three)).unwrap();
    stability.steady_state().unwrap();
    assert_near(stability.growth_rate(1.0), 1.0, 1e-9);
}
