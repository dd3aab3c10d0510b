"""Graph and sparse analytics on GPUs and CPUs, for NumPy, SciPy, CuPy and PyTorch."""

from . import _core, csgraph
from ._backends import has_gpu, release_memory
from ._chain import Chain, Stage
from ._components import connected_components
from ._errors import BackendUnavailableError, Error, InputError, ReadWarning
from ._files import Edges, read_edges, read_matrix
from ._results import BowTie, Components, Link
from ._utilities import histogram, rle_decode, rle_encode

__version__: str = _core.version

__all__ = [
    "BackendUnavailableError",
    "BowTie",
    "Chain",
    "Components",
    "Edges",
    "Error",
    "InputError",
    "Link",
    "ReadWarning",
    "Stage",
    "connected_components",
    "csgraph",
    "has_gpu",
    "histogram",
    "read_edges",
    "read_matrix",
    "release_memory",
    "rle_decode",
    "rle_encode",
]
