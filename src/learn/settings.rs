//! The switches of a training run.

use serde::{Deserialize, Serialize};

use crate::gradient::Method;
use crate::network::Activation;

/// How to train. The default picks for the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub seed: u64,
    /// The width of each hidden layer, in place of the model file's.
    pub hidden: Option<Vec<usize>>,
    pub activation: Activation,
    /// Whether the networks' inputs and outputs are scaled to the data.
    pub normalise: bool,
    pub initialisation: Initialisation,
    /// For [`Initialisation::Guess`]: a formula for each network output, in order.
    pub guess: Vec<String>,
    pub strategy: Strategy,
    pub optimiser: Optimiser,
    /// Adam's step size.
    pub learning_rate: f64,
    /// How Adam and L-BFGS get their gradients; if absent, by whichever method suits the number of unknowns.
    pub gradient: Option<Method>,
    /// Whether to keep the weights as small as the noise warrants, and stop once progress is insignificant.
    pub regularise: bool,
    /// The most iterations through the solver.
    pub iterations: Option<usize>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            seed: 0,
            hidden: None,
            activation: Activation::Tanh,
            normalise: true,
            initialisation: Initialisation::Automatic,
            guess: Vec::new(),
            strategy: Strategy::Automatic,
            optimiser: Optimiser::LevenbergMarquardt,
            learning_rate: 0.01,
            gradient: None,
            regularise: true,
            iterations: None,
        }
    }
}

impl Settings {
    /// The recipe of the SciML Brusselator tutorial: raw inputs, and 100 epochs of Adam on the whole run.
    pub fn tutorial() -> Self {
        Self {
            normalise: false,
            initialisation: Initialisation::Random,
            strategy: Strategy::Whole,
            optimiser: Optimiser::Adam,
            learning_rate: 0.01,
            regularise: false,
            iterations: Some(100),
            ..Self::default()
        }
    }
}

/// Where the weights start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Initialisation {
    /// Collocation where the data allow it, and otherwise random.
    Automatic,
    Random,
    Zero,
    Constant,
    /// Fitted to [`Settings::guess`].
    Guess,
    /// Fitted to the slopes of the smoothed data, with no solver involved.
    Collocation,
}

impl Initialisation {
    pub const ALL: [Self; 6] =
        [Self::Automatic, Self::Random, Self::Zero, Self::Constant, Self::Guess, Self::Collocation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "Automatic",
            Self::Random => "Random",
            Self::Zero => "Zero",
            Self::Constant => "Constant",
            Self::Guess => "Guessed formula",
            Self::Collocation => "Smoothed collocation",
        }
    }
}

/// How training works its way up to the whole run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// Whichever of the others suit the data, with a fresh start if the fit is poor.
    Automatic,
    /// One free run from the outset.
    Whole,
    /// Short legs that each start on the data, then longer ones.
    Shooting,
    /// The first part of each run, then more of it.
    GrowingHorizon,
}

impl Strategy {
    pub const ALL: [Self; 4] = [Self::Automatic, Self::Whole, Self::Shooting, Self::GrowingHorizon];

    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "Automatic",
            Self::Whole => "Whole run",
            Self::Shooting => "Multiple shooting",
            Self::GrowingHorizon => "Growing horizon",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Optimiser {
    LevenbergMarquardt,
    Lbfgs,
    Adam,
}

impl Optimiser {
    pub const ALL: [Self; 3] = [Self::LevenbergMarquardt, Self::Lbfgs, Self::Adam];

    pub fn name(self) -> &'static str {
        match self {
            Self::LevenbergMarquardt => "Levenberg-Marquardt",
            Self::Lbfgs => "L-BFGS",
            Self::Adam => "Adam",
        }
    }
}
