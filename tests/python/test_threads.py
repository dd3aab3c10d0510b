"""The GIL is released, and calls from several threads do not disturb each other."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import skerry
from problems import assert_close, numbers, product, tidy_matrix
from scipy.sparse import csgraph

# A reader that held the GIL would wait for ever, so this is a process of its own.
READ_FROM_A_THREAD = """
import pathlib, sys, threading, skerry
pipe = pathlib.Path(sys.argv[1])
text = "%%MatrixMarket matrix coordinate real general\\n3 3 1\\n1 2 5\\n"
threading.Thread(target=pipe.write_text, args=[text]).start()
print(eval(sys.argv[2]))
"""


@pytest.mark.parametrize(
    ("call", "printed"),
    [
        ("skerry.connected_components(pipe, backend='cpu').count", "2"),
        ("skerry.read_edges(pipe).places.tolist()", "[[0, 1]]"),
        ("skerry.read_matrix(pipe).sum()", "5.0"),
    ],
)
def test_a_reader_lets_another_thread_feed_its_pipe(tmp_path, call, printed):
    os.mkfifo(tmp_path / "pipe")
    command = [sys.executable, "-c", READ_FROM_A_THREAD, tmp_path / "pipe", call]
    assert subprocess.check_output(command, text=True, timeout=120).strip() == printed


@pytest.fixture
def ticks():
    """Grows by another thread, which can run only while this one has let go of the GIL."""
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.wait(1e-4):
            ticks.append(None)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    thread = threading.Thread(target=tick)
    thread.start()
    yield ticks
    stop.set()
    thread.join()
    sys.setswitchinterval(interval)


COMPUTATIONS = {
    "label_csr": lambda matrix: skerry.connected_components(matrix, threads=1),
    "label_edges": lambda matrix: skerry.connected_components(matrix.tocoo(), threads=1),
    "Request.run_on_numbers": lambda matrix: skerry.connected_components(
        *matrix.nonzero(), threads=1
    ),
    "Request.run_on_texts": lambda _: skerry.connected_components(
        ["a"] * 9999, ["b"] * 9999, threads=1
    ),
    "histogram": lambda matrix: skerry.histogram(matrix.data, threads=1),
    "rle_encode": lambda matrix: skerry.rle_encode(matrix.data, threads=1),
    "rle_decode": lambda matrix: skerry.rle_decode(matrix.data, matrix.indices % 9 + 1, threads=1),
    "Chain.plan": lambda matrix: skerry.Chain([matrix], threads=1),
    "Chain.apply": lambda matrix: skerry.Chain([matrix], threads=1) @ matrix.diagonal(),
    "Chain.update_values": lambda matrix: skerry.Chain([matrix.T], threads=1).update_values(),
}


@pytest.mark.parametrize("name", COMPUTATIONS)
def test_other_threads_run_during_a_computation(rng, monkeypatch, ticks, name):
    """It watches the compiled function alone, since NumPy releases the GIL around it."""
    kind, _, attribute = name.rpartition(".")
    owner = getattr(skerry._core, kind) if kind else skerry._core
    compiled, interleaved = getattr(owner, attribute), []

    def watched(*arguments):
        before = len(ticks)
        result = compiled(*arguments)
        interleaved.append(len(ticks) > before)
        return result

    monkeypatch.setattr(owner, attribute, watched)
    matrix = tidy_matrix(rng, 20_000, 20_000)
    for _ in range(2000):
        COMPUTATIONS[name](matrix)
        if any(interleaved):
            break
    assert any(interleaved)


def test_threads_share_a_chain(place, rng):
    matrices = [tidy_matrix(rng, 3000, 2000), tidy_matrix(rng, 2000, 3000)]
    chain, vectors = place.chain_of_copies(matrices, threads=1), numbers(rng, (64, 2000))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda x: place.host(chain @ place.array(x)), vectors))
    assert_close(np.array(results), product(matrices, vectors.T).T)


def test_threads_share_a_back_end(place, rng):
    def label(matrix):
        return place.host(skerry.connected_components(matrix, backend=place.backend, threads=1)[1])

    matrices = [tidy_matrix(rng, 3000, 3000, per_row=1) for _ in range(16)]
    given = [place.matrix(each) for each in matrices]
    with ThreadPoolExecutor(4) as pool:
        for labels, matrix in zip(pool.map(label, given), matrices, strict=True):
            np.testing.assert_array_equal(labels, csgraph.connected_components(matrix)[1])
