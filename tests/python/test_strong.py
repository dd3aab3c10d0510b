"""Strong components, bridges and `skerry.csgraph`, beside SciPy."""

import inspect
from pathlib import Path

import numpy as np
import pytest
import skerry
from problems import FORMATS
from scipy import sparse
from scipy.sparse import csgraph


def directed(rng, vertices=60):
    ends = rng.integers(0, vertices, (2, vertices * 3 // 2), np.int32)
    return sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (vertices, vertices))


def smallest_members(labels):
    return np.unique(labels, return_index=True)[1][labels]


def check(place, given, matrix):
    options = {"backend": place.backend}
    count, labels = skerry.csgraph.connected_components(given, **options)
    expected_count, expected = csgraph.connected_components(matrix)
    assert count == expected_count
    np.testing.assert_array_equal(place.host(labels), expected, strict=True)
    count, labels = skerry.csgraph.connected_components(given, connection="strong", **options)
    expected_count, expected = csgraph.connected_components(matrix, connection="strong")
    labels = place.host(labels)
    assert (count, labels.dtype) == (expected_count, expected.dtype)
    assert np.array_equal(smallest_members(labels), smallest_members(expected))
    return labels


def test_the_signature_is_scipys():
    solve = skerry.csgraph.connected_components
    names = list(inspect.signature(solve).parameters)
    assert names[:4] == ["csgraph", "directed", "connection", "return_labels"]
    arc = [[0, 1], [0, 0]]
    assert (solve(arc, True, "Strong", False), solve(arc, False, "strong", False)) == (2, 1)
    for wrong in lambda: solve(arc, connection="firm"), lambda: solve([[0, 1]]):
        with pytest.raises(ValueError, match="firm|square"):
            wrong()


@pytest.mark.parametrize("vertices", [1, 60, 50_000])
def test_strong_components_are_numbered_so_that_edges_lead_down(place, rng, vertices):
    entries = directed(rng, vertices)
    matrix = entries.tocsr()
    labels = check(place, place.matrix(matrix), matrix)
    assert (labels[entries.row] >= labels[entries.col]).all()
    labels = check(place, place.transposed(place.matrix(matrix)), matrix.T)
    assert (labels[entries.row] <= labels[entries.col]).all()


@pytest.mark.parametrize("form", FORMATS)
def test_stored_zeros_are_edges_as_in_scipy(host, rng, form):
    matrix = directed(rng).tocsr()
    matrix.data[::2] = 0
    matrix = matrix.asformat(form)
    check(host, matrix, matrix.toarray() if form == "bsr" else matrix)


def test_dense_and_masked_matrices_are_read_as_in_scipy(host, rng):
    dense = directed(rng).toarray()
    dense[0, 1:4] = np.nan, np.inf, -2
    check(host, dense, dense)
    masked = np.ma.masked_array(np.zeros_like(dense), dense == 0)
    check(host, masked, masked)
    found = skerry.connected_components(dense, strong=True, backend=host.backend)
    assert found[0] == csgraph.connected_components(dense, connection="strong")[0]


def test_columns_of_ids_give_the_bow_tie_and_the_condensation(place, rng, folder):
    matrix = directed(rng, 30_000)
    ends = place.array(matrix.row), place.array(matrix.col)
    found = skerry.connected_components(
        *ends,
        strong=True,
        nodes=np.arange(30_000),
        condensation="dag.csv",
        verify=True,
        backend=place.backend,
    )
    names = smallest_members(csgraph.connected_components(matrix, connection="strong")[1])
    assert np.array_equal(place.host(found.names)[place.host(found.labels)], names)
    pairs = np.unique(np.c_[names[matrix.row], names[matrix.col]], axis=0)
    written = np.loadtxt("dag.csv", int, delimiter=",", skiprows=1)
    assert np.array_equal(written, pairs[pairs[:, 0] != pairs[:, 1]])
    sizes = np.bincount(names)
    core = sizes.max()
    before, after = (
        len(csgraph.breadth_first_order(each, sizes.argmax(), return_predecessors=False)) - core
        for each in (matrix.T, matrix)
    )
    assert found.bow_tie == (core, before, after, 30_000 - core - before - after)


def test_bridges_of_columns_with_weights(place, folder):
    ends = place.array([1, 2, 3, 4]), place.array([2, 3, 1, 3])
    weights = place.array([1, 1, 1, 0.5])
    found = skerry.connected_components(
        *ends, weights=weights, bridges="b.csv", backend=place.backend
    )
    assert found.bow_tie is None
    assert Path("b.csv").read_text().splitlines()[1:] == ["3,4,3,1,0.5"]


def test_a_refusal_names_the_keywords():
    with pytest.raises(skerry.InputError, match="strong=True cannot combine with forest="):
        skerry.connected_components([1], [2], strong=True, forest=True)
