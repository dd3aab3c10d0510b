"""A chain as a whole operator: its adjoint, its algebra, and the solvers that need them."""

import gc

import numpy as np
import pytest
import skerry
from problems import assert_close, numbers, positive_definite, tidy_matrix
from scipy import sparse
from scipy.sparse import linalg

SCALARS = [np.float32, np.float64, np.complex64, np.complex128]


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
@pytest.mark.parametrize("columns", [(), (1,), (5,)])
def test_transpose_and_adjoint(place, rng, dtype, columns):
    a, b = tidy_matrix(rng, 30, 20, dtype), tidy_matrix(rng, 10, 30, dtype)
    chain, whole = place.chain_of_copies([a, b]), b @ a
    y = numbers(rng, (10, *columns), dtype)
    assert chain.T.shape == chain.H.shape == (20, 10)
    assert_close(place.host(chain.T @ place.array(y)), whole.T @ y)
    for product in chain.H.matmat, chain.rmatvec, chain.rmatmat:
        assert_close(place.host(product(place.array(y))), whole.conj().T @ y)
    assert_close(place.host(chain.__rmatmul__(place.array(y.T.copy()))), y.T @ whole)


@pytest.mark.parametrize("columns", [(), (4,)])
def test_chains_combine_as_their_matrices_do(place, rng, columns):
    a, b = tidy_matrix(rng, 30, 20), tidy_matrix(rng, 20, 20)
    x = numbers(rng, (20, *columns))
    c, d = place.chain_of_copies([a]), place.chain_of_copies([b])
    n, normal = c.T @ c, (a.T @ a).toarray()
    for chain, matrix in [
        (2 * n**3, 2 * np.linalg.matrix_power(normal, 3)),
        (n - d / 4, normal - b / 4),
        (-(n + d).T @ d * np.float64(3), -3 * (normal + b).T @ b),
        (d + 0.5 * d**0, b + np.eye(20) / 2),
        (1j * d, 1j * b),
    ]:
        assert_close(place.host(chain @ place.array(x)), matrix @ x)


@pytest.mark.parametrize("own", SCALARS)
@pytest.mark.parametrize("given", [*SCALARS, np.int16, np.int64])
def test_precision_follows_numpys_rules(place, rng, own, given):
    a, x = tidy_matrix(rng, 20, 20, own), (100 * numbers(rng, 20)).astype(given)
    y = place.host(place.chain_of_copies([a]) @ place.array(x))
    assert y.dtype == np.result_type(own, given)
    assert_close(y, a.astype(y.dtype) @ x)


def test_scalars_and_other_chains_follow_them_too(host):
    narrow, wide = (host.chain([sparse.eye_array(2, dtype=each)]) for each in SCALARS[:2])
    assert (narrow @ [1.0, 2.0]).dtype == (2.5 * narrow).dtype == (narrow / 3).dtype == np.float32
    assert (np.float64(2) * narrow).dtype == (narrow + wide).dtype == (wide @ narrow).dtype == float
    assert (1j * narrow).dtype == np.complex64
    assert (narrow @ np.array([1 + 2**-40, 0]))[0] == 1 + 2**-40
    with pytest.raises(TypeError, match="cannot compute in"):
        wide @ np.ones(2, np.longdouble)


def test_what_is_made_from_a_chain_follows_its_values_and_patterns(place, rng):
    a, x = tidy_matrix(rng, 20, 20, np.float32), numbers(rng, 20)
    given = place.matrix(a)
    chain = place.chain([given])
    made = chain.T @ chain + chain
    for update in chain.update_values, made.update_values:
        assert_close(place.host(made @ place.array(x)), a.T @ (a @ x) + a @ x)
        a.data *= 2
        place.fill(place.parts(given)["values"], a.data)
        update()
    assert_close(place.host(made @ place.array(x)), a.T @ (a @ x) + a @ x)
    b = tidy_matrix(rng, 20, 20, np.float32)
    chain.update_values([place.matrix(b)])
    del chain, given
    gc.collect()
    assert_close(place.host(made @ place.array(x)), b.T @ (b @ x) + b @ x)
    with pytest.raises(skerry.InputError, match="made from others"):
        made.update_values([b])


def test_wrong_shapes_are_both_named(host, rng):
    chain = host.chain([tidy_matrix(rng, 2, 3)])
    for wrong, message in [
        (lambda: chain @ chain, r"\(2, 3\) cannot multiply one of \(2, 3\)"),
        (lambda: chain + chain.T, r"\(2, 3\) cannot be added to one of \(3, 2\)"),
        (lambda: chain.rmatvec(np.ones(3)), r"\(3, 2\) cannot multiply \(3,\)"),
        (lambda: np.ones(3) @ chain, r"\(3,\) cannot multiply a chain of shape \(2, 3\)"),
        (lambda: chain**2, "2 x 3"),
        (lambda: (chain @ chain.T) ** -1, "-1"),
    ]:
        with pytest.raises(skerry.InputError, match=message):
            wrong()


def test_a_long_line_of_sums_follows_a_new_pattern(host):
    one = host.chain([sparse.eye_array(2, format="csr")])
    total = sum([one] * 2000, one)
    one.update_values([sparse.csr_array([[0.0, 1.0], [2.0, 0.0]])])
    assert (total @ np.ones(2)).tolist() == [2001, 4002]


def singular_values(module, operator, **options):
    return module.svds(operator, 3, return_singular_vectors=False, **options)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_scipys_solvers_give_what_they_give_on_the_matrix(host, rng, dtype):
    a = sparse.vstack([tidy_matrix(rng, 60, 40, dtype), 3 * sparse.eye_array(40)], "csr")
    tall, b, x = host.chain([a]), numbers(rng, 100, dtype), numbers(rng, 40, dtype)
    normal, matrix = tall.H @ tall, a.conj().T @ a
    for solve in linalg.cg, linalg.gmres:
        assert np.allclose(solve(normal, x, rtol=1e-11)[0], solve(matrix, x, rtol=1e-11)[0])
    for solve in linalg.lsqr, linalg.lsmr:
        assert np.allclose(*(solve(each, b, atol=1e-12, btol=1e-12)[0] for each in (tall, a)))
    values = np.linalg.svd(a.toarray(), compute_uv=False)[2::-1]
    assert np.allclose(np.sort(linalg.eigsh(normal, 3)[0]), values**2)
    for solver in "arpack", "propack":
        assert np.allclose(np.sort(singular_values(linalg, tall, solver=solver)), values)


def test_cupys_solvers_give_what_they_give_on_the_matrix(device, rng):
    if not hasattr(device, "cupy"):
        pytest.skip("these solvers are CuPy's")
    solvers = pytest.importorskip("cupyx.scipy.sparse.linalg")
    a, _ = positive_definite(rng, 80)
    tall, b, x = device.chain_of_copies([a]), numbers(rng, 160), numbers(rng, 80)
    normal, dense = tall.T @ tall, a.toarray()
    for solve in solvers.cg, solvers.gmres:
        found = solve(normal, device.array(x), rtol=1e-11)[0]
        assert np.allclose(found.get(), np.linalg.solve(dense.T @ dense, x))
    found = solvers.lsmr(tall, device.array(b), atol=1e-12, btol=1e-12)[0]
    assert np.allclose(found.get(), np.linalg.lstsq(dense, b)[0])
    values = np.linalg.svd(dense, compute_uv=False)[2::-1]
    assert np.allclose(np.sort(solvers.eigsh(normal, 3)[0].get()), values**2)
    assert np.allclose(np.sort(singular_values(solvers, tall).get()), values)
