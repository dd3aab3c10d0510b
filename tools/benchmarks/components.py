"""Strong components on two cores, beside SciPy's on one.

Usage: components.py BIN_FOLDER. SciPy starts from a matrix in CSR, and Skerry from the edges.
"""

import json
import os
import statistics
import subprocess
import sys
import timeit
from functools import partial

import numpy as np
import scipy
from processes import CORES, ccomp, require, workplace
from scipy.sparse import csgraph
from tables import print_heading, print_row, verdict

SPECS = "rmat:20", "uniform:20", "grid:1024", "streets:1024", "path:21", "clusters:21"
ROUNDS = 5
RUNS = 3


def measure(spec: str) -> None:
    subprocess.check_call(["skerry-data", "generate", spec, "-o", "edges.npy", "--quiet"])
    ends = np.load("edges.npy").astype(np.int32).T
    command = ccomp("cpu", "--generate", spec, "--strong", "--repeat", str(RUNS))
    vertices = json.loads(subprocess.check_output(command))["vertices"]
    matrix = scipy.sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), (vertices, vertices))
    solve = partial(csgraph.connected_components, matrix, connection="strong")
    count = solve()[0]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        report = json.loads(subprocess.check_output(command))
        require(report["components"] == count, spec)
        ours.append(report["ms"]["compute"])
        theirs.append(1000 * statistics.median(timeit.repeat(solve, number=1, repeat=RUNS)))
    own, other = statistics.median(ours), statistics.median(theirs)
    speed_up = f"{other / own:.2f}x"
    print_row(f"`{spec}`", f"{other:.0f}", f"{own:.0f}", speed_up, verdict("≥ 1x", own <= other))


def main() -> None:
    os.sched_setaffinity(0, CORES[:2])
    print_heading(
        f"Strong components on 2 cores, in ms, beside SciPy {scipy.__version__}.",
        *("Graph", "SciPy", "Skerry", "Speed-up", "Target"),
    )
    with workplace(sys.argv[1]):
        for spec in SPECS:
            measure(spec)


if __name__ == "__main__":
    main()
