"""The installed SciPy's own tests of `connected_components`, with Skerry's in its place."""

import pytest
import skerry
from scipy.sparse import csgraph
from scipy.sparse.csgraph.tests.test_connected_components import *  # noqa: F403


@pytest.fixture(autouse=True)
def skerrys_function(monkeypatch):
    calls = []

    def solve(*arguments, **options):
        calls.append(arguments)
        return skerry.csgraph.connected_components(*arguments, **options)

    monkeypatch.setattr(csgraph, "connected_components", solve)
    yield
    assert calls
