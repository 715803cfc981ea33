//! What each operation does to numbers.

use super::{Binary, Function, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Sin,
    Cos,
    Tan,
    Atan,
    Exp,
    Log,
    Sqrt,
    Tanh,
    Sinh,
    Cosh,
    /// The given derivative of (eˣ − 1)/x, which is smooth through zero.
    Exprel(u8),
    Abs,
    Sign,
    Floor,
}

impl Unary {
    pub fn of(function: Function) -> Option<Self> {
        Some(match function {
            Function::Sin => Self::Sin,
            Function::Cos => Self::Cos,
            Function::Tan => Self::Tan,
            Function::Atan => Self::Atan,
            Function::Exp => Self::Exp,
            Function::Log => Self::Log,
            Function::Sqrt => Self::Sqrt,
            Function::Tanh => Self::Tanh,
            Function::Sinh => Self::Sinh,
            Function::Cosh => Self::Cosh,
            Function::Exprel => Self::Exprel(0),
            Function::Abs => Self::Abs,
            Function::Sign => Self::Sign,
            Function::Floor => Self::Floor,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Atan => x.atan(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sqrt => x.sqrt(),
            Self::Tanh => x.tanh(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Exprel(order) => exprel(order, x),
            Self::Abs => x.abs(),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::Floor => x.floor(),
        }
    }
}

/// ∫₀¹ sⁿ exp(sx) ds.
fn exprel(order: u8, x: f64) -> f64 {
    if order == 0 && x != 0.0 {
        return x.exp_m1() / x;
    }
    if x.abs() >= 1.0 {
        return (x.exp() - f64::from(order) * exprel(order - 1, x)) / x;
    }
    let (mut sum, mut term) = (0.0, 1.0);
    for k in 1..20 {
        sum += term / f64::from(k + u32::from(order));
        term *= x / f64::from(k);
    }
    sum
}

impl Binary {
    /// A NaN operand gives NaN, so that no comparison, `min` or `max` hides one.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Infix(Operator::Add) => a + b,
            Self::Infix(Operator::Subtract) => a - b,
            Self::Infix(Operator::Multiply) => a * b,
            Self::Infix(Operator::Divide) => a / b,
            Self::Infix(Operator::Power) => a.powf(b),
            Self::Min => {
                if a < b || a.is_nan() {
                    a
                } else {
                    b
                }
            }
            Self::Max => {
                if a > b || a.is_nan() {
                    a
                } else {
                    b
                }
            }
            _ if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Infix(Operator::Less) => f64::from(a < b),
            Self::Infix(Operator::LessEqual) => f64::from(a <= b),
            Self::Infix(Operator::Greater) => f64::from(a > b),
            Self::Infix(Operator::GreaterEqual) => f64::from(a >= b),
            Self::Infix(Operator::Equal) => f64::from(a == b),
            Self::Infix(Operator::NotEqual) => f64::from(a != b),
        }
    }
}
