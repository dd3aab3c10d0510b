"""Realistic CSR matrices from NumPy and SciPy alone.

At a `scale` of 1 each has 20M to 100M nonzeros, which grow about linearly with it. Every matrix is
a canonical float64 csr_array (sorted, no duplicates, int32 indices), and the same on every run.

Qhull needs minutes for millions of points, so the mesh is one periodic Delaunay mesh of some
20,000 random points, repeated in space. Its connectivity and element matrices are those of real
P1 tetrahedra. A random scaling D K D keeps values from repeating, and the matrix SPD.
"""

import itertools
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from scipy.spatial import Delaunay, cKDTree

I32 = np.int32
Array: TypeAlias = Any
Matrix: TypeAlias = Any


def _csr(data: Array, indices: Array, lengths: Array, cols: int) -> Matrix:
    indptr = np.concatenate([[0], np.cumsum(lengths)]).astype(I32)
    a = sp.csr_array((data, indices.astype(I32, copy=False), indptr), shape=(len(lengths), cols))
    a.sum_duplicates()
    return a


def _periodic_cell(m: int, rng: np.random.Generator) -> tuple[Array, Array, Array, Array]:
    """Couplings of m points on a 3-torus: row, column, the column's cell, sum of V g_a g_b^T."""
    p = rng.random((m, 3))
    q = (p * 1024).astype(np.int64)
    morton = sum(((q[:, d] >> b) & 1) << (3 * b + d) for b in range(10) for d in range(3))
    p = p[np.argsort(morton)]
    shifts = np.array(list(itertools.product((-1, 0, 1), repeat=3)))
    every = (p[None] + shifts[:, None]).reshape(-1, 3)
    near = np.flatnonzero((np.abs(every - 0.5) < 0.5 + 4 * m ** (-1 / 3)).all(1))
    tets = near[Delaunay(every[near]).simplices]
    tets = tets[(tets // m == 13).any(1)]
    edges = every[tets[:, 1:]] - every[tets[:, :1]]
    volume = np.abs(np.linalg.det(edges)) / 6
    g = np.linalg.inv(edges).transpose(0, 2, 1)
    g = np.concatenate([-g.sum(1, keepdims=True), g], 1)
    t, a = np.nonzero(tets // m == 13)
    key = ((tets[t, a] % m)[:, None] * (27 * m) + tets[t]).ravel()
    outer = (volume[t, None] * g[t, a])[:, None, :, None] * g[t][:, :, None, :]
    key, where = np.unique(key, return_inverse=True)
    summed = np.stack([np.bincount(where, c) for c in outer.reshape(-1, 9).T], 1).reshape(-1, 3, 3)
    row, col = np.divmod(key, 27 * m)
    return row, col % m, shifts[col // m], summed


def _mesh(nodes: float, elastic: bool) -> Matrix:
    rng = np.random.default_rng(1)
    side = max(1, int(np.ceil((nodes / 24_000) ** (1 / 3))))
    m = max(500, int(nodes / side**3))
    row, col, shift, gg = _periodic_cell(m, rng)
    k = np.trace(gg, axis1=1, axis2=2)
    if elastic:
        k = 1.5 * gg + gg.transpose(0, 2, 1) + k[:, None, None] * np.eye(3)  # lambda 1.5, mu 1
    n = m * side**3
    d = rng.uniform(0.8, 1.25, n)
    data: Array = []
    indices: Array = []
    lengths: Array = []
    for number, cell in enumerate(itertools.product(range(side), repeat=3)):
        other = shift + cell
        keep = ((other >= 0) & (other < side)).all(1)  # Nodes outside the box are clamped.
        j = other[keep] @ [side * side * m, side * m, m] + col[keep]
        s = d[number * m + row[keep]] * d[j]
        data.append(k[keep] * (s[:, None, None] if elastic else s))
        indices.append(j.astype(I32))
        lengths.append(np.bincount(row[keep], minlength=m))
    data, indices, lengths = map(np.concatenate, (data, indices, lengths))
    if not elastic:
        return _csr(data, indices, lengths, n)
    indptr = np.concatenate([[0], np.cumsum(lengths)]).astype(I32)
    a = sp.bsr_array((data, indices, indptr), shape=(3 * n, 3 * n)).tocsr()
    return _csr(a.data, a.indices, np.diff(a.indptr), 3 * n)


def tet_laplacian(scale: float) -> Matrix:
    """P1 Laplacian on unstructured tetrahedra, with nodes along a space-filling curve."""
    return _mesh(2_500_000 * scale, False)


def tet_laplacian_shuffled(scale: float) -> Matrix:
    """The same matrix with its nodes in random order."""
    a = tet_laplacian(scale)
    order = np.random.default_rng(2).permutation(a.shape[0])
    place = np.empty(len(order), I32)
    place[order] = np.arange(len(order))
    a = a[order]
    return _csr(a.data, place[a.indices], np.diff(a.indptr), a.shape[1])


def tet_elasticity(scale: float) -> Matrix:
    """Linear elasticity on such a mesh: dense 3 x 3 blocks, unknowns interleaved."""
    return _mesh(550_000 * scale, True)


def poisson7(scale: float) -> Matrix:
    """The 7-point Laplacian with constant coefficients: two distinct values."""
    w = max(3, round(200 * scale ** (1 / 3)))
    i = np.arange(w**3, dtype=I32)
    x, y, z = i % w, i // w % w, i // (w * w)
    keep = np.stack([z > 0, y > 0, x > 0, i >= 0, x < w - 1, y < w - 1, z < w - 1], 1)
    columns = i[:, None] + np.array([-w * w, -w, -1, 0, 1, w, w * w], I32)
    values = np.broadcast_to([-1.0, -1, -1, 6, -1, -1, -1], keep.shape)
    return _csr(values[keep], columns[keep], keep.sum(1), w**3)


def knn_graph(scale: float) -> Matrix:
    """Symmetrised 15 nearest neighbours of clustered 4-D points, stored cluster by cluster."""
    rng = np.random.default_rng(3)
    n, k = max(100, int(1_500_000 * scale)), 15
    cluster = np.sort(rng.choice(40, n, p=rng.dirichlet(np.ones(40))))
    p = rng.normal(size=(40, 4))[cluster] * 3 + rng.normal(size=(n, 4))
    far, who = cKDTree(p, balanced_tree=False).query(p, k + 1, workers=-1)
    weights = np.exp(-((far[:, 1:] / far[:, -1:]) ** 2))
    a = _csr(weights.ravel(), who[:, 1:].ravel(), np.full(n, k), n)
    a = (a + a.T).tocsr()
    return _csr(a.data, a.indices, np.diff(a.indptr), n)


def lp_staircase(scale: float) -> Matrix:
    """A multi-period LP, mostly +-1, with 12 dense budget rows and 8 dense linking columns."""
    rng = np.random.default_rng(4)
    m, n = max(200, int(2_000_000 * scale)), max(500, int(5_000_000 * scale))
    lengths = 2 + rng.geometric(1 / 9, m)
    period = max(50, n // 200)
    start = (np.arange(m) * 199 // m * period).astype(I32)
    columns = (np.repeat(start, lengths) + rng.integers(0, 2 * period, lengths.sum(), I32)) % (
        n - 8
    )
    values = rng.choice([1.0, -1.0], len(columns))
    real = np.flatnonzero(rng.random(len(columns), np.float32) < 0.3)
    values[real] *= np.round(rng.lognormal(0, 1.5, len(real)), 3) + 0.001
    body = _csr(values, columns, lengths, n)
    linked = rng.random((m, 8), np.float32) < [0.9, 0.5, 0.3, 0.2, 0.1, 0.1, 0.05, 0.05]
    j = np.nonzero(linked)[1] + (n - 8)
    body = body + _csr(-rng.lognormal(size=len(j)), j, linked.sum(1), n)
    dense = [np.flatnonzero(rng.random(n, np.float32) < f) for f in np.geomspace(0.8, 0.01, 12)]
    j = np.concatenate(dense)
    budget = _csr(rng.lognormal(size=len(j)), j, [len(each) for each in dense], n)
    a = sp.vstack([body, budget], format="csr")
    return _csr(a.data, a.indices, np.diff(a.indptr), n)


def term_document(scale: float) -> Matrix:
    """TF-IDF, documents by terms: Zipf terms in alphabetical (random) order, log-normal lengths."""
    rng = np.random.default_rng(5)
    docs, terms = max(100, int(350_000 * scale)), max(1000, int(1_000_000 * scale**0.6))
    lengths = np.clip(rng.lognormal(4.6, 0.9, docs), 3, 20_000).astype(np.int64)
    rank = np.exp(rng.random(lengths.sum(), np.float32) * np.float32(np.log(terms))).astype(I32)
    columns = rng.permutation(terms).astype(I32)[np.minimum(rank, terms) - 1]
    a = _csr(np.ones(len(columns)), columns, lengths, terms)
    a.data *= (1 + np.log((1 + docs) / (1 + np.bincount(a.indices, minlength=terms))))[a.indices]
    return a


def web_pattern(scale: float) -> Matrix:
    """Out-links in URL order, every value 1: site menus, nearby pages, popular pages, dead ends."""
    rng = np.random.default_rng(6)
    n = max(500, int(3_500_000 * scale))
    sizes = np.minimum(3 + 12 * rng.pareto(1.1, n // 3), n // 50).astype(np.int64)
    first = np.concatenate([[0], np.cumsum(sizes)])
    site = np.searchsorted(first, np.arange(n), side="right") - 1
    lengths = np.minimum(4 + 14 * rng.pareto(1.9, n), min(20_000, n // 4)).astype(np.int64)
    lengths[rng.random(n) < 0.12] = 0
    page = np.repeat(np.arange(n, dtype=I32), lengths)
    kind, u = rng.random((2, len(page)), np.float32)
    home, size = first[site].astype(I32)[page], sizes[site].astype(I32)[page]
    menu = np.exp(u * np.log(size, dtype=np.float32)).astype(I32) - 1
    nearby = (page - home + (u * 400).astype(I32) - 200) % size
    columns = np.minimum(home + np.where(kind < 0.4, menu, nearby), n - 1)
    away = np.flatnonzero(kind > 0.8)
    rank = (u[away].astype(float) ** 4 * n).astype(I32)
    columns[away] = rng.permutation(n).astype(I32)[rank]
    a = _csr(np.ones(len(columns)), columns, lengths, n)
    a.data[:] = 1
    return a


BUILDERS = (
    tet_laplacian,
    tet_laplacian_shuffled,
    tet_elasticity,
    poisson7,
    knn_graph,
    lp_staircase,
    term_document,
    web_pattern,
)
