"""Reads graphs and matrices by the rules of the commands."""

import operator
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import plainly_typed
from ._backends import choice
from ._errors import InputError, ReadWarning, in_keywords
from ._tables import Table, is_table, opener

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Path: TypeAlias = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """What overrides the inference from a graph file's head. Columns count from 1."""

    format: Literal[
        "edges", "mtx", "metis", "dimacs", "npy", "sif", "adjlist", "parquet", "arrow", "jsonl"
    ]
    separator: str
    header: bool
    skip: int
    columns: tuple[str | int, str | int]
    text_ids: bool
    weight: str | int
    bipartite: bool
    missing_ids: Literal["refuse", "skip", "keep"]
    ignore_counts: bool


def _settings(threads: int, options: ReadOptions) -> _core.Reading:
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - ReadOptions.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    separator = given.get("separator", ",")
    if len(str.encode(separator)) != 1 or separator in '"\r\n\0':
        raise InputError(f"separator must be one character other than a quote, not {separator!r}")
    for name in given.keys() & {"header", "text_ids", "bipartite", "ignore_counts"}:
        if not isinstance(given[name], bool):
            raise TypeError(f"{name} must be True or False, not {given[name]!r}")
    if given.get("skip", 0) < 0:
        raise InputError("skip must not be negative")
    if "format" in given:
        given["format"] = choice(_core.Format, given["format"])
    if "missing_ids" in given:
        given["missing_ids"] = choice(_core.MissingIds, given["missing_ids"], "missing_ids")
    if "weight" in given:
        given["weight"] = str(given["weight"])
    if "columns" in given:
        if isinstance(given["columns"], str) or len(given["columns"]) != 2:
            raise InputError("columns must be two names or numbers")
        given["columns"] = [str(each) for each in given["columns"]]
    settings = _core.Reading()
    settings.threads = operator.index(threads)
    for name, value in given.items():
        setattr(settings, name, value)
    return settings


@contextmanager
def reading(
    paths: Sequence[Path],
    threads: int,
    options: ReadOptions,
    depth: int = 0,
    tables: Mapping[str, Callable[[], object]] | None = None,
) -> Iterator[_core.Reading]:
    """Yields the core's options, then warns as from `depth` frames above the caller's caller."""
    for path in paths:
        if path != "-" and path not in (tables or {}):
            os.stat(path)  # For Python's own error.
    settings = _settings(threads, options)
    for name, open_stream in (tables or {}).items():
        settings.add_table(name, open_stream)
    yield settings
    for message in settings.warnings:
        warnings.warn(in_keywords(message), ReadWarning, stacklevel=4 + depth)


def id_array(ids: NDArray[Any] | list[str]) -> NDArray[Any]:
    return np.array(ids, object) if isinstance(ids, list) else plainly_typed(ids)


@dataclass(frozen=True, eq=False)
class Edges:
    """The edges of a file, in its order."""

    ids: NDArray[Any]
    """Every vertex, in id order: whole numbers if all are, and otherwise `str` objects."""
    places: NDArray[np.int32]
    """A row for each edge, with the places of its two ends in `ids`."""
    weights: NDArray[np.float64] | None
    """NaN where one is missing. None unless `weight` was given."""

    @property
    def sources(self) -> NDArray[Any]:
        """The id of each edge's first end."""
        return self.ids[self.places[:, 0]]

    @property
    def targets(self) -> NDArray[Any]:
        """The id of each edge's second end."""
        return self.ids[self.places[:, 1]]


def read_edges(path: Path | Table, *, threads: int = 0, **options: Unpack[ReadOptions]) -> Edges:
    """Reads a table of edges, or a graph in another of the commands' formats, compressed or not."""
    name = "<edges>" if is_table(path) else cast(Path, path)
    tables = {"<edges>": opener(cast(Table, path), "<edges>")} if is_table(path) else None
    with reading([name], threads, options, tables=tables) as settings:
        ids, places, weights = _core.read_graph(name, settings)
    return Edges(id_array(ids), places.reshape(-1, 2), None if settings.weight is None else weights)


def read_matrix(path: Path, *, threads: int = 0) -> "csr_array":
    """Reads Matrix Market, .npz or .npy, as float64 or complex128, with duplicates summed."""
    from scipy.sparse import csr_array

    with reading([path], threads, {}) as settings:
        rows, columns, offsets, indices, values = _core.read_csr(path, settings)
    return csr_array((values, indices, offsets), shape=(rows, columns))
