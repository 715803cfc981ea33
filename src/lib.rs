//! Lacuna solves differential equations and learns their missing terms.

pub mod data;

pub mod network;
