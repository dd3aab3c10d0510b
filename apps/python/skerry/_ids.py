"""Columns of ids, as the core takes them."""

import importlib.util
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import HOST, Array, Library, library_of, pairs_of, vector
from ._errors import InputError


class Texts(NamedTuple):
    """Text i is `data[offsets[i]:offsets[i + 1]]`."""

    offsets: NDArray[np.int64]
    data: NDArray[np.uint8]


class WideNumbers(Texts):
    """The digits of whole numbers that do not fit one type of 64 bits."""


def spelled(numbers: list[int]) -> WideNumbers:
    return WideNumbers(*_core.pack_texts([str(int(each)) for each in numbers]))


def _cast(items: Any, wanted: Any) -> Any:
    import pyarrow as pa

    try:
        return items.cast(wanted)
    except pa.ArrowNotImplementedError:
        # Before version 18, pyarrow cannot cast the string views that polars gives.
        return pa.array(items.to_pylist(), wanted)


def _from_arrow(column: Any, name: str) -> Array | Texts:
    """Takes text as it lies in Arrow's buffers, with no Python object for each id."""
    import pyarrow as pa

    column = pa.chunked_array(
        column if hasattr(column, "__arrow_c_stream__") else [pa.array(column)]
    )
    if pa.types.is_dictionary(column.type):
        values = (
            pa.large_string() if "string" in str(column.type.value_type) else column.type.value_type
        )
        column = pa.chunked_array(
            [_cast(c.dictionary, values).take(c.indices) for c in column.chunks], values
        )
    if column.null_count > 0:
        raise InputError(f"{name} has {column.null_count} missing ids")
    if str(column.type) not in ("string", "large_string", "string_view") or len(column) == 0:
        return column.to_numpy()
    texts = pa.concat_arrays([_cast(chunk, pa.large_string()) for chunk in column.chunks])
    _, offsets, data = texts.buffers()
    return Texts(
        np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset),
        np.frombuffer(data or b"", np.uint8),
    )


def id_column(library: Library, column: Any, name: str) -> Array | Texts:
    """Whole numbers, or text."""
    ids = _any_column(library, column, name)
    if isinstance(ids, Texts) and len(empty := np.flatnonzero(np.diff(ids.offsets) == 0)) > 0:
        raise InputError(f"{name} has {len(empty)} empty ids, the first in row {empty[0]}")
    return ids


def _any_column(library: Library, column: Any, name: str) -> Array | Texts:
    is_arrow = hasattr(column, "__arrow_c_stream__") or hasattr(column, "__arrow_c_array__")
    if (
        is_arrow
        and getattr(column, "dtype", None) != np.dtype(object)
        and importlib.util.find_spec("pyarrow")
    ):
        column = _from_arrow(column, name)
        if isinstance(column, Texts):
            return column
    elif isinstance(column, list | tuple):
        column = np.array(column, object)  # NumPy would turn a mixture into text or floats.
    column = vector(library, column, name)
    dtype = library.dtype(column)
    if len(column) == 0:
        return library.empty(0, np.int64)
    if dtype.kind in "OUT":
        items = column.tolist()
        if all(isinstance(each, int | np.integer) for each in items):
            return _whole_numbers(items)
        return Texts(*_core.pack_texts(items))
    if dtype.kind not in "iu":
        raise TypeError(f"{name} must be whole numbers or text, not {dtype}")
    return column if dtype.isnative else column.astype(dtype.newbyteorder("="))


def _whole_numbers(items: list[int]) -> Array | Texts:
    try:
        return np.array([int(each) for each in items], np.int64 if min(items) < 0 else np.uint64)
    except OverflowError:
        return spelled(items)


def number_pairs(library: Library, sources: Array, targets: Array) -> Array | None:
    """Signed where all ids fit, and otherwise unsigned. None if they fit neither."""
    signed = [
        library.convert(each, np.int64) if library.dtype(each) == np.uint64 else each
        for each in (sources, targets)
    ]
    unsigned = [library.dtype(each) == np.uint64 for each in (sources, targets)]
    if not any(unsigned):
        return pairs_of(library, sources, targets, np.int64)
    # As signed, an id past 2^63 looks negative.
    low = [len(each) > 0 and int(each.min()) < 0 for each in signed]
    huge = any(is_low and is_unsigned for is_low, is_unsigned in zip(low, unsigned, strict=True))
    if huge and any(
        is_low and not is_unsigned for is_low, is_unsigned in zip(low, unsigned, strict=True)
    ):
        return None
    pairs = pairs_of(library, signed[0], signed[1], np.int64)
    return library.convert(pairs, np.uint64) if huge else pairs


def in_core(ids: Array | Texts) -> _core.Ids:
    """Takes what `id_column` gives on the host."""
    if isinstance(ids, Texts):
        return _core.Ids.of_texts(ids)
    return _core.Ids.of_numbers(np.ascontiguousarray(ids, "u8" if ids.dtype.kind == "u" else "i8"))


def on_host(column: Array, name: str) -> Array | Texts:
    return id_column(
        HOST, column.tolist() if library_of(column).device is not None else column, name
    )
