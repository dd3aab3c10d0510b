"""A contact chain on the CPU beside SciPy's CSR products, which use one core.

Usage: products.py BIN_FOLDER. Both read the same files, and neither is timed reading them.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import scipy
from tables import print_heading, print_row, verdict

SPEC = "contacts:100000"
RUNS = 21
LEAST_SPEED_UP = 2
# Of the result's largest item.
MOST_ERROR = 1e-12


def measure(programs: Path, folder: Path) -> None:
    subprocess.check_call([programs / "skerry-data", "generate", SPEC, "-o", folder, "--quiet"])
    files = [folder / f"{name}.mtx" for name in ("M_invD", "D_T", "gamma")]
    result = folder / "y.npy"
    os.sync()

    first, second = (scipy.io.mmread(path).tocsr() for path in files[:2])
    x = scipy.io.mmread(files[2]).ravel()
    expected = second @ (first @ x)
    seconds = timeit.repeat(lambda: second @ (first @ x), number=1, repeat=RUNS)
    theirs = 1000 * statistics.median(seconds)

    flags = ["--backend", "cpu", "--repeat", str(RUNS + 1), "--json"]
    output = subprocess.check_output([programs / "spmv-chain", *files, "-o", result, *flags])
    ours = json.loads(output)["ms"]["apply"]
    if not np.abs(np.load(result) - expected).max() <= MOST_ERROR * np.abs(expected).max():
        sys.exit(f"wrong result: {SPEC} differs from SciPy's product")

    print_heading(
        f"Products in f64 on {len(os.sched_getaffinity(0))} CPU cores, in ms, "
        f"beside SciPy {scipy.__version__} on one.",
        *("Chain", "SciPy", "Skerry", "Speed-up", "Target"),
    )
    print_row(
        *(f"`{SPEC}`", f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.2f}x"),
        verdict(f"≥ {LEAST_SPEED_UP}x", theirs / ours >= LEAST_SPEED_UP),
    )


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="skerry-bench-") as folder:
        measure(Path(sys.argv[1]), Path(folder))


if __name__ == "__main__":
    main()
