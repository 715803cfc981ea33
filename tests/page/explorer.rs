use lacuna::{
    model::gallery,
    solve::timeline::{Change, Edit},
    worker::{
        Service,
        explorer::{Explorer, Frame, MAP_SIDE, REGIONS, Reply, Request, Show, Stability},
    },
};

use crate::{DECAY, PATTERN};

pub fn show(model: &str, time: f64) -> Show {
    Show { model: model.into(), time, hoped: time, ..Show::default() }
}

fn replies(explorer: &mut Explorer, requests: impl IntoIterator<Item = Request>) -> Vec<Reply> {
    let mut replies = Vec::new();
    requests.into_iter().for_each(|request| explorer.receive(request));
    while explorer.work(&mut |reply| replies.push(reply)) {}
    replies
}

fn frames(explorer: &mut Explorer, shows: impl IntoIterator<Item = Show>) -> Vec<Frame> {
    let replies = replies(explorer, shows.into_iter().map(Request::Show)).into_iter();
    replies.filter_map(|reply| if let Reply::Frame(frame) = reply { Some(*frame) } else { None }).collect()
}

fn frame(show: Show) -> Frame {
    frames(&mut Explorer::default(), [show]).pop().unwrap()
}

pub fn stability(show: Show) -> Stability {
    match replies(&mut Explorer::default(), [Request::Show(show)]).pop() {
        Some(Reply::Stability(stability)) => stability,
        _ => panic!("the last reply is the finished survey"),
    }
}

#[test]
fn only_the_newest_request_is_answered() {
    let shows = (1..=3).map(|serial| Show { serial, ..show(DECAY, serial.into()) });
    let frames = frames(&mut Explorer::default(), shows);
    assert!(frames.iter().all(|frame| frame.serial == 3));
    assert!((f64::from(frames.last().unwrap().fields[0].0[0]) - (-3.0f64).exp()).abs() < 1e-6);
}

#[test]
fn a_short_run_comes_whole_and_only_once() {
    let mut explorer = Explorer::default();
    let past = frames(&mut explorer, [show(DECAY, 0.0)]).pop().unwrap().past.unwrap();
    assert_eq!((past.traces.times[0], past.traces.times.last()), (0.0, Some(&4.0)));
    let seen = |model: &str| Show { past_seen: Some(past.version), ..show(model, 1.0) };
    assert!(frames(&mut explorer, [seen(DECAY)]).pop().unwrap().past.is_none());
    assert!(frames(&mut explorer, [seen(&DECAY.replace("k = 1", "k = 2"))]).pop().unwrap().past.is_some());
}

#[test]
fn the_unkicked_motion_is_the_damped_cosine() {
    let unkicked = frame(show(gallery::text("kicked-oscillator").unwrap(), 0.0)).past.unwrap().unkicked.unwrap();
    let omega = (1.0f64 - 0.0025).sqrt();
    assert!(unkicked.times.len() > 500);
    for (t, x) in unkicked.times.iter().zip(&unkicked.means[0]) {
        let exact = (-0.05 * t).exp() * ((omega * t).cos() + 0.05 / omega * (omega * t).sin());
        assert!((x - exact).abs() < 1e-4, "at t = {t}");
    }
}

#[test]
fn a_line_has_a_film_of_its_profile() {
    let heat = "[space]\nsize = [\"2*pi\"]\npoints = [64]\n[equations]\nu = \"lap(u)\"\n[initial]\nu = \"cos(x)\"\n[time]\nend = 1";
    let film = frame(show(heat, 0.0)).past.unwrap().films.remove(0);
    let times = film.shape.1;
    for (index, value) in film.values.0[..times].iter().enumerate() {
        assert!((value - (-(index as f32 + 0.5) / times as f32).exp()).abs() < 2e-3);
    }
}

#[test]
fn the_map_has_the_brusselators_thresholds() {
    let regions = stability(show(gallery::text("labyrinth").unwrap(), 0.0)).regions;
    let mut wrong = 0;
    for (cell, region) in regions.iter().enumerate() {
        let share = |index: usize| (index as f64 + 0.5) / MAP_SIDE as f64;
        let (a, b) = (10.0 * share(cell / MAP_SIDE), 0.1 + 5.9 * share(cell % MAP_SIDE));
        let expected = match (a > 1.0 + b * b, a > (1.0 + b / 8f64.sqrt()).powi(2)) {
            (false, false) => "steady",
            (true, false) => "oscillating",
            (false, true) => "Turing",
            (true, true) => "mixed",
        };
        wrong += usize::from(region.map(|region| REGIONS[usize::from(region)]) != Some(expected));
    }
    assert!(regions.len() == MAP_SIDE * MAP_SIDE && wrong < regions.len() / 100, "{wrong} cells are wrong");
}

#[test]
fn growth_rates_follow_the_sliders_at_the_playhead() {
    let edits = vec![Edit { time: 1.0, change: Change::Set { parameter: 0, value: 5.0 } }];
    let peak = |time| {
        let growth = stability(Show { edits: edits.clone(), ..show(PATTERN, time) }).growth;
        growth.iter().map(|(_, rate)| *rate).reduce(f64::max).unwrap()
    };
    assert!(peak(0.5) > 0.0 && peak(1.5) < 0.0);
}

#[test]
fn a_wrong_model_or_an_oversized_table_is_refused() {
    let mut explorer = Explorer::default();
    let wrong = replies(&mut explorer, [Request::Show(show(&DECAY.replace("-k*u", "-q*u"), 0.0))]);
    assert!(matches!(&wrong[..], [Reply::Refused(_, cause)] if cause.contains("line 5")));
    let huge = replies(&mut explorer, [Request::Simulate(PATTERN.replace("end = 10", "end = 10\nsave = 1e-4"))]);
    assert!(matches!(&huge[..], [Reply::Simulated(Err(cause))] if cause.contains("raise `save`")));
}
