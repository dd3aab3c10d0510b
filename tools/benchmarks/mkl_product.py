"""Intel MKL's optimised CSR product on one thread, from the `mkl` package if it is installed."""

import ctypes
import importlib.metadata
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

NOT_TRANSPOSED = 10
GENERAL = 20
SEQUENTIAL = 1
EXPECTED_PRODUCTS = 10_000


class Description(ctypes.Structure):
    _fields_ = [(name, ctypes.c_int) for name in ("type", "mode", "diagonal")]


@cache
def library() -> ctypes.CDLL | None:
    try:
        files = importlib.metadata.files("mkl") or []
    except importlib.metadata.PackageNotFoundError:
        return None
    mkl = ctypes.CDLL(str(next(each.locate() for each in files if "libmkl_rt" in each.name)))
    mkl.MKL_Set_Threading_Layer(SEQUENTIAL)
    return mkl


def planned(mkl: ctypes.CDLL, matrix: Any, x: Any) -> Callable[[], Any]:
    """The product, as a function. The matrix must outlive it."""

    def at(items: Any) -> ctypes.c_void_p:
        return ctypes.c_void_p(items.ctypes.data)

    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"MKL failed with the status {status}")

    handle, kind = ctypes.c_void_p(), Description(GENERAL)
    arrays = matrix.indptr, matrix.indptr[1:], matrix.indices, matrix.data
    check(mkl.mkl_sparse_d_create_csr(ctypes.byref(handle), 0, *matrix.shape, *map(at, arrays)))
    check(mkl.mkl_sparse_set_mv_hint(handle, NOT_TRANSPOSED, kind, EXPECTED_PRODUCTS))
    check(mkl.mkl_sparse_optimize(handle))
    one, zero = ctypes.c_double(1), ctypes.c_double(0)

    def product() -> Any:
        y = np.empty(matrix.shape[0])
        check(mkl.mkl_sparse_d_mv(NOT_TRANSPOSED, one, handle, kind, at(x), zero, at(y)))
        return y

    return product
