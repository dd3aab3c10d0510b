"""What a chain holds of its matrices, and how it takes new values."""

import gc

import numpy as np
import pytest
import scipy.sparse
import skerry
from problems import assert_close, numbers, tidy_matrix, untidy_matrix

ROWS, COLUMNS = 60, 40
# Some plans read the values where they are, and others keep a copy.
each_plan = pytest.mark.parametrize("plan", [{"engine": "csr"}, {"layout": "tiles"}], ids=str)


@pytest.fixture
def matrix(rng):
    return tidy_matrix(rng, ROWS, COLUMNS)


def revalued(rng, matrix):
    other = matrix.copy()
    other.data = numbers(rng, matrix.nnz)
    return other


def and_back(place, matrix):
    return [matrix, place.transposed(matrix)]


def check(place, chain, first, second=None):
    x = np.cos(np.arange(COLUMNS))
    expected = (first if second is None else second).T @ (first @ x)
    assert_close(place.host(chain @ place.array(x)), expected)


@each_plan
def test_values_overwritten_in_place(place, rng, matrix, plan):
    given = place.matrix(matrix)
    chain = place.chain(and_back(place, given), **plan)
    for _ in range(2):
        matrix = revalued(rng, matrix)
        place.fill(place.parts(given)["values"], matrix.data)
        chain.update_values()
        check(place, chain, matrix)


@each_plan
def test_other_matrices_leave_the_earlier_ones_as_they_were(place, rng, matrix, plan):
    versions = [revalued(rng, matrix) for _ in range(4)]
    given = [place.matrix(each) for each in versions]
    chain = place.chain(and_back(place, given[0]), **plan)
    for version in 1, 2, 0, 3:
        chain.update_values(and_back(place, given[version]))
        check(place, chain, versions[version])
    for kept, original in zip(given, versions, strict=True):
        np.testing.assert_array_equal(place.host(place.parts(kept)["values"]), original.data)

    place.fill(place.parts(given[3])["values"], matrix.data)
    chain.update_values()
    check(place, chain, matrix)


def test_stages_that_shared_a_matrix_may_part_and_join_again(place, rng, matrix):
    other = revalued(rng, matrix)
    first, second = place.matrix(matrix), place.matrix(other)
    chain = place.chain(and_back(place, first))
    chain.update_values([first, place.transposed(second)])
    check(place, chain, matrix, other)
    chain.update_values([second, place.transposed(first)])
    check(place, chain, other, matrix)
    chain.update_values(and_back(place, second))
    check(place, chain, other)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_a_new_data_array_in_any_form_and_type(host, rng, matrix, form, dtype):
    given = matrix.astype(dtype).asformat(form)
    chain, x = host.chain([given], dtype=np.float64), numbers(rng, COLUMNS)
    for _ in range(2):
        given.data = numbers(rng, given.nnz, dtype)
        chain.update_values()
        assert_close(chain @ x, given @ x)


def test_another_pattern_is_planned_anew(place, rng, matrix):
    chain = place.chain(and_back(place, place.matrix(matrix)))
    shifted = matrix.copy()
    shifted.indices = (shifted.indices + 1) % COLUMNS
    for other in shifted, tidy_matrix(rng, ROWS, COLUMNS):
        chain.update_values(and_back(place, place.matrix(other)))
        check(place, chain, other)


def test_other_shapes_are_refused_and_change_nothing(place, matrix):
    chain = place.chain(and_back(place, place.matrix(matrix)))
    for others in and_back(place, place.matrix(matrix[:-1])), [place.matrix(matrix)]:
        with pytest.raises(skerry.InputError, match="shapes"):
            chain.update_values(others)
    with pytest.raises(TypeError, match="complex"):
        chain.update_values(and_back(place, place.matrix(matrix * 1j)))
    check(place, chain, matrix)


@each_plan
def test_it_keeps_its_matrices_alive(place, matrix, plan):
    chain = place.chain(and_back(place, place.matrix(matrix)), **plan)
    gc.collect(0)
    _in_any_freed_memory = [place.array(np.full(matrix.nnz, np.nan)) for _ in range(20)]
    check(place, chain, matrix)


