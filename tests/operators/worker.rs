//! The lab's worker, driven as the page drives it.

use lacuna::operators::tasks::Task;
use lacuna::operators::{Architecture, Budget, Design, Size, Training};
use lacuna::worker::Service;
use lacuna::worker::lab::{Kept, Lab, Outlook, Reply, Request, Scored, Settings, Shown, View};

fn ask(lab: &mut Lab, request: Request) -> Vec<Reply> {
    let mut replies = Vec::new();
    lab.receive(request);
    while lab.work(&mut |reply| replies.push(reply)) {}
    replies
}

fn scored(replies: Vec<Reply>) -> Scored {
    replies.into_iter().find_map(|reply| if let Reply::Scored(scored) = reply { Some(scored) } else { None }).unwrap()
}

#[test]
fn a_paused_run_waits_and_a_cancelled_one_is_kept() {
    let mut lab = Lab::default();
    ask(&mut lab, Request::Open { task: Task::Epidemic, set: None });
    let design = Design::new(Task::Epidemic, Architecture::Fc, Size::Browser);
    lab.receive(Request::Train(
        design.clone(),
        Training { budget: Budget::Steps(usize::MAX), ..Training::new(&design) },
    ));
    let mut has_trained = false;
    while !has_trained {
        assert!(lab.work(&mut |reply| has_trained |= matches!(reply, Reply::Curve(..))));
    }
    assert!(ask(&mut lab, Request::Pause(true)).iter().all(|reply| matches!(reply, Reply::Shown(..))));
    let first = scored(ask(&mut lab, Request::Cancel));
    let (run, file) = first.run.unwrap();
    assert_eq!(run.label, "Fully connected, cancelled");
    assert_eq!(scored(ask(&mut lab, Request::Load { weights: file, label: None })).score, first.score);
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
    let (mut lab, design) = (Lab::default(), Design::new(Task::Epidemic, Architecture::Fc, Size::Browser));
    ask(&mut lab, Request::Open { task: Task::Epidemic, set: None });
    lab.receive(Request::Train(
        design.clone(),
        Training { budget: Budget::Steps(usize::MAX), ..Training::new(&design) },
    ));
    let mut has_trained = false;
    while !has_trained {
        lab.work(&mut |reply| has_trained |= matches!(reply, Reply::Curve(..)));
    }
    let (run, _) =
        scored(ask(&mut lab, Request::Open { task: Task::Kdv, set: Some(crate::shipped("kdv.set")) })).run.unwrap();
    assert_eq!((run.task, run.label.as_str()), (Task::Epidemic, "Fully connected, cancelled"));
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
    let [Kept::Run(run), Kept::Experiment(_, outcome)] = &kept[..] else { panic!() };
    assert_eq!((run.weights, run.history.as_ref().unwrap().curve.len()), (34_465, 2));
    assert_eq!(outcome.comparisons[0].contenders[0].errors, [Some(0.5), None]);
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
