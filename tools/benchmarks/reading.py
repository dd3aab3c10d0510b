"""Matrix Market text to CSR beside SciPy, and how soon bad files are refused.

Usage: reading.py BIN_FOLDER. Everything runs on two cores, on files in the page cache.
"""

import gzip
import json
import math
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from tables import print_heading, print_row, verdict

CORES = 2
RUNS = 5
TARGET_SPEED_UP = 2.5
# Stencils of about 0.7 GB as text, and with ten times the entries.
WIDTH = 92
TENFOLD_WIDTH = 198
MOST_GROWTH = 1.25
MEMORY_CAP = 4 << 30
MOST_SECONDS_TO_REFUSE = 1.0


def generate_stencil(folder: Path, width: int) -> tuple[Path, Path]:
    """Writes the matrix in row order, and a vector for it."""
    matrix, vector = folder / f"stencil{width}.mtx", folder / f"x{width}.npy"
    command = ["skerry-data", "generate", f"stencil:{width}", "-o", str(matrix), "--quiet"]
    subprocess.run(command, check=True)
    np.save(vector, np.random.default_rng(1).random(width**3))
    os.sync()
    return matrix, vector


def read_with_skerry(matrix: Path, vector: Path) -> dict[str, Any]:
    """The report's `ms.read` covers opening both files, parsing, and conversion to CSR."""
    flags = ["--backend", "cpu", "--threads", str(CORES), "--repeat", "1", "--json"]
    run = subprocess.run(
        ["spmv-chain", str(matrix), str(vector), *flags], check=True, stdout=subprocess.PIPE
    )
    report: dict[str, Any] = json.loads(run.stdout)
    return report


def compare_with_scipy(order: str, matrix: Path, vector: Path) -> None:
    ours, theirs = [], []
    for _ in range(RUNS):
        start = time.perf_counter()
        csr = scipy.io.mmread(matrix).tocsr()
        theirs.append(time.perf_counter() - start)
        norm, entries = np.linalg.norm(csr @ np.load(vector)), csr.nnz
        del csr
        report = read_with_skerry(matrix, vector)
        ours.append(report["ms"]["read"] / 1000)
        if report["stages"][0]["nnz"] != entries or not math.isclose(report["norm2"], norm):
            sys.exit(f"wrong result: {matrix.name} does not read as it does in SciPy")
    our_time, their_time = statistics.median(ours), statistics.median(theirs)
    speed_up = their_time / our_time
    print_row(
        order,
        f"{matrix.stat().st_size / 1e6:.0f}",
        f"{their_time:.2f}",
        f"{our_time:.2f}",
        f"{speed_up:.2f}x",
        verdict(f"≥ {TARGET_SPEED_UP}x", speed_up >= TARGET_SPEED_UP),
    )


def measure_speed(matrix: Path, vector: Path) -> None:
    # SciPy would start a thread for each core of the machine, allowed or not.
    scipy.io._fast_matrix_market.PARALLELISM = CORES
    print_heading(
        f"`stencil:{WIDTH}` from text to CSR on {CORES} cores, in s, "
        f"beside `mmread` and `tocsr` of SciPy {scipy.__version__}.",
        *("Order of entries", "MB", "SciPy", "Skerry", "Speed-up", "Target"),
    )
    compare_with_scipy("by row", matrix, vector)
    entries = scipy.io.mmread(matrix)
    reordered = matrix.with_name("reordered.mtx")
    for name, order in (
        ("by column", np.argsort(entries.col, kind="stable")),
        ("shuffled", np.random.default_rng(2).permutation(entries.nnz)),
    ):
        moved = (entries.data[order], (entries.row[order], entries.col[order]))
        scipy.io.mmwrite(reordered, scipy.sparse.coo_array(moved), symmetry="general")
        os.sync()
        compare_with_scipy(name, reordered, vector)
    reordered.unlink()


def measure_growth(small: tuple[Path, Path], large: tuple[Path, Path]) -> None:
    print_heading("The same at ten times the size.", "Entries", "MB", "s", "ns an entry", "Target")
    costs: list[float] = []
    for matrix, vector in (small, large):
        reports = [read_with_skerry(matrix, vector) for _ in range(RUNS)]
        seconds = statistics.median(report["ms"]["read"] for report in reports) / 1000
        entries = reports[0]["stages"][0]["nnz"]
        costs.append(1e9 * seconds / entries)
        target = verdict(f"≤ {MOST_GROWTH}x the above", costs[-1] <= MOST_GROWTH * costs[0])
        print_row(
            str(entries),
            f"{matrix.stat().st_size / 1e6:.0f}",
            f"{seconds:.2f}",
            f"{costs[-1]:.1f}",
            target if len(costs) > 1 else "",
        )


def measure_refusals(folder: Path, vector: Path) -> None:
    banner = b"%%MatrixMarket matrix coordinate real general\n"
    edges = b"".join(b"%d %d\n" % (i, i * i) for i in range(1_000_000))
    damaged = bytearray(gzip.compress(edges, compresslevel=1))
    damaged[len(damaged) // 2] ^= 0x10
    many_entries = banner + b"3 3 1000000000000\n1 1 1\n"
    many_rows = banner + b"1000000000000 3 1\n1 1 1\n"
    faults = [
        ("10^12 entries declared", "spmv-chain", many_entries, "promises"),
        ("10^12 entries declared", "ccomp", many_entries, "promises"),
        ("10^12 rows declared", "spmv-chain", many_rows, "limit"),
        ("10^12 rows declared", "ccomp", many_rows, "limit"),
        ("a 1 MB id after a million lines", "ccomp", edges + b"x" * 10**6 + b" 1\n", "64 KiB"),
        ("a flipped bit in a million gzipped lines", "ccomp", bytes(damaged), "gzip"),
    ]
    print_heading(
        "Refusals under a 4 GB cap on memory, as whole processes, in s.",
        *("Fault", "Command", "s", "Target"),
    )
    for name, app, content, cause in faults:
        (folder / "bad").write_bytes(content)
        start = time.perf_counter()
        run = subprocess.run(
            [app, str(folder / "bad"), *([str(vector)] if app == "spmv-chain" else [])],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
        )
        seconds = time.perf_counter() - start
        if run.returncode != 1 or cause not in run.stderr:
            sys.exit(f"wrong result: {name} gave status {run.returncode}: {run.stderr}")
        met = seconds <= MOST_SECONDS_TO_REFUSE
        print_row(name, f"`{app}`", f"{seconds:.2f}", verdict(f"≤ {MOST_SECONDS_TO_REFUSE}", met))


def main() -> None:
    os.environ["PATH"] = sys.argv[1] + os.pathsep + os.environ["PATH"]
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    with tempfile.TemporaryDirectory(prefix="skerry-bench-") as name:
        folder = Path(name)
        small = generate_stencil(folder, WIDTH)
        measure_speed(*small)
        measure_refusals(folder, small[1])
        measure_growth(small, generate_stencil(folder, TENFOLD_WIDTH))


if __name__ == "__main__":
    main()
