"""Whether a found formula is the hidden term, however it is spelled."""

import re

import numpy as np
from scipy.optimize import least_squares

from .cases import Array, Case, evaluate

TOLERANCE = 0.02
DECIMAL = re.compile(r"(?<![\w.])\d+(?:\.\d+(?:e-?\d+)?|e-?\d+)")


def constant_error(case: Case, formulas: dict[str, str]) -> float | None:
    """The largest relative error of a constant, or None if the structure is wrong.

    The structure is right if the true formula, with suitable constants, equals the found one
    all over the box around the data, and the found one has no more fitted constants than it.
    """
    if set(formulas) != set(case.outputs) or sum(len(DECIMAL.findall(f)) for f in formulas.values()) > len(
        case.constants
    ):
        return None
    fields, random = case.fields(case.exact), np.random.default_rng(0)
    box = {name: random.uniform(fields[name].min(), fields[name].max(), 400) for name in case.inputs}

    def values(terms: dict[str, str], constants: Array) -> Array:
        names = box | dict(zip(case.constants, constants, strict=True))
        return np.concatenate([evaluate(terms[output], names) * np.ones(400) for output in case.outputs])

    true = np.array(list(case.constants.values()), dtype=np.float64)
    found = values(formulas, true)
    if not np.isfinite(found).all() or not found.any():
        return None
    scale = np.abs(found).max()
    fit = least_squares(
        lambda ratios: (values(case.model["terms"], true * ratios) - found) / scale, np.ones_like(true), gtol=1e-14
    )
    # A constant that has run off to zero or infinity has turned the formula into another.
    is_same = np.abs(fit.fun).max() < 1e-6 and np.all((fit.x > 0.2) & (fit.x < 5))
    return float(np.abs(fit.x - 1).max()) if is_same else None


def verdict(error: float | None) -> str:
    if error is None:
        return "wrong structure"
    return f"{'found' if error <= TOLERANCE else 'right structure'}, constants off by {error:.2%}"
