//! Lacuna solves differential equations and learns their missing terms.

pub mod formula;

pub mod network;

pub mod model;

pub mod data;

pub mod solve;

pub mod gradient;

pub mod learn;

pub mod discover;

#[cfg(feature = "operators")]
pub mod operators;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

pub mod worker;

pub mod lesson;

#[cfg(target_arch = "wasm32")]
pub mod ui;
