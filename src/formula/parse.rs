//! Text to [`Expr`], by precedence climbing, with errors that point at their cause.

use std::ops::Range;

use winnow::Parser as _;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{alt, opt};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use super::{Expr, Function, Kind, Operator, suggestion};

const MAX_BYTES: usize = 20_000;
const MAX_NESTING: usize = 100;
/// Bounds the recursion of everything that walks a tree; a sum is as deep as it has terms.
const MAX_DEPTH: usize = 500;

/// Longer spellings come before their prefixes.
const OPERATORS: [(&str, Operator); 13] = [
    ("**", Operator::Power),
    ("^", Operator::Power),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("−", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("<=", Operator::LessEqual),
    (">=", Operator::GreaterEqual),
    ("==", Operator::Equal),
    ("!=", Operator::NotEqual),
    ("<", Operator::Less),
    (">", Operator::Greater),
];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cause}")]
pub struct FormulaError {
    /// Bytes of the formula's text.
    pub span: Range<usize>,
    pub cause: String,
}

impl FormulaError {
    pub fn new(span: Range<usize>, cause: impl Into<String>) -> Self {
        Self { span, cause: cause.into() }
    }
}

pub fn parse(text: &str) -> Result<Expr, FormulaError> {
    if text.len() > MAX_BYTES {
        let cause = format!("the formula is longer than {MAX_BYTES} characters; split it into terms");
        return Err(FormulaError::new(0..text.len(), cause));
    }
    let mut parser = Parser { text, rest: text, nesting: 0 };
    let parsed = parser.expression(Operator::COMPARISON)?;
    if parser.rest.is_empty() { Ok(parsed.expr) } else { Err(parser.missing_operator()) }
}

struct Parsed {
    expr: Expr,
    /// Where it starts and ends, with its brackets.
    extent: Range<usize>,
    depth: usize,
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    nesting: usize,
}

fn number<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    (digits, opt((one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1))).take().parse_next(input)
}

fn name<'a>(input: &mut &'a str) -> Result<&'a str, EmptyError> {
    let letter = |c: char| c.is_alphabetic() || c == '_';
    (one_of(letter), take_while(0.., move |c: char| letter(c) || c.is_ascii_digit())).take().parse_next(input)
}

