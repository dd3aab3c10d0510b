"""Chained products, beside SciPy's."""

import numpy as np
import pytest
import scipy.io
import skerry
from problems import (
    FAULTS,
    FORMATS,
    SAMPLES,
    assert_close,
    numbers,
    positive_definite,
    product,
    spoiled,
    tidy_matrix,
    untidy_matrix,
    with_wide_indices,
)
from scipy import sparse
from scipy.sparse import linalg

SIZE = 40


@pytest.fixture
def square(rng):
    return tidy_matrix(rng, SIZE, SIZE)


def check(place, chain, matrices, x):
    assert_close(place.host(chain @ place.array(x)), product(matrices, x))


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_the_first_matrix_applies_first(place, rng, dtype):
    matrices = [tidy_matrix(rng, 300, 200, dtype), tidy_matrix(rng, 100, 300, dtype)]
    chain = place.chain_of_copies(matrices)
    assert (chain.shape, chain.dtype) == ((100, 200), dtype)
    assert chain.backend == ("cpu" if place.backend == "cpu" else "gpu")
    assert [each[:3] for each in chain.stages] == [(*each.shape, each.nnz) for each in matrices]
    check(place, chain, matrices, numbers(rng, 200, dtype))


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("form", FORMATS)
def test_every_scipy_format(host, rng, square, form, kind):
    matrix = getattr(sparse, f"{form}_{kind}")(square)
    chain = host.chain([matrix, matrix.T, square.toarray()])
    check(host, chain, [square, square.T, square], numbers(rng, SIZE))


@pytest.mark.parametrize("layout", skerry._core.Layout.__members__)
def test_unsorted_and_duplicate_entries(place, rng, layout):
    matrix = untidy_matrix(rng, 90, 30)
    given = place.matrix(matrix)
    chain = place.chain([given, place.transposed(given)], layout=layout)
    check(place, chain, [matrix, matrix.T], numbers(rng, 30))


def test_indices_of_64_bits(place, rng, square):
    check(place, place.chain_of_copies([with_wide_indices(square)]), [square], numbers(rng, SIZE))


def test_a_transpose_is_not_conjugated(place, rng):
    matrix = tidy_matrix(rng, 20, 30, np.complex128)
    chain = place.chain([place.transposed(place.matrix(matrix))])
    check(place, chain, [matrix.T], numbers(rng, 20, np.complex128))


def test_b_m_bt_reads_b_once(place, rng):
    b = sparse.csr_array(scipy.io.mmread(SAMPLES / "D_T.mtx"))
    m = sparse.diags_array(rng.uniform(1, 2, b.shape[1]), format="csr")
    given = place.matrix(b)
    chain = place.chain([place.transposed(given), place.matrix(m), given], layout="read_once")
    assert [each.bytes > 0 for each in chain.stages] == [True, False, False]
    check(place, chain, [b.T, m, b], numbers(rng, b.shape[0]))


@pytest.mark.parametrize("shape", [(0, 0), (0, 4), (4, 0), (4, 3)])
def test_no_entries(host, shape):
    chain = host.chain([sparse.csr_array(shape)])
    assert (chain @ np.ones(shape[1])).tolist() == [0] * shape[0]


def test_whole_numbers_are_multiplied_as_doubles(host):
    chain = host.chain([sparse.csr_array([[100, 100]], dtype=np.int8), np.array([[True]])])
    assert_close(chain @ [2, 1], np.array([300.0]))


def test_matrices_of_two_types_take_the_wider(host, rng, square):
    matrices = [square.astype(np.float32), tidy_matrix(rng, 5, SIZE, np.complex128)]
    check(host, host.chain(matrices), matrices, numbers(rng, SIZE))


def test_out_is_overwritten_and_returned(place, rng, square):
    x, out = numbers(rng, SIZE), place.array(np.full(SIZE, np.nan))
    assert place.chain_of_copies([square]).matvec(place.array(x), out=out) is out
    assert_close(place.host(out), square @ x)


