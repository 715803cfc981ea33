//! The lab's worker, driven as the page drives it.

use lacuna::operators::tasks::Task;
use lacuna::operators::{Architecture, Budget, Design, Size, Training};
use lacuna::worker::Service;
use lacuna::worker::lab::{Kept, Lab, Outlook, Reply, Request, Saved, Scored, Settings, Shown, View};

fn ask(lab: &mut Lab, request: Request) -> Vec<Reply> {
    let mut replies = Vec::new();
    lab.receive(request);
    while lab.work(&mut |reply| replies.push(reply)) {}
    replies
}

fn scored(replies: Vec<Reply>) -> Scored {
    replies.into_iter().find_map(|reply| if let Reply::Scored(scored) = reply { Some(scored) } else { None }).unwrap()
}

fn draft(replies: Vec<Reply>) -> Saved {
    replies.into_iter().find_map(|reply| if let Reply::Draft(saved) = reply { Some(saved) } else { None }).unwrap()
}

/// A lab in the midst of a run without end.
fn in_training() -> Lab {
    let (mut lab, design) = (Lab::default(), Design::new(Task::Epidemic, Architecture::Fc, Size::Browser));
    ask(&mut lab, Request::Open { task: Task::Epidemic, set: None });
    let training = Training { budget: Budget::Steps(usize::MAX), ..Training::new(&design) };
    lab.receive(Request::Train(design, training));
    let mut has_trained = false;
    while !has_trained {
        assert!(lab.work(&mut |reply| has_trained |= matches!(reply, Reply::Curve(..))));
    }
    lab
}

#[test]
fn a_paused_run_waits_and_a_cancelled_one_is_kept() {
    let mut lab = in_training();
    let replies = ask(&mut lab, Request::Pause(true));
    assert!(replies.iter().all(|reply| matches!(reply, Reply::Shown(..) | Reply::Draft(_))));
    let first = scored(ask(&mut lab, Request::Cancel));
    let Saved { run, file } = first.run.unwrap();
    assert_eq!((run.label.as_str(), run.unfinished, &file), ("Fully connected, cancelled", None, &draft(replies).file));
    assert_eq!(scored(ask(&mut lab, Request::Load { weights: file, label: None })).score, first.score);
}

#[test]
fn another_worker_finishes_an_interrupted_run() {
    let mut saved = draft(ask(&mut in_training(), Request::Pause(true)));
    let before = saved.run.history.clone().unwrap();
    let mut lab = Lab::default();
    ask(&mut lab, Request::Open { task: Task::Epidemic, set: None });
    for more in [0, 30] {
        saved.run.unfinished.as_mut().unwrap().budget = Budget::Steps(before.steps + more);
        let Saved { run, file } = scored(ask(&mut lab, Request::Resume(saved.clone()))).run.unwrap();
        let after = run.history.unwrap();
        assert_eq!(
            (run.label.as_str(), after.steps, file == saved.file),
            ("Fully connected", before.steps + more, more == 0)
        );
        assert!(after.curve.starts_with(&before.curve) && run.error.is_some() && run.unfinished.is_none());
    }
}

#[test]
fn cancelling_the_scoring_leaves_the_run_unfinished() {
    let mut lab = in_training();
    lab.receive(Request::Cancel);
    let replies = ask(&mut lab, Request::Cancel);
    assert!(!replies.iter().any(|reply| matches!(reply, Reply::Scored(_))));
    assert!(replies.iter().any(|reply| matches!(reply, Reply::Progress(None))));
    assert!(draft(replies).run.unfinished.is_some());
}

#[test]
fn pretrained_weights_race_and_refine() {
    let (mut lab, weights) = (Lab::default(), include_bytes!("../../www/operators/burgers.operator").to_vec());
    let refusal = ask(&mut lab, Request::Load { weights: weights.clone(), label: None });
    assert!(matches!(&refusal[0], Reply::Refused(cause) if cause.contains("Burgers")));
    ask(&mut lab, Request::Open { task: Task::Burgers, set: None });
    let marks = scored(ask(&mut lab, Request::Load { weights, label: None }));
    let spectrum = marks.spectrum.unwrap();
    assert!(spectrum.error[1] < 0.05 * spectrum.truth[1] && marks.pictures.len() == 4);

    let [Reply::Shown(_, Shown::Finer(refined))] = &ask(&mut lab, Request::View(View::Finer(0)))[..] else { panic!() };
    assert!(refined.example.layout.axes == [256] && (refined.example.error / refined.usual_error - 1.0).abs() < 0.2);
    let wave = (0..128).map(|x| 0.7 * (std::f32::consts::TAU * x as f32 / 128.0).sin()).collect();
    let [Reply::Shown(_, Shown::Race(race))] = &ask(&mut lab, Request::View(View::Drawing(wave)))[..] else { panic!() };
    assert!(race.example.error < 0.05, "{}", race.example.error);
}

#[test]
fn changing_the_task_in_mid_training_keeps_the_run() {
    let open = Request::Open { task: Task::Kdv, set: Some(crate::shipped("kdv.set")) };
    let Saved { run, .. } = draft(ask(&mut in_training(), open));
    assert_eq!((run.task, run.label.as_str(), run.unfinished.is_some()), (Task::Epidemic, "Fully connected", true));
}

#[test]
fn settings_travel_as_json_and_are_brought_into_range() {
    let text = r#"{"model":"unet","revin":true,"seconds":10.0,"task":"ks","view":"finer","width":12}"#;
    let settings = Settings::from_json(text).unwrap();
    assert_eq!((settings.setup.design().label().as_str(), settings.view()), ("U-Net, width 12, RevIN", View::Finer(0)));
    assert_eq!(settings.training().budget, Budget::Seconds(10.0));
    assert_eq!(Settings::from_json(&settings.to_json()).unwrap(), settings);
    assert_eq!(Settings::default().to_json(), "{}");

    let wild =
        Settings::from_json(r#"{"task":"epidemic","view":"drawing","drawing":[1],"ahead":99,"count":5,"later":1}"#)
            .unwrap();
    assert_eq!((wild.view, wild.ahead(), wild.count, wild.drawing.len()), (Outlook::Unseen, 7, 2, 0));
    assert_eq!(Settings::from_json(r#"{"model":"fc"}"#).unwrap().setup.model, Architecture::Fno);
    assert!(Settings::from_json(r#"{"task":"heat"}"#).unwrap_err().to_string().contains("burgers"));
}

#[test]
fn what_the_first_release_kept_still_opens() {
    let kept: Vec<Kept> =
        include_str!("kept-1.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [Kept::Run(run), Kept::Experiment(_, outcome), Kept::Run(draft), Kept::Reports] = &kept[..] else { panic!() };
    assert_eq!((run.weights, run.history.as_ref().unwrap().curve.len()), (34_465, 2));
    assert_eq!(outcome.comparisons[0].contenders[0].errors, [Some(0.5), None]);
    assert_eq!(draft.unfinished.as_ref().map(|training| training.budget), Some(Budget::Seconds(30.0)));
}

#[test]
fn weights_loaded_together_each_get_a_row() {
    let mut lab = Lab::default();
    let load = |label: &str| Request::Load { weights: crate::shipped("kdv.operator"), label: Some(label.into()) };
    lab.receive(Request::Open { task: Task::Kdv, set: Some(crate::shipped("kdv.set")) });
    lab.receive(load("first"));
    let replies = ask(&mut lab, load("second"));
    assert_eq!(replies.iter().filter(|reply| matches!(reply, Reply::Scored(Scored { run: Some(_), .. }))).count(), 2);
}
