//! What the tab knows, and its conversation with the worker.

use web_sys::File;
use yew::{html::Scope, prelude::*};

use super::runs::Row;
use super::transfer::{self, WEIGHTS_ENDING};
use crate::operators::Record;
use crate::operators::experiments::Experiment;
use crate::operators::tasks::Task;
use crate::worker::lab::{Data, Outcome, Progress, Reply, Request, Scored, Settings, Shown, View};
use crate::worker::{Bridge, Notice};

pub const PRETRAINED: &str = "pre-trained";

pub type Message = Box<dyn FnOnce(&mut Lab)>;

pub struct Lab {
    link: Scope<Self>,
    pub bridge: Bridge<Request, Reply>,
    pub settings: Settings,
    /// The task and the view that the worker was last given.
    opened: Option<Task>,
    viewed: Option<View>,
    /// While a task's files load: what is to be done next. The count tells a stale load from the newest.
    opening: Option<Vec<Message>>,
    openings: usize,
    pub data: Option<Data>,
    pub shown: Option<Shown>,
    pub progress: Option<Progress>,
    pub paused: bool,
    /// What is running, if it is no single run.
    pub experiment: Option<Experiment>,
    pub curve: Vec<Record>,
    pub scored: Option<Scored>,
    pub rows: Vec<Row>,
    /// The key of the row on show.
    pub current: Option<String>,
    /// The key of the row in training.
    pub draft: Option<String>,
    /// The user's epidemic reports, if any, and every set of them that the worker has been offered.
    pub reports: Vec<File>,
    pub offered: Vec<Vec<File>>,
    pub outcomes: [Outcome; Experiment::ALL.len()],
    /// Whether the brush in 2D adds negative values.
    pub negative_brush: bool,
    /// Whether a file is being dragged over the tab.
    pub dropping: bool,
    pub alert: Option<String>,
}

impl Lab {
    pub fn new(link: Scope<Self>) -> Self {
        let hear = link.callback(|notice| -> Message { Box::new(|lab| lab.hear(notice)) });
        Self {
            link,
            bridge: Bridge::spawn("lab", move |notice| hear.emit(notice)),
            settings: Settings::default(),
            opened: None,
            viewed: None,
            opening: None,
            openings: 0,
            data: None,
            shown: None,
            progress: None,
            paused: false,
            experiment: None,
            curve: Vec::new(),
            scored: None,
            rows: Vec::new(),
            current: None,
            draft: None,
            reports: Vec::new(),
            offered: Vec::new(),
            outcomes: Default::default(),
            negative_brush: false,
            dropping: false,
            alert: None,
        }
    }

