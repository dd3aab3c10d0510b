"""Writes connected graphs of one size whose ids are ordinary or awkward.

Usage: awkward_ids.py EDGES FOLDER. Each file is named for its shape.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv


def main() -> None:
    edges, folder = int(sys.argv[1]), Path(sys.argv[2])
    random = np.random.default_rng(1)
    places = random.permutation(edges + 1)
    scattered = 10**9 + 500 * places + random.integers(500, size=edges + 1)
    rising = 10**9 + np.arange(edges + 1)
    order = random.permutation(edges)
    shapes = {
        "ordinary": (scattered[order], scattered[order + 1]),
        "multiples": (places[order] << 32, places[order + 1] << 32),
        "hub": (np.full(edges, scattered[0]), scattered[1:]),
        "sorted": (rising[:-1], rising[1:]),
    }

    def write(name: str) -> None:
        options = csv.WriteOptions(include_header=False, delimiter="\t")
        csv.write_csv(pa.table(list(shapes[name]), names=["a", "b"]), folder / name, options)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, shapes))


if __name__ == "__main__":
    main()
