"""What the peers share: the clock, the network and the five-point stencil."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

REFERENCE = Path(__file__).parents[2] / "tests" / "reference"

Result = dict[str, float | list[float]]
T = TypeVar("T")


def best_of(runs: int, job: Callable[[], T]) -> tuple[T, float]:
    """The job's result and its shortest processor time, after one run that compiles it."""
    result, seconds = jax.block_until_ready(job()), []
    for _ in range(runs):
        start = time.process_time()
        jax.block_until_ready(job())
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def laplacian(w: Array) -> Array:
    return sum(jnp.roll(w, shift, axis) for shift in (1, -1) for axis in (-1, -2)) - 4 * w


def network(p: Array, u: Array, v: Array) -> Array:
    width = len(p) // 4
    a, b, bias, out = p[:-1].reshape(4, width)
    return jnp.tanh(u[..., None] * a + v[..., None] * b + bias) @ out + p[-1]


def random_weights(seed: int, width: int, output_scale: float) -> Array:
    rng = np.random.default_rng(seed)
    return np.r_[rng.normal(size=2 * width) * 0.7, rng.uniform(-1, 1, width), rng.normal(size=width) * output_scale, 0]
