"""Diffrax, py-pde and hand-written JAX on the reference problems."""

import os
import sys

# One core, as the page's worker has. This must precede JAX, which sizes its thread pool when it starts.
if sys.platform == "linux":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

import jax

jax.config.update("jax_enable_x64", True)
