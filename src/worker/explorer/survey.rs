//! Growth rates and the stability map, worked out between frames.

use std::{collections::HashMap, f64::consts::TAU};

use super::{Reply, Stability};
use crate::{
    model::Model,
    solve::{
        stability::{self, Regime},
        timeline::{Edit, parameters_at},
    },
};

pub const REGIONS: [&str; 4] = ["steady", "oscillating", "Turing", "mixed"];
/// The map is made of blocks, and only those whose corners differ are worked out cell by cell.
const BLOCK: usize = 4;
const BLOCKS: usize = 40;
pub const MAP_SIDE: usize = BLOCK * BLOCKS + 1;
const WAVELENGTHS: usize = 150;
/// Each wavelength costs an eigenvalue problem of this size.
const MOST_STATES: usize = 12;

#[derive(Default)]
pub struct Survey {
    /// With the sliders as they stand at the playhead.
    model: Option<Model>,
    found: Stability,
    growth_is_due: bool,
    map: Option<Map>,
}

/// A map that is being drawn, in strips from the left.
struct Map {
    analysis: stability::Stability,
    /// For each axis: its parameter, and that parameter's value in each cell.
    axes: [(usize, Vec<f64>); 2],
    known: HashMap<[usize; 2], Option<u8>>,
    regions: Vec<Option<u8>>,
    strip: usize,
}

impl Survey {
    /// Turns to a model as it is at `time`, keeping whatever still holds.
    pub fn aim(&mut self, start: &Model, edits: &[Edit], time: f64) {
        let values = parameters_at(start, edits, time);
        let is_current = |model: &Model| {
            model.source == start.source && model.parameters.iter().map(|each| each.value).eq(values.iter().copied())
        };
        if self.model.as_ref().is_some_and(is_current) {
            return;
        }
        let mut model = start.clone();
        model.parameters.iter_mut().zip(values).for_each(|(parameter, value)| parameter.value = value);
        if self.model.as_ref().is_none_or(|last| !have_one_map([last, &model])) {
            self.map = Map::new(&model);
            if self.map.is_none() {
                self.found.regions.clear();
            }
        }
        (self.model, self.growth_is_due) = (Some(model), true);
    }

    pub fn work(&mut self, send: &mut dyn FnMut(Reply)) -> bool {
        if std::mem::take(&mut self.growth_is_due) {
            self.found.growth = self.model.as_ref().and_then(growth).unwrap_or_default();
            if self.map.is_some() && self.found.regions.is_empty() {
                // An empty map holds its place on the page.
                self.found.regions = vec![None; MAP_SIDE * MAP_SIDE];
            }
            send(Reply::Stability(Stability { is_provisional: self.map.is_some(), ..self.found.clone() }));
        } else if let Some(map) = self.map.take_if(Map::draw_strip) {
            self.found.regions = map.regions;
            send(Reply::Stability(self.found.clone()));
        }
        self.map.is_some()
    }
}

/// Whether two models differ in nothing that the map depends on, such as the values of its own parameters.
fn have_one_map(models: [&Model; 2]) -> bool {
    let [one, other] = models.map(|model| {
        let mut parameters = model.parameters.clone();
        let is_axis = |name: &String| model.view.map.iter().flatten().any(|axis| axis == name);
        parameters.iter_mut().filter(|each| is_axis(&each.name)).for_each(|each| each.value = 0.0);
        let terms = model.terms.iter().map(|term| (&term.name, &term.formula.expr));
        let formulas: Vec<_> = terms.chain(model.states.iter().map(|state| (&state.name, &state.rate.expr))).collect();
        let networks: Vec<_> = model.learn.networks.iter().map(|network| &network.trained).collect();
        (parameters, formulas, networks, &model.space, &model.view.map)
    });
    one == other
}

fn analysis(model: &Model) -> Option<stability::Stability> {
    (model.states.len() <= MOST_STATES).then(|| stability::Stability::new(model))?
}

/// None where there is nothing to see: no steady state, or only waves that spread or diffuse.
fn growth(model: &Model) -> Option<Vec<(f64, f64)>> {
    let (mut analysis, space) = (analysis(model)?, model.space.as_ref()?);
    analysis.steady_state()?;
    let (uniform, mut rate) = (analysis.growth_rate(0.0), |length: f64| analysis.growth_rate(TAU / length));
    // Under fast diffusion, only waves longer than the domain show what the reactions do.
    let mut lengths = (0..10).map(|doublings| space.size[0] * f64::from(1 << doublings));
    let longest = lengths.find(|&length| rate(length) >= uniform - 0.2 * uniform.abs());
    let (shortest, longest) = (2.0 * space.spacing(0), longest.unwrap_or(space.size[0]));
    let wavelengths =
        (0..=WAVELENGTHS).map(|index| shortest * (longest / shortest).powf(index as f64 / WAVELENGTHS as f64));
    let rates: Vec<_> = wavelengths.map(|length| (length, rate(length))).collect();
    let is_notable = |rate: f64| rate * model.time.span() > 1e-3;
    (is_notable(uniform.abs()) || rates.iter().any(|(_, rate)| is_notable(*rate))).then_some(rates)
}

impl Map {
    fn new(model: &Model) -> Option<Self> {
        let axis = |name: &String| {
            let index = model.parameter_index(name).ok()?;
            let (min, max) = (model.parameters[index].min, model.parameters[index].max);
            let shares = (0..MAP_SIDE).map(|cell| (cell as f64 + 0.5) / MAP_SIDE as f64);
            let value = |share| {
                if model.parameters[index].log { min * (max / min).powf(share) } else { min + share * (max - min) }
            };
            Some((index, shares.map(value).collect()))
        };
        let [across, up] = model.view.map.as_ref()?;
        let (axes, regions) = ([axis(across)?, axis(up)?], vec![None; MAP_SIDE * MAP_SIDE]);
        Some(Self { analysis: analysis(model)?, axes, known: HashMap::new(), regions, strip: 0 })
    }

    /// Says whether that was the last.
    fn draw_strip(&mut self) -> bool {
        let left = self.strip * BLOCK;
        for bottom in (0..BLOCKS).map(|block| block * BLOCK) {
            let corners =
                [[0, 0], [0, BLOCK], [BLOCK, 0], [BLOCK, BLOCK]].map(|[x, y]| self.region([left + x, bottom + y]));
            for cell in (left..=left + BLOCK).flat_map(|x| (bottom..=bottom + BLOCK).map(move |y| [x, y])) {
                let region = if corners == [corners[0]; 4] { corners[0] } else { self.region(cell) };
                self.regions[cell[0] * MAP_SIDE + cell[1]] = region;
            }
        }
        self.strip += 1;
        self.strip == BLOCKS
    }

    fn region(&mut self, cell: [usize; 2]) -> Option<u8> {
        *self.known.entry(cell).or_insert_with(|| {
            for ((parameter, values), index) in self.axes.iter().zip(cell) {
                self.analysis.set_parameter(*parameter, values[index]);
            }
            Some(match self.analysis.regime()? {
                Regime::Steady => 0,
                Regime::Oscillating => 1,
                Regime::Turing => 2,
                Regime::Mixed => 3,
            })
        })
    }
}