@each_plan
@pytest.mark.parametrize("tidy", ["sort_indices", "sum_duplicates", "eliminate_zeros", "max"])
def test_scipy_may_rearrange_a_matrix_afterwards(host, rng, plan, tidy):
    matrix = untidy_matrix(rng, ROWS, COLUMNS)
    matrix.data[::5] = 0
    chain = host.chain(and_back(host, matrix), **plan)
    getattr(matrix, tidy)()
    check(host, chain, matrix)
    matrix.data *= 2
    chain.update_values(and_back(host, matrix))
    check(host, chain, matrix)


def test_matrices_whose_values_only_start_at_one_address_differ(host, rng, matrix):
    values = numbers(rng, 2 * matrix.nnz)
    first, second = matrix, matrix.T.T
    first.data, second.data = values[: matrix.nnz], values[::2]
    transposed = second.T
    transposed.data = second.data
    check(host, host.chain([first, transposed]), first, second.copy())


def test_views_of_the_same_coo_arrays_with_different_lengths_are_two_matrices():
    data, places = np.array([2.0, 3.0, 5.0]), np.arange(3, dtype=np.int32)
    whole, part = (
        scipy.sparse.coo_array((data[:n], (places[:n], places[:n])), shape=(3, 3)) for n in (3, 2)
    )
    assert (skerry.Chain([whole, part]) @ np.ones(3)).tolist() == [4, 9, 0]


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint8, np.int64])
def test_repeated_coo_entries_add_up_past_their_type(dtype):
    places = np.repeat([0, 1], [300, 2])
    matrix = scipy.sparse.coo_array((np.ones(302, dtype), (places, places)), shape=(2, 2))
    assert (skerry.Chain([matrix]) @ np.ones(2)).tolist() == [300, 2]


@pytest.mark.parametrize("scale", [1 + 2j, 1 + 0j, 1.0])
def test_a_conjugate_transpose_is_never_left_behind(rng, scale):
    b = tidy_matrix(rng, 12, 8) * scale
    chain = skerry.Chain([b.conj().T, b])
    b *= 10
    with pytest.raises(skerry.InputError, match="give update_values the matrices"):
        chain.update_values()


def test_matrices_that_start_out_equal_may_change_apart():
    left, right = (scipy.sparse.csr_array(np.eye(2)) for _ in range(2))
    chain = skerry.Chain([right, scipy.sparse.bsr_array([[0.0, 1.0], [1.0, 0.0]]) * 3, left]) / 3
    left.data *= 2
    chain.update_values()
    assert (chain @ np.ones(2)).tolist() == [2, 2]


@pytest.mark.parametrize("form", ["csr", "bsr"])
def test_a_transpose_in_another_chain_is_never_left_behind(rng, form):
    b = tidy_matrix(rng, 12, 8).asformat(form)
    first = skerry.Chain([b.T])
    chain = skerry.Chain([b]) @ first
    b.data = b.data * 10
    with pytest.raises(skerry.InputError, match="give update_values the matrices"):
        chain.update_values()
    first.update_values([b.T])
    chain.update_values()
    x = numbers(rng, 12)
    assert_close(chain @ x, b @ (b.T @ x))


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
def test_a_transpose_is_never_left_behind(rng, form):
    b = tidy_matrix(rng, 12, 8).asformat(form)
    chain = skerry.Chain([b.T, b])
    chain.update_values()
    b *= 10
    if form in ("csr", "csc", "coo"):
        chain.update_values()
    else:
        with pytest.raises(skerry.InputError, match="give update_values the matrices"):
            chain.update_values()
        chain.update_values([b.T, b])
    x = numbers(rng, 12)
    assert_close(chain @ x, b @ (b.T @ x))


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("layout", ["auto", "tiles", "offset_lists", "power_law"])
def test_a_borrowed_matrix_may_be_sorted_in_place(device, rng, matrix, layout, dtype):
    backwards = matrix.copy()
    for first, last in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        for items in backwards.indices, backwards.data:
            items[first:last] = items[first:last][::-1].copy()
    borrowed = device.matrix(backwards)
    chain = device.chain(and_back(device, borrowed), layout=layout, dtype=dtype)
    parts = device.parts(borrowed)
    device.fill(parts["indices"], matrix.indices)
    device.fill(parts["values"], matrix.data)
    x = numbers(rng, COLUMNS)
    expected = (matrix.T @ (matrix @ x)).astype(dtype)
    assert_close(device.host(chain @ device.array(x)), expected)
    chain.update_values()
    assert_close(device.host(chain @ device.array(x)), expected)
