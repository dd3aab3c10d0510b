"""Components of matrices, beside SciPy's."""

import numpy as np
import pytest
import skerry
from problems import FAULTS, FORMATS, spoiled, tidy_matrix, untidy_matrix, with_wide_indices
from scipy import sparse
from scipy.sparse import csgraph


def graph(rng, vertices=60):
    """Directed, with loops, duplicates and many components."""
    ends = rng.integers(0, vertices, (2, vertices // 2), np.int32)
    ends = np.c_[ends, ends[:, :3], ends[[0, 0], :3]]
    return sparse.coo_array((np.ones(ends.shape[1]), tuple(ends)), (vertices, vertices))


def check(place, given, matrix):
    count, labels = skerry.connected_components(given, backend=place.backend)
    expected_count, expected = csgraph.connected_components(matrix, directed=False)
    assert type(count) is int and count == expected_count
    np.testing.assert_array_equal(place.host(labels), expected, strict=True)


@pytest.mark.parametrize("vertices", [1, 60, 50_000])
def test_count_and_labels_equal_scipys(place, rng, vertices):
    matrix = graph(rng, vertices).tocsr()
    check(place, place.matrix(matrix), matrix)
    check(place, place.transposed(place.matrix(matrix)), matrix)


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("form", FORMATS)
def test_every_scipy_format(host, rng, form, kind):
    matrix = getattr(sparse, f"{form}_{kind}")(graph(rng))
    check(host, matrix, matrix)


@pytest.mark.parametrize("form", FORMATS)
def test_stored_zeros_are_edges_where_scipy_says_so(host, rng, form):
    matrix = graph(rng).tocsr()
    matrix.data[::2] = 0
    matrix = matrix.asformat(form)
    # Before 1.18, SciPy took the zeros that pad a block for edges.
    check(host, matrix, matrix.toarray() if form == "bsr" else matrix)


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32])
def test_the_type_of_the_values_does_not_matter(host, rng, dtype):
    matrix = graph(rng).tocsr().astype(dtype)
    check(host, matrix, matrix)
    check(host, matrix.toarray(), matrix.toarray())


def test_dense_matrices_have_no_edge_at_zero_nan_or_infinity(host, rng):
    dense = graph(rng).toarray()
    dense[0, 1:4] = np.nan, np.inf, -2
    for given in dense, dense.T, dense.tolist():
        check(host, given, np.ascontiguousarray(given))


def test_unsorted_and_duplicate_entries(place, rng):
    matrix = untidy_matrix(rng, 500, 500, per_row=2)
    check(place, place.matrix(matrix), matrix)


def test_indices_of_64_bits(place, rng):
    matrix = graph(rng).tocsr()
    check(place, place.matrix(with_wide_indices(matrix)), matrix)


@pytest.mark.parametrize("vertices", [0, 5])
@pytest.mark.parametrize("form", ["csr", "coo"])
def test_no_edges(host, form, vertices):
    matrix = sparse.coo_array((vertices, vertices)).asformat(form)
    count, labels = skerry.connected_components(matrix, backend=host.backend)
    assert (count, labels.tolist()) == (vertices, list(range(vertices)))


def test_the_matrix_is_left_as_it_was(rng):
    matrix = untidy_matrix(rng, 50, 50)
    before = matrix.copy()
    skerry.connected_components(matrix, directed=False)
    assert matrix.indices.tolist() == before.indices.tolist()
    assert matrix.data.tolist() == before.data.tolist()


@pytest.mark.parametrize("fault", FAULTS)
def test_malformed_csr_is_refused(place, rng, fault):
    matrix = spoiled(place, tidy_matrix(rng, 40, 40), fault)
    with pytest.raises(skerry.InputError):
        skerry.connected_components(matrix, backend=place.backend)


@pytest.mark.parametrize("index", [np.int32(-1), np.int32(60), np.int64(2**32 + 1)])
def test_coordinates_outside_the_matrix_are_refused(host, rng, index):
    matrix = graph(rng)
    matrix.coords = tuple(each.astype(index.dtype) for each in matrix.coords)
    matrix.col[2] = index
    with pytest.raises(skerry.InputError):
        skerry.connected_components(matrix, backend=host.backend)


@pytest.mark.parametrize("part", ["indptr", "indices"])
def test_arrays_that_are_too_short_are_refused(host, rng, part):
    matrix = tidy_matrix(rng, 40, 40)
    setattr(matrix, part, getattr(matrix, part)[:-3])
    with pytest.raises(skerry.InputError):
        skerry.connected_components(matrix, backend=host.backend)


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        (sparse.csr_array((3, 4)), skerry.InputError, "square"),
        (np.zeros((10, 2), int), skerry.InputError, "two arrays"),
        (sparse.coo_array((2**31, 2**31)), skerry.InputError, "limit"),
        (sparse.coo_array(np.ones(3)), skerry.InputError, "two dimensions"),
        (np.zeros((2, 2, 2)), skerry.InputError, "two dimensions"),
        (None, TypeError, "must be sparse"),
        ({1: [2]}, TypeError, "must be sparse"),
    ],
)
def test_what_is_no_graph_is_refused(given, error, cause):
    with pytest.raises(error, match=cause):
        skerry.connected_components(given)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"connection": "strong"}, TypeError),
        ({"threshold": 0.5}, TypeError),
        ({"weights": [1.0]}, TypeError),
        ({"backend": "cuda"}, skerry.InputError),
        ({"threads": -1}, skerry.InputError),
        ({"threads": 1.5}, TypeError),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(options, error):
    with pytest.raises(error):
        skerry.connected_components(np.eye(2), **options)


def test_a_missing_back_end_is_an_error_and_not_a_fallback():
    if skerry.has_gpu():
        assert skerry.Chain([np.eye(2)], backend="gpu").backend == "gpu"
    else:
        with pytest.raises(skerry.BackendUnavailableError, match="no GPU"):
            skerry.connected_components(np.eye(2), backend="gpu")


def test_a_float32_weight_passes_the_threshold_that_it_prints_as():
    weights = np.float32([0.7, 0.9])
    found = skerry.connected_components([1, 2], [2, 3], weights=weights, threshold=0.7)
    assert (found.count, found.threshold) == (1, 0.7)


def test_directed_may_stand_where_scipy_has_it():
    assert skerry.connected_components(np.eye(3), False)[0] == 3
