//! Formulas, model files, the solver and its gradients.
#![cfg(not(target_arch = "wasm32"))]

mod command_line;
mod events;
mod formulas;
mod fourier;
mod gallery;
mod gradients;
mod model_files;
mod space;
mod stability;
mod steppers;
mod support;
