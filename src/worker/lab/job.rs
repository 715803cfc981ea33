//! One training run, or an experiment's many.

use web_time::{Duration, Instant};

use super::{History, Progress, Reply, Run, SLICE, Saved};
use crate::operators::experiments::{Comparison, Experiment, SEEDS, Trial};
use crate::operators::tasks::{Corpus, Part};
use crate::operators::{Design, Operator, OperatorError, Result, Trainer, Training};

/// The page gets a draft to store this often, and as much later again for each million weights.
const DRAFTS: Duration = Duration::from_secs(2);

pub struct Job {
    trials: Vec<Trial>,
    finished: usize,
    trainer: Option<Trainer>,
    /// What a resumed run starts from.
    earlier: Option<(Operator, History)>,
    drafted: Instant,
    experiment: Option<(Experiment, Vec<Comparison>)>,
    generation_seconds: f64,
    /// Spent on finished trials.
    seconds: f64,
}

impl Job {
    pub fn new(trials: Vec<Trial>, experiment: Option<Experiment>) -> Self {
        let experiment = experiment.map(|experiment| (experiment, Vec::new()));
        let drafted = Instant::now();
        Self {
            trials,
            finished: 0,
            trainer: None,
            earlier: None,
            drafted,
            experiment,
            generation_seconds: 0.0,
            seconds: 0.0,
        }
    }

    pub fn resume(Saved { run, file }: Saved) -> Result<Self> {
        let (Some(training), Some(history)) = (run.unfinished, run.history) else {
            return Err(OperatorError::BadInput("this run has finished".into()));
        };
        let operator = Operator::from_bytes(&file)?;
        let trial = Trial { name: "", design: operator.design.clone(), training };
        Ok(Self { earlier: Some((operator, history)), ..Self::new(vec![trial], None) })
    }

    /// The operator as trained so far. An experiment's are not shown.
    pub fn operator(&self) -> Option<&Operator> {
        self.trainer.as_ref().filter(|_| self.experiment.is_none()).map(|trainer| &trainer.operator)
    }

    /// Does a slice, and says whether more is left.
    pub fn work(&mut self, corpus: &mut Corpus, send: &mut dyn FnMut(Reply)) -> Result<bool> {
        let started = Instant::now();
        let mut grown = 0.0;
        while started.elapsed() < SLICE && corpus.grow(Part::Training)? {
            grown += 1.0;
        }
        if grown > 0.0 {
            let ((done, wanted), seconds) = (corpus.progress(Part::Training), started.elapsed().as_secs_f64());
            self.generation_seconds += seconds;
            let (stage, seconds_left) = ("Solving for training data".into(), seconds / grown * (wanted - done) as f64);
            send(Reply::Progress(Some(Progress { stage, share: done as f64 / wanted as f64, seconds_left })));
            return Ok(true);
        }

        let trial = &self.trials[self.finished];
        let trainer = match &mut self.trainer {
            Some(trainer) => trainer,
            empty => empty.insert(Trainer::new(&trial.design, &trial.training, corpus)?),
        };
        if let Some((operator, History { steps, seconds, curve, .. })) = self.earlier.take() {
            trainer.resume(operator, steps, seconds, curve);
        }
        let (records, mut outcome) = (trainer.history.len(), Ok(()));
        while outcome.is_ok() && !trainer.is_done() && started.elapsed() < SLICE {
            outcome = trainer.step(corpus);
        }
        let share = (self.finished as f64 + trainer.progress()) / self.trials.len() as f64;
        let seconds_left = (self.seconds + trainer.seconds) * (1.0 - share) / share.max(1e-9);
        let Some((experiment, comparisons)) = &mut self.experiment else {
            outcome?;
            if trainer.history.len() > records {
                send(Reply::Curve(corpus.task, trainer.history.clone()));
            }
            send(Reply::Progress(Some(Progress { stage: "Training".into(), share, seconds_left })));
            let (is_done, millions) = (trainer.is_done(), trainer.operator.weights.len() as f64 / 1e6);
            if !is_done && self.drafted.elapsed() > DRAFTS.mul_f64(1.0 + millions) {
                self.send_draft(corpus, send)?;
            }
            return Ok(!is_done);
        };
        let stage = format!("{}, seed {} of {SEEDS}", trial.name, trial.training.seed + 1);
        send(Reply::Progress(Some(Progress { stage, share, seconds_left })));
        // In an experiment, diverging is a result.
        if trainer.is_done() || matches!(outcome, Err(OperatorError::Failed(_))) {
            experiment.enter(comparisons, trial, outcome.is_ok().then_some(&trainer.operator), corpus)?;
            send(Reply::Comparisons(*experiment, comparisons.clone()));
            self.seconds += trainer.seconds;
            (self.finished, self.trainer) = (self.finished + 1, None);
        }
        Ok(self.finished < self.trials.len())
    }

    /// Gives the page what a single run has learned so far, if anything, and returns its row.
    pub fn send_draft(&mut self, corpus: &Corpus, send: &mut dyn FnMut(Reply)) -> Result<Option<Run>> {
        let Some(trainer) = self.trainer.as_ref().filter(|trainer| self.experiment.is_none() && trainer.steps > 0)
        else {
            return Ok(None);
        };
        let (Trial { design, training, .. }, &Trainer { steps, seconds, .. }) = (&self.trials[0], trainer);
        let curve = trainer.history.clone();
        let run = Run {
            task: corpus.task,
            label: label(design, training),
            source: corpus.source.clone(),
            weights: design.weights()?,
            error: None,
            history: Some(History { steps, seconds, generation_seconds: self.generation_seconds, curve }),
            unfinished: Some(training.clone()),
        };
        send(Reply::Draft(Saved { run: run.clone(), file: trainer.operator.to_bytes() }));
        self.drafted = Instant::now();
        Ok(Some(run))
    }

    /// A single run's operator and row, which are yet to be scored.
    pub fn end(mut self, corpus: &Corpus, send: &mut dyn FnMut(Reply)) -> Result<Option<(Operator, Run)>> {
        let Some((mut run, trainer)) = self.send_draft(corpus, send)?.zip(self.trainer) else { return Ok(None) };
        if !trainer.is_done() {
            run.label += ", cancelled";
        }
        Ok(Some((trainer.operator, run)))
    }
}

/// Names whatever is not as usual.
fn label(design: &Design, training: &Training) -> String {
    let usual = Training::new(design);
    let notes = [
        Some(design.label()),
        (training.batch != usual.batch).then(|| format!("batch {}", training.batch)),
        (training.rate != usual.rate).then(|| format!("rate {}", training.rate)),
        training.series.map(|series| format!("{series} training runs")),
        (!training.augment).then(|| "no symmetries".into()),
        training.pushforward.then(|| "pushforward".into()),
        (training.unroll > 1).then(|| format!("{} steps unrolled", training.unroll)),
        (training.seed > 0).then(|| format!("seed {}", training.seed)),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
