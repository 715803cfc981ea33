//! The worker that solves: for the page to draw, or for a file.

fn main() {
    #[cfg(target_arch = "wasm32")]
    {
        use lacuna::worker::{explorer::Explorer, exporter, own_name, serve};
        if own_name() == exporter::NAME { serve::<exporter::Exporter>() } else { serve::<Explorer>() }
    }
}
