"""Histograms and run-length encoding. Results are arrays of the input's library."""

import operator
from collections.abc import Sequence

import numpy as np

from . import _core
from ._arrays import HOST, Array, Library, library_of, plainly_typed, real_numbers, vector
from ._backends import BackendName, after, backend_for
from ._errors import InputError

# What the core counts in place of the types that it lacks.
_WIDER = {
    "bool": "uint8",
    "int8": "int32",
    "int16": "int32",
    "uint16": "int32",
    "float16": "float32",
}


def histogram(
    values: Array,
    bins: int | Sequence[float] | Array = 10,
    range: tuple[float, float] | None = None,
    *,
    weights: Array | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
) -> tuple[Array, Array]:
    """Returns `(counts, edges)` as `numpy.histogram` does, passing over NaN."""
    library = library_of(values)
    values = library.adopt(values)
    dtype = library.dtype(values)
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise TypeError(f"values must be real numbers of at most 64 bits, not {dtype}")
    if weights is not None:
        weights = real_numbers(library, weights, "weights")
        if weights.shape != values.shape:
            raise InputError("weights must have the shape of values")
        weights = library.export(weights.reshape(-1))
    if range is not None and len(range) != 2:
        raise InputError("range must be two numbers")
    counted = np.dtype(_WIDER.get(dtype.name, dtype.name))
    items = library.convert(values, counted).reshape(-1)
    on = backend_for(library, backend, threads)

    def count(items: Array, bins: int, edges: Array | None = None) -> tuple[Array, Array]:
        limits = None if range is None else (float(range[0]), float(range[1]))
        doubles = None if edges is None else real_numbers(HOST, edges, "bins")
        exported = library.export(items)
        return _core.histogram(after(library, on), exported, bins, limits, doubles, weights)

    if not isinstance(bins, int | np.integer):
        edges = HOST.adopt(bins if library_of(bins) is HOST else bins.tolist()).copy()  # type: ignore[union-attr]
        vector(HOST, real_numbers(HOST, edges, "bins"), "bins")
        common = (
            np.promote_types(dtype, edges.dtype) if edges.dtype.kind in "iu" else np.dtype(float)
        )
        if (
            common.kind in "iu"
            and len(edges) > 1
            and max(-int(edges.min()), int(edges.max())) >= 2**53
        ):
            items = _bin_numbers(library, library.convert(items, common), edges.astype(common))
            counts, _ = count(items, 0, np.arange(len(edges)) + 0.5)
        else:
            counts, _ = count(items, 0, edges)
    elif dtype == np.float16:
        edges = _half_edges(items, operator.index(bins), range)
        counts, _ = count(items, 0, edges)
    else:
        counts, edges = count(items, operator.index(bins))
        edges = edges.astype(np.float32) if counted == np.float32 else edges
    return library.adopt(plainly_typed(counts)), library.adopt(edges)


def _bin_numbers(library: Library, items: Array, edges: Array) -> Array:
    """Each item's bin, from 1. The core compares doubles, which cannot tell such edges apart."""
    if (edges[1:] < edges[:-1]).any():
        raise InputError("edges must not fall")
    rising = library.adopt(edges)
    numbers = library.count_at_most(rising, items)
    numbers[items == rising[-1]] = len(edges) - 1
    return library.convert(numbers, np.int64)


def _half_edges(items: Array, bins: int, range: tuple[float, float] | None) -> Array:
    """NumPy works out the edges of float16 values in float16."""
    finite = items[abs(items) < np.inf] if range is None else items[:0]
    extent = [float(finite.min()), float(finite.max())] if len(finite) > 0 else []
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.histogram_bin_edges(np.array(extent, np.float16), bins, range)
    except ValueError as failure:
        raise InputError(str(failure)) from None


def _symbols(library: Library, items: Array, name: str) -> Array:
    items = vector(library, items, name)
    dtype = library.dtype(items)
    if dtype.hasobject or dtype.itemsize not in (1, 2, 4, 8):
        raise TypeError(f"runs are of plain items of 1, 2, 4 or 8 bytes, not {dtype}")
    return library.convert(items, dtype)


def _bits(library: Library, items: Array) -> object:
    """DLPack has no code for NumPy's dates, bytes or other byte orders."""
    return items.view(f"u{items.itemsize}") if library is HOST else library.export(items)


def rle_encode(
    values: Array, *, backend: BackendName = "auto", threads: int = 0
) -> tuple[Array, Array]:
    """Returns `(symbols, lengths)` of the runs of items that have the same bits."""
    library = library_of(values)
    values = _symbols(library, values, "values")
    on = backend_for(library, backend, threads)

    def encode(room: int) -> tuple[int, Array, Array]:
        symbols, lengths = library.empty(room, library.dtype(values)), library.empty(room, np.int64)
        arrays = _bits(library, values), _bits(library, symbols), library.export(lengths)
        return _core.rle_encode(after(library, on), *arrays), symbols, lengths

    return encode(encode(0)[0])[1:]


def rle_decode(
    symbols: Array, lengths: Array, *, backend: BackendName = "auto", threads: int = 0
) -> Array:
    """Returns each symbol as many times as its length, which must be positive."""
    library = library_of(symbols)
    symbols = _symbols(library, symbols, "symbols")
    lengths = vector(library, lengths, "lengths")
    if len(lengths) > 0 and library.dtype(lengths).kind not in "iu":
        raise TypeError(f"lengths must be whole numbers, not {library.dtype(lengths)}")
    lengths = library.convert(lengths, np.int64)
    if len(lengths) > 0 and int(lengths.min()) < 1:
        raise InputError("every length must be positive")
    values = library.empty(int(lengths.sum()), library.dtype(symbols))
    arrays = _bits(library, symbols), library.export(lengths), _bits(library, values)
    _core.rle_decode(after(library, backend_for(library, backend, threads)), *arrays)
    return values
