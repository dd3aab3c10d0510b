"""The few things that Skerry asks of an array library, for NumPy, CuPy and PyTorch.

Neither of the last two is imported here: whoever has their arrays has done so.
"""

import sys
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._errors import InputError

# An array of any of the three, or what NumPy can make one of.
Array: TypeAlias = Any
DType: TypeAlias = np.dtype[Any]


class Library:
    """NumPy, and the base of those on a GPU."""

    name = "NumPy"
    # The number of the GPU that the arrays are on.
    device: int | None = None

    def adopt(self, items: Array) -> Array:
        """`items` as an array of this library, copied only if it is from another."""
        if type(items) is np.ndarray:
            return items
        if isinstance(items, np.ma.MaskedArray) and np.ma.is_masked(items):
            raise TypeError("an array has masked items; fill them or leave them out")
        if isinstance(items, bytes):
            return np.frombuffer(items, np.uint8)
        return np.asarray(items.detach() if hasattr(items, "detach") else items)

    def dtype(self, items: Array) -> DType:
        dtype: DType = items.dtype
        return dtype

    def convert(self, items: Array, dtype: DTypeLike, copy: bool = False) -> Array:
        """Contiguous items of a type: `items` itself where it is so, unless `copy`."""
        return items.astype(dtype, order="C", copy=copy or not items.flags.aligned)

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        return np.empty(shape, dtype)

    def count_at_most(self, rising: Array, items: Array) -> Array:
        """For each of `items`, how many of `rising` are no greater."""
        return np.searchsorted(rising, items, side="right")

    def is_ready(self, items: Array, shape: tuple[int, ...], dtype: DType) -> bool:
        """Whether the core can surely read and write `items` as it is."""
        return (
            type(items) is np.ndarray
            and items.shape == shape
            and items.dtype == dtype
            and items.flags.carray
        )

    def location(self, items: Array) -> tuple[object, ...]:
        """Equal for views of one shape and type that show the same items."""
        return items.ctypes.data, items.strides

    def on_host(self, items: Array) -> Array:
        return items

    def export(self, items: Array) -> object:
        """What the core takes, with no copy and no waiting."""
        return items

    def stream(self) -> int | None:
        """The CUDA stream on which this library now works."""
        return None


class _CuPy(Library):
    name = "CuPy"

    def __init__(self, device: int) -> None:
        self.device = device
        self._cupy = sys.modules["cupy"]
        self._scope = self._cupy.cuda.Device

    def adopt(self, items: Array) -> Array:
        if isinstance(items, self._cupy.ndarray) and items.device.id == self.device:
            return items
        with self._scope(self.device):
            return self._cupy.asarray(_from_host(items, self))

    def convert(self, items: Array, dtype: DTypeLike, copy: bool = False) -> Array:
        if not copy and items.dtype == dtype and items.flags.c_contiguous:
            return items
        with self._scope(self.device):
            return items.astype(dtype, order="C")

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        with self._scope(self.device):
            return self._cupy.empty(shape, dtype)

    def count_at_most(self, rising: Array, items: Array) -> Array:
        with self._scope(self.device):
            return self._cupy.searchsorted(rising, items, side="right")

    def is_ready(self, items: Array, shape: tuple[int, ...], dtype: DType) -> bool:
        return bool(
            type(items) is self._cupy.ndarray
            and items.shape == shape
            and items.dtype == dtype
            and items.flags.c_contiguous
            and items.data.device_id == self.device
        )

    def location(self, items: Array) -> tuple[object, ...]:
        return items.data.ptr, items.strides

    def on_host(self, items: Array) -> Array:
        return items.get()

    def export(self, items: Array) -> object:
        return items.__dlpack__(stream=-1)

    def stream(self) -> int | None:
        return int(self._cupy.cuda.get_current_stream(self.device).ptr)


