//! Numbers as a reader wants them.

pub use crate::formula::rounded;

/// Four significant digits, with a true minus sign and a power of ten where that is shorter.
pub fn number(value: f64) -> String {
    with_digits(value, 4)
}

pub fn with_digits(value: f64, digits: usize) -> String {
    let plain = typed(value, digits);
    let text = match plain.split_once('e') {
        Some(("1", exponent)) => format!("10{}", superscript(exponent)),
        Some((mantissa, exponent)) => format!("{mantissa}×10{}", superscript(exponent)),
        None => plain,
    };
    text.replace('-', "−")
}

/// As one would type it: `0.25`, `2e-4`.
pub fn typed(value: f64, digits: usize) -> String {
    let value = rounded(value, digits);
    if value == 0.0 {
        "0".into()
    } else if (1e-3..1e5).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

fn superscript(exponent: &str) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    exponent.chars().map(|c| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize])).collect()
}
