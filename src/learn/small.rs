//! A small, short run of a large or endless field, to make training data from.

use super::LearnError;
use crate::formula::{Expr, Kind, Operator};
use crate::model::{Formula, Model, Trigger};
use crate::solve::step::largest;
use crate::solve::{Options, Solver, System, Wrt};

/// The most points along an axis, in one dimension and in two.
const POINTS: [usize; 2] = [128, 32];
/// A field that is not live is trained on as it is, up to this many cells.
const MOST_CELLS: usize = 64 * 64;
const FRAMES: f64 = 200.0;
/// The run ends once solving it has taken this many evaluations of the rates,
const MOST_EVALUATIONS: f64 = 2500.0;
/// or once a small disturbance has grown this much, since beyond that no fit could follow it,
const MOST_GROWTH: f64 = 1e3;
/// or once this share of all its change is over, since a still pattern shows nothing more.
const SETTLED: f64 = 0.9;

/// The model on a smaller domain with the same cell size and parameters, or `None` if it is small already.
/// Whatever depends on position shrinks with the domain.
pub fn small_run(model: &Model) -> Result<Option<Model>, LearnError> {
    let mut small = model.clone();
    let Some(space) = small.space.as_mut().filter(|space| model.time.live || space.cells() > MOST_CELLS) else {
        return Ok(None);
    };
    let most = POINTS[space.points.len() - 1];
    let mut shrunk = Vec::new();
    for ((size, points), name) in space.size.iter_mut().zip(&mut space.points).zip(["x", "y"]) {
        if *points > most {
            let factor = *points as f64 / most as f64;
            (*size, *points) = (*size / factor, most);
            shrunk.push((name, factor));
        }
    }
    for formula in formulas(&mut small) {
        if formula.expr.names().any(|name| shrunk.iter().any(|axis| axis.0 == name)) {
            stretch(&mut formula.expr, &shrunk);
            *formula = formula.expr.clone().into();
        }
    }
    small.view.probe = None;
    if model.time.live {
        small.time.live = false;
        small.time.end = telling_end(&small)?;
        small.time.save = small.time.span() / FRAMES;
    }
    Ok(Some(small))
}

fn formulas(model: &mut Model) -> Vec<&mut Formula> {
    let mut formulas: Vec<_> = model.terms.iter_mut().map(|term| &mut term.formula).collect();
    formulas.extend(model.states.iter_mut().flat_map(|state| [&mut state.rate, &mut state.initial]));
    for event in &mut model.events {
        formulas.extend(event.set.iter_mut().map(|(_, formula)| formula));
        if let Trigger::When { formula, .. } | Trigger::Rate(formula) = &mut event.trigger {
            formulas.push(formula);
        }
    }
    formulas
}

/// Multiplies each of these names by its factor.
fn stretch(expr: &mut Expr, factors: &[(&str, f64)]) {
    match &mut expr.kind {
        Kind::Name(name) => {
            if let Some(&(_, factor)) = factors.iter().find(|axis| axis.0 == name) {
                expr.kind =
                    Kind::Binary(Operator::Multiply, Box::new(Kind::Number(factor).into()), Box::new(expr.clone()));
            }
        }
        Kind::Number(_) => {}
        Kind::Negate(inner) => stretch(inner, factors),
        Kind::Binary(_, left, right) => [left, right].into_iter().for_each(|side| stretch(side, factors)),
        Kind::Call(_, arguments) => arguments.iter_mut().for_each(|argument| stretch(argument, factors)),
    }
}

fn telling_end(model: &Model) -> Result<f64, LearnError> {
    const CHECKS: usize = 400;
    let mut truth = model.clone();
    truth.learn.networks.iter_mut().for_each(|network| network.trained = None);
    let system = System::new(&truth)?;
    let wrt = vec![Wrt::Start(0)];
    let mut solver = Solver::new(system, Options { wrt, ..Options::default() });
    solver.start()?;
    // Each time, with how far the state has moved in all by then.
    let (mut path, mut previous) = (vec![(model.time.start, 0.0)], solver.state().to_vec());
    for check in 1..=CHECKS {
        let t = model.time.start + model.time.span() * check as f64 / CHECKS as f64;
        let sample = match solver.sample(t) {
            Ok(sample) => sample,
            Err(failure) if check == 1 => return Err(failure.into()),
            Err(_) => break,
        };
        let moved: f64 = sample.state.iter().zip(&previous).map(|(now, before)| (now - before).abs()).sum();
        path.push((t, path[check - 1].1 + moved));
        previous.copy_from_slice(sample.state);
        if largest(sample.tangents) > MOST_GROWTH || solver.statistics().evaluations > MOST_EVALUATIONS {
            break;
        }
    }
    let (last, total) = path[path.len() - 1];
    Ok(path[1..].iter().find(|(_, moved)| *moved >= SETTLED * total).map_or(last, |(t, _)| *t))
}