    /// A callback that changes the tab.
    pub fn on<Input: 'static>(&self, change: impl Fn(&mut Self, Input) + Copy + 'static) -> Callback<Input> {
        self.link.callback(move |input| -> Message { Box::new(move |lab| change(lab, input)) })
    }

    /// Changes the tab once something has loaded, or says why it did not.
    pub fn after<T: 'static>(
        &self,
        loading: impl Future<Output = Result<T, String>> + 'static,
        change: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.link.send_future(async {
            let loaded = loading.await;
            Box::new(|lab: &mut Self| match loaded {
                Ok(loaded) => change(lab, loaded),
                Err(cause) => lab.alert = Some(cause),
            }) as Message
        });
    }

    pub fn task(&self) -> Task {
        self.settings.setup.task
    }

    pub fn is_busy(&self) -> bool {
        self.progress.is_some()
    }

    /// Brings the worker into line with the settings.
    pub fn reconcile(&mut self) {
        if self.opened != Some(self.task()) {
            self.open();
        }
        self.seed_drawing();
        let view = self.settings.view();
        if self.opening.is_none() && self.viewed.as_ref() != Some(&view) {
            self.bridge.send(&Request::View(view.clone()));
            self.viewed = Some(view);
        }
    }

    /// Opens the task with its pre-trained weights, or with the user's reports.
    pub fn open(&mut self) {
        let (task, opening) = (self.task(), self.openings + 1);
        (self.opened, self.opening, self.openings) = (Some(task), Some(Vec::new()), opening);
        (self.data, self.shown, self.viewed) = (None, None, None);
        self.forget_operator();
        let shipped = move |is_shipped: bool, ending: &str| {
            let loading = is_shipped.then(|| transfer::shipped(format!("{}{ending}", task.name())));
            async { Ok::<_, String>(if let Some(loading) = loading { Some(loading.await?) } else { None }) }
        };
        let (set, weights) = (shipped(task.has_set(), ".set"), shipped(task != Task::Epidemic, WEIGHTS_ENDING));
        let reports = transfer::read(if task == Task::Epidemic { self.reports.clone() } else { Vec::new() });
        self.after(async { Ok((set.await?, weights.await?, reports.await)) }, move |lab, (set, weights, reports)| {
            let Some(waiting) = lab.opening.take_if(|_| lab.openings == opening) else { return };
            lab.bridge.send(&Request::Open { task, set });
            match reports {
                Ok(reports) if reports.is_empty() => (),
                Ok(reports) => lab.offer(lab.reports.clone(), reports),
                Err(cause) => lab.alert = Some(cause),
            }
            lab.reconcile();
            if let Some(weights) = weights {
                lab.bridge.send(&Request::Load { weights, label: Some(PRETRAINED.into()) });
            }
            waiting.into_iter().for_each(|next| next(lab));
        });
    }

    /// Changes to a task if need be, and acts once the worker has it.
    pub fn on_task(&mut self, task: Task, act: impl FnOnce(&mut Self) + 'static) {
        if task != self.task() {
            self.settings.choose_task(task);
            self.open();
        }
        match &mut self.opening {
            Some(waiting) => waiting.push(Box::new(act)),
            None => act(self),
        }
    }

    fn forget_operator(&mut self) {
        (self.scored, self.current, self.curve) = (None, None, Vec::new());
    }

    pub fn begin(&mut self, request: &Request, experiment: Option<Experiment>) {
        self.progress = Some(Progress { stage: "Starting".into(), share: 0.0, seconds_left: f64::NAN });
        (self.paused, self.alert, self.experiment) = (false, None, experiment);
        self.bridge.send(request);
    }

    pub fn train(&mut self) {
        self.curve.clear();
        self.begin(&Request::Train(self.settings.setup.design(), self.settings.training()), None);
    }

    pub fn run_experiment(&mut self, experiment: Experiment) {
        self.on_task(experiment.task(), move |lab| {
            let steps = lab.settings.steps_of(experiment);
            lab.outcomes[experiment as usize] = Outcome { steps, comparisons: Vec::new() };
            lab.begin(&Request::Experiment(experiment, steps), Some(experiment));
        });
    }

    pub fn pause(&mut self, paused: bool) {
        self.paused = paused;
        self.bridge.send(&Request::Pause(paused));
    }

    pub fn cancel(&mut self) {
        self.paused = false;
        self.bridge.send(&Request::Cancel);
    }

    fn hear(&mut self, notice: Notice<Reply>) {
        match notice {
            Notice::Reply(reply) => self.take_in(reply),
            Notice::Restarted => {
                (self.progress, self.draft, self.opened) = (None, None, None);
                self.alert = Some("the lab's worker stopped and was started again; your runs are kept".into());
            }
            Notice::Failed(cause) => {
                (self.progress, self.draft) = (None, None);
                self.alert = Some(format!("the lab's worker stopped: {cause}"));
            }
        }
    }

    fn take_in(&mut self, reply: Reply) {
        let is_open = |task: Task| self.opening.is_none() && task == self.task();
        match reply {
            Reply::Data(data) if is_open(data.task) => {
                // New reports leave no operator on show.
                if self.data.replace(data).is_some() {
                    self.forget_operator();
                }
            }
            Reply::Shown(task, shown) if is_open(task) => self.shown = Some(shown),
            Reply::Curve(task, curve) if is_open(task) => self.curve = curve,
            Reply::Data(_) | Reply::Shown(..) | Reply::Curve(..) => (),
            Reply::Accepted(number) => self.keep_reports(self.offered[number].clone()),
            Reply::Progress(None) => (self.progress, self.draft) = (None, None),
            Reply::Progress(progress) => self.progress = progress,
            Reply::Draft(saved) => self.draft = Some(self.add_row(saved)),
            Reply::Scored(mut scored) => {
                let is_open = is_open(scored.task);
                let key = scored.run.take().map(|saved| self.add_row(saved));
                if is_open {
                    (self.current, self.scored) = (key.or(self.current.take()), Some(scored));
                }
            }
            Reply::Comparisons(experiment, comparisons) => {
                self.outcomes[experiment as usize].comparisons = comparisons;
                self.keep_outcome(experiment);
            }
            Reply::Refused(cause) => self.alert = Some(cause),
        }
    }
}
