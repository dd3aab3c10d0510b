"""Connected components of matrices, columns of ids and files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Unpack, overload

import numpy as np

from . import _core
from ._arrays import Array, library_of, pairs_of
from ._backends import BackendName, after, backend_for
from ._errors import InputError
from ._files import Path
from ._jobs import JobOptions, is_path, run
from ._matrices import (
    Matrix,
    compressed,
    dense_on_host,
    is_sparse,
    narrowed,
    safe_to_convert,
    shape_of,
)
from ._results import Components
from ._tables import Table, is_table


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


def _inputs_in(graph: Any) -> list[Path | Table] | None:
    if hasattr(type(graph), "iloc") and graph.ndim == 2 and graph.index.equals(graph.columns):
        return None  # A pandas frame with the same labels both ways is an adjacency matrix.
    inputs = list(graph) if isinstance(graph, list | tuple | Iterator) else [graph]
    return inputs if inputs and all(is_path(each) or is_table(each) for each in inputs) else None


@overload
def connected_components(
    graph: Any,
    targets: Array | None = None,
    *,
    thresholds: Iterable[float],
    weights: Array | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
    **options: Unpack[JobOptions],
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
    **options: Unpack[JobOptions],
) -> Components: ...
@overload
def connected_components(
    graph: Path | Table | Sequence[Path | Table] | Iterator[Path | Table],
    *,
    directed: bool = False,
    threshold: float | None = None,
    backend: BackendName = "auto",
    threads: int = 0,
    **options: Unpack[JobOptions],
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
    **options: Unpack[JobOptions],
) -> tuple[int, Array] | Components | list[Components]:
    """Finds connected components, direction ignored whatever `directed` says.

    - Of a square matrix: `(count, labels)`, equal to SciPy's.
    - Of two columns of ids, whole numbers or text, with any `weights`: `Components`.
    - Of a file, a folder, an Arrow table or a list of them, read as by `ccomp`: `Components`.

    With `threshold`, only edges that weigh as much or more join their ends. `thresholds` gives a
    list, with the components at each, in one pass. `auto` runs where the arrays are, and for files
    where it is expected to end first. The other options are the flags of `ccomp`.
    """
    given = thresholds if thresholds is not None else [] if threshold is None else [threshold]
    levels = [float(each) for each in given]
    if thresholds is not None and (threshold is not None or not levels):
        raise InputError("give threshold, or thresholds with one or more, and not both")
    if isinstance(targets, bool):
        targets = None  # SciPy has `directed` here.
    paths = _inputs_in(graph) if targets is None else None
    if weights is not None and targets is None:
        raise TypeError("weights go with two columns of ids; for a file, name the column as weight")
    if targets is None and paths is None:
        if options:
            raise TypeError(f"{min(options)!r} is no option for a matrix")
        if levels:
            raise TypeError("a matrix takes no threshold; give its rows, columns and values")
        return _of_matrix(graph, backend, threads)
    weighted = weights is not None or options.get("weight") is not None
    if levels and not weighted:
        raise InputError("a threshold needs weights, or the weight column of a file")
    if weighted and not levels and not options.get("forest") and not options.get("components"):
        raise InputError("weights have no use without a threshold, forest=True or components=")
    found = run(
        graph if paths is None else paths, targets, weights, levels, backend, threads, options
    )
    return found if thresholds is not None else found[0]
