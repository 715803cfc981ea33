//! The worker that solves.

fn main() {
    #[cfg(target_arch = "wasm32")]
    lacuna::worker::serve::<lacuna::worker::explorer::Explorer>();
}
