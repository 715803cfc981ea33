//! The models of `benches/typed`, each as a loop written for it alone.
//!
//! `loops MODEL` prints a converged last frame. `loops MODEL ERROR` finds the quickest of Euler's,
//! the midpoint and the classical Runge-Kutta method that is as accurate, and prints its time.

use std::time::Instant;

trait Model {
    const END: f64;
    /// Enough for the classical method to have converged.
    const STEPS: usize;
    type State: Clone + AsRef<[f64]> + AsMut<[f64]>;

    fn start() -> Self::State;

    /// out = base + h·f(y), in one pass.
    fn advance(y: &Self::State, base: &Self::State, h: f64, out: &mut Self::State);
}

struct Plane;

impl Model for Plane {
    const END: f64 = 20.0;
    const STEPS: usize = 2000;
    type State = Vec<f64>;

    fn start() -> Vec<f64> {
        let place = |index: usize| 0.5 * (index as f64 + 0.5);
        let a =
            (0..192 * 192).map(|cell| 1.0 + 0.3 * (0.9 * place(cell / 192)).cos() * (0.7 * place(cell % 192)).cos());
        a.chain([0.9; 192 * 192]).collect()
    }

    fn advance(y: &Vec<f64>, base: &Vec<f64>, h: f64, out: &mut Vec<f64>) {
        const N: usize = 192;
        let (rows, bases, (a_out, s_out)) = (y.as_chunks::<N>().0, base.as_chunks::<N>().0, out.split_at_mut(N * N));
        for (i, (a_out, s_out)) in a_out.as_chunks_mut::<N>().0.iter_mut().zip(s_out.as_chunks_mut::<N>().0).enumerate()
        {
            let around = |first: usize| [i.saturating_sub(1), i, (i + 1).min(N - 1)].map(|row| &rows[first + row]);
            let ([a_up, a, a_down], [s_up, s, s_down], a_base, s_base) =
                (around(0), around(N), &bases[i], &bases[N + i]);
            let mut cell = |j: usize, left: usize, right: usize| {
                let uptake = a[j] * a[j] * s[j] / (1.0 + 0.01 * a[j] * a[j]);
                let spread =
                    0.4 * (a_up[j] + a_down[j] + a[left] + a[right] - 4.0 * a[j]) - 0.3 * (a_down[j] - a_up[j]);
                a_out[j] = a_base[j] + h * (0.1 - a[j] + uptake + spread);
                s_out[j] =
                    s_base[j] + h * (0.9 - uptake + 8.0 * (s_up[j] + s_down[j] + s[left] + s[right] - 4.0 * s[j]));
            };
            cell(0, 0, 1);
            (1..N - 1).for_each(|j| cell(j, j - 1, j + 1));
            cell(N - 1, N - 2, N - 1);
        }
    }
}

struct Line<const N: usize>;

impl<const N: usize> Model for Line<N> {
    const END: f64 = 200.0;
    const STEPS: usize = 10_000;
    type State = Vec<f64>;

    fn start() -> Vec<f64> {
        let u = (0..N).map(|cell| 0.5 + 0.5 * (std::f64::consts::TAU * cell as f64 / 200.0).sin());
        u.chain([0.0; N]).collect()
    }

    fn advance(y: &Vec<f64>, base: &Vec<f64>, h: f64, out: &mut Vec<f64>) {
        let (y, base, out) = (&y[..2 * N], &base[..2 * N], &mut out[..2 * N]);
        let mut cell = |j: usize, left: usize, right: usize| {
            let (u, w) = (y[j], y[N + j]);
            out[j] = base[j] + h * (u * (1.0 - u) * (u - 0.2) - w + 4.0 * (y[left] + y[right] - 2.0 * u));
            out[N + j] = base[N + j] + h * 0.005 * (u - 3.0 * w);
        };
        cell(0, N - 1, 1);
        (1..N - 1).for_each(|j| cell(j, j - 1, j + 1));
        cell(N - 1, N - 2, 0);
    }
}

struct Point;

impl Model for Point {
    const END: f64 = 5000.0;
    const STEPS: usize = 1_000_000;
    type State = [f64; 3];

    fn start() -> [f64; 3] {
        [0.8, 0.2, 8.0]
    }

    #[inline(always)]
    fn advance(&[p, g, hunters]: &[f64; 3], base: &[f64; 3], h: f64, out: &mut [f64; 3]) {
        let (grazed, hunted) = (5.0 * p * g / (1.0 + 2.3 * p), 0.1 * g * hunters / (1.0 + 2.0 * g));
        let rates = [p * (1.0 - p) - grazed, grazed - hunted - 0.4 * g, hunted - 0.01 * hunters];
        *out = std::array::from_fn(|k| base[k] + h * rates[k]);
    }
}

fn solve<M: Model>(order: u32, steps: usize) -> M::State {
    let (mut y, h) = (M::start(), M::END / steps as f64);
    let [mut a, mut b, mut c] = [y.clone(), y.clone(), y.clone()];
    for _ in 0..steps {
        M::advance(&y, &y, if order == 1 { h } else { h / 2.0 }, &mut a);
        if order == 2 {
            M::advance(&a, &y, h, &mut b);
            std::mem::swap(&mut a, &mut b);
        } else if order == 4 {
            M::advance(&a, &y, h / 2.0, &mut b);
            M::advance(&b, &y, h, &mut c);
            for ((y, a), (b, c)) in y.as_mut().iter_mut().zip(a.as_ref()).zip(b.as_ref().iter().zip(c.as_ref())) {
                *y += ((a - *y) + 2.0 * (b - *y) + (c - *y)) * (1.0 / 3.0);
            }
            M::advance(&c, &y, h / 6.0, &mut a);
        }
        std::mem::swap(&mut y, &mut a);
    }
    y
}

fn report<M: Model>(goal: Option<f64>) {
    let exact = solve::<M>(4, M::STEPS);
    let Some(goal) = goal else { return println!("{:?}", exact.as_ref()) };
    let mut best = (f64::INFINITY, 0, 0.0);
    for order in [4, 2, 1] {
        let attempt = |steps: usize| {
            let started = Instant::now();
            let last = solve::<M>(order, steps);
            let seconds = started.elapsed().as_secs_f64();
            let errors = last.as_ref().iter().zip(exact.as_ref()).map(|(a, b)| (a - b).abs());
            (seconds, errors.max_by(f64::total_cmp).unwrap_or_default())
        };
        for steps in std::iter::successors(Some(M::STEPS / 100), |steps| Some(steps + steps / 12)) {
            let (seconds, error) = attempt(steps);
            if error <= goal {
                let seconds = (0..3).map(|_| attempt(steps).0).fold(seconds, f64::min);
                best = if seconds < best.0 { (seconds, order, error) } else { best };
            }
            if error <= goal || seconds > 1.5 * best.0 {
                break;
            }
        }
    }
    println!(r#"{{ "seconds": {}, "order": {}, "error": {} }}"#, best.0, best.1, best.2);
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let goal = arguments.get(2).and_then(|goal| goal.parse().ok());
    match arguments.get(1).map(String::as_str) {
        Some("plane") => report::<Plane>(goal),
        Some("line") => report::<Line<8000>>(goal),
        Some("short") => report::<Line<800>>(goal),
        Some("point") => report::<Point>(goal),
        _ => eprintln!("usage: loops plane|line|short|point [ERROR]"),
    }
}
