//! What `lacuna learn` and the page tell of a training run.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Finish, StartRule, Trainer};

/// As JSON, an infinite loss or standard error is `null`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub loss: f64,
    pub baseline_loss: f64,
    pub held_out_loss: Option<f64>,
    /// Seconds since the call, each with the loss at that time.
    pub history: Vec<(f64, f64)>,
    pub parameters: IndexMap<String, f64>,
    pub standard_errors: IndexMap<String, f64>,
    /// The best formula for each network output.
    pub formulas: IndexMap<String, String>,
    /// The loss with those in place of the networks.
    pub formula_loss: Option<f64>,
    pub candidates: Vec<Candidate>,
    /// Whether the data leave the choice of formula open.
    pub ambiguous: bool,
    /// What experiment would settle it.
    pub advice: Option<String>,
    pub start_rule: StartRule,
    /// Whether a model made the data.
    pub simulated: bool,
    /// Why training ended.
    pub finish: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub formulas: IndexMap<String, String>,
    pub complexity: usize,
    pub loss: f64,
    pub held_out_loss: Option<f64>,
}

impl Report {
    /// `seconds_before` were spent between the call and [`Trainer::new`].
    pub fn new(trainer: &Trainer, seconds_before: f64) -> Self {
        let fit = trainer.fit();
        let solved = trainer.history().iter().filter(|record| record.loss.is_finite());
        Self {
            loss: fit.loss,
            baseline_loss: fit.baseline_loss,
            held_out_loss: fit.held_out_loss,
            history: solved.map(|record| (seconds_before + record.seconds, record.loss)).collect(),
            parameters: fit.parameters,
            standard_errors: fit.standard_errors,
            formulas: IndexMap::new(),
            formula_loss: None,
            candidates: Vec::new(),
            ambiguous: false,
            advice: None,
            start_rule: fit.start_rule,
            simulated: trainer.is_simulated(),
            finish: trainer.finish().map_or_else(|| "Training has not finished.".into(), Finish::to_string),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let source = if self.simulated { "The data are simulated. " } else { "" };
        writeln!(f, "{source}{}\n{}\n", self.start_rule, self.finish)?;
        writeln!(f, "loss           {:.4e}", self.loss)?;
        writeln!(f, "baseline loss  {:.4e}  (each state's mean)", self.baseline_loss)?;
        for (label, loss) in [("held-out loss", self.held_out_loss), ("formula loss", self.formula_loss)] {
            loss.map_or(Ok(()), |loss| writeln!(f, "{label:<15}{loss:.4e}"))?;
        }
        if let Some((seconds, _)) = self.history.last() {
            writeln!(f, "training time  {seconds:.2} s")?;
        }
        if !(self.parameters.is_empty() && self.formulas.is_empty()) {
            writeln!(f)?;
        }
        for (name, &value) in &self.parameters {
            match self.standard_errors.get(name) {
                Some(error) if error.is_finite() => {
                    writeln!(f, "{name} = {} ± {}", rounded(value, 6), rounded(*error, 2))?
                }
                _ => writeln!(f, "{name} = {}  (the data do not fix it)", rounded(value, 6))?,
            }
        }
        for (name, formula) in &self.formulas {
            writeln!(f, "{name} = {formula}")?;
        }
        if !self.candidates.is_empty() {
            writeln!(f, "\nsize  loss        candidate")?;
        }
        for Candidate { formulas, complexity, loss, .. } in &self.candidates {
            let formulas: Vec<_> = formulas.iter().map(|(name, formula)| format!("{name} = {formula}")).collect();
            writeln!(f, "{complexity:>4}  {:<12}{}", format!("{loss:.3e}"), formulas.join(";  "))?;
        }
        match &self.advice {
            Some(advice) => writeln!(f, "\n{advice}"),
            None if self.ambiguous => writeln!(f, "\nThe data cannot tell the best candidates apart."),
            None => Ok(()),
        }
    }
}

fn rounded(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits - 1);
    match scientific.parse::<f64>() {
        Ok(plain) if plain == 0.0 || (1e-4..1e7).contains(&plain.abs()) => plain.to_string(),
        _ => scientific,
    }
}
