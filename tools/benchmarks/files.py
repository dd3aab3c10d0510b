"""ccomp from a file in the page cache to its answer, timed as a whole process.

Usage: files.py BIN_FOLDER [PART...]. The parts are sizes, forms, parts, peer, awkward, kinds,
weights, memory and pipe.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from processes import CORES, HERE, Word, backends, ccomp, require, run, workplace
from tables import print_heading, print_row, verdict

RUNS = 3
# On an H100 with 16 cores.
MOST_SECONDS = {"rmat:24": 0.9, "rmat:26": 1.3}
LEAST_SPEED_UPS = {2: 10, 16: 40}
MOST_AUTO_COST = 1.1
MOST_PARTS_COST = 2
LEAST_GZIP_SPEED_UP = 1.5
MOST_AWKWARD_COST = 3
MOST_MEMORY_GROWTH = 1.1


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_bytes: int
    backend: str
    # Vertices, edges, components and the size of the largest.
    counts: tuple[int, ...]


def run_once(command: list[Word], source: list[Word] | None = None) -> Result:
    """Runs a command that prints ccomp's JSON, with what `source` prints as its input."""
    process = run(command, source)
    report = json.loads(process.output)
    counts = tuple(report[key] for key in ("vertices", "edges", "components", "largest"))
    return Result(process.seconds, process.peak_bytes, report.get("backend", ""), counts)


