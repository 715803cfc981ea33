//! The lab's worker, driven as the page drives it.

use lacuna::operators::tasks::Task;
use lacuna::operators::{Architecture, Budget, Design, Size, Training};
use lacuna::worker::Service;
use lacuna::worker::lab::{Lab, Reply, Request, Scored, Shown, View};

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
        assert!(lab.work(&mut |reply| has_trained |= matches!(reply, Reply::Curve(_))));
    }
    assert!(ask(&mut lab, Request::Pause(true)).iter().all(|reply| matches!(reply, Reply::Shown(_))));
    let first = scored(ask(&mut lab, Request::Cancel));
    let run = first.run.unwrap();
    assert_eq!(run.label, "Fully connected, cancelled");
    assert_eq!(scored(ask(&mut lab, Request::Load { weights: run.file, label: None })).score, first.score);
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

    let [Reply::Shown(Shown::Finer(refined))] = &ask(&mut lab, Request::View(View::Finer(0, 2)))[..] else { panic!() };
    assert!(refined.example.layout.axes == [256] && (refined.example.error / refined.usual_error - 1.0).abs() < 0.2);
    let wave = (0..128).map(|x| 0.7 * (std::f32::consts::TAU * x as f32 / 128.0).sin()).collect();
    let [Reply::Shown(Shown::Race(race))] = &ask(&mut lab, Request::View(View::Drawing(wave)))[..] else { panic!() };
    assert!(race.example.error < 0.05, "{}", race.example.error);
}
