//! An operator's architecture and size.

use serde::{Deserialize, Serialize};

use super::tasks::Task;
use super::{Result, require};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Architecture {
    #[default]
    Fno,
    Fno3d,
    FnoLka,
    Unet,
    Mwt,
    Pade,
    Lno,
    Fc,
    Seq2seq,
    Transformer,
    NeuralOde,
}

use Architecture::{Fc, Fno, Fno3d, FnoLka, Lno, Mwt, NeuralOde, Pade, Seq2seq, Transformer, Unet};

impl Architecture {
    pub const ALL: [Self; 11] = [Fno, Fno3d, FnoLka, Unet, Mwt, Pade, Lno, Fc, Seq2seq, Transformer, NeuralOde];

    pub fn title(self) -> &'static str {
        match self {
            Fno => "FNO",
            Fno3d => "FNO over space and time",
            FnoLka => "FNO with large kernel attention",
            Unet => "U-Net",
            Mwt => "Multiwavelet",
            Pade => "Padé exponential",
            Lno => "Low-rank (LNO)",
            Fc => "Fully connected",
            Seq2seq => "Seq2Seq",
            Transformer => "Transformer",
            NeuralOde => "Neural ODE",
        }
    }

    /// Whether it sees each point by itself.
    pub fn is_forecaster(self) -> bool {
        matches!(self, Fc | Seq2seq | Transformer | NeuralOde)
    }

    pub fn has_modes(self) -> bool {
        matches!(self, Fno | Fno3d | FnoLka | Mwt | Pade)
    }

    pub fn suits(self, task: Task) -> bool {
        match self {
            Fno3d => task.horizon() > 1,
            _ => task == Task::Epidemic || !self.is_forecaster(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Size {
    /// Small enough to train in a tab in a few minutes
    #[default]
    Browser,
    Published,
}

/// Everything that fixes what a list of weights means. It is stored with them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    pub task: Task,
    pub architecture: Architecture,
    pub width: usize,
    pub modes: usize,
    /// Layers, blocks or levels.
    pub depth: usize,
    /// The width of the last hidden layer.
    pub head: usize,
    /// The hidden widths of the networks that give an LNO's kernel.
    pub kernel: Vec<usize>,
    /// Whether a small network follows each Fourier convolution, and whether that convolution's sides are standardised.
    pub mixer: bool,
    pub normalised: bool,
    /// How many of the given frames it reads, and how many one call predicts.
    pub history: usize,
    pub bundle: usize,
    pub positional: bool,
    pub revin: bool,
    /// Whether it predicts the change from the last frame, or for counts from last week's slope.
    pub residual: bool,
}

impl Design {
    pub fn new(task: Task, architecture: Architecture, size: Size) -> Self {
        let (published, counts) = (size == Size::Published, task == Task::Epidemic);
        let [width, modes, depth, head] =
            if published { published_size(task, architecture) } else { browser_size(task, architecture) };
        let is_recurrent_fno = task.context() > 1 && matches!(architecture, Fno | FnoLka);
        let all_at_once = architecture == Fno3d || counts && !(published && architecture == Fc);
        Self {
            task,
            architecture,
            width,
            modes,
            depth,
            head,
            kernel: match (architecture, size, task) {
                (Lno, Size::Browser, _) => vec![16],
                (Lno, _, Task::NavierStokes) => vec![128],
                (Lno, ..) => vec![64, 128, 256],
                _ => Vec::new(),
            },
            mixer: published && (is_recurrent_fno || architecture == Fno3d),
            normalised: published && is_recurrent_fno && task == Task::NavierStokes,
            history: match task {
                // One frame fixes the flow. A model that is fed its own changes drifts further.
                Task::NavierStokes if !published && !all_at_once => 1,
                Task::NavierStokes if !published => 3,
                _ => task.context(),
            },
            bundle: if all_at_once { task.horizon() } else { 1 },
            // Where the equation is the same everywhere, a position could only mislead.
            positional: match architecture {
                Lno => true,
                Fno | Fno3d | FnoLka | Unet => published || task == Task::NavierStokes,
                _ => false,
            },
            revin: false,
            residual: counts || !published,
        }
    }

    pub fn check(&self) -> Result<()> {
        let (task, architecture) = (self.task, self.architecture);
        require(architecture.suits(task), || {
            let need =
                if architecture == Fno3d { "a task with several frames to predict" } else { "the epidemic task" };
            format!("the model \"{}\" needs {need}", architecture.title())
        })?;
        let ranges = [
            ("width", self.width, 512),
            ("modes", self.modes, 128),
            ("depth", self.depth, if architecture == Unet { 5 } else { 8 }),
            ("head", self.head, 1024),
            ("history", self.history, task.context()),
            ("bundle", self.bundle, task.horizon()),
        ];
        let kernel = self.kernel.iter().map(|&width| ("kernel width", width, 1024));
        for (name, value, most) in ranges.into_iter().chain(kernel) {
            require((1..=most).contains(&value), || format!("{name} must be from 1 to {most} here, not {value}"))?;
        }
        require(self.width.is_multiple_of(4) || !matches!(architecture, Mwt | Pade | Transformer), || {
            format!("this model's width must be a multiple of 4, not {}", self.width)
        })?;
        require(!(self.positional && architecture.is_forecaster()), || {
            "this model sees one region at a time, so it takes no position".into()
        })?;
        require(task != Task::Epidemic || self.history > 7, || "history must cover last week: 8 days or more".into())?;
        require(!(self.revin && task == Task::Epidemic), || {
            "RevIN does not apply to counts, which are always scaled region by region".into()
        })
    }

    /// Its title, and how it differs from the nearer of the two sizes.
    pub fn label(&self) -> String {
        let [browser, published] = [Size::Browser, Size::Published].map(|size| self.differences(size));
        let parts =
            if published.len() < browser.len() { [vec!["as published".into()], published].concat() } else { browser };
        [vec![self.architecture.title().into()], parts].concat().join(", ")
    }

    fn differences(&self, size: Size) -> Vec<String> {
        let usual = Self::new(self.task, self.architecture, size);
        let switch = |now: bool, usually: bool, name: &str| {
            (now != usually).then(|| format!("{}{name}", if now { "" } else { "no " }))
        };
        let number = |now: usize, usually: usize, name: &str| (now != usually).then(|| format!("{name} {now}"));
        let parts = [
            number(self.width, usual.width, "width"),
            number(self.modes, usual.modes, "modes"),
            number(self.depth, usual.depth, "depth"),
            number(self.head, usual.head, "head"),
            number(self.history, usual.history, "history"),
            number(self.bundle, usual.bundle, "bundle"),
            switch(self.positional, usual.positional, "positions"),
            switch(self.revin, usual.revin, "RevIN"),
            switch(self.residual, usual.residual, "residual"),
        ];
        parts.into_iter().flatten().collect()
    }
}

/// Width, modes, depth and head.
fn browser_size(task: Task, architecture: Architecture) -> [usize; 4] {
    let [width, modes] = match task {
        Task::Burgers => [16, 16],
        Task::Kdv => [8, 32],
        Task::Ks => [16, 32],
        Task::NavierStokes => [12, 8],
        Task::Curing => [16, 16],
        Task::Epidemic => [16, 4],
    };
    match architecture {
        Fno | FnoLka => [width, modes, 4, 2 * width],
        Fno3d => [8, 4, 4, 16],
        Unet => [8, 1, 3, 1],
        Mwt => [16, modes.min(12), 2, 32],
        Pade => [16, modes.min(12), 1, 32],
        Lno => [8, 1, 3, 32],
        Fc => [32, 1, 2, 1],
        Seq2seq => [16, 1, 1, 1],
        Transformer => [16, 1, 1, 32],
        NeuralOde => [16, 1, 2, 16],
    }
}

/// Where a paper did not run a model on a task, that of its nearest task.
fn published_size(task: Task, architecture: Architecture) -> [usize; 4] {
    match (architecture, task) {
        (Fno | FnoLka, Task::NavierStokes) => [20, 12, 4, 80],
        (Fno | FnoLka, _) => [64, 16, 4, 128],
        (Fno3d, _) => [20, 8, 4, 80],
        (Unet, _) => [32, 1, 4, 1],
        (Mwt, _) => [64, 10, 2, 128],
        (Pade, _) => [64, 10, 1, 128],
        (Lno, Task::NavierStokes) => [8, 1, 4, 128],
        (Lno, _) => [32, 1, 4, 128],
        (Fc, _) => [16, 1, 5, 1],
        (Seq2seq, _) => [128, 1, 1, 1],
        (Transformer, _) => [32, 1, 3, 64],
        (NeuralOde, _) => [64, 1, 4, 64],
    }
}