def compare(backends: list[str], *arguments: Word, runs: int = RUNS) -> dict[str, Result]:
    """The median run on each back end, taken in turns. All must give one answer."""
    rounds = [[run_once(ccomp(backend, *arguments)) for backend in backends] for _ in range(runs)]
    require(len({result.counts for results in rounds for result in results}) == 1, arguments)
    return {
        backend: sorted(results, key=lambda result: result.seconds)[runs // 2]
        for backend, results in zip(backends, zip(*rounds, strict=True), strict=True)
    }


@cache
def generate(spec: str, ids: str = "sparse", suffix: str = ".txt") -> Path:
    path = Path(f"{spec.replace(':', '')}-{ids}{suffix}")
    subprocess.run(
        ["skerry-data", "generate", spec, "--ids", ids, "-o", path, "--quiet"], check=True
    )
    return path


@cache
def repack(form: str, source: Path) -> Path:
    target = Path(f"{source.stem}.{form.replace(':', '-')}")
    subprocess.run([sys.executable, HERE / "repack.py", form, source, target], check=True)
    return target


def size_of(path: Path) -> str:
    size = sum(each.stat().st_size for each in (path.iterdir() if path.is_dir() else [path]))
    unit, name = next(each for each in ((1e9, "GB"), (1e6, "MB"), (1e3, "kB")) if size >= each[0])
    return f"{size / unit:.3g} {name}"


def seconds_of(result: Result) -> str:
    return f"{result.seconds:.3g}"


def measure_sizes() -> None:
    if "gpu" not in backends():
        print("\nThe sizes were not measured: there is no GPU")
        return
    print_heading(
        f"Sparse ids on {len(CORES)} cores, in s. The targets are for an H100.",
        *("Graph", "Size", "cpu", "gpu", "Target", "auto", "It took", "Over the faster", "Target"),
    )
    for spec in ("rmat:2", "rmat:16", "rmat:21", "rmat:22", "rmat:23", "rmat:24", "rmat:26"):
        path = generate(spec)
        times = compare(["cpu", "gpu", "auto"], path)
        if times["cpu"].seconds < 0.1:  # The shortest runs vary the most.
            times |= compare(["cpu", "auto"], path, runs=21)
        cpu, gpu, auto = times["cpu"], times["gpu"], times["auto"]
        cost = auto.seconds / min(cpu.seconds, gpu.seconds)
        most = MOST_SECONDS.get(spec)
        print_row(
            *(f"`{spec}`", size_of(path), seconds_of(cpu), seconds_of(gpu)),
            verdict(f"≤ {most}", gpu.seconds <= most) if most else "",
            *(seconds_of(auto), auto.backend, f"{cost:.2f}x"),
            verdict(f"≤ {MOST_AUTO_COST}x", cost <= MOST_AUTO_COST),
        )


def measure_forms() -> None:
    if "gpu" not in backends():
        print("\nThe forms of the job were not measured: there is no GPU")
        return
    print_heading(
        f"The forms of the job on {len(CORES)} cores, in s. The targets are for an H100.",
        *("Job", "Size", "cpu", "gpu", "auto", "Target", "It took", "Peak MB"),
        *("Over the faster", "Target"),
    )
    rmat22, rmat24 = generate("rmat:22"), generate("rmat:24")
    clusters, uuids = generate("clusters:26"), generate("clusters:26", "text")
    for name, path, output, most in (
        ("`rmat:22` as Parquet", repack("parquet", rmat22), "", 0.7),
        (
            "`clusters:24` as Parquet, UUIDs",
            repack("parquet", generate("clusters:24", "text")),
            "",
            1.4,
        ),
        ("`rmat:22`, one gzip stream", repack("gzip", rmat22), "", 4.0),
        ("the same as 64 gzip files", repack("gzip-parts:64", rmat22), "", 0.8),
        ("`rmat:24 --largest`", rmat24, "--largest", 1.8),
        ("`rmat:24 --forest`", rmat24, "--forest", 2.0),
        ("`clusters:26 --labels`", clusters, "--labels", 0.9),
        ("`clusters:26`, UUIDs", uuids, "", 1.0),
        ("the same with `--labels`", uuids, "--labels", 1.5),
    ):
        times = compare(["cpu", "gpu", "auto"], path, *([output, os.devnull] if output else []))
        auto = times["auto"]
        cost = auto.seconds / min(times["cpu"].seconds, times["gpu"].seconds)
        print_row(
            *(name, size_of(path), *map(seconds_of, times.values())),
            *(
                verdict(f"≤ {most}", auto.seconds <= most),
                auto.backend,
                f"{auto.peak_bytes / 1e6:.0f}",
            ),
            *(f"{cost:.2f}x", verdict(f"≤ {MOST_AUTO_COST}x", cost <= MOST_AUTO_COST)),
        )


def measure_parts() -> None:
    plain = generate("rmat:18")
    parts, packed = repack("parts:2001", plain), repack("gzip", plain)
    os.sched_setaffinity(0, CORES[:2])
    one, many, gzipped = (
        compare(["auto"], each, runs=9)["auto"] for each in (plain, parts, packed)
    )
    unpack = "import gzip, sys, time; start = time.perf_counter(); file = gzip.open(sys.argv[1])\n"
    unpack += "while file.read(1 << 20): pass\nprint(time.perf_counter() - start)"
    zlib_seconds = sorted(
        float(run([sys.executable, "-c", unpack, packed]).output) for _ in range(RUNS)
    )[RUNS // 2]
    os.sched_setaffinity(0, CORES)
    require(one.counts == many.counts == gzipped.counts, plain)
    print_heading(
        f"`rmat:18`, {size_of(plain)}, on 2 cores, in s.",
        "Job",
        "s",
        "Beside",
        "s",
        "Ratio",
        "Target",
    )
    cost, speed_up = many.seconds / one.seconds, zlib_seconds / gzipped.seconds
    print_row(
        *("as 2,001 files", seconds_of(many), "one file", seconds_of(one), f"{cost:.2f}x"),
        verdict(f"≤ {MOST_PARTS_COST}x", cost <= MOST_PARTS_COST),
    )
    print_row(
        *(
            "gzipped",
            seconds_of(gzipped),
            "Python's gzip alone",
            f"{zlib_seconds:.3g}",
            f"{speed_up:.2f}x",
        ),
        verdict(f"≥ {LEAST_GZIP_SPEED_UP}x", speed_up >= LEAST_GZIP_SPEED_UP),
    )


def measure_peer() -> None:
    path = generate("rmat:21")
    print_heading(
        f"`rmat:21`, {size_of(path)}, on the CPU beside one run of pyarrow and SciPy, in s.",
        *("Cores", "Its ids by", "Peer", "Skerry", "Speed-up", "Target"),
    )
    for cores, least in LEAST_SPEED_UPS.items():
        if cores > len(CORES):
            continue
        os.sched_setaffinity(0, CORES[:cores])
        ours = compare(["cpu"], path, runs=5)["cpu"]
        for method in ("unique", "dictionary"):
            theirs = run_once([sys.executable, HERE / "peer.py", method, path])
            require(theirs.counts == ours.counts, path)
            speed_up = theirs.seconds / ours.seconds
            print_row(
                *(str(cores), method, seconds_of(theirs), seconds_of(ours), f"{speed_up:.1f}x"),
                verdict(f"≥ {least}x", speed_up >= least),
            )
    os.sched_setaffinity(0, CORES)


def measure_awkward() -> None:
    edges = 1 << 24
    subprocess.run([sys.executable, HERE / "awkward_ids.py", str(edges), "."], check=True)
    print_heading(
        f"2^24 edges that join as many ids, on {len(CORES)} cores, in s.",
        *("Ids", *backends(), "Worst over ordinary", "Target"),
    )
    shapes = {
        "ordinary": "a shuffled path of scattered ids",
        "multiples": "the same of multiples of 2^32",
        "hub": "one hub",
        "sorted": "a sorted path",
    }
    times = {shape: compare(backends(), shape) for shape in shapes}
    for shape, name in shapes.items():
        require(times[shape]["cpu"].counts == (edges + 1, edges, 1, edges + 1), name)
        cost = max(times[shape][on].seconds / times["ordinary"][on].seconds for on in backends())
        judged = f"{cost:.2f}x", verdict(f"≤ {MOST_AWKWARD_COST}x", cost <= MOST_AWKWARD_COST)
        print_row(
            name,
            *map(seconds_of, times[shape].values()),
            *(judged if shape != "ordinary" else ("", "")),
        )


def measure_kinds() -> None:
    plain = generate("rmat:19")
    subprocess.run(["gzip", "-1", "--keep", plain], check=True)
    clusters, uuids = generate("clusters:22"), generate("clusters:22", "text")
    print_heading(
        f"Other inputs and outputs, on {len(CORES)} cores, in s.", "Job", "Size", *backends()
    )
    labels = ["--labels", "labels.csv"]
    for name, path, flags in (
        ("`rmat:19`", plain, []),
        ("the same, gzipped", Path(f"{plain}.gz"), []),
        ("`rmat:22` as Matrix Market", generate("rmat:22", "dense", ".mtx"), []),
        ("`clusters:22`", clusters, []),
        ("the same with `--labels`", clusters, labels),
        ("`clusters:22` as UUIDs", uuids, ["--no-header"]),
        ("the same with `--labels`", uuids, ["--no-header", *labels]),
    ):
        times = compare(backends(), path, *flags)
        print_row(name, size_of(path), *map(seconds_of, times.values()))


def measure_weights() -> None:
    path = Path("weighted.txt")
    subprocess.run([sys.executable, HERE / "add_weights.py", generate("rmat:21"), path], check=True)
    print_heading(
        f"`rmat:21` with weights of 17 digits, {size_of(path)}, on {len(CORES)} cores, in s.",
        *("Job", *backends(), "Peak MB"),
    )
    one = ["--weight", "3", "--threshold", "0.5"]
    for name, flags in (
        ("weights ignored", []),
        ("one threshold", one),
        ("five thresholds", ["--weight", "3", "--threshold", "0.5,0.1,0.9,0.99,0.999"]),
        ("one, with `--largest`", [*one, "--largest", "largest.txt"]),
        ("`--forest`, weights ignored", ["--forest", "forest.csv"]),
        ("`--forest` by weight", ["--weight", "3", "--forest", "forest.csv"]),
    ):
        times = compare(backends(), path, *flags)
        print_row(name, *map(seconds_of, times.values()), f"{times['cpu'].peak_bytes / 1e6:.0f}")


def measure_memory() -> None:
    print_heading(
        f"Peak memory on {len(CORES)} CPU cores, in MB. The target is 100 and 96 bytes a vertex.",
        *("Job", "Vertices", "Edges", "MB", "Target"),
    )

    def measure(name: str, *arguments: Word, once: Result | None = None) -> Result:
        result = run_once(ccomp("cpu", *arguments))
        vertices, edges = result.counts[:2]
        most = MOST_MEMORY_GROWTH * once.peak_bytes if once else 100e6 + 96 * vertices
        print_row(
            *(name, str(vertices), str(edges), f"{result.peak_bytes / 1e6:.0f}"),
            verdict(f"≤ {most / 1e6:.0f}", result.peak_bytes <= most),
        )
        return result

    rmat, clusters = generate("rmat:21"), generate("clusters:24")
    once = measure("`rmat:21`", rmat)
    measure("the same ten times over", *[rmat] * 10, once=once)
    measure("`clusters:24`", clusters)
    measure("the same with `--labels`", clusters, "--labels", "labels.csv")


def measure_pipe() -> None:
    path = generate("rmat:13", "dense")
    vertices, edges, *components = run_once(ccomp("cpu", path)).counts
    copies = (1 << 32) // edges + 1
    total, gigabytes = copies * edges, copies * path.stat().st_size / 1e9
    print_heading(
        f"`rmat:13` over and over through a pipe, on {len(CORES)} cores, in one run.",
        *("Back end", "Edges", "GB", "s", "Peak MB"),
    )
    for backend in backends():
        result = run_once(ccomp(backend, "-"), ["cat", *[path] * copies])
        require(result.counts == (vertices, total, *components), "the pipe")
        print_row(
            backend,
            str(total),
            f"{gigabytes:.1f}",
            seconds_of(result),
            f"{result.peak_bytes / 1e6:.0f}",
        )


PARTS = {
    "sizes": measure_sizes,
    "forms": measure_forms,
    "parts": measure_parts,
    "peer": measure_peer,
    "awkward": measure_awkward,
    "kinds": measure_kinds,
    "weights": measure_weights,
    "memory": measure_memory,
    "pipe": measure_pipe,
}


def main() -> None:
    with workplace(sys.argv[1]):
        for part in sys.argv[2:] or PARTS:
            PARTS[part]()


if __name__ == "__main__":
    main()