def test_alpha_beta_and_diagonal(place, rng, square):
    x, y, diagonal = numbers(rng, (3, SIZE))
    chain, out = place.chain_of_copies([square]), place.array(y)
    chain.matvec(place.array(x), out, alpha=2, beta=-3, diagonal=place.array(diagonal))
    assert_close(place.host(out), 2 * (square @ x + diagonal * x) - 3 * y)
    assert_close(place.host(chain.matvec(place.array(x), alpha=np.float32(2))), 2 * (square @ x))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        pytest.param(np.s_[:40], np.s_[:40], id="in place"),
        pytest.param(np.s_[1:41], np.s_[43:83], id="odd starts"),
        pytest.param(np.s_[:40], np.s_[1:41], id="out overlaps the end"),
        pytest.param(np.s_[5:45], np.s_[:40], id="out overlaps the start"),
        pytest.param(np.s_[:80:2], np.s_[1:81:2], id="interleaved"),
        pytest.param(np.s_[:40], np.s_[:80:2], id="strided over x"),
    ],
)
@pytest.mark.parametrize("stages", [1, 2])
def test_views_of_one_array(place, rng, square, stages, source, target):
    expected = numbers(rng, 100)
    items = place.array(expected)
    place.chain_of_copies([square] * stages).matvec(items[source], items[target], beta=0.5)
    expected[target] = product([square] * stages, expected[source]) + 0.5 * expected[target]
    assert_close(place.host(items), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", ["auto", "tiles", "read_once"])
def test_vectors_need_only_the_alignment_of_one_item(place, rng, layout, dtype):
    b = sparse.csr_array(scipy.io.mmread(SAMPLES / "D_T.mtx")).astype(dtype)
    given = place.matrix(b)
    chain = place.chain([place.transposed(given), given], layout=layout)
    x = numbers(rng, b.shape[0] + 1, dtype)
    out = place.array(x)
    chain.matvec(place.array(x)[1:], out[1:])
    assert_close(place.host(out)[1:], b @ (b.T @ x[1:]))


@pytest.mark.parametrize("shape", [(SIZE,), (SIZE, 2)])
def test_the_diagonal_may_be_part_of_out(host, rng, square, shape):
    x, out = numbers(rng, shape), numbers(rng, shape)
    diagonal = out.reshape(-1)[:SIZE]
    expected = square @ x + (diagonal * x.T).T
    assert_close(host.chain([square]).matvec(x, out, diagonal=diagonal), expected)


def test_vectors_in_any_form_that_numpy_has(host, rng, square):
    x = numbers(rng, SIZE)
    frozen = np.frombuffer(x.tobytes())
    unaligned = np.frombuffer(bytearray(b"." + x.tobytes()), offset=1)
    chain = host.chain([square])
    for given in x.tolist(), frozen, unaligned, x.astype(">f8"), x[::-1].copy()[::-1]:
        assert_close(chain @ given, square @ x)
    assert_close(chain @ np.broadcast_to(2.0, SIZE), square @ np.full(SIZE, 2.0))
    assert_close(chain.matvec(x, unaligned), square @ x)


@pytest.mark.parametrize("columns", [1, 3])
def test_a_vector_in_each_column(place, rng, square, columns):
    x = numbers(rng, (SIZE, columns))
    chain, given = place.chain_of_copies([square]), place.array(x)
    check(place, chain, [square], x)
    chain.matvec(given, given)
    assert_close(place.host(given), square @ x)


def test_real_and_complex_mix(place, rng, square):
    check(place, place.chain_of_copies([square]), [square], numbers(rng, SIZE, np.complex128))
    rotated = square * 1j
    check(place, place.chain_of_copies([rotated]), [rotated], numbers(rng, SIZE))


@pytest.mark.parametrize("solver", [linalg.cg, linalg.minres, linalg.gmres, linalg.bicgstab])
def test_scipys_solvers_take_it(host, rng, solver):
    matrices, expected = positive_definite(rng, 80), numbers(rng, 80)
    x, status = solver(host.chain(matrices), product(matrices, expected), rtol=1e-12)
    assert status == 0
    np.testing.assert_allclose(x, expected, atol=1e-8)


def test_scipy_finds_its_eigenvalues_and_preconditions_with_it(host, rng):
    matrices = positive_definite(rng, 80)
    dense = product(matrices, np.eye(80))
    found = linalg.eigsh(host.chain(matrices), 3, v0=np.ones(80), return_eigenvectors=False)
    np.testing.assert_allclose(np.sort(found), np.linalg.eigvalsh(dense)[-3:])
    x, _ = linalg.cg(dense, dense[0], M=host.chain([np.linalg.inv(dense)]), maxiter=1)
    np.testing.assert_allclose(x, np.eye(80)[0], atol=1e-10)


@pytest.mark.parametrize("fault", FAULTS)
def test_malformed_csr_is_refused(place, square, fault):
    matrix = spoiled(place, square, fault)
    with pytest.raises(skerry.InputError):
        place.chain([matrix])


@pytest.mark.parametrize("part", ["indptr", "indices", "data"])
def test_arrays_that_are_too_short_are_refused(host, square, part):
    setattr(square, part, getattr(square, part)[:-3])
    with pytest.raises(skerry.InputError):
        host.chain([square])


@pytest.mark.parametrize("form", ["csr", "coo", "bsr"])
def test_a_wide_index_does_not_wrap_around(square, form):
    matrix = square.asformat(form)
    if form == "coo":
        matrix.coords = tuple(each + np.int64(2**32) for each in matrix.coords)
    else:
        matrix.indices = matrix.indices + np.int64(2**32)
    with pytest.raises(ValueError):
        skerry.Chain([matrix])


def test_matrices_that_would_crash_scipys_conversion_are_refused(square):
    lil, dia = square.tolil(), square.todia()
    lil.data[0] = [1.0] * 100_000
    dia.offsets = dia.offsets[:3]
    bsr = sparse.bsr_array((2, 2))
    bsr.indptr[1] = 10**8
    for matrix in lil, dia, bsr:
        for use in skerry.Chain, skerry.connected_components:
            with pytest.raises(ValueError):
                use(matrix)


@pytest.mark.parametrize(
    ("matrices", "options", "error"),
    [
        ([], {}, skerry.InputError),
        ([np.ones((2, 3)), np.ones((2, 3))], {}, skerry.InputError),
        ([np.ones(3)], {}, skerry.InputError),
        (["a.mtx"], {}, TypeError),
        ([None], {}, TypeError),
        ([np.eye(2) * 1j], {"dtype": float}, TypeError),
        ([np.eye(2)], {"dtype": int}, TypeError),
        ([np.eye(2, dtype=np.longdouble)], {}, TypeError),
        ([np.eye(2)], {"layout": "fast"}, skerry.InputError),
        ([np.eye(2)], {"engine": "cusparse"}, skerry.BackendUnavailableError),
    ],
)
def test_what_is_no_chain_is_refused(matrices, options, error):
    with pytest.raises(error):
        skerry.Chain(matrices, **options)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"x": np.ones(SIZE + 1)}, skerry.InputError),
        ({"x": np.ones((1, SIZE))}, skerry.InputError),
        ({"x": np.ones((SIZE, 1, 1))}, skerry.InputError),
        ({"x": np.ones(())}, skerry.InputError),
        ({"out": np.ones(SIZE - 1)}, skerry.InputError),
        ({"out": np.ones((SIZE, 1))}, skerry.InputError),
        ({"out": np.ones(SIZE, np.float32)}, TypeError),
        ({"out": np.ones(SIZE, np.int64)}, TypeError),
        ({"x": np.ones(SIZE, complex), "out": np.ones(SIZE)}, TypeError),
        ({"diagonal": np.ones(3)}, skerry.InputError),
        ({"diagonal": np.ones(SIZE, complex), "out": np.ones(SIZE)}, TypeError),
        ({"alpha": 1j}, TypeError),
        ({"beta": 1}, skerry.InputError),
    ],
)
def test_operands_that_do_not_fit_are_refused(place, square, arguments, error):
    given = {
        name: place.array(value) if isinstance(value, np.ndarray) else value
        for name, value in ({"x": np.ones(SIZE)} | arguments).items()
    }
    chain = place.chain_of_copies([square])
    with pytest.raises(error):
        chain.matvec(**given)


