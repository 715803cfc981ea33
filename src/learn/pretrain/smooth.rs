//! Values and slopes of a track by local polynomial regression (Fan and Gijbels 1996), at any spacing.

use nalgebra::{DMatrix, DVector};

use crate::formula::{add_scaled, dot};
use crate::learn::tracks::Track;

const DEGREE: usize = 5;
/// A second fit of this degree shows how far the first can be trusted.
const ROUGH_DEGREE: usize = 3;
const WIDEST_REACH: usize = 2000;
/// About how many places each width of window is tried at.
const TRIED_PLACES: usize = 100;

/// A smoothed field at one time.
pub struct Smoothed {
    pub values: Vec<f64>,
    pub slopes: Vec<f64>,
    /// An estimate of each slope's error. It is large beside a jump or a transient that the samples miss.
    pub doubts: Vec<f64>,
}

/// The weights that give a polynomial's value and slope from a window of frames.
struct Kernel {
    first: usize,
    value: DVector<f64>,
    slope: DVector<f64>,
}

impl Kernel {
    fn new(times: &[f64], t: f64, reach: usize, degree: usize) -> Option<Self> {
        let count = times.len().min(2 * reach + 1);
        let first = times.partition_point(|&time| time < t).saturating_sub(reach).min(times.len() - count);
        let window = times.get(first..first + count).filter(|window| window.len() > 1)?;
        let width = (window[count - 1] - window[0]) / 2.0;
        let terms = (degree + 1).min(count.max(3) - 1);
        let powers = DMatrix::from_fn(count, terms, |row, power| ((window[row] - t) / width).powi(power as i32));
        let weights = &powers * powers.tr_mul(&powers).cholesky()?.solve(&DMatrix::identity(terms, 2));
        Some(Self { first, value: weights.column(0).into(), slope: weights.column(1) / width })
    }

    fn apply(&self, weights: &DVector<f64>, track: &Track) -> Vec<f64> {
        let mut sum = vec![0.0; track.plane(0).len()];
        weights
            .iter()
            .enumerate()
            .for_each(|(index, &weight)| add_scaled(weight, track.plane(self.first + index), &mut sum));
        sum
    }
}

/// `reach` is how many frames to use on each side.
pub fn smooth(track: &Track, t: f64, reach: usize) -> Option<Smoothed> {
    let fine = Kernel::new(&track.times, t, reach, DEGREE)?;
    let rough = Kernel::new(&track.times, t, reach, ROUGH_DEGREE)?;
    let slopes = fine.apply(&fine.slope, track);
    let mut doubts = rough.apply(&rough.slope, track);
    add_scaled(-1.0, &slopes, &mut doubts);
    // The two fits can agree in a cell by chance, so each takes on some of the whole field's doubt.
    let shared = 0.5 * (dot(&doubts, &doubts) / doubts.len() as f64).sqrt();
    doubts.iter_mut().for_each(|doubt| *doubt = doubt.abs().max(shared));
    Some(Smoothed { values: fine.apply(&fine.value, track), slopes, doubts })
}

/// The reach that best predicts each of these frames from the others (leave-one-out cross-validation).
pub fn best_reach(places: &[(&Track, f64)]) -> usize {
    let miss = |&(track, t): &(&Track, f64), reach| {
        let index = track.times.binary_search_by(|time| time.total_cmp(&t)).ok()?;
        let kernel = Kernel::new(&track.times, t, reach, DEGREE)?;
        let others = 1.0 - kernel.value.get(index.checked_sub(kernel.first)?)?;
        let fitted = kernel.apply(&kernel.value, track);
        Some(
            fitted.iter().zip(track.plane(index)).map(|(fitted, value)| ((fitted - value) / others).abs()).sum::<f64>(),
        )
    };
    let longest = places.iter().map(|(track, _)| track.times.len()).max().unwrap_or(0);
    let mut best = (3, f64::INFINITY);
    for reach in std::iter::successors(Some(3), |reach| Some(reach * 5 / 3)) {
        let tried = places.iter().step_by(places.len() / TRIED_PLACES + 1);
        let error: f64 = tried.filter_map(|place| miss(place, reach)).sum();
        if error < best.1 {
            best = (reach, error);
        }
        if error > 2.0 * best.1 || 4 * reach > longest || reach > WIDEST_REACH {
            break;
        }
    }
    best.0
}
