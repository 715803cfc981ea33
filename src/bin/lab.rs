//! The operator lab: its tab in a page, and its computing in a worker. Both are loaded only when the tab is opened.

fn main() {
    #[cfg(target_arch = "wasm32")]
    if web_sys::window().is_some() {
        lacuna::ui::lab::start();
    } else {
        lacuna::worker::serve::<lacuna::worker::lab::Lab>();
    }
}
