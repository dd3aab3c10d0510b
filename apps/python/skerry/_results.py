"""What `connected_components` gives for a graph whose vertices have ids."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, Library, library_of
from ._errors import InputError
from ._files import Edges, id_array
from ._ids import in_core, on_host


@dataclass(frozen=True, eq=False)
class Link:
    """The chain of edges that links two ids."""

    ids: NDArray[Any]
    """From the one to the other."""
    weights: NDArray[np.float64] | None
    """One for each edge, if the graph has weights."""


class BowTie(NamedTuple):
    """How many vertices are in the largest strong component, reach it, are reached, or neither."""

    core: int
    in_: int
    out: int
    other: int


@dataclass(frozen=True, eq=False)
class Components:
    """The components of a graph whose vertices have ids.

    `ids` has every vertex in id order, not in the order of any input. `labels` has the component of
    each, numbered from 0. `sizes` and `names` have each component's size and its smallest id.

    Where the ids are 0 to n - 1, it unpacks as SciPy's `count, labels`. It is also an Arrow
    stream of `vertex` and `component`, for `pyarrow.table`, `polars.DataFrame` and their like.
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
    edges: int = 0
    """How many were read, whatever they weigh."""
    merges: dict[Any, Any] = field(default_factory=dict)
    """The new name of each component of `previous` whose name has changed."""
    forest: Edges | None = None
    """With `forest=`, a spanning forest that prefers heavier edges, and then earlier ones."""
    shared_values: list[tuple[str, str, int]] = field(default_factory=list)
    """With `link_by`, the most shared values: the column, the value and its count of records."""
    bow_tie: BowTie | None = None
    """With `strong=True`."""
    _id_type: _core.ColumnType = field(default_factory=_core.ColumnType, repr=False)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def largest(self) -> Array:
        """The ids of the largest component, or of the first of those that tie."""
        return self.ids[self.labels == self.sizes.argmax()] if self.count > 0 else self.ids

    def why(self, first: int | str, second: int | str) -> Link | None:
        """The chain of edges in the forest that links two ids, or None if nothing does."""
        if (forest := self.forest) is None:
            raise InputError("why() needs forest=True")
        ends = [_place_of(forest.ids, each) for each in (first, second)]
        path = _core.path_in_forest(len(forest.ids), forest.places, ends[0], ends[1])
        if path is None:
            return None
        places, edges = path
        return Link(forest.ids[places], None if forest.weights is None else forest.weights[edges])

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        return _stream(self, "component")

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


def _stream(found: Components, component: str) -> object:
    labels = found.labels
    labels = np.asarray(labels if library_of(labels).device is None else labels.tolist(), np.int32)
    # Components are numbered in the order of their first vertices.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(labels), prepend=-1)).astype(np.int32)
    return in_core(on_host(found.ids, "ids")).stream_with(firsts[labels], found._id_type, component)


def as_labels(found: Components) -> object:
    """A stream with the header of a label file, which names the threshold."""
    return _stream(found, "component" + ("" if found.threshold is None else f"_{found.threshold}"))


def _place_of(ids: NDArray[Any], wanted: int | str) -> int:
    """An id may be given as a number or as its digits, whichever the graph has."""
    is_number = str(wanted).removeprefix("-").isdecimal()
    if len(ids) > 0 and ids.dtype == object:
        key = int(wanted) if is_number and isinstance(ids[0], int) else str(wanted)
        if len(places := np.flatnonzero(ids == np.array(key, object))) > 0:
            return int(places[0])
    elif is_number:
        place = bisect_left(range(len(ids)), int(wanted), key=lambda each: int(ids[each]))
        if place < len(ids) and int(ids[place]) == int(wanted):
            return place
    raise InputError(f"{wanted!r} is not a vertex of the graph")


def as_numbers(ids: list[str]) -> NDArray[Any] | None:
    """Python's own integers, if every id is the digits of one."""
    if all(each.removeprefix("-").isdecimal() and str(int(each)) == each for each in ids):
        return np.array([int(each) for each in ids], object)
    return None


def _forest_at(threshold: float | None, forest: Edges, at_most: bool) -> Edges:
    if threshold is None or forest.weights is None:
        return forest
    kept = forest.weights <= threshold if at_most else forest.weights >= threshold
    return Edges(forest.ids, forest.places[kept], forest.weights[kept])


def results(
    library: Library,
    found: "_core.Found",
    request: _core.Request,
    weighted: bool,
) -> list[Components]:
    ids = id_array(found["ids"])
    adopted_ids = library.adopt(ids)
    forest = Edges(ids, found["forest"].reshape(-1, 2), found["weights"] if weighted else None)
    each_threshold = []
    for labels, threshold, renamed, bow_tie in zip_longest(
        found["labels"], request.thresholds, found["renamings"], found["bow_ties"]
    ):
        names = ids[labels == np.arange(len(labels), dtype=np.int32)]
        count = _core.number_components(labels)
        arrays = labels, np.bincount(labels, minlength=count), names
        labels, sizes, names = (library.adopt(each) for each in arrays)
        merges = {} if renamed is None else dict(ids[renamed].reshape(-1, 2).tolist())
        kept = _forest_at(threshold, forest, request.at_most) if request.keep_forest else None
        each_threshold.append(
            Components(
                adopted_ids,
                labels,
                sizes,
                names,
                threshold,
                found["edges"],
                merges,
                kept,
                found["shared_values"],
                bow_tie and BowTie(*bow_tie),
                found["id_type"],
            )
        )
    return each_threshold
