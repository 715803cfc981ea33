//! The page, and the solver that draws its first frames.

fn main() {
    #[cfg(target_arch = "wasm32")]
    match web_sys::window() {
        Some(_) => lacuna::ui::start(),
        None => lacuna::worker::serve::<lacuna::worker::explorer::Explorer>(),
    }
}
