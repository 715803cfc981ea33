"""The gradient of the kicked oscillator's loss by the 257 weights of its network."""

import diffrax
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from .common import REFERENCE, Result, best_of, network, random_weights


def oscillator_gradient_diffrax() -> Result:
    field = diffrax.ODETerm(lambda t, y, p: jnp.array([y[1], -y[0] - 0.1 * y[1], network(p, y[0], y[1])]))
    control, frames = diffrax.PIDController(rtol=1e-6, atol=1e-6), diffrax.SaveAt(ts=jnp.array([0.5, 1.0]))
    data = np.loadtxt(REFERENCE / "kicked-oscillator.csv", delimiter=",", skiprows=1)[1:, 1:3].reshape(50, 2, 2)

    def loss(p: Array) -> Array:
        def leg(y: Array, _: None) -> tuple[Array, Array]:
            ys = diffrax.diffeqsolve(
                field,
                diffrax.Tsit5(),
                0,
                1,
                0.3,
                y.at[1].add(y[2]),
                p,
                saveat=frames,
                stepsize_controller=control,
                max_steps=32,
            ).ys
            return ys[-1], ys[:, :2]

        return ((jax.lax.scan(leg, jnp.array([1.0, 0, 1]), length=50)[1] - data) ** 2).mean()

    gradient, p = jax.jit(jax.grad(loss)), random_weights(0, 64, 0.002)
    slopes, seconds = best_of(20, lambda: gradient(p))
    return {"seconds": seconds, "weights": p.tolist(), "sum": float(slopes.sum())}
