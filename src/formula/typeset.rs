//! Formulas as MathML. The result is a tree and never markup, so a user's text can only stay text.

mod node;

pub use node::Node;
use node::{branch, fenced, leaf, listed, operator, row, upright};

use super::{Expr, Function, Kind, Operator};

#[rustfmt::skip]
const GREEK: [(&str, &str); 33] = [
    ("alpha", "α"), ("beta", "β"), ("gamma", "γ"), ("delta", "δ"), ("epsilon", "ε"), ("eps", "ε"), ("zeta", "ζ"),
    ("eta", "η"), ("theta", "θ"), ("kappa", "κ"), ("lambda", "λ"), ("mu", "μ"), ("nu", "ν"), ("xi", "ξ"),
    ("pi", "π"), ("rho", "ρ"), ("sigma", "σ"), ("tau", "τ"), ("phi", "φ"), ("chi", "χ"), ("psi", "ψ"),
    ("omega", "ω"), ("Gamma", "Γ"), ("Delta", "Δ"), ("Theta", "Θ"), ("Lambda", "Λ"), ("Xi", "Ξ"), ("Pi", "Π"),
    ("Sigma", "Σ"), ("Phi", "Φ"), ("Psi", "Ψ"), ("Omega", "Ω"), ("iota", "ι"),
];
const INVISIBLE_TIMES: &str = "\u{2062}";

/// How tightly an expression holds together, as typeset.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    Sum,
    Product,
    Power,
    Atom,
}

pub fn typeset(expr: &Expr) -> Node {
    let node = match &expr.kind {
        Kind::Number(value) => numeral(*value),
        Kind::Name(name) => symbol(name),
        Kind::Negate(inner) => row([operator("−"), held(inner, Grip::Product)]),
        Kind::Binary(op, left, right) => binary(*op, left, right),
        Kind::Call(function, arguments) => call(*function, arguments),
    };
    Node { span: Some(expr.span.clone()), ..node }
}

/// The terms of a sum, each after its sign. MathML does not break lines, so a page wraps these instead.
pub fn summands(expr: &Expr) -> Vec<Node> {
    match &expr.kind {
        Kind::Binary(op @ (Operator::Add | Operator::Subtract), left, right) => {
            let sign = Node { attributes: &[("form", "infix")], ..operator(sign(*op)) };
            let mut all = summands(left);
            all.push(row([sign, unsigned(right)]));
            all
        }
        _ => vec![typeset(expr)],
    }
}

/// A name, with Greek letters spelt out and subscripts after `_` or as trailing digits.
pub fn symbol(name: &str) -> Node {
    let node = match split_subscript(name) {
        (base, "") => leaf("mi", letter(base)),
        (base, subscript) => {
            let tag = if subscript.starts_with(|c: char| c.is_ascii_digit()) { "mn" } else { "mi" };
            branch("msub", [leaf("mi", letter(base)), leaf(tag, letter(subscript))])
        }
    };
    Node { name: Some(name.into()), ..node }
}

/// A name as plain text, for captions and axes.
pub fn label(name: &str) -> String {
    match split_subscript(name) {
        (base, "") => letter(base).into(),
        _ => name.into(),
    }
}

/// The left side of a state's equation.
pub fn rate_of(state: &str, partial: bool) -> Node {
    let d = || upright(if partial { "∂" } else { "d" });
    branch("mfrac", [row([d(), times(is_word(&Kind::Name(state.into()))), symbol(state)]), row([d(), leaf("mi", "t")])])
}

/// `left` followed by a relation such as `=`.
pub fn related(left: Node, relation: &str) -> Node {
    row([left, Node { attributes: &[("form", "infix")], ..operator(relation) }])
}

/// A function of named arguments, such as a network.
pub fn applied(function: &str, arguments: &[String]) -> Node {
    row([leaf("mi", function), fenced("(", listed(arguments.iter().map(|name| symbol(name))), ")")])
}

fn split_subscript(name: &str) -> (&str, &str) {
    let digits = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (base, subscript) = name.split_once('_').unwrap_or(name.split_at(digits));
    if base.is_empty() || subscript.is_empty() { (name, "") } else { (base, subscript) }
}

fn letter(name: &str) -> &str {
    GREEK.iter().find(|(spelt, _)| *spelt == name).map_or(name, |(_, letter)| letter)
}

fn numeral(value: f64) -> Node {
    let digits = |text: &str| leaf("mn", &text.replace('-', "−"));
    match format!("{value:e}").split_once('e').filter(|_| is_scientific(value)) {
        Some((mantissa, exponent)) => {
            let power = branch("msup", [digits("10"), digits(exponent)]);
            if mantissa == "1" { power } else { row([digits(mantissa), operator("×"), power]) }
        }
        None => digits(&value.to_string()),
    }
}

fn is_scientific(value: f64) -> bool {
    value != 0.0 && !(1e-3..1e6).contains(&value.abs())
}

