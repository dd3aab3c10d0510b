"""A chain's plan in the core, and the arrays that it reads."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import Array, DType, Library, library_of
from ._backends import after
from ._errors import InputError
from ._matrices import Compressed, Matrix, compressed, is_sparse
from ._mirrors import Operand, refuse_stale_transposes

SCALARS = [np.dtype(each) for each in (np.float32, np.float64, np.complex64, np.complex128)]
# The formats whose transposes share their arrays.
_VIEWED = "csr", "csc", "coo"


def _with_whole_sums(matrix: Matrix) -> Compressed:
    """A product adds up the repeats of a COO entry, where `tocsr` lets a narrow sum overflow."""
    stored = compressed(matrix)
    is_narrow = getattr(matrix, "format", None) == "coo" and matrix.dtype.kind in "biu"
    if not is_narrow or matrix.dtype.itemsize == 8 or len(stored.values) == matrix.nnz:
        return stored
    entries = matrix.data.astype(np.float64), (matrix.row, matrix.col)
    wide = compressed(type(matrix)(entries, shape=matrix.shape))
    return stored if (wide.values == stored.values).all() else wide


def _compress_each_once(matrices: list[Matrix]) -> list[Compressed]:
    """A matrix that comes twice, or in COO with its transpose, is converted once."""
    done: dict[object, Compressed] = {}
    results = []
    for matrix in matrices:
        key: object = id(matrix)
        if getattr(matrix, "format", None) == "coo" and matrix.ndim == 2:
            arrays = matrix.data, matrix.row, matrix.col
            place = library_of(matrix.data).location
            values, rows, columns = ((place(a), a.shape, a.dtype) for a in arrays)
            key = values, rows, columns, matrix.shape
            if mirror := done.get((values, columns, rows, matrix.shape[::-1])):
                done.setdefault(key, replace(mirror, transposed=not mirror.transposed))
        if key not in done:
            done[key] = _with_whole_sums(matrix)
        results.append(done[key])
    return results


class Factors:
    """The matrices of a chain as they are now."""

    def __init__(self, matrices: Iterable[Matrix] | Matrix) -> None:
        is_one = is_sparse(matrices) or hasattr(matrices, "shape")
        self.given = [matrices] if is_one else list(matrices)
        if not self.given:
            raise InputError("a chain needs a matrix")
        stages = _compress_each_once(self.given)
        self.library = stages[0].library
        if any(each.library is not self.library for each in stages):
            raise TypeError("the matrices must all be of one library, on one device")
        by_identity = {each.identity(): each for each in stages}
        places = {identity: place for place, identity in enumerate(by_identity)}
        self.distinct = list(by_identity.values())
        # For each stage, which of those it is and whether it is transposed.
        self.order = [(places[each.identity()], each.transposed) for each in stages]
        self.shapes = [(s.columns, s.rows) if s.transposed else (s.rows, s.columns) for s in stages]

    def scalar_type(self, wanted: DTypeLike | None) -> DType:
        found = np.result_type(*(self.library.dtype(each.values) for each in self.distinct))
        if wanted is None:
            wanted = np.float64 if found.kind in "biu" else np.promote_types(found, np.float32)
        dtype = np.dtype(wanted)
        if dtype not in SCALARS or not np.can_cast(found, dtype, "same_kind"):
            raise TypeError(f"matrices of {found} cannot be multiplied as {dtype}")
        return dtype


@dataclass(frozen=True)
class _Held:
    offsets: Array
    indices: Array
    values: Array
    # Otherwise they are the caller's, and must not be overwritten.
    owns_values: bool
    # Their owner may sort borrowed indices in place, which comparing them cannot show.
    borrowed_checksum: int | None

    def has_pattern_of(self, on: _core.Backend, matrix: Compressed) -> bool:
        pairs = (self.offsets, matrix.offsets), (self.indices, matrix.indices)
        return (
            len(self.values) == len(matrix.values)
            and all(
                old is new or (len(old) == len(new) and bool((old == new).all()))
                for old, new in pairs
            )
            and (
                self.borrowed_checksum is None
                or self.borrowed_checksum == _checksum(on, matrix.library, self.indices)
            )
        )

    def is_unchanged_in(self, on: _core.Backend, matrix: Compressed) -> bool:
        """Of a matrix on the host."""
        values = matrix.library.convert(matrix.values, self.values.dtype)
        return self.has_pattern_of(on, matrix) and np.array_equal(
            self.values, values, equal_nan=True
        )


def _checksum(on: _core.Backend, library: Library, indices: Array) -> int:
    exported = library.export(indices)
    return _core.order_checksum(after(library, on), exported)


class Plan:
    core: _core.Chain
    _factors: Factors
    _held: list[_Held]

    def __init__(
        self,
        on: _core.Backend,
        factors: Factors,
        dtype: DType,
        engine: _core.Engine,
        layout: _core.Layout,
    ) -> None:
        self._on = on
        self._dtype = dtype
        self._options = engine, layout
        self._updating = threading.Lock()
        self._make(factors, copy_values=False)

    def update(self, matrices: Iterable[Matrix] | None) -> None:
        """Keeps the plan if the patterns are the same, and the new values have a place to go."""
        with self._updating:
            self._update(matrices)

    def _update(self, matrices: Iterable[Matrix] | None) -> None:
        old = self._factors
        new = Factors(old.given if matrices is None else matrices)
        new.scalar_type(self._dtype)
        library = old.library
        if new.library is not library or new.shapes != old.shapes:
            raise InputError(
                f"the chain is of {library.name} matrices of the shapes {old.shapes}, "
                f"not of {new.library.name} matrices of {new.shapes}"
            )
        if matrices is None and new.order != old.order:
            raise InputError(
                "a matrix has new arrays, and its transpose in the chain has the old; "
                "give update_values the matrices"
            )
        if matrices is None:
            refuse_stale_transposes(self.operands(new))
        pairs = list(zip(self._held, new.distinct, strict=False))
        moved = [
            (held, each)
            for held, each in pairs
            if held.owns_values or library.location(held.values) != library.location(each.values)
        ]
        fits = new.order == old.order and all(
            held.has_pattern_of(self._on, each) for held, each in pairs
        )
        if not fits or not all(held.owns_values for held, _ in moved):
            return self._make(new, copy_values=True)
        for held, each in moved:
            held.values[:] = library.convert(each.values, self._dtype)
        after(library, self._on)
        self.core.update_values()
        self._factors = new

    def operands(self, new: Factors | None = None) -> list[Operand]:
        """The matrices on the host. `new` spares converting them again."""
        old = self._factors
        if old.library.device is not None:
            return []
        now = cache(lambda: new or Factors(old.given))

        def is_unchanged(i: int) -> bool:
            held = self._held[i]
            return now().order == old.order and held.is_unchanged_in(self._on, now().distinct[i])

        uses = list(zip(old.order, old.given, strict=True))
        return [
            Operand(
                (each.rows, each.columns),
                (held.values, held.indices, held.offsets),
                frozenset(transposed for place, transposed in old.order if place == i),
                all(getattr(m, "format", None) in _VIEWED for (place, _), m in uses if place == i),
                partial(is_unchanged, i),
            )
            for i, (each, held) in enumerate(zip(old.distinct, self._held, strict=True))
        ]

    def _make(self, factors: Factors, copy_values: bool) -> None:
        library = factors.library
        # SciPy rearranges all three arrays in place, in calls as innocent as `max`.
        on_host = library.device is None
        held, exported = [], []
        for each in factors.distinct:
            values = library.convert(each.values, self._dtype, copy_values or on_host)
            owns_values = values is not each.values
            # A copy of the values would not follow a sort of borrowed indices.
            offsets, indices = each.pattern(copy=owns_values)
            checksum = _checksum(self._on, library, indices) if indices is each.indices else None
            held.append(_Held(offsets, indices, values, owns_values, checksum))
            export = library.export
            exported.append(
                (each.rows, each.columns, export(offsets), export(indices), export(values))
            )
        self.core = _core.Chain.plan(
            after(library, self._on), exported, factors.order, *self._options
        )
        self._held = held
        self._factors = factors
