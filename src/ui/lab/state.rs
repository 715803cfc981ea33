//! What the tab knows, and what changes it.

use web_sys::File;
use yew::{html::Scope, prelude::*};

use super::transfer;
use crate::operators::experiments::{Comparison, Experiment};
use crate::operators::tasks::Task;
use crate::operators::{Architecture, Design, Record, Size, Training};
use crate::worker::lab::{Data, Progress, Reply, Request, Run, Scored, Shown, View};
use crate::worker::{Bridge, Notice};

pub const WEIGHTS_ENDING: &str = ".operator";
const PRETRAINED: &str = "pre-trained";

pub type Message = Box<dyn FnOnce(&mut Lab)>;

pub struct Lab {
    link: Scope<Self>,
    bridge: Bridge<Request, Reply>,
    pub size: Size,
    pub design: Design,
    pub training: Training,
    pub data: Option<Data>,
    pub view: View,
    pub shown: Option<Shown>,
    /// How many frames after the last given one the slider stands.
    pub step: usize,
    /// For the epidemic: which count of which region is drawn.
    pub count: usize,
    pub region: usize,
    /// Whether the brush in 2D adds negative values.
    pub negative_brush: bool,
    pub progress: Option<Progress>,
    pub paused: bool,
    pub curve: Vec<Record>,
    pub scored: Option<Scored>,
    /// Each with its error, and the one on show.
    pub runs: Vec<(Run, f64)>,
    pub current: Option<usize>,
    pub experiment_seconds: f64,
    pub comparisons: [Vec<Comparison>; Experiment::ALL.len()],
    pub alert: Option<String>,
}

impl Lab {
    pub fn new(link: Scope<Self>) -> Self {
        let hear = link.callback(|notice| -> Message { Box::new(|lab| lab.hear(notice)) });
        let design = Design::new(Task::default(), Architecture::default(), Size::default());
        let mut lab = Self {
            link,
            bridge: Bridge::spawn("lab", move |notice| hear.emit(notice)),
            size: Size::default(),
            training: Training::new(&design),
            design,
            data: None,
            view: View::Test(0),
            shown: None,
            step: 0,
            count: 0,
            region: 0,
            negative_brush: false,
            progress: None,
            paused: false,
            curve: Vec::new(),
            scored: None,
            runs: Vec::new(),
            current: None,
            experiment_seconds: 20.0,
            comparisons: Default::default(),
            alert: None,
        };
        lab.open(Task::default(), None);
        lab
    }

