//! The order of stages for each strategy.

use std::collections::VecDeque;

use crate::learn::prepare::has_all_slopes;
use crate::learn::problem::Problem;
use crate::learn::shooting::{Ground, ROWS_OF_A_RUN, Span};
use crate::learn::{Initialisation, Settings, Strategy};

/// Rows beyond these change the fit little, so they wait for the polish.
const ROWS: usize = 8000;
const EARLY_ROWS: usize = 3000;
const SCATTERS: usize = 6;
const CORRECTIONS: usize = 8;
const COLLOCATION: [Task; 2] = [Task::Collocate, Task::Recollocate];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// Starts afresh from the parameters' first values, and new random weights.
    Reseed,
    /// Moves the parameters to the best of many random values, far from their own.
    Scatter,
    Guess,
    Collocate,
    /// Collocates again, with less weight on the slopes that the first round missed badly.
    Recollocate,
    /// Fits part of the data, or short legs, to get within reach of the whole run.
    Approach(Span, Effort),
    /// Fits the whole run on the coarse grid, corrected by the fine one.
    Correct,
    /// Fits the whole run by the last layers alone, where moving all weights would be dear.
    Adjust,
    Conclude,
    /// Brings in the rows and runs that were left out for speed.
    Polish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Brief,
    Thorough,
    Final,
    Polish,
}

pub type Attempt = VecDeque<Task>;

pub const WHOLE: Span = Span { rows: ROWS, ..Span::WHOLE };

/// What the result finally rests on: every row for parameters alone, and for networks every run.
pub fn polish(problem: &Problem) -> Span {
    let rows = ROWS.max(ROWS_OF_A_RUN * problem.data.runs.len());
    if problem.has_networks() { Span { rows, ..WHOLE } } else { Span::WHOLE }
}

pub fn needs_polish(problem: &Problem) -> bool {
    let rows: usize = problem.data.runs.iter().map(|run| run.training_rows().len()).sum();
    polish(problem).rows > ROWS && rows.max(ROWS_OF_A_RUN * problem.data.runs.len()) > ROWS
}

pub fn short_legs(ground: &Ground) -> Span {
    Span { leg: Some(ground.tracks.leg), rows: EARLY_ROWS, ..Span::WHOLE }
}

/// The attempts to make in turn, until one fits well. All but their last stage are on `ground`.
pub fn attempts(ground: &Ground, settings: &Settings, is_coarse: bool) -> VecDeque<Attempt> {
    let (problem, tracks) = (&ground.problem, &ground.tracks);
    let has_legs = (0..problem.fields.len()).any(|column| tracks.follows(column));
    let (growing, legs) = (horizons(ground, None), legs(ground));
    let gradual = match (has_legs, problem.has_hidden_states()) {
        (false, _) => growing.clone(),
        (true, true) => [horizons(ground, Some(tracks.leg)), legs.clone()].concat(),
        (true, false) => legs.clone(),
    };
    let collocation: &[Task] = if has_all_slopes(ground) { &COLLOCATION } else { &[] };
    // A start that collocation led astray is not tried again.
    let (first, again): (&[Task], &[Task]) = match settings.initialisation {
        _ if !problem.has_networks() => (&[], &[]),
        Initialisation::Automatic => (collocation, &[]),
        Initialisation::Collocation => (&COLLOCATION, &COLLOCATION),
        Initialisation::Guess => (&[Task::Guess], &[Task::Guess]),
        _ => (&[], &[]),
    };
    let afresh = |start: &[Task], approach: &[Task]| [&[Task::Reseed], start, approach].concat();
    let approaches = match settings.strategy {
        Strategy::Whole => vec![first.to_vec()],
        Strategy::Shooting => vec![[first, &legs].concat()],
        Strategy::GrowingHorizon => vec![[first, &growing].concat()],
        Strategy::Automatic if problem.has_networks() => {
            vec![[first, &gradual].concat(), afresh(again, &growing), afresh(again, &gradual)]
        }
        Strategy::Automatic => {
            let nearby = [Vec::new(), afresh(collocation, &gradual), afresh(&[], &growing)];
            nearby.into_iter().chain(std::iter::repeat_n(afresh(&[Task::Scatter], &gradual), SCATTERS)).collect()
        }
    };
    let coarse = [[Task::Approach(WHOLE, Effort::Brief)].as_slice(), &[Task::Correct; CORRECTIONS]].concat();
    let ending = [if is_coarse { coarse.as_slice() } else { &[Task::Adjust] }, &[Task::Conclude]].concat();
    approaches.into_iter().map(|approach| [approach, ending.clone()].concat().into()).collect()
}

fn legs(ground: &Ground) -> Vec<Task> {
    let (span, first) = (ground.problem.longest_span(), short_legs(ground));
    let longer =
        std::iter::successors(first.leg, |leg| Some(4.0 * leg)).skip(1).take_while(|&leg| 1.5 * leg < span).take(12);
    let longer = longer.map(|leg| Task::Approach(Span { leg: Some(leg), ..first }, Effort::Brief));
    std::iter::once(Task::Approach(first, Effort::Thorough)).chain(longer).collect()
}

fn horizons(ground: &Ground, leg: Option<f64>) -> Vec<Task> {
    let first = (6.0 * ground.tracks.pace / ground.problem.longest_span()).clamp(1.0 / 256.0, 0.25);
    let shares = std::iter::successors(Some(first), |share| Some(2.0 * share)).take_while(|&share| share < 0.8);
    shares.map(|horizon| Task::Approach(Span { leg, horizon, rows: EARLY_ROWS, solved: 1.0 }, Effort::Brief)).collect()
}
