//! The built-in model files.

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../www/models/", $name, ".toml"))),)*]
    };
}

/// The name and text of each, in the order of the gallery.
pub const MODELS: &[(&str, &str)] = files![
    "labyrinth",
    "honeycomb",
    "spots",
    "sparse-spots",
    "spirals",
    "brusselator",
    "kicked-oscillator",
    "ladder-known-kick",
    "ladder-unknown-size",
    "ladder-overwrite",
    "ladder-two-outputs",
    "ladder-parameters",
    "ladder-everything",
    "bouncing-ball",
    "dosing",
    "controller",
    "poisson",
    "quantum-jumps",
    "sir",
    "hodgkin-huxley",
    "lotka-volterra",
    "lorenz",
    "van-der-pol",
    "heat",
    "burgers",
    "kdv",
    "ks",
    "curing",
    "curing-pulsating",
    "navier-stokes",
    "gray-scott",
    "fitzhugh-nagumo",
];

pub fn text(name: &str) -> Option<&'static str> {
    MODELS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}
