"""PySINDy on the same data, with every advantage that can be given to it.

It gets the known part of the model, rows next to events are dropped, and the best result over all
libraries, differentiators and thresholds is picked with the true term in hand.
"""

import itertools
import warnings
from collections.abc import Iterator

import numpy as np
import pysindy

from .cases import Array, Case, evaluate
from .judge import constant_error

THRESHOLDS = (0.003, 0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 1.0)
WINDOWS = (None, 5, 11, 21)


def libraries(inputs: list[str]) -> Iterator[list[str]]:
    for degree in (1, 2, 3):
        products = (itertools.combinations_with_replacement(inputs, size) for size in range(degree + 1))
        monomials = ["*".join(factors) or "1" for factors in itertools.chain(*products)]
        yield monomials
        yield monomials + [f"{function}({name})" for name in inputs for function in ("sin", "cos")]
        yield monomials + [f"exp(-{name})" for name in inputs]


def differentiate(case: Case, table: Array, state: str, window: int | None) -> tuple[Array, Array]:
    """The state, smoothed if there is a window, and its rate."""
    fields = case.fields(table)
    smoothed = pysindy.SmoothedFiniteDifference(smoother_kws={"window_length": window, "polyorder": 3})
    method = smoothed if window else pysindy.FiniteDifference()
    rate = np.asarray(method(fields[state], fields["t"][:, 0]))
    return np.asarray(method.smoothed_x_), rate


def regression_problem(case: Case, output: str, window: int | None) -> tuple[dict[str, Array], Array]:
    """The inputs, and the term's values as the first equation that uses it implies them."""
    table, rates = case.noisy.copy(), {}
    for state in case.model["equations"]:
        smoothed, rates[state] = differentiate(case, case.noisy, state, window)
        table[:, case.columns.index(state)] = smoothed.ravel()
    fields = case.fields(table)
    for state, formula in case.model["equations"].items():
        known = evaluate(formula, fields | {output: 0.0})
        weight = evaluate(formula, fields | {output: 1.0}) - known
        if not weight.any():
            continue
        true_rate = evaluate(formula, case.fields(case.exact))
        error = np.abs(differentiate(case, case.exact, state, window)[1] - true_rate)
        kept = error <= (0.02 * np.abs(true_rate).max() if "events" in case.model else np.inf)
        return {name: fields[name][kept] for name in case.inputs}, ((rates[state] - known) / weight)[kept]
    raise ValueError(f"no equation of {case.name} uses {output}")


def regress(library: list[str], inputs: dict[str, Array], term: Array) -> Iterator[str]:
    features = np.column_stack([evaluate(feature, inputs) * np.ones_like(term) for feature in library])
    for threshold in THRESHOLDS if len(term) > len(library) else ():
        with warnings.catch_warnings(action="ignore"):
            coefficients = pysindy.STLSQ(threshold=threshold).fit(features, term[:, None]).coef_[0]
        yield " + ".join(f"{c:.9f}*{feature}" for c, feature in zip(coefficients, library, strict=True) if c) or "0"


def best_error(case: Case) -> float | None:
    errors: dict[tuple[str, ...], float | None] = {}
    for window in WINDOWS:
        if window is None or window < len(np.unique(case.exact[:, 0])):
            problems = [regression_problem(case, output, window) for output in case.outputs]
            for library in libraries(case.inputs):
                for formulas in zip(*(regress(library, *problem) for problem in problems), strict=False):
                    if formulas not in errors:
                        errors[formulas] = constant_error(case, dict(zip(case.outputs, formulas, strict=True)))
    return min((error for error in errors.values() if error is not None), default=None)
