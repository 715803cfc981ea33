//! What a search has found so far.

use serde::{Deserialize, Serialize};

use crate::formula::parse;
use crate::learn::{Fit, Report, report};
use crate::model::Model;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The front of accuracy against complexity, simplest first.
    pub candidates: Vec<Candidate>,
    /// The simplest candidate that the data support.
    pub proposed: Option<usize>,
    pub ambiguity: Option<Ambiguity>,
    /// From 0 to 1.
    pub progress: f64,
}

/// A formula for each unknown term, fitted to the data through the solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// Each term's name and formula.
    pub formulas: Vec<(String, String)>,
    pub complexity: usize,
    /// Of a free run, with the constants as they are written.
    pub loss: f64,
    pub held_out_loss: Option<f64>,
    /// With each state measured in its own deviation.
    pub scaled_loss: f64,
    pub parameters: Vec<(String, f64)>,
    pub standard_errors: Vec<(String, f64)>,
    /// Each observed state's fitted first value, if there is a single run that starts from the data.
    pub initial: Vec<(String, f64)>,
    /// As in [`Fit::starts`].
    pub starts: Vec<Vec<f64>>,
}

/// Why the proposal is not to be trusted as the law.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ambiguity {
    /// Candidates that the data support about as well.
    pub rivals: Vec<Candidate>,
    /// In plain words, with the experiment that would settle it.
    pub message: String,
}

impl Candidate {
    /// The model with these formulas in place of its networks, and with the values fitted beside them.
    pub fn apply(&self, model: &Model) -> Model {
        let mut model = model.clone();
        model.learn.networks.clear();
        model.learn.start.clear();
        for (name, expr) in self.formulas.iter().filter_map(|(name, formula)| Some((name, parse(formula).ok()?))) {
            model.set_term(name, expr);
        }
        let named = |values: &[(String, f64)], name: &str| {
            values.iter().find(|(known, _)| known == name).map(|(_, value)| *value)
        };
        for parameter in &mut model.parameters {
            let value = named(&self.parameters, &parameter.name).unwrap_or(parameter.value);
            (parameter.value, parameter.min, parameter.max) =
                (value, parameter.min.min(value), parameter.max.max(value));
            parameter.log &= parameter.min > 0.0;
        }
        for state in &mut model.states {
            state.initial = named(&self.initial, &state.name).map_or_else(|| state.initial.clone(), Into::into);
        }
        model
    }

    /// The networks' fit with this candidate in their place, to predict from.
    pub fn fit(&self, networks: &Fit) -> Fit {
        Fit {
            model: self.apply(&networks.model),
            loss: self.loss,
            held_out_loss: self.held_out_loss,
            scaled_loss: self.scaled_loss,
            parameters: self.parameters.iter().cloned().collect(),
            standard_errors: self.standard_errors.iter().cloned().collect(),
            starts: self.starts.clone(),
            ..networks.clone()
        }
    }
}

impl Findings {
    pub fn proposal(&self) -> Option<&Candidate> {
        self.candidates.get(self.proposed?)
    }

    /// Writes the formulas, and the parameters fitted beside them, into a training report.
    pub fn fill(&self, report: &mut Report) {
        report.ambiguous = self.ambiguity.is_some();
        report.advice = self.ambiguity.as_ref().map(|ambiguity| ambiguity.message.clone());
        let Some(proposal) = self.proposal() else { return };
        report.formulas = proposal.formulas.iter().cloned().collect();
        report.formula_loss = Some(proposal.loss);
        report.parameters = proposal.parameters.iter().cloned().collect();
        report.standard_errors = proposal.standard_errors.iter().cloned().collect();
        let rivals = self
            .ambiguity
            .iter()
            .flat_map(|ambiguity| &ambiguity.rivals)
            .filter(|rival| !self.candidates.contains(rival));
        let brief = |candidate: &Candidate| report::Candidate {
            formulas: candidate.formulas.iter().cloned().collect(),
            complexity: candidate.complexity,
            loss: candidate.loss,
            held_out_loss: candidate.held_out_loss,
        };
        report.candidates = self.candidates.iter().chain(rivals).map(brief).collect();
        report.candidates.sort_by_key(|candidate| candidate.complexity);
    }
}
