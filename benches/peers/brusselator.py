"""Solving the tutorial's Brusselator, and learning its U²V."""

import time
from collections.abc import Callable

import diffrax
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .common import REFERENCE, Result, best_of, laplacian, network, random_weights

Term = Callable[[Array, Array, Array], Array]
OfWeights = Callable[[Array], Array]

TABLE = np.loadtxt(REFERENCE / "brusselator.csv", delimiter=",", skiprows=1)
TRUTH = TABLE[:, 3:].reshape(24, 16, 16, 2).transpose(0, 3, 1, 2)
DISC = 5.0 * ((TABLE[:256, 1] - 0.300001) ** 2 + (TABLE[:256, 2] - 0.6) ** 2 <= 0.01).reshape(16, 16)
DIFFUSION = 10 * 15**2


def exact_term(_: Array, u: Array, v: Array) -> Array:
    return u * u * v


def reaction(term: Term, p: Array, w: Array, t: Array) -> Array:
    u, v = w
    g = term(p, u, v)
    return jnp.stack([1 + g - 4.4 * u + (t >= 1.1 - 1e-9) * DISC, 3.4 * u - g])


def etdrk4(term: Term, steps: list[float]) -> Callable[[Array, Array, float], Array]:
    """A function (p, w, t0) -> the field after each of `steps` (Kassam and Trefethen 2005)."""
    symbol = (2 * np.cos(np.pi * np.arange(16) / 8) - 2) * DIFFUSION
    h = np.array(steps)[:, None, None]
    hl = h * (symbol[:, None] + symbol[None, :9])
    z = hl[..., None] + np.exp(1j * np.pi * (np.arange(32) + 0.5) / 32)
    e = np.exp(z)
    phis = [
        (np.exp(z / 2) - 1) / z,
        (e * (4 - 3 * z + z * z) - 4 - z) / z**3,
        (2 + z + e * (z - 2)) / z**3,
        (e * (4 - z) - 4 - 3 * z - z * z) / z**3,
    ]
    table = (np.cumsum(steps) - steps, np.exp(hl), np.exp(hl / 2), *(h * phi.mean(-1).real for phi in phis))

    def solve(p: Array, w: Array, t0: float) -> Array:
        def step(v: Array, row: tuple[Array, ...]) -> tuple[Array, Array]:
            t, whole, half, q, f1, f2, f3 = row

            def rate(s: Array) -> Array:
                return jnp.fft.rfft2(reaction(term, p, jnp.fft.irfft2(s), t0 + t))

            nv = rate(v)
            a = half * v + q * nv
            na = rate(a)
            nb = rate(half * v + q * na)
            nc = rate(half * a + q * (2 * nb - nv))
            v = whole * v + f1 * nv + 2 * f2 * (na + nb) + f3 * nc
            return v, v

        return jnp.fft.irfft2(jax.lax.scan(step, jnp.fft.rfft2(w), table)[1])

    return solve


def whole_run(term: Term, h: float) -> OfWeights:
    """Frames 1 to 23. The first step is graded, since the starting field decays within it."""
    solve, stride = etdrk4(term, [h / 16, h / 16, h / 8, h / 4, h / 2] + [h] * (round(11.5 / h) - 1)), round(0.5 / h)
    return lambda p: solve(p, TRUTH[0], 0.0)[3 + stride :: stride]


def diffrax_run(term: Term, p: Array) -> Array:
    field = diffrax.ODETerm(lambda t, w, p: DIFFUSION * laplacian(w) + reaction(term, p, w, t))
    control = diffrax.PIDController(rtol=1e-4, atol=1e-4, jump_ts=jnp.array([1.1]))
    frames = diffrax.SaveAt(ts=jnp.arange(24) * 0.5)
    return diffrax.diffeqsolve(
        field, diffrax.Kvaerno5(), 0, 11.5, 1e-4, jnp.array(TRUTH[0]), p, saveat=frames, stepsize_controller=control
    ).ys


def solve_jax() -> Result:
    run = jax.jit(whole_run(exact_term, 0.05))
    frames, seconds = best_of(20, lambda: run(0.0))
    return {"seconds": seconds, "max_error": float(abs(frames - TRUTH[1:]).max())}


def solve_diffrax() -> Result:
    run = jax.jit(lambda p: diffrax_run(exact_term, p))
    frames, seconds = best_of(2, lambda: run(0.0))
    return {"seconds": seconds, "max_error": float(abs(frames - TRUTH).max())}


def gradient_diffrax() -> Result:
    gradient = jax.jit(jax.grad(lambda p: ((diffrax_run(network, p) - TRUTH) ** 2).mean()))
    return {"seconds": best_of(1, lambda: gradient(random_weights(0, 16, 0.05)))[1]}


def levenberg_marquardt(
    residual: OfWeights, jacobian: OfWeights, p: Array, goal: float, iterations: int
) -> tuple[Array, float]:
    r, damping = np.array(residual(p)), 1e-2 * TRUTH.size
    for _ in range(iterations):
        if r @ r < goal * TRUTH.size:
            break
        j = np.array(jacobian(p))
        normal, slope = j.T @ j, j.T @ r
        for _ in range(12):
            trial = p - np.linalg.solve(normal + damping * np.eye(len(p)), slope)
            s = np.array(residual(trial))
            if s @ s < r @ r:
                p, r, damping = trial, s, damping / 5
                break
            damping *= 4
    return p, r @ r / TRUTH.size


def learn_jax() -> Result:
    """Multiple shooting from every frame, then the whole run, until the loss is 1e-4. Median of five seeds."""
    mean, spread = TRUTH.mean((0, 2, 3)), TRUTH.std((0, 2, 3))

    def term(p: Array, u: Array, v: Array) -> Array:
        return network(p, (u - mean[0]) / spread[0], (v - mean[1]) / spread[1])

    legs, whole = jax.vmap(etdrk4(term, [0.1] * 5), (None, 0, 0)), whole_run(term, 0.1)
    residuals: list[OfWeights] = [
        lambda p: (legs(p, TRUTH[1:-1], np.arange(1, 23) * 0.5)[:, -1] - TRUTH[2:]).ravel(),
        lambda p: (whole(p) - TRUTH[1:]).ravel(),
    ]
    stages = [(jax.jit(r), jax.jit(jax.jacfwd(r))) for r in residuals]
    jax.block_until_ready([f(random_weights(0, 16, 0.25)) for stage in stages for f in stage])
    runs = []
    for seed in range(5):
        start, p = time.process_time(), random_weights(seed, 16, 0.25)
        for stage in stages:
            p, loss = levenberg_marquardt(*stage, p, 1e-4, 30)
        runs.append((time.process_time() - start, loss))
    return {"seconds": sorted(runs)[2][0], "losses": [loss for _, loss in runs]}
