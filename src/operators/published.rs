//! Errors that the papers report. They come from other data and far larger budgets, so they are context only.

use super::tasks::Task;

pub struct Published {
    pub source: &'static str,
    pub budget: &'static str,
    /// Each model's relative L2 error.
    pub errors: &'static [(&'static str, f64)],
}

const LI: &str = "Li and others (2021)";
const GUPTA: &str = "Gupta, Xiao and Bogdan (2021)";
const EPOCHS: &str = "1,000 training runs, 500 epochs, about half a million weights";

pub fn figures(task: Task) -> &'static [Published] {
    match task {
        Task::Burgers => &[
            Published { source: LI, budget: EPOCHS, errors: &[("FNO", 0.0149), ("LNO", 0.0212)] },
            Published { source: GUPTA, budget: EPOCHS, errors: &[("Multiwavelet", 0.0018)] },
        ],
        Task::Kdv => &[Published { source: GUPTA, budget: EPOCHS, errors: &[("Multiwavelet", 0.0033)] }],
        Task::NavierStokes => &[
            Published {
                source: LI,
                budget: "1,000 training runs on 64 × 64 points, 500 epochs, 40 frames predicted",
                errors: &[("FNO", 0.0128), ("FNO over space and time", 0.0086), ("U-Net", 0.0245)],
            },
            Published {
                source: "Cai (2023)",
                budget: "1,000 training runs on 64 × 64 points, 500 epochs, predicted up to t = 40",
                errors: &[
                    ("FNO", 0.00602),
                    ("FNO over space and time", 0.0106),
                    ("the same without positions", 0.0167),
                    ("U-Net", 0.0153),
                ],
            },
        ],
        Task::Epidemic => &[Published {
            source: "Gupta, Xiao, Balan and Bogdan (2022)",
            budget: "COVID-19 in the 50 US states, about 450 windows; the dates and the split are not known",
            errors: &[
                ("Padé exponential", 0.0155),
                ("Multiwavelet", 0.0245),
                ("Seq2Seq", 0.0273),
                ("FNO over space and time", 0.0301),
                ("Neural ODE", 0.0310),
                ("Transformer", 0.0501),
                ("Fully connected", 0.0609),
                ("LNO", 0.1056),
            ],
        }],
        Task::Ks | Task::Curing => &[],
    }
}
