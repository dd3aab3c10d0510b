"""Writes the answers that edges_test.cpp expects: python numpy_answers.py > numpy_answers.tsv"""

from collections.abc import Iterable
from typing import Any

import numpy as np

# Type, bins, the range of the values, and whether that range is given or left to the data.
CASES = [
    (dtype, bins, low, high, given)
    for dtype, bins, low, high in [
        ("uint8", 7, 3, 250),
        ("int32", 9, -(2**31), 2**31 - 1),
        ("uint32", 3, 7, 7),
        ("int64", 5, -(2**62) - 12345, 2**62 + 54321),
        ("uint64", 6, 2**53 + 1, 2**64 - 4097),
        ("float32", 10, 0.1, 0.7),
        ("float32", 13, -1234.567, 0.001),
        ("float32", 3, 0.3, 0.3),
        ("float32", 6, 1e-44, 1e-42),
        ("float64", 10, 0.1, 0.7),
        ("float64", 11, -1e300, 3e299),
        ("float64", 4, 0.0, 4e-322),
    ]
    for given in (False, True)
]


def values_at_edges(
    dtype: str, bins: int, low: float, high: float, limits: tuple[float, float] | None
) -> Any:
    """The ends of the range, and the values at each edge and on either side of it."""
    ends = np.array([low, high], dtype)
    edges = np.histogram_bin_edges(ends, bins, limits)
    if ends.dtype.kind == "f":
        near = np.concatenate([np.nextafter(edges, -np.inf), edges, np.nextafter(edges, np.inf)])
        near = near if limits else near.clip(*ends)
    else:
        near = [min(max(int(edge) + step, low), high) for edge in edges for step in (-1, 0, 1)]
    return np.unique(np.concatenate([ends, np.array(near, dtype)]))


def words(numbers: Iterable[object]) -> str:
    return " ".join(map(str, numbers))


print("type\trange\tvalues\tedges\tcounts")
for dtype, bins, low, high, given in CASES:
    limits = (float(low), float(high)) if given else None
    values = values_at_edges(dtype, bins, low, high, limits)
    counts, edges = np.histogram(values, bins, limits)
    fields = [words(limits or ["data"]), words(values), words(edges.tolist()), words(counts)]
    print(dtype, *fields, sep="\t")