impl<'a> Parser<'a> {
    fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn take(&mut self, symbol: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    fn token(&mut self, token: fn(&mut &'a str) -> Result<&'a str, EmptyError>) -> Option<&'a str> {
        opt(token).parse_next(&mut self.rest).ok().flatten()
    }

    /// An error at the next character, or at the last one if the text has run out.
    fn error(&self, cause: impl Into<String>) -> FormulaError {
        let span = match (self.rest.chars().next(), self.text.trim_end().char_indices().next_back()) {
            (Some(next), _) => self.position()..self.position() + next.len_utf8(),
            (None, Some((start, last))) => start..start + last.len_utf8(),
            (None, None) => 0..0,
        };
        FormulaError::new(span, cause)
    }

    fn missing_operator(&self) -> FormulaError {
        self.error(match self.rest.chars().next() {
            Some(')') => "this `)` has no `(` before it".into(),
            Some(',') => "unexpected `,`; decimals are written with a point".into(),
            Some('=') => "unexpected `=`; give only the right-hand side, or compare with `==`".into(),
            Some(c) if c.is_alphabetic() || c.is_ascii_digit() || c == '(' => {
                "an operator is missing here; a product is written with `*`".into()
            }
            next => format!("unexpected `{}`", next.unwrap_or(' ')),
        })
    }

    fn node(kind: Kind, extent: Range<usize>, depth: usize) -> Result<Parsed, FormulaError> {
        if depth > MAX_DEPTH {
            let cause = format!("the formula chains more than {MAX_DEPTH} operations; split it into terms");
            return Err(FormulaError::new(extent, cause));
        }
        Ok(Parsed { expr: Expr { kind, span: extent.clone() }, extent, depth })
    }

    fn expression(&mut self, least: u8) -> Result<Parsed, FormulaError> {
        self.nesting += 1;
        if self.nesting > 2 * MAX_NESTING + 2 {
            return Err(self.error(format!("the formula is nested more than {MAX_NESTING} deep")));
        }
        let mut left = self.operand()?;
        let mut compared = false;
        loop {
            self.rest = self.rest.trim_start();
            let next = OPERATORS.iter().find(|(symbol, _)| self.rest.starts_with(symbol));
            let Some(&(symbol, operator)) = next.filter(|(_, operator)| operator.precedence() >= least) else {
                self.nesting -= 1;
                return Ok(left);
            };
            if operator.precedence() == Operator::COMPARISON && std::mem::replace(&mut compared, true) {
                return Err(self.error("comparisons cannot be chained; write `(a < b)*(b < c)`"));
            }
            self.take(symbol);
            let right = self.expression(operator.operand_precedences().1)?;
            let kind = Kind::Binary(operator, Box::new(left.expr), Box::new(right.expr));
            left = Self::node(kind, left.extent.start..right.extent.end, left.depth.max(right.depth) + 1)?;
        }
    }

    fn operand(&mut self) -> Result<Parsed, FormulaError> {
        self.rest = self.rest.trim_start();
        let start = self.position();
        if self.take("-") || self.take("−") {
            let inner = self.expression(Operator::NEGATION)?;
            Self::node(Kind::Negate(Box::new(inner.expr)), start..inner.extent.end, inner.depth + 1)
        } else if self.take("+") {
            self.expression(Operator::NEGATION)
        } else if self.take("(") {
            let inner = self.expression(Operator::COMPARISON)?;
            self.close(start)?;
            Ok(Parsed { extent: start..self.position(), ..inner })
        } else if let Some(digits) = self.token(number) {
            let span = start..self.position();
            match digits.parse::<f64>() {
                Ok(value) if value.is_finite() => Self::node(Kind::Number(value), span, 1),
                _ => Err(FormulaError::new(span, "this number is too large")),
            }
        } else if let Some(word) = self.token(name) {
            let span = start..self.position();
            if self.take("(") { self.call(word, span) } else { Self::node(Kind::Name(word.into()), span, 1) }
        } else {
            Err(self.error(match self.rest.chars().next() {
                Some(next) => format!("expected a number, a name or `(`, not `{next}`"),
                None if self.text.trim().is_empty() => "the formula is empty".into(),
                None => "the formula ends too soon: a number or a name should follow".into(),
            }))
        }
    }

    fn close(&mut self, opened: usize) -> Result<(), FormulaError> {
        if self.take(")") {
            Ok(())
        } else if self.rest.is_empty() {
            Err(FormulaError::new(opened..opened + 1, "this `(` is never closed"))
        } else {
            Err(self.missing_operator())
        }
    }

    fn call(&mut self, word: &str, span: Range<usize>) -> Result<Parsed, FormulaError> {
        let opened = self.position() - 1;
        let Some(&function) = Function::ALL.iter().find(|function| function.name() == word) else {
            let hint = match suggestion(word, Function::ALL.iter().map(|function| function.name())) {
                _ if word == "ln" => "; the natural logarithm is `log`".into(),
                hint if hint.is_empty() || word.chars().count() == 1 => format!("; for a product write `{word}*(…)`"),
                hint => hint,
            };
            return Err(FormulaError::new(span, format!("unknown function `{word}`{hint}")));
        };
        let (mut arguments, mut depth) = (Vec::new(), 0);
        if !self.take(")") {
            while arguments.is_empty() || self.take(",") {
                let argument = self.expression(Operator::COMPARISON)?;
                depth = argument.depth.max(depth);
                arguments.push(argument.expr);
            }
            self.close(opened)?;
        }
        let extent = span.start..self.position();
        if arguments.len() != function.arity() {
            let wanted = ["no argument", "one argument", "two arguments", "three arguments"][function.arity()];
            return Err(FormulaError::new(extent, format!("`{word}` takes {wanted}, not {}", arguments.len())));
        }
        Self::node(Kind::Call(function, arguments), extent, depth + 1)
    }
}
