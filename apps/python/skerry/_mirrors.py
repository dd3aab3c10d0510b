"""Notices a matrix that has changed while a copy of its transpose has not.

In BSR, DIA, LIL and DOK, `b.T` is such a copy, and so is `b.conj().T` in any format.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ._arrays import Array
from ._errors import InputError
from ._matrices import Matrix


@dataclass(frozen=True, eq=False)
class Operand:
    """A matrix on the host, in CSR, as it was at the last update."""

    shape: tuple[int, int]
    arrays: tuple[Array, Array, Array]
    # Whether it is applied as it is held, transposed, or both.
    transposed: frozenset[bool]
    # Whether SciPy makes its transpose a view.
    has_views: bool
    is_unchanged: Callable[[], bool]

    def fingerprint(self) -> int:
        """The same in any order of the values, and for their conjugates."""
        return int(np.abs(self.arrays[0]).astype(np.float64, copy=False).view(np.uint64).sum())

    def matrix(self) -> Matrix:
        from scipy.sparse import csr_array

        return csr_array(self.arrays, shape=self.shape, copy=True)


def _are_equal(first: Matrix, second: Matrix) -> bool:
    if first.shape != second.shape:
        return False
    difference = (first - second).data
    return bool((np.isnan(difference) | (difference == 0)).all())


def _are_mirror_images(a: Operand, b: Operand) -> bool:
    first, second = a.matrix(), b.matrix()
    # A CSC matrix is held as its transpose, so `b.conj().T` has the shape of `b` here.
    is_same = _are_equal(first, second)
    if is_same and a.transposed != b.transposed:
        return True
    # Where a transpose would be a view, two equal matrices are just that.
    if is_same and a.has_views and b.has_views:
        return False
    images = second.T, second.T.conj(), *(() if is_same else (second.conj(),))
    return any(_are_equal(first, image) for image in images)


def _alike(operands: Iterable[Operand], key: Callable[[Operand], Hashable]) -> list[list[Operand]]:
    groups = defaultdict(list)
    for each in operands:
        groups[key(each)].append(each)
    return [group for group in groups.values() if len(group) > 1]


def refuse_stale_transposes(operands: Iterable[Operand]) -> None:
    for same_sides in _alike(operands, lambda each: frozenset(each.shape)):
        for group in _alike(same_sides, Operand.fingerprint):
            unchanged = {each for each in group if each.is_unchanged()}
            if any(_are_mirror_images(*pair) for pair in product(unchanged, {*group} - unchanged)):
                raise InputError(
                    "a matrix has changed, and another that may be a copy of its transpose has "
                    "not; give update_values the matrices"
                )
