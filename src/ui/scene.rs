//! The solver's latest answer, as the views need it.

use std::rc::Rc;

use crate::{
    model::Model,
    worker::explorer::{Failure, Frame, Past, Stability},
};

#[derive(Clone)]
pub struct Scene {
    /// The model that these numbers belong to, which may be one edit behind the page's.
    pub model: Rc<Model>,
    pub time: f64,
    /// False for a preview, shown while the solver catches up.
    pub exact: bool,
    /// Each state's cells.
    pub fields: Vec<Rc<[f32]>>,
    /// Each state's least and greatest value at the start of the run.
    pub first_ranges: Vec<(f64, f64)>,
    pub probe_cell: usize,
    pub past: Rc<Past>,
    /// The curves from before the last slider move.
    pub ghost: Option<Rc<Past>>,
    pub stability: Option<Rc<Stability>>,
    pub failure: Option<Failure>,
    pub timeline_bytes: usize,
}

/// Each scene is new, so comparing their numbers would be wasted.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Scene {
    /// The scene after `last`, which lends it what the frame leaves out.
    pub fn following(last: Option<&Self>, model: Rc<Model>, frame: Frame) -> Self {
        let kind = |model: &Model| {
            (model.states.iter().map(|state| state.name.clone()).collect::<Vec<_>>(), model.space.is_some())
        };
        let alike = last.filter(|last| kind(&last.model) == kind(&model));
        Self {
            time: frame.time,
            exact: frame.exact,
            fields: frame.fields.into_iter().map(|cells| cells.0.into()).collect(),
            first_ranges: frame.first_ranges,
            probe_cell: frame.probe_cell,
            past: frame.past.map(Rc::new).or_else(|| last.map(|last| last.past.clone())).unwrap_or_default(),
            ghost: alike.filter(|_| !model.time.live).and_then(|last| last.ghost.clone()),
            stability: alike.and_then(|last| last.stability.clone()),
            failure: frame.failure,
            timeline_bytes: frame.timeline_bytes,
            model,
        }
    }
}
