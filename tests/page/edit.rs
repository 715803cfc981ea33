use lacuna::{
    model::{
        Model, Parameter,
        edit::{self, Place},
        gallery,
    },
    solve::{self, Options},
};

const FILE: &str = r#"# Predators and prey
[parameters]
a = 1.5   # births
b = { value = 1, min = 0.1, max = 3 } # meetings

[equations]
x = "a*x - b*x*y"  # prey
y = "(x - 3)*y"

[initial]
x = 1
y = 1

[time]
end = 5
"#;

fn blank(text: &str, place: Place, part: &str) -> String {
    let model = Model::parse(text).unwrap();
    let start = place.formula(&model).unwrap().text.find(part).unwrap();
    edit::blank(text, &place, start..start + part.len()).unwrap()
}

fn networks(text: &str) -> Vec<String> {
    let networks = Model::parse(text).unwrap().learn.networks;
    networks.iter().map(|network| format!("{} from {}", network.outputs.join(" "), network.inputs.join(" "))).collect()
}

#[test]
fn a_slider_changes_its_number_and_nothing_else() {
    let moved = Parameter { value: 2e-5, ..Model::parse(FILE).unwrap().parameters.remove(1) };
    assert_eq!(edit::set_parameter(FILE, &moved).unwrap(), FILE.replace("value = 1,", "value = 2e-5,"));
}

#[test]
fn a_plain_parameter_keeps_its_sliders_ends() {
    let moved = Parameter { value: 0.1 + 0.2, ..Model::parse(FILE).unwrap().parameters.remove(0) };
    let text = edit::set_parameter(FILE, &moved).unwrap();
    assert_eq!(text, FILE.replace("a = 1.5", "a = { value = 0.30000000000000004, min = 0, max = 3 }"));
    assert_eq!(Model::parse(&text).unwrap().parameters[0], moved);
}

#[test]
fn an_unknown_name_becomes_a_parameter() {
    let draft = FILE.replace("(x - 3)", "(x - gamma)");
    let name = edit::unknown_name(&draft, &Model::parse(&draft).unwrap_err()).unwrap();
    let mended = edit::set_parameter(&draft, &Parameter::new(name, 1.0)).unwrap();
    assert_eq!(Model::parse(&mended).unwrap().parameters[2].name, "gamma");

    let broken = FILE.replace("(x - 3)", "(x - )");
    assert_eq!(edit::unknown_name(&broken, &Model::parse(&broken).unwrap_err()), None);
}

#[test]
fn whatever_is_typed_into_a_field_is_read_back() {
    for input in ["", "1", "1.", "0.50", "1e-3", " 2", "2 # 3", "-x", "true", "\"]\n[x]", "α\\β", "1979-05-27"] {
        let text = edit::set(FILE, &["initial", "x"], edit::typed(input)).unwrap();
        let file = edit::outline(&text).unwrap();
        assert_eq!(file.get("initial").unwrap().get("x").unwrap().text(), Some(input));
    }
}

#[test]
fn an_event_can_be_added_edited_and_removed() {
    let added = edit::push(FILE, &["events"], [("at", 2)].into_iter().collect()).unwrap();
    let edited = edit::set(&added, &["events", "0", "set", "x"], "x/2").unwrap();
    assert_eq!(edited, format!("{FILE}\n[[events]]\nat = 2\nset = {{ x = \"x/2\" }}\n"));
    assert_eq!(edit::remove(&edited, &["events", "0"]).unwrap(), FILE);
}

#[test]
fn blanking_makes_a_term_and_a_network_and_keeps_the_comments() {
    let text = blank(FILE, Place::Equation("x".into()), "b*x*y");
    assert!(text.starts_with(&FILE.replace("b*x*y", "g")), "{text}");
    assert_eq!(Model::parse(&text).unwrap().terms[0].formula.text, "b*x*y");
    assert_eq!(networks(&text), ["g from x y"]);
    assert_eq!(networks(&blank(&text, Place::Equation("y".into()), "x - 3")), ["g2 from x"]);
    assert_eq!(blank(&text, Place::Term("g".into()), "b*x*y"), text);
    assert!(edit::blank(FILE, &Place::Equation("x".into()), 2..7).is_err());
}

#[test]
fn a_blanked_derivative_is_an_input() {
    let text = blank(gallery::text("labyrinth").unwrap(), Place::Equation("U".into()), "alpha*lap(U)");
    assert_eq!(networks(&text), ["g2 from lap_U"]);
}

#[test]
fn blanking_any_part_leaves_the_solution_as_it_was() {
    let solution = |text: &str| solve::simulate(&Model::parse(text).unwrap(), Options::default()).unwrap().frames;
    let (model, original) = (Model::parse(FILE).unwrap(), solution(FILE));
    for state in &model.states {
        for part in state.rate.expr.parts() {
            let text = edit::blank(FILE, &Place::Equation(state.name.clone()), part.span.clone()).unwrap();
            assert_eq!(solution(&text), original, "{text}");
        }
    }
}

#[test]
fn every_part_of_every_gallery_equation_can_be_blanked() {
    for (name, text) in gallery::MODELS {
        for state in &Model::parse(text).unwrap().states {
            for part in state.rate.expr.parts() {
                let blanked = edit::blank(text, &Place::Equation(state.name.clone()), part.span.clone());
                assert_eq!(blanked.and_then(|text| Model::parse(&text)).err(), None, "`{part}` in {name}");
            }
        }
    }
}
