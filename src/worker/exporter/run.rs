//! The run on show, with its strokes and slider changes, solved again at even times.

use serde::{Deserialize, Serialize};

use crate::{
    data::{Array, SolutionCsv},
    model::{Model, Time},
    solve::timeline::{self, Edit, Timeline},
};

/// In one file, with the columns of time and place. As CSV they take about 150 MB.
pub const MOST_NUMBERS: f64 = 1e7;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub model: String,
    pub edits: Vec<Edit>,
    pub from: f64,
    pub to: f64,
    pub every: f64,
}

impl Run {
    /// The closest multiple of the model's `save` at which the run up to `to` fits in a file.
    pub fn spacing(model: &Model, to: f64) -> f64 {
        let axes = model.space.as_ref().map_or(0, |space| space.points.len());
        let most_frames = (MOST_NUMBERS / (model.cells() * (1 + axes + model.states.len())) as f64).floor();
        let gaps = (to - model.time.start) / model.time.save;
        model.time.save * (gaps / (most_frames - 1.0).max(1.0)).ceil().max(1.0)
    }

    /// As `lacuna simulate` writes it.
    pub(super) fn csv(&self, progress: &mut dyn FnMut(usize)) -> Result<Vec<u8>, String> {
        let model = self.model()?;
        let table = SolutionCsv::new(&model);
        let mut csv = table.header.clone();
        self.sample(model, progress, |time, frame| table.append_rows(&mut csv, time, frame))?;
        Ok(csv.into())
    }

    /// The times, each axis, and each state by time and then by axis.
    pub(super) fn arrays(&self, progress: &mut dyn FnMut(usize)) -> Result<Vec<Array>, String> {
        let model = self.model()?;
        let (mut times, mut fields) = (Vec::new(), vec![Vec::new(); model.states.len()]);
        self.sample(model.clone(), progress, |time, frame| {
            times.push(time);
            fields.iter_mut().zip(frame.chunks(model.cells())).for_each(|(field, cells)| field.extend(cells));
        })?;
        let mut shape = vec![times.len()];
        let mut arrays = vec![Array::list("t", times)];
        if let Some(space) = &model.space {
            shape.extend(&space.points);
            for (axis, (&count, name)) in space.points.iter().zip(["x", "y"]).enumerate() {
                arrays.push(Array::list(name, (0..count).map(|index| space.coordinate(axis, index)).collect()));
            }
        }
        let states = model.states.iter().zip(fields);
        arrays.extend(states.map(|(state, values)| Array { name: state.name.clone(), shape: shape.clone(), values }));
        Ok(arrays)
    }

    fn model(&self) -> Result<Model, String> {
        let model = Model::parse(&self.model).map_err(|error| error.to_string())?;
        timeline::check(&self.edits, &model)?;
        Ok(model)
    }

    fn sample(
        &self,
        model: Model,
        progress: &mut dyn FnMut(usize),
        mut take: impl FnMut(f64, &[f64]),
    ) -> Result<(), String> {
        let mut times = Time { start: self.from, end: self.to, save: self.every, ..model.time }.samples();
        times.dedup();
        let mut timeline = Timeline::new(model, 0, 0).map_err(|error| error.to_string())?;
        timeline.follow(&self.edits);
        for (index, &time) in times.iter().enumerate() {
            while timeline.advance(time).is_none() {}
            if let Some((_, failure)) = timeline.failure().filter(|(last, _)| *last < time) {
                return Err(failure.to_string());
            }
            take(time, timeline.state());
            if index % times.len().div_ceil(100) == 0 {
                progress(100 * index / times.len());
            }
        }
        Ok(())
    }
}
