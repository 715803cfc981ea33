//! The `[space]` section: the grid and its boundaries.

use super::Formula;
use super::entry::{Entry, Result};

/// Cells times states.
const MAX_VALUES: usize = 1 << 23;
pub const SIDES: [[&str; 2]; 2] = [["left", "right"], ["bottom", "top"]];

#[derive(Clone, Debug, PartialEq)]
pub struct Space {
    pub size: Vec<f64>,
    pub points: Vec<usize>,
    /// For each axis, its near and far wall, or none if it is periodic.
    pub walls: Vec<Option<[Wall; 2]>>,
    pub stencil: Stencil,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stencil {
    #[default]
    Central,
    Spectral,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wall {
    All(Condition),
    /// By state. Those left out have no flux.
    Each(Vec<(String, Condition)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Neumann,
    Dirichlet,
    /// a·u + b·∂u/∂n = c, with n pointing out of the domain.
    Robin(Box<[Formula; 3]>),
}

impl Wall {
    pub fn condition(&self, state: &str) -> &Condition {
        match self {
            Self::All(condition) => condition,
            Self::Each(conditions) => conditions
                .iter()
                .find(|(name, _)| name == state)
                .map_or(&Condition::Neumann, |(_, condition)| condition),
        }
    }

    /// `None` for a periodic side.
    fn read(entry: &Entry, states: &[&str]) -> Result<Option<Self>> {
        if !entry.is_table() {
            let words =
                [("periodic", None), ("neumann", Some(Condition::Neumann)), ("dirichlet", Some(Condition::Dirichlet))];
            return Ok(entry.choice(&words)?.map(Self::All));
        }
        let entries = entry.entries()?;
        if !entries.iter().any(|entry| states.contains(&entry.key)) {
            return Ok(Some(Self::All(Condition::read(entry)?)));
        }
        let each = entries.iter().map(|entry| Ok((entry.key_name("state", states)?, Condition::read(entry)?)));
        Ok(Some(Self::Each(each.collect::<Result<_>>()?)))
    }
}

impl Condition {
    fn read(entry: &Entry) -> Result<Self> {
        if !entry.is_table() {
            return entry.choice(&[("neumann", Self::Neumann), ("dirichlet", Self::Dirichlet)]);
        }
        entry.table(&["value", "slope", "robin"])?;
        let coefficients = match entry.entries()?.as_slice() {
            [only] if only.key == "value" => [1.0.into(), 0.0.into(), only.formula()?],
            [only] if only.key == "slope" => [0.0.into(), 1.0.into(), only.formula()?],
            [only] => only.array(Entry::formula)?,
            _ => return Err(entry.error("a boundary takes exactly one of `value`, `slope` and `robin`")),
        };
        Ok(Self::Robin(Box::new(coefficients)))
    }
}

impl Space {
    pub fn cells(&self) -> usize {
        self.points.iter().product()
    }

    pub fn spacing(&self, axis: usize) -> f64 {
        self.size[axis] / self.points[axis] as f64
    }

    pub fn is_periodic(&self, axis: usize) -> bool {
        self.walls[axis].is_none()
    }

    /// Where node `index` lies along an axis.
    pub fn coordinate(&self, axis: usize, index: usize) -> f64 {
        let shift = if self.is_periodic(axis) { 0.0 } else { 0.5 };
        (index as f64 + shift) * self.size[axis] / self.points[axis] as f64
    }

    /// The factor by which both walls of an axis reflect every field, if there is one.
    pub fn reflection(&self, axis: usize) -> Option<f64> {
        match self.walls[axis].as_ref()? {
            [Wall::All(Condition::Neumann), Wall::All(Condition::Neumann)] => Some(1.0),
            [Wall::All(Condition::Dirichlet), Wall::All(Condition::Dirichlet)] => Some(-1.0),
            _ => None,
        }
    }

    pub(super) fn read(entry: &Entry, states: &[&str]) -> Result<Self> {
        let table = entry.table(&["size", "points", "boundary", "stencil"])?;
        let size = table.require("size")?.list(Entry::positive)?;
        if !(1..=2).contains(&size.len()) {
            return Err(table.require("size")?.must_be("one length for 1D, or two for 2D"));
        }
        let points_entry = table.require("points")?;
        let points = points_entry.list(|count| count.whole(1..=MAX_VALUES))?;
        if points.len() != size.len() {
            return Err(points_entry.must_be("a list as long as `size`"));
        }
        let values = points.iter().map(|&count| count as f64).product::<f64>() * states.len() as f64;
        if values > MAX_VALUES as f64 {
            let cause = format!("the grid is too large: points × states is {values}, and the limit is {MAX_VALUES}");
            return Err(points_entry.error(cause));
        }
        let walls = table.optional("boundary", |entry| read_walls(entry, size.len(), states))?;
        let walls = walls.unwrap_or_else(|| vec![None; size.len()]);
        let stencil = table.or_default("stencil", |entry| {
            entry.choice(&[("central", Stencil::Central), ("spectral", Stencil::Spectral)])
        })?;
        if stencil == Stencil::Spectral && walls.iter().any(Option::is_some) {
            return Err(table.require("stencil")?.error("the spectral stencil needs a periodic boundary"));
        }
        Ok(Self { size, points, walls, stencil })
    }
}

fn read_walls(entry: &Entry, axes: usize, states: &[&str]) -> Result<Vec<Option<[Wall; 2]>>> {
    let for_all_sides = |entry: &Entry| states.contains(&entry.key) || ["value", "slope", "robin"].contains(&entry.key);
    if !entry.is_table() || entry.entries()?.iter().all(for_all_sides) {
        return Ok(vec![Wall::read(entry, states)?.map(|wall| [wall.clone(), wall]); axes]);
    }
    let table = entry.table(SIDES[..axes].as_flattened())?;
    let axis = |&[near, far]: &[&str; 2]| {
        let side = |key| table.or_default(key, |entry| Wall::read(entry, states));
        match (side(near)?, side(far)?) {
            (Some(near), Some(far)) => Ok(Some([near, far])),
            (None, None) => Ok(None),
            _ => Err(entry.error(format!("`{near}` and `{far}` must both be walls, or both be periodic"))),
        }
    };
    SIDES[..axes].iter().map(axis).collect()
}