fn binary(op: Operator, left: &Expr, right: &Expr) -> Node {
    match op {
        Operator::Add | Operator::Subtract => row([typeset(left), operator(sign(op)), unsigned(right)]),
        Operator::Multiply => {
            let (last, next) = (&last_factor(left).kind, first_factor(right).map(|factor| &factor.kind));
            let times = match (last, next) {
                (_, Some(Kind::Number(_))) => operator("⋅"),
                (Kind::Name(_), Some(next @ Kind::Name(_))) if is_word(last) || is_word(next) => operator("⋅"),
                _ => times(is_word(last) || next.is_some_and(is_word)),
            };
            let second = if starts_negative(right) { bracketed(right) } else { held(right, Grip::Product) };
            // An operator would seem to act on all that follows it.
            let is_open = matches!(last, Kind::Call(function, _) if differential(*function).is_some());
            row([if is_open { bracketed(left) } else { held(left, Grip::Product) }, times, second])
        }
        Operator::Divide => branch("mfrac", [typeset(left), typeset(right)]),
        Operator::Power => branch("msup", [held(left, Grip::Atom), typeset(right)]),
        // A comparison is worth 0 or 1, which Iverson's brackets say.
        _ => fenced("[", row([typeset(left), operator(sign(op)), typeset(right)]), "]"),
    }
}

/// A product's invisible sign, with a little space if letters would run together.
fn times(spaced: bool) -> Node {
    Node { attributes: if spaced { &[("lspace", "0.17em")] } else { &[] }, ..operator(INVISIBLE_TIMES) }
}

fn sign(op: Operator) -> &'static str {
    match op {
        Operator::Subtract => "−",
        Operator::LessEqual => "≤",
        Operator::GreaterEqual => "≥",
        Operator::Equal => "=",
        Operator::NotEqual => "≠",
        _ => op.symbol(),
    }
}

fn call(function: Function, arguments: &[Expr]) -> Node {
    if let (Some(prefix), [inner]) = (differential(function), arguments) {
        return row([prefix, held(inner, Grip::Atom)]);
    }
    match (function, arguments) {
        (Function::Sqrt, [inner]) => branch("msqrt", [typeset(inner)]),
        (Function::Abs, [inner]) => fenced("|", typeset(inner), "|"),
        (Function::Floor, [inner]) => fenced("⌊", typeset(inner), "⌋"),
        (Function::Mean, [inner]) => fenced("⟨", typeset(inner), "⟩"),
        _ => row([leaf("mi", function.name()), fenced("(", listed(arguments.iter().map(typeset)), ")")]),
    }
}

/// The sign of a differential operator, which is written before its argument.
fn differential(function: Function) -> Option<Node> {
    let nabla = |power| branch("msup", [upright("∇"), leaf("mn", power)]);
    Some(match function {
        Function::Lap => nabla("2"),
        Function::InvLap => nabla("−2"),
        _ => match function.derivative()? {
            (axis, 1) => branch("msub", [upright("∂"), leaf("mi", ["x", "y"][axis])]),
            (axis, order) => branch("msubsup", [upright("∂"), leaf("mi", ["x", "y"][axis]), numeral(order.into())]),
        },
    })
}

fn grip(expr: &Expr) -> Grip {
    match &expr.kind {
        Kind::Binary(Operator::Add | Operator::Subtract, ..) => Grip::Sum,
        Kind::Negate(_) | Kind::Binary(Operator::Multiply | Operator::Divide, ..) => Grip::Product,
        Kind::Number(value) if *value < 0.0 || is_scientific(*value) => Grip::Product,
        Kind::Call(function, _) if differential(*function).is_some() => Grip::Product,
        Kind::Binary(Operator::Power, ..) => Grip::Power,
        _ => Grip::Atom,
    }
}

/// Bracketed unless it holds together at least this tightly.
fn held(expr: &Expr, least: Grip) -> Node {
    if grip(expr) < least { bracketed(expr) } else { typeset(expr) }
}

/// As it must look after a plus or a minus.
fn unsigned(expr: &Expr) -> Node {
    if starts_negative(expr) { bracketed(expr) } else { held(expr, Grip::Product) }
}

fn bracketed(expr: &Expr) -> Node {
    Node { span: Some(expr.span.clone()), ..fenced("(", Node { span: None, ..typeset(expr) }, ")") }
}

/// What a reader meets first in a product, unless that is a bracket.
fn first_factor(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        Kind::Binary(Operator::Multiply | Operator::Divide | Operator::Power, left, _) => first_factor(left),
        Kind::Binary(..) => None,
        _ => Some(expr),
    }
}

fn last_factor(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Binary(Operator::Multiply, _, last) | Kind::Negate(last) => last_factor(last),
        _ => expr,
    }
}

fn starts_negative(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Binary(Operator::Multiply, left, _) => starts_negative(left),
        Kind::Number(value) => *value < 0.0,
        kind => matches!(kind, Kind::Negate(_)),
    }
}

/// Whether a neighbouring letter would run into it.
fn is_word(kind: &Kind) -> bool {
    match kind {
        Kind::Name(name) => letter(split_subscript(name).0).chars().count() > 1,
        kind => matches!(kind, Kind::Call(..)),
    }
}
