//! Lessons: Markdown files whose steps set up the page, ask for a prediction and explain what happened.

mod pairs;
mod places;
mod prose;
mod read;
mod setup;

pub use {
    places::{CONTROLS, Tab},
    prose::{Block, Style, spans},
    setup::Setup,
};

pub const FORMAT: u32 = 1;
pub const MOST_BYTES: usize = 2_000_000;

/// The files of `www/lessons`, in the order of the course.
pub const BUILT_IN: [&str; 7] =
    ["patterns", "stiffness", "missing-term", "stalls", "good-fit", "kicks", "neural-operator"];

#[derive(Debug, Default, PartialEq)]
pub struct Lesson {
    pub title: String,
    pub introduction: Vec<Block>,
    /// At least one.
    pub steps: Vec<Step>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Step {
    pub title: String,
    /// Without one, the page stays as the student left it.
    pub setup: Option<Setup>,
    /// If there are choices, it ends with the question.
    pub text: Vec<Block>,
    pub choices: Vec<Choice>,
    /// What to try, once a choice is made.
    pub trial: Vec<Block>,
    /// Hidden until it is asked for.
    pub answer: Vec<Block>,
}

#[derive(Debug, PartialEq)]
pub struct Choice {
    pub text: String,
    pub is_right: bool,
}
