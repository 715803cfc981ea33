"""Prints a command's wall time and peak memory: measure.py EXPECTED_STATUS COMMAND..."""

import json
import resource
import subprocess
import sys
import time


def main() -> None:
    start = time.perf_counter()
    output = subprocess.PIPE if "--json" in sys.argv else subprocess.DEVNULL
    done = subprocess.run(sys.argv[2:], stdout=output, stderr=subprocess.PIPE, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != int(sys.argv[1]):
        sys.exit(done.stderr)
    # macOS counts bytes, and Linux kibibytes.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"seconds": seconds, "bytes": peak, "output": done.stdout}))


if __name__ == "__main__":
    main()
