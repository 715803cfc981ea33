"""Turing stripes on a 256² grid."""

import jax
import numpy as np
import pde
from jax import Array

from .common import REFERENCE, Result, best_of, laplacian


def stripes_start() -> Array:
    x, y = np.meshgrid(*[np.arange(256) * np.pi / 128] * 2, indexing="ij")
    u = 4.5 + 0.5 * np.sin(24 * x + 3 * np.sin(y)) * np.cos(x) + 0.5 * np.cos(22 * y + 2 * np.cos(2 * x)) * np.sin(x)
    return np.stack([u, np.full_like(u, 7.5 / 4.5)])


def stripes_error(u: Array) -> float:
    exact = np.loadtxt(REFERENCE / "stripes-U-at-20.txt")
    return float(np.sqrt(((u - exact) ** 2).mean()) / exact.std())


def stripes_jax() -> Result:
    """Forward Euler in 32 bits, near its largest stable step."""

    def step(_: int, w: tuple[Array, Array]) -> tuple[Array, Array]:
        u, v = w
        g = u * u * v
        return (u + (4.5 + g - 8.5 * u + 3.2768 * laplacian(u)) / 120, v + (7.5 * u - g + 26.2144 * laplacian(v)) / 120)

    run, start = jax.jit(lambda w: jax.lax.fori_loop(0, 2400, step, w)), tuple(stripes_start().astype("f4"))
    (u, _), seconds = best_of(3, lambda: run(start))
    return {"seconds": seconds, "error": stripes_error(u)}


def stripes_py_pde() -> Result:
    grid = pde.CartesianGrid([[0, 2]] * 2, 256, periodic=True)
    equations = pde.PDE({"u": "4.5 + u**2*v - 8.5*u + 2e-4*laplace(u)", "v": "7.5*u - u**2*v + 16e-4*laplace(v)"})
    start = pde.FieldCollection([pde.ScalarField(grid, w) for w in stripes_start()])
    advance = pde.EulerSolver(equations, adaptive=False).make_stepper(start, dt=1 / 120)

    def run() -> Array:
        state = start.copy()
        advance(state, 0.0, 20.0)
        return state.data[0]

    u, seconds = best_of(2, run)
    return {"seconds": seconds, "error": stripes_error(u)}
