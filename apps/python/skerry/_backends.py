"""Where a call runs."""

import enum
import operator
from typing import Literal, TypeAlias, TypeVar

from . import _core
from ._arrays import Library
from ._errors import BackendUnavailableError, InputError

BackendName: TypeAlias = Literal["auto", "cpu", "gpu"]
Choice = TypeVar("Choice", bound=enum.Enum)

_gpus: dict[tuple[int, bool], _core.Backend] = {}


def _gpu(device: int, on_default_stream: bool) -> _core.Backend:
    key = device, on_default_stream
    if key not in _gpus:
        _gpus.setdefault(key, _core.Backend.gpu(*key))
    return _gpus[key]


def backend_for(
    library: Library, name: BackendName, threads: int = 0, device: int = 0
) -> _core.Backend:
    """The back end for arrays of `library`; `auto` is where they are.

    Work for the default stream goes on it. Any other may be destroyed at any time, so work for one
    goes on a stream of Skerry's, between two events.
    """
    if name not in ("auto", "cpu", "gpu"):
        raise InputError(f"backend must be 'auto', 'cpu' or 'gpu', not {name!r}")
    if library.device is None:
        return _gpu(device, False) if name == "gpu" else _core.Backend.cpu(operator.index(threads))
    if name == "cpu":
        raise InputError("the arrays are on a GPU; move them to the host, or leave out backend")
    return _gpu(library.device, library.stream() == 0)


def after(library: Library, backend: _core.Backend) -> _core.Backend:
    """`backend`, whose next work will follow all that `library` has queued."""
    if (stream := library.stream()) is not None:
        backend.wait_for(stream)
    return backend


def choice(choices: type[Choice], name: str, keyword: str = "") -> Choice:
    if name not in choices.__members__:
        known = ", ".join(map(repr, choices.__members__))
        raise InputError(
            f"{keyword or choices.__name__.lower()} must be one of {known}, not {name!r}"
        )
    return choices[name]


def has_gpu() -> bool:
    """Whether `backend="gpu"` works here. It starts CUDA."""
    try:
        _gpu(0, False)
    except BackendUnavailableError:
        return False
    return True


def release_memory() -> None:
    """Gives back the GPU memory that Skerry has freed and keeps for its next call."""
    for backend in list(_gpus.values()):
        backend.release_memory()
