//! The page: small components over one state.

mod actions;
mod api;
mod editor;
mod explore;
mod export;
pub mod files;
mod gallery;
mod gradient;
mod history;
#[cfg(feature = "operators")]
pub mod lab;
mod lab_tab;
mod learn;
mod link;
pub mod parts;
mod player;
mod scene;
mod shell;
mod solvers;
pub mod state;
pub mod store;

pub fn start() {
    crate::worker::log_panics();
    link::follow_address();
    // Any update puts the first question to the solver.
    store::update(|_| ());
    api::install();
    learn::accept_drops();
    yew::Renderer::<shell::Shell>::new().render();
}