    /// A callback that changes the tab.
    pub fn on<Input: 'static>(&self, change: impl Fn(&mut Self, Input) + Copy + 'static) -> Callback<Input> {
        self.link.callback(move |input| -> Message { Box::new(move |lab| change(lab, input)) })
    }

    /// Changes the tab once something has loaded, or says why it did not.
    fn after<T: 'static>(
        &self,
        loading: impl Future<Output = Result<T, String>> + 'static,
        change: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.link.send_future(async {
            let loaded = loading.await;
            Box::new(|lab: &mut Self| match loaded {
                Ok(loaded) => change(lab, loaded),
                Err(cause) => (lab.alert, lab.progress) = (Some(cause), None),
            }) as Message
        });
    }

    pub fn task(&self) -> Task {
        self.design.task
    }

    pub fn is_busy(&self) -> bool {
        self.progress.is_some()
    }

    pub fn choose(&mut self, task: Task, architecture: Architecture, size: Size) {
        let architecture = if architecture.suits(task) { architecture } else { Architecture::default() };
        (self.design, self.size) = (Design::new(task, architecture, size), size);
        self.training = Training::new(&self.design);
    }

    /// Opens a task with its pre-trained weights, and then starts an experiment if one is given.
    pub fn open(&mut self, task: Task, experiment: Option<Experiment>) {
        self.choose(task, self.design.architecture, self.size);
        (self.data, self.shown, self.alert, self.step) = (None, None, None, task.horizon());
        self.forget_operator();
        let loading = async move {
            let set = if task == Task::Curing { Some(transfer::shipped("curing.set").await?) } else { None };
            let name = format!("{}{WEIGHTS_ENDING}", task.name());
            Ok((set, if task == Task::Epidemic { None } else { Some(transfer::shipped(&name).await) }))
        };
        self.after(loading, move |lab, (set, weights)| {
            if lab.task() != task {
                return;
            }
            lab.bridge.send(&Request::Open { task, set });
            match weights {
                Some(Ok(weights)) => lab.bridge.send(&Request::Load { weights, label: Some(PRETRAINED.into()) }),
                Some(Err(cause)) => lab.alert = Some(cause),
                None => (),
            }
            experiment.into_iter().for_each(|experiment| lab.run_experiment(experiment));
        });
    }

    fn forget_operator(&mut self) {
        (self.scored, self.current, self.curve, self.view, self.region) = (None, None, Vec::new(), View::Test(0), 0);
    }

    fn begin(&mut self, request: &Request) {
        self.progress = Some(Progress { stage: "Solving for test data".into(), share: 0.0, seconds_left: f64::NAN });
        (self.paused, self.alert) = (false, None);
        self.bridge.send(request);
    }

    pub fn train(&mut self) {
        self.curve.clear();
        self.begin(&Request::Train(self.design.clone(), self.training.clone()));
    }

    pub fn run_experiment(&mut self, experiment: Experiment) {
        if experiment.task() != self.task() {
            return self.open(experiment.task(), Some(experiment));
        }
        self.comparisons[experiment as usize].clear();
        self.begin(&Request::Experiment(experiment, self.experiment_seconds));
    }

    pub fn pause(&mut self, paused: bool) {
        self.paused = paused;
        self.bridge.send(&Request::Pause(paused));
    }

    pub fn cancel(&self) {
        self.bridge.send(&Request::Cancel);
    }

    pub fn look_at(&mut self, view: View) {
        self.bridge.send(&Request::View(view.clone()));
        self.view = view;
    }

    pub fn recall(&mut self, index: usize) {
        (self.current, self.curve) = (Some(index), Vec::new());
        self.bridge.send(&Request::Load { weights: self.runs[index].0.file.clone(), label: None });
    }

    /// Weights, or else epidemic reports.
    pub fn read_files(&mut self, files: Vec<File>) {
        self.after(transfer::read(files), |lab, mut files| {
            lab.alert = None;
            match &mut files[..] {
                [] => (),
                _ if lab.is_busy() => {
                    lab.alert = Some("cancel the training, or wait for it, before opening a file".into())
                }
                [(name, bytes)]
                    if name.ends_with(WEIGHTS_ENDING) || lab.task() != Task::Epidemic && !name.ends_with(".csv") =>
                {
                    lab.curve.clear();
                    lab.bridge.send(&Request::Load { weights: std::mem::take(bytes), label: Some(name.clone()) });
                }
                _ if lab.task() == Task::Epidemic => lab.bridge.send(&Request::Reports(files)),
                _ => lab.alert = Some("tables are for the task \"Epidemic\"; choose it first".into()),
            }
        });
    }

    fn hear(&mut self, notice: Notice<Reply>) {
        match notice {
            Notice::Reply(Reply::Data(data)) if data.task == self.task() => {
                if self.data.replace(data).is_some() {
                    self.forget_operator();
                }
            }
            Notice::Reply(Reply::Shown(shown)) => self.shown = Some(shown),
            Notice::Reply(Reply::Progress(progress)) => self.progress = progress,
            Notice::Reply(Reply::Curve(curve)) => self.curve = curve,
            Notice::Reply(Reply::Scored(mut scored)) => {
                let row = scored.run.take().map(|run| {
                    let known = self.runs.iter().position(|(known, _)| *known == run);
                    known.unwrap_or_else(|| {
                        self.runs.push((run, scored.score.error));
                        self.runs.len() - 1
                    })
                });
                if scored.task == self.task() {
                    (self.current, self.scored) = (row.or(self.current), Some(scored));
                }
            }
            Notice::Reply(Reply::Comparisons(experiment, all)) => self.comparisons[experiment as usize] = all,
            Notice::Reply(Reply::Refused(cause)) => self.alert = Some(cause),
            Notice::Reply(Reply::Data(_)) => (),
            Notice::Restarted => {
                self.progress = None;
                self.open(self.task(), None);
                self.alert = Some("the lab's worker stopped and was started again; your finished runs are kept".into());
            }
            Notice::Failed(cause) => {
                (self.progress, self.alert) = (None, Some(format!("the lab's worker stopped: {cause}")))
            }
        }
    }
}
