use lacuna::formula::{Expr, Function, Kind, Operator, Unary, evaluate, parse};
use lacuna::solve::{System, Wrt};
use proptest::prelude::*;

use crate::support::*;

fn value(text: &str) -> f64 {
    evaluate(&parse(text).unwrap(), &[("x", &[3.0])]).unwrap()[0]
}

#[test]
fn operators_bind_as_in_mathematics() {
    let cases = [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("2^-1*4", 2.0),
        ("1 - 2 - 3", -4.0),
        ("12/2/x", 2.0),
        ("1 + 2*x < 8", 1.0),
        ("x**2 − .5e1", 4.0),
        ("min(x, 2) + max(-x, -4)", -1.0),
        ("sign(0) + floor(-0.5)", -1.0),
        ("exprel(0)", 1.0),
        ("(x != 3) + 2*(x == 3)", 2.0),
        ("x^0 + 4^-1.5", 1.125),
    ];
    for (text, expected) in cases {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn mistakes_are_pointed_at() {
    let cases = [
        ("2x", "x", "operator is missing"),
        ("sin(x", "(", "never closed"),
        ("x + ", "+", "ends too soon"),
        ("x)", ")", "no `(`"),
        ("sine(x)", "sine", "did you mean `sin`"),
        ("0,5*x", ",", "point"),
        ("0 < x < 1", "<", "cannot be chained"),
        ("min(x)", "min(x)", "two arguments"),
        ("1e999", "1e999", "too large"),
        ("a(x + 1)", "a", "for a product"),
        ("x²", "²", "unexpected"),
    ];
    for (text, marked, cause) in cases {
        let error = parse(text).unwrap_err();
        assert_eq!(&text[error.span.clone()], marked, "{text}");
        assert!(error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn nesting_and_length_have_limits() {
    let nested = |depth: usize| format!("{}x{}", "(1 + ".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(100)), 103.0);
    assert_eq!(value(&vec!["x"; 400].join(" + ")), 1200.0);
    for text in [
        nested(3000),
        "-".repeat(15_000) + "x",
        vec!["x"; 5000].join("^"),
        vec!["x"; 5000].join("+"),
        "(".repeat(1_000_000),
    ] {
        assert!(parse(&text).is_err());
    }
}

#[test]
fn vector_functions_match_the_standard_library() {
    let mut x: Vec<f64> =
        (-3000..3000).map(|index| (f64::from(index) * 0.2371).sin() * 1.01f64.powi(index % 700)).collect();
    x.extend([0.0, -0.0, 1.0, 710.0, -746.0, 5e-324, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]);
    let cases: [Curve; 4] = [
        ("exp(x)", f64::exp),
        ("log(x)", f64::ln),
        ("x^1.72", |x| x.powf(1.72)),
        ("(-2)^floor(x)", |x| (-2f64).powf(x.floor())),
    ];
    for (text, exact) in cases {
        for (&x, value) in x.iter().zip(evaluate(&parse(text).unwrap(), &[("x", &x)]).unwrap()) {
            let exact = exact(x);
            let is_close = value == exact || (value / exact - 1.0).abs() < 2e-14 || (value.is_nan() && exact.is_nan());
            assert!(is_close, "{text} at {x}: {value}, not {exact}");
        }
    }
}

fn trees(functions: &'static [Function], operators: &'static [Operator]) -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        prop::sample::select(vec![0.0, 0.5, 1.0, 2.0, 3.0, 1.7]).prop_map(Kind::Number),
        prop::sample::select(vec!["a", "b", "p"]).prop_map(|name| Kind::Name(name.into())),
    ];
    leaf.prop_map(Expr::from).prop_recursive(5, 30, 2, move |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|a| Kind::Negate(Box::new(a))),
            6 => (prop::sample::select(operators), inner.clone(), inner.clone())
                .prop_map(|(operator, a, b)| Kind::Binary(operator, Box::new(a), Box::new(b))),
            2 => (prop::sample::select(functions), inner).prop_map(|(function, a)| Kind::Call(function, vec![a])),
        ]
        .prop_map(Expr::from)
    })
}

fn smooth_trees() -> impl Strategy<Value = Expr> {
    use Function::*;
    use Operator::*;
    trees(
        &[Sin, Cos, Tan, Atan, Exp, Log, Sqrt, Tanh, Sinh, Cosh, Exprel],
        &[Add, Subtract, Multiply, Multiply, Divide, Power],
    )
}

/// The plainest possible evaluation. None if any part is huge or nearly zero, where round-off takes over.
fn walk(expr: &Expr, [a, b, p]: [f64; 3]) -> Option<f64> {
    let parts: Vec<f64> = expr.children().into_iter().map(|child| walk(child, [a, b, p])).collect::<Option<_>>()?;
    let value = match &expr.kind {
        Kind::Number(value) => *value,
        Kind::Name(name) => [a, b, p]["abp".find(name.as_str())?],
        Kind::Negate(_) => -parts[0],
        Kind::Binary(operator, ..) => lacuna::formula::Binary::Infix(*operator).apply(parts[0], parts[1]),
        Kind::Call(function, _) => Unary::of(*function)?.apply(parts[0]),
    };
    (1e-2..30.0).contains(&value.abs()).then_some(value)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn printing_and_parsing_round_trip(expr in trees(&[Function::Abs], &[Operator::Subtract, Operator::Divide, Operator::Power, Operator::Less, Operator::Add])) {
        prop_assert_eq!(parse(&expr.to_string()).unwrap(), expr);
    }

    #[test]
    fn any_text_parses_or_gets_a_placed_error(text in r"([-+*/^()<>=!,. a-c0-9eéπ−\n]|sin\(|min\(|\PC){0,24}") {
        match parse(&text) {
            Ok(expr) => prop_assert_eq!(parse(&expr.to_string()).unwrap(), expr),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }

    #[test]
    fn programs_agree_with_a_tree_walk(expr in smooth_trees(), rows in prop::sample::select(vec![1, 3, 259])) {
        let [a, b] = [0.3, 1.1].map(|start| (0..rows).map(|row| start + 0.003 * f64::from(row)).collect::<Vec<_>>());
        let values = evaluate(&expr, &[("a", &a), ("b", &b), ("p", &[0.8])]).unwrap();
        for (row, value) in values.into_iter().enumerate() {
            if let Some(expected) = walk(&expr, [a[row], b[row], 0.8]) {
                prop_assert!((value - expected).abs() < 1e-9, "{expr}: {value}, not {expected}");
            }
        }
    }

    #[test]
    fn derivatives_agree_with_finite_differences(expr in smooth_trees()) {
        let at = |shift: f64| walk(&expr, [0.7 + shift, 1.3 - 2.0 * shift, 0.4 + shift]);
        if let (Some(below), Some(above)) = (at(-1e-7), at(1e-7)) {
            let text = format!(r#"parameters.p = 0.4; equations = {{ a = "{expr}", b = "0" }}; initial = {{ a = 0, b = 0 }}; time.end = 1"#);
            let mut system = System::new(&model(&text)).unwrap();
            let seeds = system.seeds(&[Wrt::Coefficient(0)]);
            let mut slopes = [0.0; 2];
            system.linearise_flow(0.0, &[0.7, 1.3], &mut slopes, true);
            system.push_flow(&seeds, &[1.0, -2.0], &mut slopes);
            let slope = slopes[0];
            prop_assert!((slope - (above - below) / 2e-7).abs() < 1e-5 * (1.0 + slope.abs()), "{expr}");
        }
    }
}