def test_an_out_that_cannot_be_written_is_refused(square):
    chain, x = skerry.Chain([square]), np.ones(SIZE)
    with pytest.raises(skerry.InputError, match="read-only"):
        chain.matvec(x, np.frombuffer(x.tobytes()))
    with pytest.raises(TypeError, match="out must be an array"):
        chain.matvec(x, x.tolist())


def test_a_diagonal_needs_a_square_chain(host):
    with pytest.raises(skerry.InputError):
        host.chain([np.ones((3, 2))]).matvec(np.ones(2), diagonal=np.ones(3))


def test_a_transpose_that_kept_the_old_arrays_is_refused():
    a = sparse.csr_array([[2.0, 1.0], [0.0, 3.0]])
    chain = skerry.Chain([a, a.T])
    a.data = a.data * 10
    with pytest.raises(skerry.InputError, match="give update_values the matrices"):
        chain.update_values()
    chain.update_values([a, a.T])
    assert (chain @ [1, 1]).tolist() == [600, 1200]


def test_a_coo_matrix_and_its_transpose_are_read_once():
    b = sparse.coo_array(skerry.read_matrix(SAMPLES / "D_T.mtx"))
    chain = skerry.Chain((each for each in (b.T, b)), layout="read_once")
    x = np.arange(b.shape[0], dtype=float)
    np.testing.assert_allclose(chain.dot(x), b @ (b.T @ x))
    assert chain.stages[0].layout.startswith("read-once")
