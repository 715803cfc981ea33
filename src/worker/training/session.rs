//! One job, from the untrained network to the report.

use std::{error::Error, time::Duration};

use web_time::{Instant, SystemTime};

use super::{
    Figures, Job, Look, News, Outcome, Overview, Step, comparison,
    kept::Trained,
    runs::{Prediction, probe_cell},
    source, term,
};
use crate::{
    data::{DataError, Dataset, Table},
    discover::{Candidate, Discovery, Findings},
    learn::{Fit, Record, Report, Trainer},
    model::Model,
};

/// While work goes on, figures come no more often than this, and take at most this share of the time.
const FIGURE_GAP: Duration = Duration::from_millis(80);
const FIGURE_SHARE: f64 = 0.1;

pub struct Session {
    /// As the user wrote it, and as it is trained.
    whole: Model,
    model: Model,
    data: Dataset,
    /// For each run, the cell whose course is traced.
    probes: Vec<usize>,
    trainer: Trainer,
    /// A stored result, which stands in for the trainer's.
    restored: Option<Trained>,
    seed: u64,
    phase: Phase,
    findings: Option<Findings>,
    /// When the page asked, in seconds since 1970, and how long after that each step ended.
    called: f64,
    stamps: Vec<f64>,
    shown: Shown,
}

enum Phase {
    Training,
    Searching(Box<Discovery>),
    Over,
}

/// What the page already has.
struct Shown {
    look: Option<Look>,
    steps: usize,
    is_behind: bool,
    due: Instant,
    prediction: Option<((usize, usize), Prediction)>,
}

impl Session {
    pub fn new(
        job: &Job,
        table: Option<&Result<Table, DataError>>,
        called: f64,
        tell: &mut dyn FnMut(News),
    ) -> Result<Self, Box<dyn Error>> {
        let whole = Model::parse(&job.model)?;
        let (model, data) = source::load(&whole, &job.source, table, tell)?;
        let trainer = Trainer::new(&model, &data, &job.settings)?;
        tell(News::Ready(Overview {
            simulated: data.simulated,
            notes: data
                .notes
                .iter()
                .filter(|_| data.simulated)
                .cloned()
                .chain([trainer.start_rule().to_string()])
                .collect(),
            states: data.states.clone(),
            runs: data.runs.iter().map(|run| run.name.clone()).collect(),
            samples: data.runs[0].frames().count(),
            baseline_loss: trainer.baseline_loss(),
        }));
        let probes = data.runs.iter().map(|run| probe_cell(&model, run)).collect();
        let shown = Shown { look: None, steps: 0, is_behind: true, due: Instant::now(), prediction: None };
        let (seed, stamps) = (job.settings.seed, vec![now() - called]);
        Ok(Self {
            whole,
            model,
            data,
            probes,
            trainer,
            restored: None,
            seed,
            phase: Phase::Training,
            findings: None,
            called,
            stamps,
            shown,
        })
    }

