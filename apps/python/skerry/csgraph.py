"""What `scipy.sparse.csgraph` has for connected components, with its signature and defaults."""

from collections.abc import Sequence
from typing import Literal, overload

import numpy as np

from . import _core
from ._arrays import Array, library_of, pairs_of
from ._backends import BackendName, after, backend_for
from ._errors import InputError
from ._matrices import (
    Matrix,
    compressed,
    dense_on_host,
    is_sparse,
    narrowed,
    safe_to_convert,
    shape_of,
)

__all__ = ["connected_components"]


def _vertices_of(matrix: Matrix) -> int:
    rows, columns = shape_of(matrix)
    if rows != columns:
        raise InputError(
            f"a graph's matrix must be square, not {rows} x {columns}; give edges as two arrays"
        )
    return rows


def _as_sparse(matrix: Matrix) -> Matrix:
    if getattr(matrix, "format", None) == "bsr":
        matrix = safe_to_convert(matrix).tocsr(copy=True)
        matrix.eliminate_zeros()  # They pad the blocks.
    if is_sparse(matrix):
        return matrix
    from scipy.sparse.csgraph import csgraph_from_dense, csgraph_from_masked

    if np.ma.isMaskedArray(matrix):
        _vertices_of(matrix)
        return csgraph_from_masked(matrix)
    dense = dense_on_host(matrix)
    _vertices_of(dense)
    return csgraph_from_dense(dense)


@overload
def connected_components(
    csgraph: Matrix,
    directed: bool = True,
    connection: str = "weak",
    return_labels: Literal[True] = True,
    *,
    backend: BackendName = "auto",
    threads: int = 0,
) -> tuple[int, Array]: ...
@overload
def connected_components(
    csgraph: Matrix,
    directed: bool = True,
    connection: str = "weak",
    return_labels: bool = True,
    *,
    backend: BackendName = "auto",
    threads: int = 0,
) -> int | tuple[int, Array]: ...
def connected_components(
    csgraph: Matrix,
    directed: bool = True,
    connection: str = "weak",
    return_labels: bool = True,
    *,
    backend: BackendName = "auto",
    threads: int = 0,
) -> int | tuple[int, Array]:
    """Returns the number of components of a square matrix, and the label of each vertex.

    A stored zero of a sparse matrix is an edge, except in BSR. In a dense one, zeros, NaNs,
    infinities and masked entries are not. Weak components have SciPy's numbers. Strong ones are
    numbered so that every edge between two leads to the lower number, as SciPy's are.

    A CuPy or PyTorch matrix is solved on its GPU, and the labels are an array there.
    """
    if connection.lower() not in ("weak", "strong"):
        raise InputError(f"connection must be 'weak' or 'strong', not {connection!r}")
    strong = bool(directed) and connection.lower() == "strong"
    matrix = _as_sparse(csgraph)
    vertices = _vertices_of(matrix)
    if getattr(matrix, "format", None) == "coo":
        library = library_of(matrix.row)
        rows, columns = (narrowed(library, each, vertices) for each in (matrix.row, matrix.col))
        arrays: Sequence[Array] = [pairs_of(library, rows, columns, np.int32)]
        reverses = False
    else:
        stored = compressed(matrix)
        library, arrays, reverses = stored.library, stored.pattern(), stored.transposed
    labels = library.empty(vertices, np.int32)
    *graph, output = (library.export(each) for each in (*arrays, labels))
    on = after(library, backend_for(library, backend, threads))
    if len(graph) == 1:
        count = _core.label_edges(on, graph[0], output, strong)
    else:
        count = _core.label_csr(on, graph[0], graph[1], output, strong)
    if strong and reverses:
        labels = count - 1 - labels
    return (count, labels) if return_labels else count
