import numpy as np
import pytest
from places import DEVICES, HOSTS, place_named


@pytest.fixture(params=[*HOSTS, *DEVICES])
def place(request):
    return place_named(request.param)


@pytest.fixture(params=HOSTS)
def host(request):
    """The places whose arrays are NumPy's."""
    return place_named(request.param)


@pytest.fixture(params=DEVICES)
def device(request):
    """The places whose arrays are on the GPU."""
    return place_named(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Works in an empty folder."""
    monkeypatch.chdir(tmp_path)
