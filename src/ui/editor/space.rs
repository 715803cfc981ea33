//! Fields for the grid and its boundaries.

use yew::prelude::*;

use super::{
    change,
    field::{Form, line, owned},
};
use crate::{
    model::{
        ModelError,
        edit::{self, Content, Field},
    },
    ui::{parts::Choice, store::Action},
};

const BOUNDARY: [&str; 2] = ["space", "boundary"];
const SIDES: [&str; 4] = ["left", "right", "bottom", "top"];
/// Each kind of wall: its label, the word or key that marks it, and the TOML that it begins as.
const WALLS: [(&str, &str, &str); 6] = [
    ("Periodic", "periodic", r#""periodic""#),
    ("No flux", "neumann", r#""neumann""#),
    ("Zero", "dirichlet", r#""dirichlet""#),
    ("Given value", "value", "{ value = 0 }"),
    ("Given slope", "slope", "{ slope = 0 }"),
    ("Robin: a·u + b·∂u/∂n = c", "robin", "{ robin = [1, 1, 0] }"),
];

pub(super) fn fields(form: &Form) -> Html {
    let axes = form.at(&["space", "size"]).map_or(0, |size| size.children().len().clamp(1, 2));
    let options = ["None (ODE)", "A line", "A plane"].map(AttrValue::Static).to_vec();
    let reshape = |axes: usize| change(Action::Rewrite, |text| with_axes(text, axes));
    let list = |label: &'static str, key: &str| {
        let Some(field) = form.at(&["space", key]) else { return Html::default() };
        let items = if field.text().is_some() { std::slice::from_ref(field) } else { field.children() };
        let boxes =
            items.iter().zip(["x", "y"]).map(|(item, axis)| form.formula(format!("{label} in {axis}"), &item.path));
        line(label, boxes.collect())
    };
    html! {
        <>
            <Choice label="Space" {options} selected={axes} on_change={reshape} />
            if axes > 0 {
                {list("Size", "size")}
                {list("Points", "points")}
                {form.words("Derivatives", &["space", "stencil"], &[("central", "Central differences"), ("spectral", "Spectral")])}
                {boundary(form, axes)}
            }
        </>
    }
}

fn with_axes(text: &str, axes: usize) -> Result<String, ModelError> {
    if axes == 0 {
        return edit::remove(text, &["space"]);
    }
    let file = edit::outline(text)?;
    let size = file.get("space").and_then(|space| space.get("size")?.children().first()?.text()).unwrap_or("1");
    let text = edit::set(text, &["space", "size"], edit::Value::from_iter(vec![edit::typed(size); axes]))?;
    edit::set_grid(&text, &vec![if axes == 1 { 256 } else { 64 }; axes])
}

fn boundary(form: &Form, axes: usize) -> Html {
    let by_side = form.entries(&BOUNDARY).iter().any(|entry| SIDES.contains(&entry.key()));
    let sides = &SIDES[..2 * axes];
    // Each side starts as the whole boundary was, and the other way round the first side's wall is kept.
    let source = if by_side { form.entries(&BOUNDARY).first() } else { form.at(&BOUNDARY) };
    let toml = source.map(|field| &form.draft.text[field.span.clone()]);
    let kept: edit::Value = toml.and_then(|toml| toml.parse().ok()).unwrap_or_else(|| "periodic".into());
    let onchange = move |_| {
        let value = if by_side { kept.clone() } else { sides.iter().map(|side| (*side, kept.clone())).collect() };
        change(Action::Rewrite, |text| edit::set(text, &BOUNDARY, value));
    };
    html! {
        <>
            <label class="flag"><input type="checkbox" checked={by_side} {onchange} />{"A boundary for each side"}</label>
            if by_side {
                {for sides.iter().map(|side| wall(form, format!("At the {side}"), owned(&["space", "boundary", side])))}
            } else {
                {wall(form, "Boundary".into(), owned(&BOUNDARY))}
            }
        </>
    }
}

fn wall(form: &Form, label: String, path: Vec<String>) -> Html {
    let field = form.at(&path);
    let word = field.and_then(|field| field.text().or_else(|| Some(field.children().first()?.key())));
    let Some(selected) = WALLS.iter().position(|(_, key, _)| *key == word.unwrap_or("periodic")) else {
        // The wall differs from state to state.
        let states = field.map_or(&[][..], Field::children).iter();
        return states.map(|state| wall(form, format!("{label}, for {}", state.key()), state.path.clone())).collect();
    };
    let coefficients = field.and_then(|field| field.children().first()).map(|given| match &given.content {
        Content::List(items) => (items.iter().zip(["a", "b", "c"]))
            .map(|(item, name)| line(name, form.formula(format!("{label}: {name}"), &item.path)))
            .collect(),
        _ => line(given.key().to_string(), form.formula(format!("{label}: {}", given.key()), &given.path)),
    });
    let on_change = move |index: usize| {
        if let Ok(value) = WALLS[index].2.parse::<edit::Value>() {
            change(Action::Rewrite, |text| edit::set(text, &path, value));
        }
    };
    let options = WALLS.map(|(name, ..)| AttrValue::Static(name)).to_vec();
    html! { <><Choice {label} {options} {selected} {on_change} />{for coefficients}</> }
}
