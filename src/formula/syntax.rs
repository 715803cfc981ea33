//! The tree of a formula as it was written, and its text form.

use std::fmt;
use std::ops::Range;

/// A formula. Two are equal if their trees are, wherever they stood in the text.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    /// Bytes of the source text, without enclosing brackets. Empty for a tree built in code.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    Name(String),
    Negate(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl Operator {
    pub const COMPARISON: u8 = 1;
    pub const SUM: u8 = 2;
    pub const PRODUCT: u8 = 3;
    pub const NEGATION: u8 = 4;
    pub const POWER: u8 = 5;
    pub const ATOM: u8 = 6;

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
        }
    }

    /// A higher one binds more tightly.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Add | Self::Subtract => Self::SUM,
            Self::Multiply | Self::Divide => Self::PRODUCT,
            Self::Power => Self::POWER,
            _ => Self::COMPARISON,
        }
    }

    /// The lowest precedences that its left and right operands can have without brackets.
    pub fn operand_precedences(self) -> (u8, u8) {
        match self.precedence() {
            Self::POWER => (Self::ATOM, Self::NEGATION),
            Self::COMPARISON => (Self::SUM, Self::SUM),
            level => (level, level + 1),
        }
    }
}

macro_rules! functions {
    ($($variant:ident $name:literal $arity:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Function { $($variant,)* }

        impl Function {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// How many arguments it takes.
            pub fn arity(self) -> usize {
                match self { $(Self::$variant => $arity,)* }
            }
        }
    };
}

functions! {
    Sin "sin" 1, Cos "cos" 1, Tan "tan" 1, Atan "atan" 1,
    Exp "exp" 1, Log "log" 1, Sqrt "sqrt" 1,
    Tanh "tanh" 1, Sinh "sinh" 1, Cosh "cosh" 1, Exprel "exprel" 1,
    Abs "abs" 1, Sign "sign" 1, Floor "floor" 1, Min "min" 2, Max "max" 2,
    Lap "lap" 1, InvLap "invlap" 1, Mean "mean" 1,
    Dx "dx" 1, Dxx "dxx" 1, Dxxx "dxxx" 1, Dxxxx "dxxxx" 1,
    Dy "dy" 1, Dyy "dyy" 1, Dyyy "dyyy" 1, Dyyyy "dyyyy" 1,
    Noise "noise" 0, Random "random" 0, RandomField "randomfield" 3,
}

impl Function {
    /// The axis and order of a partial derivative.
    pub fn derivative(self) -> Option<(usize, u8)> {
        match self {
            Self::Dx => Some((0, 1)),
            Self::Dxx => Some((0, 2)),
            Self::Dxxx => Some((0, 3)),
            Self::Dxxxx => Some((0, 4)),
            Self::Dy => Some((1, 1)),
            Self::Dyy => Some((1, 2)),
            Self::Dyyy => Some((1, 3)),
            Self::Dyyyy => Some((1, 4)),
            _ => None,
        }
    }
}

impl From<Kind> for Expr {
    fn from(kind: Kind) -> Self {
        Self { kind, span: 0..0 }
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Expr {
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Number(_) | Kind::Name(_) => Vec::new(),
            Kind::Negate(inner) => vec![inner],
            Kind::Binary(_, left, right) => vec![left, right],
            Kind::Call(_, arguments) => arguments.iter().collect(),
        }
    }

    /// Every part of the formula, each before its own parts, from left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The names it uses, with repeats.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|part| match &part.kind {
            Kind::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn precedence(&self) -> u8 {
        match &self.kind {
            Kind::Number(value) if value.is_sign_negative() => Operator::NEGATION,
            Kind::Negate(_) => Operator::NEGATION,
            Kind::Binary(operator, ..) => operator.precedence(),
            _ => Operator::ATOM,
        }
    }

    fn write_operand(&self, f: &mut fmt::Formatter, least: u8) -> fmt::Result {
        if self.precedence() < least { write!(f, "({self})") } else { write!(f, "{self}") }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.kind {
            Kind::Number(value) if *value == 0.0 || (1e-4..1e9).contains(&value.abs()) => write!(f, "{value}"),
            Kind::Number(value) => write!(f, "{value:e}"),
            Kind::Name(name) => f.write_str(name),
            Kind::Negate(inner) => {
                f.write_str("-")?;
                inner.write_operand(f, Operator::NEGATION)
            }
            Kind::Binary(operator, left, right) => {
                let (left_least, right_least) = operator.operand_precedences();
                let gap = if operator.precedence() <= Operator::SUM { " " } else { "" };
                left.write_operand(f, left_least)?;
                write!(f, "{gap}{}{gap}", operator.symbol())?;
                right.write_operand(f, right_least)
            }
            Kind::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Self::to_string).collect();
                write!(f, "{}({})", function.name(), arguments.join(", "))
            }
        }
    }
}

/// "; did you mean `…`?" with the known word nearest to a wrong one, or nothing if none is near.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = wrong.to_lowercase();
    let reach = wrong.chars().count().div_ceil(2).min(3);
    known
        .into_iter()
        .filter(|word| word.len().abs_diff(wrong.len()) <= 4 * reach)
        .map(|word| (strsim::osa_distance(&lower, &word.to_lowercase()), word))
        .filter(|&(distance, word)| distance <= reach && distance < word.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, word)| format!("; did you mean `{word}`?"))
}
