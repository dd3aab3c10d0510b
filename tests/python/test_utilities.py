"""Histograms and run-length encoding, beside NumPy."""

import numpy as np
import pytest
import skerry


def check_histogram(place, values, **options):
    given = {k: place.array(v) if isinstance(v, np.ndarray) else v for k, v in options.items()}
    counts, edges = skerry.histogram(place.array(values), backend=place.backend, **given)
    expected_counts, expected_edges = np.histogram(values, **options)
    np.testing.assert_array_equal(place.host(counts), expected_counts, strict=True)
    np.testing.assert_array_equal(place.host(edges), expected_edges)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"bins": 1000},
        {"bins": np.int64(7), "range": (10, 45)},
        {"bins": [-5, 0, 0, 30.5, 99]},
        {"bins": np.array([-np.inf, 50, np.inf])},
    ],
    ids=str,
)
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
def test_histogram_equals_numpys(place, rng, dtype, options):
    check_histogram(place, rng.uniform(0, 100, 10_000).astype(dtype), **options)


@pytest.mark.parametrize("dtype", ["i1", "i2", "u2", "i4", "u4", "u8", ">f8"])
def test_histogram_of_other_types(host, rng, dtype):
    check_histogram(host, rng.uniform(0, 100, 1000).astype(dtype), bins=13)


@pytest.mark.parametrize("values", [[], [3.0], [[1.0, 2], [3, 9]]], ids=str)
def test_histogram_of_any_shape(place, values):
    check_histogram(place, np.array(values))


def test_weights_follow_their_values(place, rng):
    values, weights = rng.random((30, 20)), rng.integers(-8, 8, (30, 20)) / 4
    check_histogram(place, values, weights=weights)
    transposed = place.array(values.T).T
    sums, _ = skerry.histogram(transposed, weights=place.array(weights), backend=place.backend)
    np.testing.assert_array_equal(place.host(sums), np.histogram(values, weights=weights)[0])


def test_histogram_passes_over_nan(place):
    counts, edges = skerry.histogram(place.array([1, np.nan, 3, 3]), 2, backend=place.backend)
    assert (place.host(counts).tolist(), place.host(edges).tolist()) == ([1, 2], [1, 2, 3])


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"bins": 0}, skerry.InputError),
        ({"bins": -1}, skerry.InputError),
        ({"bins": 2**40}, skerry.InputError),
        ({"bins": 2.5}, skerry.InputError),
        ({"bins": "auto"}, TypeError),
        ({"bins": []}, skerry.InputError),
        ({"bins": [2, 1]}, skerry.InputError),
        ({"bins": [0, np.nan]}, skerry.InputError),
        ({"range": (2, 1)}, skerry.InputError),
        ({"range": (0, np.inf)}, skerry.InputError),
        ({"range": (0, 1, 2)}, skerry.InputError),
        ({"weights": [1]}, skerry.InputError),
        ({"weights": [1j, 1]}, TypeError),
        ({"values": [1j]}, TypeError),
        ({"values": ["a"]}, TypeError),
        ({"values": None}, TypeError),
    ],
)
def test_wrong_histograms_are_refused(host, arguments, error):
    with pytest.raises(error):
        skerry.histogram(**{"values": [1.0, 2.0]} | arguments, backend=host.backend)


def check_runs(place, values):
    starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]][: len(values)])
    symbols, lengths = skerry.rle_encode(place.array(values), backend=place.backend)
    np.testing.assert_array_equal(place.host(symbols), values[starts], strict=True)
    np.testing.assert_array_equal(place.host(lengths), np.diff(np.r_[starts, len(values)]))
    decoded = skerry.rle_decode(symbols, lengths, backend=place.backend)
    np.testing.assert_array_equal(place.host(decoded), values, strict=True)


@pytest.mark.parametrize("runs", [0, 1, 20_000])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.float32, np.int64])
def test_runs_are_found_and_written_out(place, rng, dtype, runs):
    check_runs(place, rng.integers(0, 4, runs).repeat(rng.integers(1, 9, runs)).astype(dtype))


@pytest.mark.parametrize("dtype", ["S2", "U1", "datetime64[s]", ">i4", "f2", "c8"])
def test_runs_of_any_plain_type(host, rng, dtype):
    check_runs(host, rng.integers(0, 3, 100).astype(dtype))


def test_runs_compare_bits(place):
    values = place.array([np.nan, np.nan, 0.0, -0.0])
    assert place.host(skerry.rle_encode(values, backend=place.backend)[1]).tolist() == [2, 1, 1]


def test_views_and_bytes(place):
    values = place.array([9.0, 1, 5, 1, 5, 2, 2])
    for view, expected in (values[1::2], [2, 1]), (values[3:], [1, 1, 2]):
        assert place.host(skerry.rle_encode(view, backend=place.backend)[1]).tolist() == expected
    assert skerry.rle_decode(*skerry.rle_encode(b"aab")).tobytes() == b"aab"


@pytest.mark.parametrize(
    "lengths", [[1, 0, 1], [2, -1, 1], [1, 1], [1] * 4, [2**63 - 1, 2**63 - 1, 7]], ids=str
)
def test_lengths_that_do_not_fit_are_refused(place, lengths):
    with pytest.raises(skerry.InputError):
        skerry.rle_decode(place.array([1, 2, 3]), place.array(lengths), backend=place.backend)


def test_more_than_memory_holds_is_an_error():
    with pytest.raises(MemoryError):
        skerry.rle_decode([1], [2**57])


def test_what_has_no_runs_is_refused():
    for values in np.array([1, None]), np.ones(2, complex), np.array(["abc"]):
        with pytest.raises(TypeError):
            skerry.rle_encode(values)
    with pytest.raises(skerry.InputError, match="one dimension"):
        skerry.rle_encode(np.ones((2, 2)))
    with pytest.raises(TypeError, match="whole numbers"):
        skerry.rle_decode([1], [1.5])


@pytest.mark.parametrize("base", [2**53 - 4, 2**62, -(2**63)])
def test_whole_edges_past_2_to_the_53_are_exact(place, rng, base):
    values, edges = base + rng.integers(0, 12, 500), base + np.array([1, 2, 2, 3, 4])
    weights = rng.integers(0, 9, 500).astype(float)
    for given in None, weights:
        placed = None if given is None else place.array(given)
        found = skerry.histogram(place.array(values), edges, weights=placed, backend=place.backend)
        expected = np.histogram(values, edges, weights=given)
        assert [place.host(each).tolist() for each in found] == [e.tolist() for e in expected]


@pytest.mark.parametrize("limits", [None, (-1.1, 2.3)])
@pytest.mark.parametrize("bins", [1, 7, 100])
def test_float16_is_binned_as_by_numpy(place, rng, bins, limits):
    values = rng.normal(size=5000).astype(np.float16)
    found = skerry.histogram(place.array(values), bins, limits, backend=place.backend)
    for actual, expected in zip(found, np.histogram(values, bins, limits), strict=True):
        np.testing.assert_array_equal(place.host(actual), expected, strict=True)
