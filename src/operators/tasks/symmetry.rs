//! Moves that turn one solution into another, and so give more training data for nothing.

use rand::{Rng, RngExt};

use super::{Layout, Task};

pub struct Symmetry {
    /// For each value of the moved frame, where in the frame it comes from.
    sources: Vec<usize>,
    sign: f32,
}

impl Symmetry {
    pub fn identity(layout: &Layout) -> Self {
        Self { sources: (0..layout.values()).collect(), sign: 1.0 }
    }

    pub fn random(task: Task, layout: &Layout, rng: &mut impl Rng) -> Self {
        let n = layout.axes[0];
        let (shift, mirrored, turned) = (rng.random_range(0..n), rng.random::<bool>(), rng.random::<bool>());
        let sign = if mirrored { -1.0 } else { 1.0 };
        match task {
            // u(x) → −u(−x), which a third derivative does not allow.
            Task::Burgers | Task::Ks if mirrored => {
                Self { sources: (0..n).map(|x| (n + shift - x) % n).collect(), sign }
            }
            Task::Burgers | Task::Ks | Task::Kdv => {
                Self { sources: (0..n).map(|x| (x + shift) % n).collect(), sign: 1.0 }
            }
            // The stirring depends on x + y alone, is even about 1/8, and changes sign after 1/2, as w does in a mirror.
            Task::NavierStokes => {
                let source = |point: usize| {
                    let (x, y) = (point / n + shift, point % n + n - shift);
                    let (x, y) = if turned { (2 * n + n / 4 - x, 2 * n - y) } else { (x, y) };
                    let (x, y) = if mirrored { (y + n / 2, x) } else { (x, y) };
                    x % n * n + y % n
                };
                Self { sources: (0..n * n).map(source).collect(), sign }
            }
            Task::Curing | Task::Epidemic => Self::identity(layout),
        }
    }

    pub fn apply(&self, frames: &[f32]) -> Vec<f32> {
        let mut moved = Vec::with_capacity(frames.len());
        for frame in frames.chunks(self.sources.len()) {
            moved.extend(self.sources.iter().map(|&source| self.sign * frame[source]));
        }
        moved
    }
}
