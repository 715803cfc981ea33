"""The hidden terms, and the simulated data from which they are to be found.

A case is a model file. Lines that end in `# hidden` are deleted before Lacuna sees it, and
`# noise = 0.02` gives the Gaussian noise as a share of each state's standard deviation.
"""

import io
import re
import subprocess
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
FOLDER = Path(__file__).parent
SETS = ("development", "fresh")
FUNCTIONS = {name: getattr(np, name) for name in ("sin", "cos", "exp", "log", "sqrt", "tanh", "abs", "sign", "pi")}


def evaluate(formula: str, names: Mapping[str, object]) -> Array:
    """The value of a formula from a case or a report, both of which this benchmark made."""
    with np.errstate(all="ignore"):
        value = eval(formula.replace("^", "**"), {"__builtins__": {}}, {**FUNCTIONS, **names})
    return np.asarray(value, dtype=np.float64)


@dataclass
class Case:
    name: str
    model: dict[str, Any]
    blanked: str
    """The model file without its hidden lines."""
    constants: dict[str, float]
    noise: float
    columns: list[str]
    exact: Array
    noisy: Array

    @property
    def inputs(self) -> list[str]:
        return list(self.model["learn"]["networks"][0]["inputs"])

    @property
    def outputs(self) -> list[str]:
        return list(self.model["learn"]["networks"][0]["outputs"])

    def csv(self) -> str:
        text = io.StringIO()
        np.savetxt(text, self.noisy, fmt="%.10g", delimiter=",", header=",".join(self.columns), comments="")
        return text.getvalue()

    def fields(self, table: Array) -> dict[str, Any]:
        """Every name that the model's formulas can use, with columns as [time, cell]. Space is periodic, in 1D."""
        cells = self.model.get("space", {}).get("points", [1])[0]
        names: dict[str, Any] = {name: table[:, index].reshape(-1, cells) for index, name in enumerate(self.columns)}
        names |= self.model["parameters"]
        if cells > 1:
            h = names["x"][0, 1] - names["x"][0, 0]
            names["dx"] = lambda u: (np.roll(u, -1, 1) - np.roll(u, 1, 1)) / (2 * h)
            names["lap"] = lambda u: (np.roll(u, -1, 1) - 2 * u + np.roll(u, 1, 1)) / h**2
        for term, formula in self.model["terms"].items():
            names[term] = evaluate(formula, names)
        return names


def load(path: Path, lacuna: str, seed: int) -> Case:
    text = path.read_text()
    model = tomllib.loads(text)
    tolerance = "1e-7" if "space" in model else "1e-11"
    csv = subprocess.run(
        [lacuna, "simulate", path, "--tolerance", tolerance], check=True, stdout=subprocess.PIPE
    ).stdout
    exact = np.loadtxt(io.BytesIO(csv), delimiter=",", skiprows=1)
    noise = float(re.findall(r"# noise = (.*)", text)[0])
    states = len(model["equations"])
    noisy = exact.copy()
    draws = np.random.default_rng([seed, *path.stem.encode()]).standard_normal((len(exact), states))
    noisy[:, -states:] += noise * exact[:, -states:].std(axis=0) * draws
    hidden = re.findall(r"^(\w+) = .*# hidden$", text, flags=re.MULTILINE)
    return Case(
        name=f"{path.parent.name}/{path.stem}",
        model=model,
        blanked=re.sub(r".*# hidden\n", "", text),
        constants={name: value for name, value in model["parameters"].items() if name in hidden},
        noise=noise,
        columns=csv.split(b"\n", 1)[0].decode().split(","),
        exact=exact,
        noisy=noisy,
    )


def paths(patterns: list[str]) -> list[Path]:
    """The cases whose set or name contains one of these words; all of them if there is none."""
    every = [path for folder in SETS for path in sorted((FOLDER / folder).glob("*.toml"))]
    return [path for path in every if any(word in f"{path.parent.name}/{path.stem}" for word in patterns or [""])]