    pub fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Over)
    }

    pub fn step(&mut self, tell: &mut dyn FnMut(News)) {
        self.shown.is_behind = true;
        match &mut self.phase {
            Phase::Training if self.trainer.finish().is_none() => {
                self.trainer.step();
                self.stamps.resize(self.trainer.history().len(), now() - self.called);
            }
            Phase::Training => {
                let finish = self.trainer.finish().map(ToString::to_string).unwrap_or_default();
                self.end_training(&Trained { fit: self.trainer.fit(), finish, steps: self.steps_from(0) }, tell);
            }
            Phase::Searching(search) => {
                let goes_on = search.step();
                self.findings = Some(search.findings());
                if !goes_on {
                    self.phase = Phase::Over;
                }
            }
            Phase::Over => {}
        }
    }

    pub fn restore(&mut self, file: &str, record: &str, tell: &mut dyn FnMut(News)) -> Result<(), Box<dyn Error>> {
        let trained = Trained::read(self.trainer.fit_at(0), file, record)?;
        self.end_training(&trained, tell);
        // The untrained state may have gone out already, and is the first of these steps too.
        (self.restored, self.shown.prediction, self.shown.is_behind) = (Some(trained), None, true);
        Ok(())
    }

    fn fit_at(&self, record: usize) -> Fit {
        self.restored.as_ref().map_or_else(|| self.trainer.fit_at(record), |trained| trained.fit.clone())
    }

    fn steps_from(&self, first: usize) -> Vec<Step> {
        match &self.restored {
            Some(trained) => trained.steps[first..].to_vec(),
            None => self.trainer.history()[first..].iter().map(step).collect(),
        }
    }

    fn end_training(&mut self, trained: &Trained, tell: &mut dyn FnMut(News)) {
        let fit = &trained.fit;
        let search = (!fit.model.learn.networks.is_empty()).then(|| Discovery::new(fit, &self.data, self.seed));
        let mut fitted = self.whole.clone();
        (fitted.parameters, fitted.learn) = (fit.model.parameters.clone(), fit.model.learn.clone());
        tell(News::Trained(Outcome {
            finish: trained.finish.clone(),
            standard_errors: fit.standard_errors.clone().into_iter().collect(),
            file: fitted.to_toml(),
            no_search: search.as_ref().and_then(|search| Some(search.as_ref().err()?.to_string())),
            record: trained.record(),
        }));
        self.phase = search.and_then(Result::ok).map_or(Phase::Over, |search| Phase::Searching(Box::new(search)));
    }

    /// Brings the page up to date, unless that would hold up the work.
    pub fn show(&mut self, look: Look, is_working: bool, tell: &mut dyn FnMut(News)) {
        let started = Instant::now();
        let is_due = self.shown.is_behind && (!is_working || started >= self.shown.due);
        if !is_due && self.shown.look == Some(look) {
            return;
        }
        let steps = self.steps_from(self.shown.steps);
        self.shown.steps += steps.len();
        let record = look.record.unwrap_or(usize::MAX).min(self.shown.steps - 1);
        tell(News::Progress(steps, Box::new(self.figures(record, look))));
        if let Some(findings) = self.findings.clone().filter(|_| is_due) {
            tell(News::Found(findings));
        }
        if self.is_over() {
            if is_due {
                tell(News::Finished(if self.restored.is_some() { String::new() } else { self.report() }));
            }
            let compared = |look: Look| (look.run, look.candidate, look.trial);
            if is_due || self.shown.look.map(compared) != Some(compared(look)) {
                let fit = self.fit_at(usize::MAX);
                let formula = self.candidate(look).map(|candidate| candidate.fit(&fit));
                let run = look.run.min(self.data.runs.len() - 1);
                tell(News::Compared(comparison::compare(
                    &self.model,
                    &fit,
                    formula,
                    &self.data,
                    (run, self.probes[run]),
                    look.trial,
                )));
            }
        }
        let gap = FIGURE_GAP.max(started.elapsed().div_f64(FIGURE_SHARE));
        (self.shown.look, self.shown.is_behind, self.shown.due) = (Some(look), false, Instant::now() + gap);
    }

    fn candidate(&self, look: Look) -> Option<&Candidate> {
        let findings = self.findings.as_ref()?;
        findings.candidates.get(look.candidate.or(findings.proposed)?)
    }

    fn figures(&mut self, record: usize, look: Look) -> Figures {
        let fit = self.fit_at(record);
        let formula = self.candidate(look).map(|candidate| candidate.apply(&fit.model));
        let run = look.run.min(self.data.runs.len() - 1);
        self.shown.prediction.take_if(|(known, _)| *known != (record, run));
        let predict = || ((record, run), Prediction::new(&fit, &self.data, run));
        let (_, prediction) = self.shown.prediction.get_or_insert_with(predict);
        Figures {
            runs: prediction.beside(&self.model, &self.data, self.probes[run], look),
            term: term::picture(&self.model, &fit, formula.as_ref(), &self.data, look.output),
            parameters: fit.parameters.into_iter().collect(),
        }
    }

    fn report(&self) -> String {
        let mut report = Report::new(&self.trainer, 0.0);
        // The trainer counts only its own time. A caller also waited for the data and the figures.
        let losses = self.trainer.history().iter().map(|record| record.loss);
        report.history = self.stamps.iter().copied().zip(losses).filter(|(_, loss)| loss.is_finite()).collect();
        if let Some(findings) = &self.findings {
            findings.fill(&mut report);
        }
        serde_json::to_string(&report).expect("a report has only text for keys")
    }
}

fn step(record: &Record) -> Step {
    let &Record { seconds, iteration, stage, loss, held_out_loss, .. } = record;
    Step { seconds, iteration, stage, loss, held_out_loss }
}

/// Seconds since 1970: the one clock that the page and its workers share.
pub fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}
