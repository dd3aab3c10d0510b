"""Connected components of matrices, columns of ids and files."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import HOST, Array, Library, library_of, pairs_of, real_numbers, vector
from ._backends import BackendName, after, backend_for
from ._errors import InputError, ReadWarning
from ._files import Path, ReadOptions, id_array, reading
from ._ids import Texts, id_column, number_pairs
from ._matrices import (
    Matrix,
    compressed,
    dense_on_host,
    is_sparse,
    narrowed,
    safe_to_convert,
    shape_of,
)

_Found = tuple[NDArray[Any] | list[str], list[NDArray[Any]]]


@dataclass(frozen=True, eq=False)
class Components:
    """The components of a graph whose vertices have ids.

    Where the ids are 0 to n - 1, it unpacks as SciPy's `count, labels`.
    """

    ids: Array
    """Every vertex, in id order: whole numbers if all are, and otherwise `str` objects."""
    labels: Array
    """The component of each, numbered from 0 in the order of their smallest ids."""
    sizes: Array
    """How many vertices each component has."""
    names: Array
    """The smallest id of each component, by which `ccomp` names it."""
    threshold: float | None = None

    @property
    def count(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Any]:
        ids = self.ids
        if len(ids) > 0 and (
            ids.dtype == object or (int(ids[0]), int(ids[-1])) != (0, len(ids) - 1)
        ):
            raise TypeError(
                "the ids are not 0 to n - 1, so the labels cannot be indexed by id as SciPy's can; "
                "use .count, .ids and .labels"
            )
        return iter((self.count, self.labels))


def _of_matrix(matrix: Matrix, backend: BackendName, threads: int) -> tuple[int, Array]:
    if not is_sparse(matrix):
        from scipy.sparse.csgraph import csgraph_from_dense

        dense = dense_on_host(matrix)
        _vertices_of(dense)
        matrix = csgraph_from_dense(dense)
    vertices = _vertices_of(matrix)
    if getattr(matrix, "format", None) == "bsr":
        matrix = safe_to_convert(matrix).tocsr(copy=True)
        matrix.eliminate_zeros()  # They pad the blocks.
    if getattr(matrix, "format", None) == "coo":
        library = library_of(matrix.row)
        rows, columns = (narrowed(library, each, vertices) for each in (matrix.row, matrix.col))
        arrays: Sequence[Array] = [pairs_of(library, rows, columns, np.int32)]
    else:
        stored = compressed(matrix)
        library, arrays = stored.library, stored.pattern()
    labels = library.empty(vertices, np.int32)
    exported = [library.export(each) for each in (*arrays, labels)]
    on = after(library, backend_for(library, backend, threads))
    return (_core.label_edges if len(arrays) == 1 else _core.label_csr)(on, *exported), labels


def _vertices_of(matrix: Matrix) -> int:
    rows, columns = shape_of(matrix)
    if rows != columns:
        raise InputError(
            f"a graph's matrix must be square, not {rows} x {columns}; give edges as two arrays"
        )
    return rows


def _of_columns(
    library: Library,
    on: _core.Backend,
    sources: Any,
    targets: Any,
    weights: Array | None,
    thresholds: list[float],
) -> _Found:
    firsts, seconds = id_column(library, sources, "sources"), id_column(library, targets, "targets")
    if weights is not None:
        weights = vector(library, weights, "weights")
        if (dtype := library.dtype(weights)).kind == "f" and dtype.itemsize < 8:
            thresholds = np.array(thresholds, dtype).tolist()  # As `weights >= 0.7` compares.
        weights = real_numbers(library, weights, "weights")
        if missing := int((weights != weights).sum()):
            rows = f"{missing} row{'' if missing == 1 else 's'}"
            message = f"dropped {rows} with a missing or NaN weight; their ids stay vertices"
            warnings.warn(message, ReadWarning, stacklevel=3)
        weights = library.export(weights)
    if isinstance(firsts, Texts) and isinstance(seconds, Texts):
        return _core.label_texts(on, firsts, seconds, weights, thresholds)
    if isinstance(firsts, Texts) or isinstance(seconds, Texts):
        raise TypeError("sources and targets must both be text, or both whole numbers")
    pairs = library.export(number_pairs(library, firsts, seconds))
    return _core.label_numbers(after(library, on), pairs, weights, thresholds)


def _of_files(
    paths: list[Path],
    backend: BackendName,
    threads: int,
    thresholds: list[float],
    options: ReadOptions,
) -> _Found:
    on = None if backend == "auto" else backend_for(HOST, backend, threads)
    with reading(paths, threads, options, depth=1) as settings:
        return _core.label_files(on, paths, settings, thresholds)


def _results(library: Library, found: _Found, thresholds: list[float]) -> list[Components]:
    ids = id_array(found[0])
    adopted_ids = library.adopt(ids)
    results = []
    for labels, threshold in zip_longest(found[1], thresholds):
        names = ids[labels == np.arange(len(labels), dtype=np.int32)]
        count = _core.number_components(labels)
        arrays = labels, np.bincount(labels, minlength=count), names
        labels, sizes, names = (library.adopt(each) for each in arrays)
        results.append(Components(adopted_ids, labels, sizes, names, threshold))
    return results


def _paths_in(graph: Any) -> list[Path] | None:
    paths = list(graph) if isinstance(graph, list | tuple | Iterator) else [graph]
    return paths if paths and all(isinstance(each, str | os.PathLike) for each in paths) else None


@overload
def connected_components(
    graph: Any,
    targets: Array | None = None,
    *,
    thresholds: Iterable[float],
    weights: Array | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
    **options: Unpack[ReadOptions],
) -> list[Components]: ...
@overload
def connected_components(
    graph: Any,
    targets: Array,
    *,
    threshold: float | None = None,
    weights: Array | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
) -> Components: ...
@overload
def connected_components(
    graph: Path | Sequence[Path] | Iterator[Path],
    *,
    directed: bool = False,
    threshold: float | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
    **options: Unpack[ReadOptions],
) -> Components: ...
@overload
def connected_components(
    graph: Matrix, *, directed: bool = False, backend: BackendName = "auto", threads: int = 0
) -> tuple[int, Array]: ...
def connected_components(
    graph: Any,
    targets: Array | None = None,
    *,
    threshold: float | None = None,
    thresholds: Iterable[float] | None = None,
    weights: Array | None = None,
    directed: bool = False,
    backend: BackendName = "auto",
    threads: int = 0,
    **options: Unpack[ReadOptions],
) -> tuple[int, Array] | Components | list[Components]:
    """Finds connected components, direction ignored whatever `directed` says.

    - Of a square matrix: `(count, labels)`, equal to SciPy's.
    - Of two columns of ids, whole numbers or text, with any `weights`: `Components`.
    - Of a file, or a list of them, read as by `read_edges` but streamed: `Components`.

    With `threshold`, only edges that weigh as much or more join their ends. `thresholds` gives a
    list, with the components at each, in one pass. `auto` runs where the arrays are, and for files
    where it is expected to end first.
    """
    given = thresholds if thresholds is not None else [] if threshold is None else [threshold]
    levels = [float(each) for each in given]
    if thresholds is not None and (threshold is not None or not levels):
        raise InputError("give threshold, or thresholds with one or more, and not both")
    if isinstance(targets, bool):
        targets = None  # SciPy has `directed` here.
    paths = _paths_in(graph) if targets is None else None
    if options and paths is None:
        raise TypeError(f"{min(options)!r} is no option for a matrix or for columns of ids")
    if weights is not None and targets is None:
        raise TypeError("weights go with two columns of ids; for a file, name the column as weight")
    if targets is None and paths is None:
        if levels:
            raise TypeError("a matrix takes no threshold; give its rows, columns and values")
        return _of_matrix(graph, backend, threads)
    if levels and weights is None and options.get("weight") is None:
        raise InputError("a threshold needs weights, or the weight column of a file")

    if not levels and (weights is not None or options.get("weight") is not None):
        raise InputError("weights have no use without a threshold")

    library = library_of(graph)
    if paths is not None:
        found = _of_files(paths, backend, threads, levels, options)
    else:
        found = _of_columns(
            library, backend_for(library, backend, threads), graph, targets, weights, levels
        )
    results = _results(library, found, levels)
    return results if thresholds is not None else results[0]
