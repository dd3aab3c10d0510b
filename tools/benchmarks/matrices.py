"""Products on realistic matrices, beside SciPy and MKL, and beside cuSPARSE, CuPy and PyTorch.

Usage: matrices.py BIN_FOLDER [cpu|gpu]. The package and skerry-bench are in folders beside that.
"""

import importlib
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import mkl_product
import numpy as np
import scipy
from processes import CORES, require
from realistic_matrices import BUILDERS, Array, Matrix
from tables import print_heading, print_row, verdict

BUILD = Path(sys.argv[1]).absolute().parent
sys.path.insert(0, str(BUILD / "python"))

import skerry  # noqa: E402

NAMES = [each.__name__ for each in BUILDERS]
CPU_SCALE = 0.07
# The least speed-up for each number of columns, in the geometric mean.
CPU_TARGETS = {1: 1.3, 16: 1.5}
GPU_TARGETS = {8: 2.5, 64: 1.5}
MOST_PLANNING_WITH_A_TRANSPOSE = 2
SOLVED = "tet_laplacian"
TOLERANCE = 1e-6
# Of the result's largest item.
MOST_ERROR = 1e-11

Work = Callable[[], Any]


def race(works: list[Work], rounds: int, wait: Work = lambda: None) -> list[float]:
    """The median milliseconds of each. They take turns, so that a busy spell slows them all."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, own in zip(works, times, strict=True):
            work()
            wait()
            start = time.perf_counter()
            work()
            wait()
            own.append(1000 * (time.perf_counter() - start))
    return [statistics.median(each) for each in times]


def require_close(found: Array, expected: Array, what: str) -> None:
    require(bool(abs(found - expected).max() <= MOST_ERROR * abs(expected).max()), what)


def mean_beside(ratios: list[float], target: float) -> str:
    mean = statistics.geometric_mean(ratios)
    return f"{mean:.2f}x ({verdict(f'≥ {target}x', mean >= target)})"


def solve(cg: Callable[..., Any], make: Work, b: Array, wait: Work) -> tuple[float, Array]:
    start = time.perf_counter()
    x, status = cg(make(), b, rtol=TOLERANCE, maxiter=100_000)
    wait()
    require(status == 0, "conjugate gradients did not converge")
    return time.perf_counter() - start, x


def measure_solve(peer: str, cg: Callable[..., Any], a: Matrix, b: Array, wait: Work) -> None:
    seconds = []
    for make in (lambda: a), partial(skerry.Chain, [a], threads=1):
        cg(make(), b, maxiter=2)
        runs = [solve(cg, make, b, wait) for _ in range(3)]
        miss = a @ runs[0][1] - b
        require(bool(miss @ miss <= (2 * TOLERANCE) ** 2 * (b @ b)), f"the solve beside {peer}")
        seconds.append(statistics.median(each for each, _ in runs))
    print_heading(
        f"{peer}'s `cg` on `{SOLVED}` to {TOLERANCE}, in s.",
        *("On its own matrix", "On a chain, with its planning", "Speed-up"),
    )
    print_row(*(f"{each:.2f}" for each in seconds), f"{seconds[0] / seconds[1]:.2f}x")


def measure_cpu() -> None:
    mkl = mkl_product.library()
    plan = partial(skerry.Chain, threads=1)
    print_heading(
        f"One thread at the scale {CPU_SCALE}, in ms, beside SciPy {scipy.__version__}.",
        *("Matrix", "SciPy", "MKL", "Skerry", "Its layout", "16 columns: SciPy", "Skerry"),
        *("Planning", "Of `[A, A.T]`, over that of the two alone"),
    )
    ratios: dict[int, list[float]] = {columns: [] for columns in CPU_TARGETS}
    over_mkl = []
    for build in BUILDERS:
        a, name = build(CPU_SCALE), build.__name__
        chain, rng = plan([a]), np.random.default_rng(1)
        x, block = rng.random(a.shape[1]), rng.random((a.shape[1], 16))
        works: list[Work] = [partial(a.dot, x), partial(chain.dot, x)]
        works += [mkl_product.planned(mkl, a, x)] if mkl else []
        blocks: list[Work] = [partial(a.dot, block), partial(chain.dot, block)]
        for first, *others in works, blocks:
            for other in others:
                require_close(other(), first(), name)
        one, many = race(works, 21), race(blocks, 7)
        ratios[1].append(one[0] / one[1])
        ratios[16].append(many[0] / many[1])
        over_mkl += [each / one[1] for each in one[2:]]
        own, mirrored, both = race(
            [partial(plan, each) for each in ([a], [a.T.tocsr()], [a, a.T])], 3
        )
        growth = both / (own + mirrored)
        met = growth <= MOST_PLANNING_WITH_A_TRANSPOSE
        print_row(
            *(f"`{name}`", f"{one[0]:.2f}", f"{one[2]:.2f}" if mkl else "", f"{one[1]:.2f}"),
            *(chain.stages[0].layout, f"{many[0]:.1f}", f"{many[1]:.1f}", f"{own:.0f}"),
            f"{growth:.2f}x ({verdict(f'≤ {MOST_PLANNING_WITH_A_TRANSPOSE}x', met)})",
        )
    means = [mean_beside(ratios[columns], target) for columns, target in CPU_TARGETS.items()]
    beside_mkl = f"{statistics.geometric_mean(over_mkl):.2f}x" if mkl else "not installed"
    print_row("Speed-up, geometric mean", "", beside_mkl, means[0], "", "", means[1], "", "")
    a = BUILDERS[NAMES.index(SOLVED)](CPU_SCALE)
    measure_solve("SciPy", scipy.sparse.linalg.cg, a, np.ones(a.shape[0]), lambda: None)


def save(folder: Path, build: Callable[[float], Matrix]) -> None:
    a = build(1)
    for part in "data", "indices", "indptr", "shape":
        np.save(folder / f"{build.__name__}.{part}.npy", getattr(a, part))


def load(folder: Path, name: str) -> Matrix:
    *arrays, shape = (
        np.load(folder / f"{name}.{part}.npy") for part in ("data", "indices", "indptr", "shape")
    )
    return scipy.sparse.csr_array(tuple(arrays), tuple(shape))


def measure_blocks(folder: Path) -> None:
    cupy, torch = importlib.import_module("cupy"), importlib.import_module("torch")
    sparse = importlib.import_module("cupyx.scipy.sparse")
    wait = cupy.cuda.Device().synchronize
    warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")
    print_heading(
        f"Blocks of vectors, in ms, beside CuPy {cupy.__version__} in its better order of X and "
        f"PyTorch {torch.__version__}.",
        "Matrix",
        *(
            f"{columns}: {each}"
            for columns in GPU_TARGETS
            for each in ("CuPy", "PyTorch", "Skerry")
        ),
    )
    ratios: dict[int, list[float]] = {columns: [] for columns in GPU_TARGETS}
    for name in NAMES:
        a = sparse.csr_matrix(load(folder, name))
        chain = skerry.Chain([a])
        arrays = (torch.from_dlpack(each) for each in (a.indptr, a.indices, a.data))
        tensor = torch.sparse_csr_tensor(*arrays, a.shape)
        cells = []
        for columns in GPU_TARGETS:
            x = torch.rand(a.shape[1], columns, dtype=torch.float64, device="cuda")
            by_rows = cupy.from_dlpack(x)
            require_close(chain @ x, tensor @ x, name)
            works: list[Work] = [
                partial(a.dot, by_rows),
                partial(a.dot, cupy.asfortranarray(by_rows)),
            ]
            *cupys, torchs, ours = race(
                [*works, partial(tensor.mm, x), partial(chain.dot, x)], 3, wait
            )
            ratios[columns].append(min(*cupys, torchs) / ours)
            cells += [f"{each:.2f}" for each in (min(cupys), torchs, ours)]
        print_row(f"`{name}`", *cells)
        cupy.get_default_memory_pool().free_all_blocks()
        torch.cuda.empty_cache()
    means = (("", "", mean_beside(ratios[each], target)) for each, target in GPU_TARGETS.items())
    print_row("Over the faster, geometric mean", *(cell for each in means for cell in each))
    a = sparse.csr_matrix(load(folder, SOLVED))
    cg = importlib.import_module("cupyx.scipy.sparse.linalg").cg
    measure_solve("CuPy", cg, a, cupy.ones(a.shape[0]), wait)


def measure_gpu(folder: Path) -> None:
    with ProcessPoolExecutor(len(CORES)) as pool:
        list(pool.map(partial(save, folder), BUILDERS))
    command = [str(BUILD / "benchmarks/skerry-bench"), "products", "gpu", "realistic"]
    subprocess.run(command, env={**os.environ, "SKERRY_MATRICES": str(folder)}, check=True)
    if importlib.util.find_spec("cupy") and importlib.util.find_spec("torch"):
        measure_blocks(folder)
    else:
        print("\nBlocks of vectors were not measured on the GPU: they need CuPy and PyTorch")


def main() -> None:
    only = sys.argv[2:]
    if only != ["gpu"]:
        measure_cpu()
    if only == ["cpu"]:
        return
    if not skerry.has_gpu():
        return print("\nThe GPU rows were not measured: there is no GPU")
    with tempfile.TemporaryDirectory(prefix="skerry-bench-") as folder:
        measure_gpu(Path(folder))


if __name__ == "__main__":
    main()
