//! The worker that trains.

fn main() {
    #[cfg(target_arch = "wasm32")]
    lacuna::worker::serve::<lacuna::worker::training::Training>();
}
