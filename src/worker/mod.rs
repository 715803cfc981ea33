//! Typed messages and interruptible jobs. One worker solves, another trains.

pub mod explorer;
pub mod exporter;
#[cfg(feature = "operators")]
pub mod lab;
pub mod training;

#[cfg(target_arch = "wasm32")]
mod bridge;
#[cfg(target_arch = "wasm32")]
mod edition;
#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod lifeline;
#[cfg(target_arch = "wasm32")]
mod wire;

use serde::{Serialize, de::DeserializeOwned};

#[cfg(target_arch = "wasm32")]
pub use {
    bridge::{Bridge, Notice},
    edition::{address, call, import},
    host::{log_panics, own_name, serve},
};

/// What a worker does. It knows nothing of a browser, so it is tested natively.
pub trait Service: Default + 'static {
    type Request: Serialize + DeserializeOwned;
    type Reply: Serialize + DeserializeOwned;

    /// Takes note of a request without acting on it, so that a newer one can replace it.
    fn receive(&mut self, request: Self::Request);

    /// Does one short slice of work, and says whether more is left.
    fn work(&mut self, send: &mut dyn FnMut(Self::Reply)) -> bool;
}
