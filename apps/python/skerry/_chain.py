"""Chained sparse products."""

import numbers
import operator
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import Array, DType, Library, library_of
from ._backends import BackendName, backend_for, choice
from ._derived import Derived
from ._errors import InputError
from ._matrices import Matrix, is_sparse
from ._plan import SCALARS, Factors, Plan

LayoutName: TypeAlias = Literal[
    "auto",
    "tiles",
    "offset_lists",
    "power_law",
    "read_once",
    "local_columns",
    "entry_stream",
    "row_dictionary",
]


class Stage(NamedTuple):
    """What was planned for one matrix. `bytes` is about what a product moves."""

    rows: int
    columns: int
    nonzeros: int
    layout: str
    bytes: int
    reason: str


class Chain:
    """The product of sparse matrices, planned once and applied many times.

    The first matrix applies first: `Chain([A, B]) @ x` is `B @ (A @ x)`. Write a transpose as
    `A.T`, so that `Chain([B.T, M, B])` can read `B` once. Matrices on a GPU are borrowed, and those
    on the host are copied. After changing the values of either, call `update_values`.

    It runs where the matrices are, or with `backend="gpu"` on copies of them. `engine` and `layout`
    overrule the planner. SciPy's and CuPy's solvers take it as their operator.

    `.T`, `.H`, and `@`, `+`, `-`, `*` and `**` make further chains, as they make matrices. Those
    share this one's matrices and plans, and follow its `update_values`.
    """

    # Makes NumPy leave `array @ chain` and `number * chain` to the chain.
    __array_ufunc__ = None

    shape: tuple[int, int]
    dtype: DType
    ndim = 2
    _plan: Plan | Derived

    def __init__(
        self,
        matrices: Iterable[Matrix],
        *,
        dtype: DTypeLike | None = None,
        backend: BackendName = "auto",
        threads: int = 0,
        engine: Literal["auto", "csr", "cusparse"] = "auto",
        layout: LayoutName = "auto",
    ) -> None:
        factors = Factors(matrices)
        self.shape = factors.shapes[-1][0], factors.shapes[0][1]
        self.dtype = factors.scalar_type(dtype)
        self._backend = backend_for(factors.library, backend, threads)
        options = choice(_core.Engine, engine), choice(_core.Layout, layout)
        self._plan = Plan(self._backend, factors, self.dtype, *options)

    @property
    def backend(self) -> str:
        """`"cpu"` or `"gpu"`."""
        return self._backend.name

    @property
    def stages(self) -> list[Stage]:
        return [Stage(*each) for each in self._plan.core.stages()]

    def __repr__(self) -> str:
        layouts = ", ".join(each.layout for each in self.stages)
        return f"<skerry.Chain {self.shape} of {self.dtype} on the {self.backend}: {layouts}>"

    def matvec(
        self,
        x: Array,
        out: Array | None = None,
        *,
        alpha: complex = 1,
        beta: complex = 0,
        diagonal: Array | None = None,
    ) -> Array:
        """Returns `alpha * (chain @ x + diagonal * x) + beta * out`, in `out` if it is given.

        `x` is a vector, or has one in each column, and may be `out`. The result is of its library.
        On a GPU the call does not wait: it is ordered on that library's current stream.
        """
        library = library_of(x)
        rows, columns = self.shape
        # A solver's call, which must cost little beside a product of microseconds.
        if diagonal is None and library.is_ready(x, (columns,), self.dtype):
            y = library.empty(rows, self.dtype) if out is None and beta == 0 else out
            if y is not out or library.is_ready(y, (rows,), self.dtype):
                export = library.export
                self._plan.core.apply(export(x), export(y), alpha, beta, None, library.stream())
                return y
        if is_sparse(x) or isinstance(x, Chain):
            raise TypeError(
                "a chain multiplies dense vectors; call .toarray() on a sparse vector, "
                "or put all the matrices in one Chain"
            )
        return self._any_product(library, x, out, alpha, beta, diagonal)

    matmat = matvec

    def rmatvec(self, y: Array, out: Array | None = None) -> Array:
        """Returns `chain.H @ y`."""
        return self.H.matvec(y, out)

    rmatmat = rmatvec

    def __matmul__(self, x: Array) -> Array:
        if not isinstance(x, Chain):
            return self.matvec(x)
        if self.shape[1] != x.shape[0]:
            raise InputError(f"a chain of shape {self.shape} cannot multiply one of {x.shape}")
        return self._with(x, _core.Chain.times, (self.shape[0], x.shape[1]))

    dot = __matmul__

    def __rmatmul__(self, y: Array) -> Array:
        shape: tuple[int, ...] = (
            np.shape(y) if isinstance(y, list | tuple) else getattr(y, "shape", ())
        )
        if is_sparse(y) or len(shape) not in (1, 2):
            return NotImplemented
        if shape[-1] != self.shape[0]:
            raise InputError(f"{tuple(shape)} cannot multiply a chain of shape {self.shape}")
        return self.T @ y if len(shape) == 1 else (self.T @ library_of(y).adopt(y).T).T

    @cached_property
    def T(self) -> "Chain":
        """The transpose, which is planned at its first use."""
        return self._derive(lambda core: core.transposed(False), shape=self.shape[::-1])

    @cached_property
    def H(self) -> "Chain":
        """The conjugate transpose, which is planned at its first use."""
        return self._derive(lambda core: core.transposed(True), shape=self.shape[::-1])

    def __add__(self, other: "Chain") -> "Chain":
        if is_sparse(other):
            raise TypeError("a chain is added to a chain; write Chain([matrix]) for the matrix")
        if not isinstance(other, Chain):
            return NotImplemented
        if self.shape != other.shape:
            raise InputError(
                f"a chain of shape {self.shape} cannot be added to one of {other.shape}"
            )
        return self._with(other, _core.Chain.plus, self.shape)

    def __sub__(self, other: "Chain") -> "Chain":
        return self + -other if isinstance(other, Chain) else NotImplemented

    def __mul__(self, scale: complex) -> "Chain":
        if isinstance(scale, np.ndarray | Chain):
            raise TypeError("* scales a chain by a plain number; write @ for a product")
        if not isinstance(scale, numbers.Complex):
            return NotImplemented
        wider = self._as(np.result_type(self.dtype, scale))
        return wider._derive(lambda core: core.scaled(complex(scale)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> "Chain":
        if not isinstance(divisor, numbers.Complex):
            return NotImplemented
        wider = self._as(np.result_type(self.dtype, divisor))
        return wider._derive(lambda core: core.scaled(1 / complex(divisor)))

    def __neg__(self) -> "Chain":
        return self * -1

    def __pow__(self, times: int) -> "Chain":
        count = operator.index(times)
        return self._derive(lambda core: core.power(count))

    def update_values(self, matrices: Iterable[Matrix] | None = None) -> None:
        """Takes the values that the matrices hold now, or those of others of the same shapes.

        It plans anew only if a pattern has changed, if the values no longer suit the plan, or when
        borrowed arrays are first replaced.
        """
        self._plan.update(matrices)

    def _derive(
        self,
        make: Callable[..., _core.Chain],
        *others: "Chain",
        shape: tuple[int, int] | None = None,
        dtype: DType | None = None,
    ) -> "Chain":
        result = object.__new__(Chain)
        result.shape = shape or self.shape
        result.dtype = self.dtype if dtype is None else dtype
        result._backend = self._backend
        result._plan = Derived(make, self._plan, *(each._plan for each in others))
        return result

    def _with(
        self, other: "Chain", make: Callable[..., _core.Chain], shape: tuple[int, int]
    ) -> "Chain":
        if self.backend != other.backend:
            raise InputError(
                f"one chain is on the {self.backend}, and the other on the {other.backend}"
            )
        dtype = np.promote_types(self.dtype, other.dtype)
        return self._as(dtype)._derive(make, other._as(dtype), shape=shape)

    @cached_property
    def _wider(self) -> dict[DType, "Chain"]:
        return {}

    def _as(self, dtype: DType) -> "Chain":
        if dtype == self.dtype:
            return self
        if dtype not in SCALARS:
            raise TypeError(f"a chain cannot compute in {dtype}; convert to float64 or complex128")
        if dtype not in self._wider:
            kind = dtype.kind == "c", np.finfo(dtype).dtype == np.float64
            self._wider[dtype] = self._derive(lambda core: core.promoted(*kind), dtype=dtype)
        return self._wider[dtype]

    def _result_type(self, library: Library, operands: list[Array], has_out: bool) -> DType:
        """By NumPy's rules. Lists ask for no precision, nor do integers that have an `out`."""
        dtype = self.dtype
        for each in operands:
            own = library.dtype(library.adopt(each))
            if own.kind not in "biufc":
                raise TypeError(f"a chain multiplies numbers, not {own}")
            if isinstance(each, list | tuple) or (has_out and own.kind in "iu"):
                own = np.dtype(np.complex64 if own.kind == "c" else np.float32)
            dtype = np.promote_types(dtype, own)
        return dtype

    def _any_product(
        self,
        library: Library,
        x: Array,
        out: Array | None,
        alpha: complex,
        beta: complex,
        diagonal: Array | None,
    ) -> Array:
        dtype = self._result_type(
            library, [x] if diagonal is None else [x, diagonal], out is not None
        )
        core = self._as(dtype)._plan.core
        x = library.convert(library.adopt(x), dtype)
        if diagonal is not None:
            diagonal = library.convert(library.adopt(diagonal), dtype)
            if diagonal.shape != self.shape[:1]:
                raise InputError(
                    f"diagonal must have the shape {self.shape[:1]}, not {tuple(diagonal.shape)}"
                )
            diagonal = library.export(diagonal)
        if x.ndim not in (1, 2) or x.shape[0] != self.shape[1]:
            raise InputError(f"a chain of shape {self.shape} cannot multiply {tuple(x.shape)}")
        shape = self.shape[0], *x.shape[1:]
        if out is None:
            if beta != 0:
                raise InputError("beta needs out")
            out = y = library.empty(shape, dtype)
        else:
            y = _checked_output(library, out, shape, dtype)
        result = library.convert(y, dtype)
        export = library.export
        core.apply(export(x), export(result), alpha, beta, diagonal, library.stream())
        if result is not y:
            y[:] = result
        return out


def _checked_output(library: Library, out: Array, shape: tuple[int, ...], dtype: DType) -> Array:
    is_array = library.device is not None or isinstance(out, np.ndarray) or hasattr(out, "detach")
    if library_of(out) is not library or not is_array:
        raise TypeError(f"out must be an array of {library.name}, in the same place as x")
    y = library.adopt(out)
    if library.dtype(y) != dtype:
        raise TypeError(f"out must be of {dtype}, not {library.dtype(y)}")
    if y.shape != shape:
        raise InputError(f"out must have the shape {shape}, not {tuple(y.shape)}")
    if library.device is None and not y.flags.writeable:
        raise InputError("out is read-only")
    return y
