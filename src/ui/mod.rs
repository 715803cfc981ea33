//! The page: small components over one state.

mod api;
mod editor;
mod embedding;
mod explore;
mod export;
pub mod files;
mod gallery;
mod gradient;
mod keep;
#[cfg(feature = "operators")]
pub mod lab;
mod lab_tab;
mod learn;
mod lesson;
pub mod parts;
mod player;
mod scene;
mod shell;
pub mod state;
pub mod store;

pub fn start() {
    crate::worker::log_panics();
    keep::address::follow();
    api::install();
    files::accept_drops();
    shell::start();
}
