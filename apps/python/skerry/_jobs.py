"""Runs the job of `ccomp` on files or on columns of ids."""

import operator
import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import HOST, Array, Library, library_of, real_numbers, vector
from ._backends import BackendName, after, backend_for, choice
from ._errors import InputError, ReadWarning
from ._files import Path, ReadOptions, reading
from ._ids import Texts, id_column, in_core, number_pairs, on_host, spelled
from ._results import Components, as_labels, as_numbers, results
from ._tables import Table, is_table, opener


class JobOptions(ReadOptions, total=False):
    """The flags of `ccomp`, by the same names."""

    nodes: Path | Table | Array
    previous: Path | Table
    strong: bool
    at_most: bool
    id: str | int
    link_by: str | Sequence[str | int]
    max_group: int
    vertices: int
    parameters: Path
    zero_based: bool
    forest: bool | Path
    labels: Path
    components: Path
    duplicates: Path
    annotate: Path
    sizes: Path
    plot: Path
    largest: Path
    merges: Path
    bridges: Path
    condensation: Path
    spreadsheet: bool
    exact_ids: bool
    force: bool
    algorithm: Literal["auto", "union-find", "hook-jump"]
    device: int
    gpu_memory: int
    verify: bool


_INPUTS = "nodes", "previous", "parameters"
_OUTPUTS = (
    "forest",
    "labels",
    "components",
    "duplicates",
    "annotate",
    "sizes",
    "plot",
    "largest",
    "merges",
    "bridges",
    "condensation",
)


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _scipy_labels(strong: bool, vertices: int, ends: NDArray[np.int32]) -> NDArray[np.int32]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(ends) // 2, bool), (ends[0::2], ends[1::2])), (vertices,) * 2)
    labels = connected_components(graph, strong, "strong")[1]
    return cast(NDArray[np.int32], np.unique(labels, return_index=True)[1][labels].astype(np.int32))


def _name_tables(graph: list[Any], given: dict[str, Any]) -> dict[str, Callable[[], object]]:
    """Puts a name in the place of each table, and returns what opens it."""
    tables = {}
    for i, each in enumerate(graph):
        if is_table(each):
            graph[i] = f"<table {i + 1}>" if len(graph) > 1 else "<table>"
            tables[graph[i]] = opener(each, graph[i])
    for keyword in "nodes", "previous":
        table: Any = given.get(keyword)
        if is_table(table):
            name = given[keyword] = f"<{keyword}>"
            is_result = isinstance(table, Components) and keyword == "previous"
            tables[name] = partial(as_labels, table) if is_result else opener(table, name)
    return tables


def _request(given: dict[str, Any]) -> _core.Request:
    """Takes the options of the job out of `given`, and leaves `nodes` if it is a column."""
    request = _core.Request()
    request.keep_forest = bool(given.get("forest"))
    if isinstance(given.get("forest"), bool | np.bool_):
        del given["forest"]
    for name in given.keys() & {*_INPUTS, *_OUTPUTS}:
        if is_path(given[name]):
            setattr(request, name, given.pop(name))
        elif name != "nodes":
            raise TypeError(f"{name} must be a path, not {type(given[name]).__name__}")
    for name in given.keys() & {"vertices", "device", "gpu_memory", "max_group"}:
        if (
            not 0
            <= (number := operator.index(given.pop(name)))
            < 2 ** (63 if name in ("gpu_memory", "max_group") else 31)
        ):
            raise InputError(f"{name} is out of range: {number}")
        setattr(request, name, number)
    for name in "zero_based", "force", "at_most", "strong":
        setattr(request, name, bool(given.pop(name, False)))
    if "id" in given:
        request.id = str(given.pop("id"))
    link_by = given.pop("link_by", [])
    columns = str(link_by).split(",") if isinstance(link_by, str | int) else link_by
    request.link_by = [*map(str, columns)]
    guard, exact = given.pop("spreadsheet", False), given.pop("exact_ids", False)
    if guard and exact:
        raise InputError("give spreadsheet=True or exact_ids=True, not both")
    request.formulas = _core.Formulas["guard" if guard else "exact" if exact else "refuse"]
    request.algorithm = choice(_core.Algorithm, given.pop("algorithm", "auto").replace("-", "_"))
    if given.pop("verify", False):
        request.set_oracle(partial(_scipy_labels, request.strong))
    return request


