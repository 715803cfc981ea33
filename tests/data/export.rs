//! Formulas in other languages.

use lacuna::formula::export::{julia, latex, python};
use lacuna::formula::parse;

#[test]
fn latex_keeps_the_meaning() {
    let cases = [
        ("1.5*U^2*V", r"1.5 \, U^{2} \, V"),
        ("-alpha*x1/(K_m + x1)", r"\frac{-\alpha \, x_{1}}{K_{m} + x_{1}}"),
        ("(a/b)^2 - (c - d)*2", r"\left(\frac{a}{b}\right)^{2} - \left(c - d\right) \cdot 2"),
        ("2e-7*hare*exp(-t)", r"2 \times 10^{-7} \, \mathrm{hare} \, \exp\left(-t\right)"),
    ];
    for (formula, expected) in cases {
        assert_eq!(latex(&parse(formula).unwrap()), expected);
    }
}

#[test]
fn functions_take_the_names_that_the_formula_uses() {
    let expr = parse("-lambda^2*min(x, pi)/(1 - (x > 0)) + lap(end)").unwrap();
    let in_python = "import numpy as np\n\n\ndef g(lambda_, x, lap, end):\n    \
        return -lambda_**2 * np.minimum(x, np.pi) / (1 - (1.0 * (x > 0))) + lap(end)\n";
    assert_eq!(python("g", &expr), in_python);
    assert_eq!(
        julia("g", &expr),
        "g(lambda, x, lap, end_) = -lambda^2 * min(x, pi) / (1 - (1.0 * (x > 0))) + lap(end_)\n"
    );
}
