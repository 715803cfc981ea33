//! Typeset formulas and names.

use yew::{prelude::*, virtual_dom::VTag};

use crate::formula::{
    Expr,
    typeset::{self, Node},
};

#[derive(Properties, PartialEq)]
pub struct MathProps {
    pub expr: Expr,
}

/// One formula, which wraps between its terms.
#[component]
pub fn Math(props: &MathProps) -> Html {
    let terms = typeset::summands(&props.expr);
    html! { <span class="formula">{for terms.iter().map(|term| math(term, &|_| None))}</span> }
}

#[derive(Properties, PartialEq)]
pub struct SymbolProps {
    pub name: AttrValue,
}

/// A name, as it appears in the equations.
#[component]
pub fn Symbol(props: &SymbolProps) -> Html {
    math(&typeset::symbol(&props.name), &|_| None)
}

/// A `<math>` element; `class_of` may give any node a class.
pub(super) fn math(node: &Node, class_of: &dyn Fn(&Node) -> Option<&'static str>) -> Html {
    html! { <math displaystyle="true" style={format!("--ems: {:.1}", node.width())}>{element(node, class_of)}</math> }
}

fn element(node: &Node, class_of: &dyn Fn(&Node) -> Option<&'static str>) -> Html {
    let mut tag = VTag::new(node.tag);
    for &(name, value) in node.attributes {
        tag.add_attribute(name, value);
    }
    if let Some(name) = &node.name {
        tag.add_attribute("data-name", name.clone());
    }
    if let Some(span) = &node.span {
        tag.add_attribute("data-span", format!("{} {}", span.start, span.end));
    }
    if let Some(class) = class_of(node) {
        tag.add_attribute("class", class);
    }
    tag.add_children(node.children.iter().map(|child| element(child, class_of)));
    if !node.text.is_empty() {
        tag.add_child(node.text.clone().into());
    }
    tag.into()
}

/// Lights up a name wherever it is typeset, and no other.
pub(super) fn light(name: Option<&str>) {
    let Ok(all) = gloo_utils::document().query_selector_all("[data-name]") else { return };
    for element in (0..all.length()).filter_map(|index| all.item(index)) {
        let element: web_sys::Element = wasm_bindgen::JsCast::unchecked_into(element);
        let lit = element.get_attribute("data-name").as_deref() == name;
        let _ = element.toggle_attribute_with_force("data-lit", lit);
    }
}