class _Torch(Library):
    name = "PyTorch"

    def __init__(self, device: int) -> None:
        self.device = device
        self._torch = torch = sys.modules["torch"]
        self._place = torch.device("cuda", device)
        self._export = torch.utils.dlpack.to_dlpack
        # The public way builds a Stream, which takes as long as launching a kernel.
        self._stream_on = getattr(
            torch._C,
            "_cuda_getCurrentRawStream",
            lambda device: torch.cuda.current_stream(device).cuda_stream,
        )
        names = ["bool", "float16", "float32", "float64", "complex64", "complex128"]
        names += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
        self._numpy_types = {getattr(torch, n): np.dtype(n) for n in names if hasattr(torch, n)}
        self._torch_types = {value: key for key, value in self._numpy_types.items()}

    def adopt(self, items: Array) -> Array:
        if isinstance(items, self._torch.Tensor) and items.device == self._place:
            return items.detach() if items.requires_grad else items
        return self._torch.tensor(_from_host(items, self), device=self._place)

    def dtype(self, items: Array) -> DType:
        if items.dtype not in self._numpy_types:
            raise TypeError(f"{items.dtype} is not supported; convert it")
        return self._numpy_types[items.dtype]

    def convert(self, items: Array, dtype: DTypeLike, copy: bool = False) -> Array:
        wanted = self._torch_types[np.dtype(dtype)]
        # A conjugate or a negation may be only a flag on the tensor, which DLPack would lose.
        copy = copy or items.dtype != wanted or items.is_conj() or items.is_neg()
        if not copy and items.is_contiguous():
            return items
        return self.empty(tuple(items.shape), dtype).copy_(items)

    def empty(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        return self._torch.empty(
            shape, dtype=self._torch_types[np.dtype(dtype)], device=self._place
        )

    def count_at_most(self, rising: Array, items: Array) -> Array:
        return self._torch.searchsorted(rising, items, right=True)

    def is_ready(self, items: Array, shape: tuple[int, ...], dtype: DType) -> bool:
        return bool(
            type(items) is self._torch.Tensor
            and items.shape == shape
            and items.dtype is self._torch_types[dtype]
            and items.get_device() == self.device
            and items.is_contiguous()
            and not (items.requires_grad or items.is_conj() or items.is_neg())
        )

    def location(self, items: Array) -> tuple[object, ...]:
        return items.data_ptr(), items.stride(), items.is_conj(), items.is_neg()

    def on_host(self, items: Array) -> Array:
        return items.cpu().numpy()

    def export(self, items: Array) -> object:
        return self._export(items)

    def stream(self) -> int | None:
        return int(self._stream_on(self.device))


HOST = Library()
_cupy_on = cache(_CuPy)
_torch_on = cache(_Torch)


def library_of(items: Array) -> Library:
    """A tensor on the CPU counts as NumPy's."""
    if type(items) is np.ndarray:
        return HOST
    if (cupy := sys.modules.get("cupy")) and isinstance(items, cupy.ndarray):
        return _cupy_on(items.device.id)
    if (torch := sys.modules.get("torch")) and isinstance(items, torch.Tensor) and items.is_cuda:
        return _torch_on(items.get_device())
    return HOST


def _from_host(items: Array, wanted: Library) -> Array:
    if (other := library_of(items)) is not HOST:
        raise TypeError(
            f"an array of {other.name} on GPU {other.device} is among those of {wanted.name} on "
            f"GPU {wanted.device}"
        )
    return np.ascontiguousarray(HOST.adopt(items))


def plainly_typed(items: Array) -> Array:
    """The core's 64-bit integers come as `long long`, which PyTorch does not take unsigned."""
    return items.view(items.dtype.str)


def vector(library: Library, items: Array, name: str) -> Array:
    """`items` as an array of one dimension."""
    items = library.adopt(items)
    if items.ndim != 1:
        raise InputError(f"{name} must have one dimension, not the shape {tuple(items.shape)}")
    return items


def real_numbers(library: Library, items: Array, name: str) -> Array:
    """`items` as contiguous doubles."""
    items = library.adopt(items)
    if (dtype := library.dtype(items)).kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not {dtype}")
    return library.convert(items, np.float64)


def pairs_of(library: Library, firsts: Array, seconds: Array, dtype: DTypeLike) -> Array:
    """The two as the columns of one array."""
    if len(firsts) != len(seconds):
        raise InputError(f"there are {len(firsts)} sources for {len(seconds)} targets")
    pairs = library.empty((len(firsts), 2), dtype)
    pairs[:, 0] = firsts
    pairs[:, 1] = seconds
    return pairs
