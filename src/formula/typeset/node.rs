//! A tree of MathML elements, and its builders.

use std::ops::Range;

/// A MathML element, with either text or children.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub tag: &'static str,
    pub text: String,
    pub children: Vec<Node>,
    pub attributes: &'static [(&'static str, &'static str)],
    /// The name that this element stands for.
    pub name: Option<String>,
    /// The bytes of the formula that this element stands for.
    pub span: Option<Range<usize>>,
}

impl Node {
    /// About how wide it is set, in ems.
    pub fn width(&self) -> f64 {
        let parts = self.children.iter().map(Self::width);
        match (self.tag, &self.children[..]) {
            ("mfrac", _) => parts.fold(0.0, f64::max) + 0.2,
            ("msub" | "msup" | "msubsup", [base, script, ..]) => base.width() + 0.75 * script.width(),
            ("mo", _) if "+−×⋅<≤>≥=≠".contains(&self.text) => 1.2,
            ("mo", _) => 0.3,
            _ => parts.sum::<f64>() + 0.53 * self.text.chars().count() as f64,
        }
    }
}

pub fn leaf(tag: &'static str, text: &str) -> Node {
    Node { tag, text: text.into(), ..Node::default() }
}

pub fn upright(letter: &str) -> Node {
    Node { attributes: &[("mathvariant", "normal")], ..leaf("mi", letter) }
}

pub fn branch(tag: &'static str, children: impl IntoIterator<Item = Node>) -> Node {
    Node { tag, children: children.into_iter().collect(), ..Node::default() }
}

pub fn row(children: impl IntoIterator<Item = Node>) -> Node {
    branch("mrow", children)
}

pub fn operator(text: &str) -> Node {
    leaf("mo", text)
}

pub fn fenced(open: &str, inner: Node, close: &str) -> Node {
    // Fonts space a bracket that could stretch more widely, even where it need not.
    let attributes: &[_] = if is_tall(&inner) { &[] } else { &[("stretchy", "false")] };
    let [open, close] = [open, close].map(|text| Node { attributes, ..operator(text) });
    row([open, inner, close])
}

fn is_tall(node: &Node) -> bool {
    node.tag == "mfrac" || node.children.iter().any(is_tall)
}

pub fn listed(items: impl Iterator<Item = Node>) -> Node {
    row(items.flat_map(|item| [operator(","), item]).skip(1))
}
