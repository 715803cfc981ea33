//! The training worker, and a result that it is given back.

use lacuna::{
    discover::Findings,
    learn::{Settings, synthetic::Recipe},
    model::gallery,
    worker::{
        Service,
        training::{Comparison, Figures, Job, News, Outcome, Request, Source, Step, Training},
    },
};

/// The last of each kind of news.
#[derive(Default)]
pub struct Heard {
    pub baseline: f64,
    pub steps: Vec<Step>,
    pub figures: Option<Figures>,
    pub outcome: Option<Outcome>,
    pub findings: Findings,
    pub comparison: Option<Comparison>,
    pub refusal: Option<String>,
}

impl Heard {
    pub fn loss(&self) -> f64 {
        self.steps.last().unwrap().loss
    }

    pub fn formula(&self) -> &str {
        &self.findings.candidates[self.findings.proposed.unwrap()].formulas[0].1
    }
}

pub fn news(requests: impl IntoIterator<Item = Request>) -> Vec<News> {
    let (mut worker, mut news) = (Training::default(), Vec::new());
    requests.into_iter().for_each(|request| worker.receive(request));
    while worker.work(&mut |reply| news.push(reply.news)) {}
    news
}

pub fn train(job: Job, kept: Option<&Outcome>) -> Heard {
    let restore = kept.map(|kept| Request::Restore { file: kept.file.clone(), record: kept.record.clone() });
    let requests = [Some(Request::Begin { serial: 1, job, called: 0.0 }), restore, Some(Request::Advance(u32::MAX))];
    let mut heard = Heard::default();
    for news in news(requests.into_iter().flatten()) {
        match news {
            News::Ready(overview) => heard.baseline = overview.baseline_loss,
            News::Progress(steps, figures) => {
                heard.steps.extend(steps);
                heard.figures = Some(*figures);
            }
            News::Trained(outcome) => heard.outcome = Some(outcome),
            News::Found(findings) => heard.findings = findings,
            News::Compared(comparison) => heard.comparison = Some(comparison),
            News::Refused(cause) => heard.refusal = Some(cause),
            _ => {}
        }
    }
    heard
}

fn job(model: &str) -> Job {
    let source = Source::Simulated(Recipe { noise: 0.02, runs: 2, ..Recipe::default() });
    Job { model: gallery::text(model).unwrap().into(), source, settings: Settings::default() }
}

#[test]
fn a_stored_result_comes_back_without_training() {
    for model in ["lotka-volterra", "bouncing-ball"] {
        let first = train(job(model), None);
        // With no iterations allowed, only the stored weights can give the same curves.
        let idle = Job { settings: Settings { iterations: Some(0), ..Settings::default() }, ..job(model) };
        let again = train(idle, first.outcome.as_ref());
        let curve = |heard: &Heard| heard.figures.as_ref().unwrap().runs.traces[0].model.clone();
        let errors = |heard: &Heard| heard.outcome.as_ref().unwrap().standard_errors.clone();
        assert!(curve(&first) == curve(&again), "{model}");
        assert_eq!((errors(&first), first.loss() as f32), (errors(&again), again.loss() as f32));
        assert_eq!(first.findings, again.findings);
    }
}

#[test]
fn a_result_of_another_model_is_refused() {
    let other = train(job("bouncing-ball"), None).outcome;
    assert!(train(job("lotka-volterra"), other.as_ref()).refusal.unwrap().contains("does not belong"));
}
