use lacuna::formula::{
    parse,
    typeset::{Node, summands, typeset},
};

/// The tree on one line, with braces around each part of a fraction, power or root.
fn flat(node: &Node) -> String {
    let parts = node.children.iter().map(flat);
    match node.tag {
        "mrow" => parts.collect(),
        _ if node.children.is_empty() => node.text.replace('\u{2062}', " "),
        tag => parts.fold(tag[1..].to_string(), |text, part| format!("{text}{{{part}}}")),
    }
}

#[test]
fn brackets_appear_exactly_where_the_meaning_needs_them() {
    for (formula, expected) in [
        ("a - (b + c)", "a−(b+c)"),
        ("a - -b*c", "a−(−b c)"),
        ("(a*b)*(c)", "a b c"),
        ("a*-b", "a (−b)"),
        ("(a + b)/(c*d)", "frac{a+b}{c d}"),
        ("-x^2", "−sup{x}{2}"),
        ("(-x)^2", "sup{(−x)}{2}"),
        ("(a^b)^c", "sup{(sup{a}{b})}{c}"),
        ("(a/b)^2", "sup{(frac{a}{b})}{2}"),
        ("2*3^x", "2⋅sup{3}{x}"),
        ("ratio*alpha*U", "ratio⋅α U"),
        ("2*(1/2)", "2⋅frac{1}{2}"),
        ("5*(t >= 1.1)", "5 [t≥1.1]"),
        ("dx(u)^2", "sup{(sub{∂}{x}u)}{2}"),
        ("dx(u*v)", "sub{∂}{x}(u v)"),
        ("dx(u)*v", "(sub{∂}{x}u) v"),
        ("alpha*lap(U)", "α sup{∇}{2}U"),
        ("2e-4*g_Na + k1", "2×sup{10}{−4} sub{g}{Na}+sub{k}{1}"),
    ] {
        assert_eq!(flat(&typeset(&parse(formula).unwrap())), expected);
    }
}

#[test]
fn every_part_of_a_term_can_be_pointed_at() {
    fn spans(node: &Node) -> Vec<std::ops::Range<usize>> {
        node.span.clone().into_iter().chain(node.children.iter().flat_map(spans)).collect()
    }
    let text = "B + U^2*V - (A + 1)*U";
    let terms = summands(&parse(text).unwrap());
    assert_eq!(terms.iter().map(flat).collect::<Vec<_>>(), ["B", "+sup{U}{2} V", "−(A+1) U"]);
    let parts: Vec<&str> = spans(&terms[2]).into_iter().map(|span| &text[span]).collect();
    assert_eq!(parts, ["(A + 1)*U", "A + 1", "A", "1", "U"]);
}
