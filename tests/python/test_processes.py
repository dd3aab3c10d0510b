"""What a process may do around Skerry's threads."""

import os
import subprocess
import sys

CHAIN = """
import multiprocessing, os, threading
import numpy as np, scipy.sparse, skerry
chain = skerry.Chain([scipy.sparse.identity(400_000, format="csr") * 2], threads=3)
def total():
    return (chain @ np.ones(400_000)).sum()
total()
"""


def run(script):
    command = [sys.executable, "-c", CHAIN + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_a_forked_child_can_use_threads_that_its_parent_has_used():
    result = run(
        "with multiprocessing.get_context('fork').Pool(1) as pool: print(pool.apply(total))"
    )
    assert (result.returncode, result.stdout) == (0, "800000.0\n"), result.stderr


def test_the_process_ends_cleanly_while_a_daemon_thread_multiplies():
    result = run(
        "busy = threading.Event()\n"
        "def loop():\n"
        "    while total(): busy.set()\n"
        "threading.Thread(target=loop, daemon=True).start()\n"
        "busy.wait()"
    )
    assert (result.returncode, result.stderr) == (0, "")


# libgomp binds the thread that loads it, as it does in a program that imports PyTorch.
def test_threads_spread_out_beside_an_openmp_runtime_that_binds():
    script = """if True:
        import ctypes, os, time
        cores = os.sched_getaffinity(0)
        import numpy as np, skerry
        ctypes.CDLL("libgomp.so.1", ctypes.RTLD_GLOBAL)
        assert len(os.sched_getaffinity(0)) == 1
        before = set(os.listdir("/proc/self/task"))
        skerry.histogram(np.zeros(1 << 22), threads=2)
        (helper,) = set(os.listdir("/proc/self/task")) - before
        while os.sched_getaffinity(int(helper)) != cores:
            time.sleep(0.01)
    """
    bound = os.environ | {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"}
    subprocess.run([sys.executable, "-c", script], env=bound, check=True, timeout=120)
