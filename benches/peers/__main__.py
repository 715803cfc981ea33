"""Time the peers: python -m benches.peers [JOB ...]. Prints one JSON line for each job.

Times are processor seconds on one core, compilation left out. The `jax` jobs are solvers written for exactly one
problem, so they show what an expert could reach; the others are what a user would pick.
"""

import argparse
import json

from . import brusselator, oscillator, stripes

JOBS = {
    job.__name__: job
    for job in (
        brusselator.solve_jax,
        brusselator.solve_diffrax,
        brusselator.gradient_diffrax,
        brusselator.learn_jax,
        oscillator.oscillator_gradient_diffrax,
        stripes.stripes_jax,
        stripes.stripes_py_pde,
    )
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
for name in parser.parse_args().jobs or JOBS:
    if name not in JOBS:
        parser.error(f"no job is called {name}")
    print(json.dumps({"job": name} | JOBS[name]()), flush=True)