def _weights(library: Library, weights: Array, thresholds: list[float], at_most: bool) -> Array:
    weights = vector(library, weights, "weights")
    dtype = library.dtype(weights)
    weights = real_numbers(library, weights, "weights")
    if dtype.kind == "f" and dtype.itemsize < 8:
        # A narrow 0.7 passes a threshold of 0.7, as it does in `weights >= 0.7`.
        for threshold in sorted(thresholds, reverse=not at_most):
            narrow = float(np.array(threshold, dtype))
            if narrow > threshold if at_most else narrow < threshold:
                weights[weights == narrow] = threshold
    if thresholds and (missing := int((weights != weights).sum())):
        rows = f"{missing} row{'' if missing == 1 else 's'}"
        message = f"dropped {rows} with a missing or NaN weight; their ids stay vertices"
        warnings.warn(message, ReadWarning, stacklevel=4)
    return weights


def _pairs(library: Library, sources: Any, targets: Any) -> Array | tuple[Texts, Texts]:
    """Pairs of 64-bit numbers, or else two columns of text or of digits."""
    firsts, seconds = id_column(library, sources, "sources"), id_column(library, targets, "targets")
    if type(firsts) is Texts and type(seconds) is Texts:
        return firsts, seconds
    if Texts in (type(firsts), type(seconds)):
        raise TypeError("sources and targets must both be text, or both whole numbers")
    is_wide = isinstance(firsts, Texts) or isinstance(seconds, Texts)
    if not is_wide and (pairs := number_pairs(library, firsts, seconds)) is not None:
        return pairs
    return _digits(firsts), _digits(seconds)


def _digits(column: Array | Texts) -> Texts:
    return column if isinstance(column, Texts) else spelled(column.tolist())


def run(
    graph: Any,
    targets: Array | None,
    weights: Array | None,
    thresholds: list[float],
    backend: BackendName,
    threads: int,
    options: JobOptions,
) -> list[Components]:
    """`graph` is a list of paths and tables, unless there are `targets`."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    tables = _name_tables(graph if targets is None else [], given)
    inputs = [given[name] for name in _INPUTS if is_path(given.get(name))]
    request = _request(given)
    request.thresholds = thresholds
    nodes = on_host(given.pop("nodes"), "nodes") if "nodes" in given else None
    if nodes is not None:
        request.set_nodes(in_core(nodes))
    library = HOST if targets is None else library_of(graph)
    if targets is not None and (unused := given.keys() - {"bipartite", "text_ids", "missing_ids"}):
        raise TypeError(f"{min(unused)!r} is no option for columns of ids")
    pairs = None if targets is None else _pairs(library, graph, targets)
    weights = None if weights is None else _weights(library, weights, thresholds, request.at_most)
    # The jobs that hold the edges number their ids on the host.
    holder = HOST if request.strong or request.bridges else library
    if holder is not library:
        pairs, weights = (
            None if each is None else library_of(each).on_host(each) for each in (pairs, weights)
        )
    exported = None if weights is None else holder.export(weights)
    is_text = isinstance(pairs, tuple) and type(pairs[0]) is Texts
    if is_text:
        given.setdefault("text_ids", True)

    paths = [*graph, *inputs] if targets is None else inputs
    with reading(paths, threads, cast(ReadOptions, given), depth=1, tables=tables) as settings:
        request.set_reading(settings)
        if backend != "auto" or targets is not None:
            request.set_backend(
                after(library, backend_for(library, backend, threads, request.device))
            )
        if pairs is None:
            found = request.run_on_files(graph)
        elif isinstance(pairs, tuple):
            found = request.run_on_texts(pairs[0], pairs[1], exported)
        else:
            found = request.run_on_numbers(holder.export(pairs), exported)
    ids = found["ids"]
    may_be_wide = pairs is not None and not given.get("text_ids") and type(nodes) is not Texts
    if may_be_wide and isinstance(ids, list) and (numbers := as_numbers(ids)) is not None:
        found["ids"], library = numbers, HOST
    weighted = weights is not None or "weight" in given
    return results(library, found, request, weighted)
