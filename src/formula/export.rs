//! A formula as LaTeX, or as a function in Python or Julia.

use indexmap::IndexSet;

use super::{Expr, Function, Kind, Operator};

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau \
    upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega";

/// The formula in LaTeX's mathematics mode.
pub fn latex(expr: &Expr) -> String {
    match &expr.kind {
        Kind::Number(_) => match expr.to_string().split_once('e') {
            Some((mantissa, exponent)) => format!("{mantissa} \\times 10^{{{exponent}}}"),
            None => expr.to_string(),
        },
        Kind::Name(name) => latex_name(name),
        Kind::Negate(inner) => format!("-{}", latex_operand(inner, Operator::PRODUCT)),
        Kind::Binary(Operator::Divide, left, right) => format!("\\frac{{{}}}{{{}}}", latex(left), latex(right)),
        Kind::Binary(Operator::Power, base, power) => {
            format!("{}^{{{}}}", latex_operand(base, Operator::ATOM), latex(power))
        }
        Kind::Binary(operator, left, right) => {
            let (left_least, right_least) = operator.operand_precedences();
            let right = latex_operand(right, right_least);
            let symbol = match operator {
                Operator::Multiply if right.starts_with(|c: char| c.is_ascii_digit() || c == '-') => "\\cdot",
                Operator::Multiply => "\\,",
                Operator::LessEqual => "\\le",
                Operator::GreaterEqual => "\\ge",
                Operator::Equal => "=",
                Operator::NotEqual => "\\ne",
                _ => operator.symbol(),
            };
            format!("{} {symbol} {right}", latex_operand(left, left_least))
        }
        Kind::Call(function, arguments) => {
            let inner = arguments.iter().map(latex).collect::<Vec<_>>().join(", ");
            match function.name() {
                "sqrt" => format!("\\sqrt{{{inner}}}"),
                "abs" => format!("\\left|{inner}\\right|"),
                "floor" => format!("\\left\\lfloor {inner} \\right\\rfloor"),
                "lap" => format!("\\nabla^2\\left({inner}\\right)"),
                name @ ("sin" | "cos" | "tan" | "exp" | "log" | "tanh" | "sinh" | "cosh" | "min" | "max") => {
                    format!("\\{name}\\left({inner}\\right)")
                }
                name => format!("\\operatorname{{{name}}}\\left({inner}\\right)"),
            }
        }
    }
}

fn latex_operand(expr: &Expr, least: u8) -> String {
    let bracketed = match expr.kind {
        Kind::Binary(Operator::Divide, ..) => least == Operator::ATOM,
        Kind::Number(_) if expr.to_string().contains('e') => least == Operator::ATOM,
        _ => expr.precedence() < least,
    };
    if bracketed { format!("\\left({}\\right)", latex(expr)) } else { latex(expr) }
}

fn latex_name(name: &str) -> String {
    let word = |word: &str| match word {
        _ if GREEK.split_whitespace().any(|letter| letter == word) => format!("\\{word}"),
        _ if word.chars().count() == 1 || word.bytes().all(|byte| byte.is_ascii_digit()) => word.to_owned(),
        _ => format!("\\mathrm{{{}}}", word.replace('_', "\\_")),
    };
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match name.split_once('_').unwrap_or((stem, &name[stem.len()..])) {
        ("", _) | (_, "") => word(name),
        (stem, subscript) => format!("{}_{{{}}}", word(stem), word(subscript)),
    }
}

/// A Python function of the names that the formula uses. It takes numbers or NumPy arrays.
pub fn python(name: &str, expr: &Expr) -> String {
    let body = PYTHON.code(expr);
    let import = if body.contains("np.") { "import numpy as np\n\n\n" } else { "" };
    format!("{import}def {}:\n    return {body}\n", PYTHON.signature(name, expr))
}

/// A Julia function of the names that the formula uses.
pub fn julia(name: &str, expr: &Expr) -> String {
    format!("{} = {}\n", JULIA.signature(name, expr), JULIA.code(expr))
}

struct Language {
    reserved: &'static str,
    power: &'static str,
    /// What comes before the name of a mathematical function or constant.
    library: &'static str,
    renamed: &'static [(Function, &'static str)],
}

const PYTHON: Language = Language {
    reserved: "False None True and as assert async await break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not np or pass raise return try while with yield",
    power: "**",
    library: "np.",
    renamed: &[(Function::Atan, "arctan"), (Function::Min, "minimum"), (Function::Max, "maximum")],
};

const JULIA: Language = Language {
    reserved: "baremodule begin break catch const continue do else elseif end export false finally for function \
        global if import let local macro module quote return struct true try using while",
    power: "^",
    library: "",
    renamed: &[],
};

/// Whether both languages have it. The others, such as `lap`, become arguments for the caller to supply.
fn is_standard(function: Function) -> bool {
    use Function::{Abs, Atan, Cos, Cosh, Exp, Floor, Log, Max, Min, Sign, Sin, Sinh, Sqrt, Tan, Tanh};
    matches!(function, Sin | Cos | Tan | Atan | Exp | Log | Sqrt | Tanh | Sinh | Cosh | Abs | Sign | Floor | Min | Max)
}

impl Language {
    fn name(&self, name: &str) -> String {
        let reserved = self.reserved.split_whitespace().any(|word| word == name);
        if reserved { format!("{name}_") } else { name.to_owned() }
    }

    fn signature(&self, name: &str, expr: &Expr) -> String {
        let argument = |part: &Expr| match &part.kind {
            Kind::Name(name) if name != "pi" => Some(self.name(name)),
            Kind::Call(function, _) if !is_standard(*function) => Some(function.name().to_owned()),
            _ => None,
        };
        let arguments: IndexSet<String> = expr.parts().filter_map(argument).collect();
        format!("{}({})", self.name(name), Vec::from_iter(arguments).join(", "))
    }

    fn operand(&self, expr: &Expr, least: u8) -> String {
        let has_brackets = expr.precedence() == Operator::COMPARISON;
        if expr.precedence() < least && !has_brackets { format!("({})", self.code(expr)) } else { self.code(expr) }
    }

    fn code(&self, expr: &Expr) -> String {
        match &expr.kind {
            Kind::Number(_) => expr.to_string(),
            Kind::Name(name) if name == "pi" => format!("{}pi", self.library),
            Kind::Name(name) => self.name(name),
            Kind::Negate(inner) => format!("-{}", self.operand(inner, Operator::POWER)),
            Kind::Binary(operator, left, right) => {
                let (left_least, right_least) = operator.operand_precedences();
                let (left, right) = (self.operand(left, left_least), self.operand(right, right_least));
                match operator.precedence() {
                    Operator::POWER => format!("{left}{}{right}", self.power),
                    // NumPy's truth values do not subtract.
                    Operator::COMPARISON => format!("(1.0 * ({left} {} {right}))", operator.symbol()),
                    _ => format!("{left} {} {right}", operator.symbol()),
                }
            }
            Kind::Call(function, arguments) => {
                let renamed = self.renamed.iter().find(|(known, _)| known == function);
                let library = if is_standard(*function) { self.library } else { "" };
                let arguments: Vec<_> = arguments.iter().map(|argument| self.code(argument)).collect();
                format!("{library}{}({})", renamed.map_or(function.name(), |(_, name)| name), arguments.join(", "))
            }
        }
    }
}
