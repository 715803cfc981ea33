"""Hide a term, simulate data, and see whether Lacuna and PySINDy find it.

python -m benches.discovery [CASE ...]           through the command line
python -m benches.discovery --jobs               print the models and data, for the page
python -m benches.discovery --reports FILE       judge the page's reports
"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .cases import SETS, Case, load, paths
from .judge import TOLERANCE, constant_error, verdict


def learn(case: Case, lacuna: str, seed: int) -> dict[str, Any]:
    """The report of `lacuna learn`, with the processor time that it took."""
    with tempfile.TemporaryDirectory() as folder:
        model, data = Path(folder, "model.toml"), Path(folder, "data.csv")
        model.write_text(case.blanked)
        data.write_text(case.csv())
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        command = [lacuna, "learn", str(model), "--data", str(data), "--seed", str(seed), "--json"]
        output = subprocess.run(command, check=False, capture_output=True).stdout
        report: dict[str, Any] = json.loads(output or "{}")
        return report | {"seconds": resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", help="parts of the names of cases or sets")
    parser.add_argument("--lacuna", default="target/release/lacuna")
    parser.add_argument("--seed", type=int, default=0, help="for the noise and the search")
    parser.add_argument("--no-peer", action="store_true", help="leave out PySINDy")
    parser.add_argument("--jobs", action="store_true")
    parser.add_argument("--reports", type=Path, help="a JSON object from each case's name to its report and seconds")
    options = parser.parse_args()
    cases = [load(path, options.lacuna, options.seed) for path in paths(options.cases)]
    if options.jobs:
        print(json.dumps([{"name": case.name, "model": case.blanked, "data": case.csv()} for case in cases]))
        return
    reports = json.loads(options.reports.read_text()) if options.reports else None
    errors: dict[str, dict[str, float | None]] = {"Lacuna": {}, "PySINDy": {}}
    print("| Case | Noise | Lacuna's formula | Lacuna | Seconds | PySINDy |\n|---|---|---|---|---|---|")
    for case in cases:
        report = reports[case.name] if reports else learn(case, options.lacuna, options.seed)
        formulas = report.get("formulas", {})
        errors["Lacuna"][case.name] = constant_error(case, formulas)
        ours = verdict(errors["Lacuna"][case.name]) + (" (says ambiguous)" if report.get("ambiguous") else "")
        peer = ""
        if not options.no_peer:
            from .sindy import best_error  # Slow to import.

            errors["PySINDy"][case.name] = best_error(case)
            peer = verdict(errors["PySINDy"][case.name])
        shown = ", ".join(f"`{formula}`" for formula in formulas.values())
        print(f"| {case.name} | {case.noise:.1%} | {shown} | {ours} | {report['seconds']:.1f} | {peer} |", flush=True)
    print()
    for tool, results in errors.items():
        for folder in SETS:
            if tried := [error for name, error in results.items() if name.startswith(folder)]:
                right = [error for error in tried if error is not None]
                found = sum(error <= TOLERANCE for error in right)
                print(f"{tool}, {folder} set: {found} of {len(tried)} found; {len(right)} with the right structure")


if __name__ == "__main__":
    main()
