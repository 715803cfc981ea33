//! The articles' claims, as sets of runs.

use nalgebra::DVector;
use serde::{Deserialize, Serialize};

use super::tasks::{Corpus, Task, finite};
use super::{Architecture, Budget, Design, Operator, Size, Training};

pub const SEEDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Experiment {
    FnoAgainstUnet,
    Positions,
    Front,
    LessData,
}

/// One run of an experiment.
#[derive(Clone, Debug)]
pub struct Trial {
    pub name: &'static str,
    pub design: Design,
    pub training: Training,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub weights: usize,
    /// Seed by seed. `None` where training diverged or the rollout blew up.
    pub errors: Vec<Option<f64>>,
}

/// The contenders under one condition. The first is the one that the article favours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub condition: String,
    pub contenders: Vec<Contender>,
    /// The best trivial baseline's error.
    pub baseline: f64,
}

impl Experiment {
    pub const ALL: [Self; 4] = [Self::FnoAgainstUnet, Self::Positions, Self::Front, Self::LessData];

    pub fn task(self) -> Task {
        [Task::NavierStokes, Task::NavierStokes, Task::Curing, Task::Kdv][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["FNO against U-Net", "With and without positions", "The pulsating front", "Learning from less data"]
            [self as usize]
    }

    pub fn claim(self) -> &'static str {
        match self {
            Self::FnoAgainstUnet => "Cai (2023): an FNO predicts Navier-Stokes better than a U-Net.",
            Self::Positions => "Cai (2023): an FNO over space and time needs each point's position.",
            Self::Front => "Cai (2023): RevIN helps long rollouts of a pulsating front, and attention helps more.",
            Self::LessData => "Gupta and others (2022): the Padé operator needs less data than others do.",
        }
    }

    /// The usual steps for each run. Like the articles' epochs, equal steps show every model the same samples.
    pub fn steps(self) -> usize {
        [1000, 500, 3000, 1000][self as usize]
    }

    /// One seed's runs come before the next's, so that a first answer comes early. Each has the same budget.
    pub fn trials(self, budget: Budget) -> Vec<Trial> {
        let usual = |architecture| Design::new(self.task(), architecture, Size::Browser);
        let named = |architecture: Architecture| (architecture.title(), usual(architecture));
        let contenders = match self {
            Self::FnoAgainstUnet => vec![named(Architecture::Fno), named(Architecture::Unet)],
            Self::Positions => [("With positions", true), ("Without", false)]
                .map(|(name, positional)| (name, Design { positional, ..usual(Architecture::Fno3d) }))
                .into(),
            Self::Front => vec![
                ("RevIN and attention", Design { revin: true, ..usual(Architecture::FnoLka) }),
                ("RevIN", Design { revin: true, ..usual(Architecture::Fno) }),
                ("Plain FNO", usual(Architecture::Fno)),
            ],
            Self::LessData => [Architecture::Pade, Architecture::Mwt, Architecture::Fno].map(named).into(),
        };
        let amounts: &[_] = if self == Self::LessData { &[Some(1000), Some(100), Some(10)] } else { &[None] };
        let mut trials = Vec::new();
        for (seed, &series) in (0..SEEDS as u64).flat_map(|seed| amounts.iter().map(move |series| (seed, series))) {
            trials.extend(contenders.iter().map(|(name, design)| {
                // Moved copies would stand in for the data that are taken away.
                let training = Training { seed, budget, series, augment: series.is_none(), ..Training::new(design) };
                Trial { name, design: design.clone(), training }
            }));
        }
        trials
    }

    /// Scores a trial's operator, or `None` if its training diverged, and adds that to the comparisons.
    pub fn enter(
        self,
        comparisons: &mut Vec<Comparison>,
        trial: &Trial,
        operator: Option<&Operator>,
        corpus: &Corpus,
    ) -> super::Result<()> {
        let (corpus, horizons) = match self {
            Self::Front => (&pulsating(corpus), vec![50, 100]),
            _ => (corpus, vec![self.task().horizon()]),
        };
        for horizon in horizons {
            let condition = match trial.training.series {
                Some(series) => format!("{series} training runs"),
                None => format!("{horizon} steps ahead"),
            };
            let place = comparisons.iter().position(|known| known.condition == condition).unwrap_or(comparisons.len());
            if place == comparisons.len() {
                let baseline = corpus.baselines(horizon)?[0].score.error;
                comparisons.push(Comparison { condition, contenders: Vec::new(), baseline });
            }
            let error = operator.and_then(|operator| finite(operator.score(corpus, horizon).error));
            let contenders = &mut comparisons[place].contenders;
            match contenders.iter_mut().find(|known| known.name == trial.name) {
                Some(known) => known.errors.push(error),
                None => contenders.push(Contender {
                    name: trial.name.into(),
                    weights: trial.design.weights()?,
                    errors: vec![error],
                }),
            }
        }
        Ok(())
    }
}

/// The test runs of the curing front whose heat comes in bursts, once the trigger's has spread.
fn pulsating(corpus: &Corpus) -> Corpus {
    /// The spread of the heat released in a frame, as a share of its mean. Steady fronts stay well below this.
    const UNEVEN: f32 = 0.1;
    let pulsates = |series: &&Vec<f32>| {
        let heat: Vec<f32> = series.chunks(corpus.layout.values()).map(|frame| frame.iter().sum()).collect();
        let rises: Vec<f32> = heat[heat.len() / 2..].windows(2).map(|pair| pair[1] - pair[0]).collect();
        let rises = DVector::from_vec(rises);
        rises.variance().sqrt() > UNEVEN * rises.mean()
    };
    Corpus { test: corpus.test.iter().filter(pulsates).cloned().collect(), ..corpus.clone() }
}

impl Comparison {
    /// One contender beats another only if its worst seed beats the other's best. `None` until all seeds are in.
    pub fn verdict(&self) -> Option<&'static str> {
        let [favoured, rivals @ ..] = &self.contenders[..] else { return None };
        let errors =
            |contender: &Contender| contender.errors.clone().into_iter().map(|error| error.unwrap_or(f64::INFINITY));
        let beats = |one, another| errors(one).all(|mine| errors(another).all(|theirs| mine < theirs));
        if self.contenders.iter().any(|contender| contender.errors.len() < SEEDS) {
            None
        } else if rivals.iter().all(|rival| beats(favoured, rival)) {
            Some("Agrees with the article.")
        } else if rivals.iter().any(|rival| beats(rival, favoured)) {
            Some("Disagrees with the article, at this size and budget.")
        } else {
            Some("Undecided: the seeds overlap.")
        }
    }
}
