//! Whole networks: their sizes, gradients and files.

use lacuna::operators::Architecture::{self, Fno, Fno3d, FnoLka, Mwt, Pade, Unet};
use lacuna::operators::tasks::{Layout, Task};
use lacuna::operators::{Design, Operator, Size};

use crate::{UNIT, assert_close, random};

#[test]
fn published_sizes_have_the_published_weights() {
    for (task, architecture, weights) in [
        (Task::NavierStokes, Fno, 928_661),
        (Task::NavierStokes, Fno3d, 6_560_681),
        (Task::Curing, Fno, 583_425),
        (Task::Curing, FnoLka, 588_481),
        (Task::Burgers, Fno, 549_569),
        (Task::NavierStokes, Unet, 7_753_249),
        (Task::Kdv, Mwt, 500_137),
        (Task::Kdv, Pade, 266_837),
    ] {
        assert_eq!(Design::new(task, architecture, Size::Published).weights(), Ok(weights), "{architecture:?}");
    }
}

/// A small operator whose weights are all astir, and a grid to run it on.
fn stirred(design: Design) -> (Operator, Layout) {
    let design = Design { width: 8, modes: 3, depth: design.depth.min(2), head: 8, ..design };
    let mut operator = Operator::new(&design, UNIT, 1).unwrap();
    let noise = random(operator.weights.len(), 2);
    operator.weights.iter_mut().zip(noise).for_each(|(weight, noise)| *weight += 0.15 * noise);
    let usual = design.task.layout();
    let axes = if design.task == Task::Epidemic { vec![6] } else { vec![8; usual.axes.len()] };
    (operator, Layout { axes, ..usual })
}

fn designs() -> Vec<Design> {
    let pairs = [Task::Ks, Task::NavierStokes, Task::Epidemic]
        .into_iter()
        .flat_map(|task| Architecture::ALL.map(|each| (task, each)));
    let usual =
        pairs.filter(|(task, each)| each.suits(*task)).map(|(task, each)| Design::new(task, each, Size::Browser));
    let switched = Design { revin: true, bundle: 2, ..Design::new(Task::Curing, FnoLka, Size::Browser) };
    usual.chain([Design::new(Task::NavierStokes, Fno, Size::Published), switched]).collect()
}

#[test]
fn gradients_agree_with_finite_differences() {
    for design in designs() {
        // Two calls take the gradient through the fed-back frame too. RevIN and counts hold their statistics fixed.
        let calls = if design.revin || design.bundle > 1 { 1 } else { 2 };
        let (mut operator, layout) = stirred(design.clone());
        let runs = [3, 4].map(|seed| random((design.history + calls * design.bundle) * layout.values(), seed));
        let (weights, runs) = (operator.weights.clone(), [&runs[0][..], &runs[1][..]]);
        let (loss, gradient) = operator.loss_and_gradient(&runs, &layout, 0);
        let unit = |vector: &[f32]| {
            let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
            vector.iter().map(|value| value / length).collect::<Vec<_>>()
        };
        // Along the gradient the change is well above round-off, and a random part would show a missing term.
        let direction: Vec<f32> =
            unit(&gradient).iter().zip(unit(&random(weights.len(), 5))).map(|(a, b)| a + b).collect();
        let slope: f32 = direction.iter().zip(&gradient).map(|(a, b)| a * b).sum();
        let step = 2e-4 * loss / slope;
        let [ahead, behind] = [step, -step].map(|step| {
            operator.weights = weights.iter().zip(&direction).map(|(weight, along)| weight + step * along).collect();
            operator.loss_and_gradient(&runs, &layout, 0).0
        });
        let ratio = (ahead - behind) / (2.0 * step) / slope;
        assert!((ratio - 1.0).abs() < 0.02, "{ratio} for {design:?}");
    }
}

#[test]
fn a_prediction_does_not_depend_on_its_batch_and_survives_saving() {
    for design in designs() {
        let (operator, layout) = stirred(design.clone());
        let given = [6, 7].map(|seed| random(design.task.context() * layout.values(), seed));
        let together = operator.predict(&[&given[0], &given[1]], &layout, 2);
        let alone = Operator::from_bytes(&operator.to_bytes()).unwrap().predict(&[&given[1]], &layout, 2);
        assert_eq!(alone[0].len(), 2 * layout.values());
        assert_close(&alone[0], &together[1], 1e-4);
    }
}

#[test]
fn an_fno_gives_the_same_answer_on_a_finer_grid() {
    let (operator, _) = stirred(Design::new(Task::Burgers, Fno, Size::Browser));
    let [coarse, fine] = [32, 128].map(|points| {
        let wave: Vec<f32> = (0..points).map(|x| (std::f32::consts::TAU * x as f32 / points as f32).sin()).collect();
        operator.predict(&[&wave], &Layout { fields: 1, axes: vec![points] }, 1).remove(0)
    });
    assert_close(&fine.into_iter().step_by(4).collect::<Vec<_>>(), &coarse, 1e-4);
}

#[test]
fn a_label_names_the_size_and_what_was_changed() {
    for (task, architecture) in
        [(Task::Burgers, Fno), (Task::NavierStokes, Unet), (Task::Epidemic, Architecture::Seq2seq)]
    {
        let [browser, published] = [Size::Browser, Size::Published].map(|size| Design::new(task, architecture, size));
        assert_eq!(Design { width: 4, ..browser }.label(), format!("{}, width 4", architecture.title()));
        assert_eq!(published.label(), format!("{}, as published", architecture.title()));
    }
}

#[test]
fn damaged_weights_are_refused() {
    let bytes = stirred(Design::new(Task::Burgers, Fno, Size::Browser)).0.to_bytes();
    let refusal = |bytes: &[u8]| Operator::from_bytes(bytes).err().unwrap().to_string();
    assert!(refusal(b"t,u\n0,1\n").contains("not a file of operator weights"));
    assert!(refusal(b"{\"lacuna_operator\": 2}\n").contains("newer"));
    assert!(refusal(&bytes[..bytes.len() - 4]).contains("damaged"));
    assert!(refusal(&[&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat()).contains("finite"));
}
