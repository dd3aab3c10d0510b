"""SciPy's `.npz` files, as matrices and as graphs."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import skerry
from problems import tidy_matrix
from scipy import sparse
from scipy.sparse import csgraph

pytestmark = pytest.mark.usefixtures("reads_zip")


@pytest.fixture
def reads_zip(folder):
    np.savez("probe.npz", np.eye(2))
    try:
        skerry.read_matrix("probe.npz")
    except skerry.InputError as error:
        if "without libarchive" not in str(error):
            raise
        pytest.skip("this build has no libarchive")


def saved(matrix, **changes):
    sparse.save_npz("a.npz", matrix)
    if changes:
        arrays = dict(np.load("a.npz")) | changes
        np.savez("a.npz", **{name: each for name, each in arrays.items() if each is not None})
    return "a.npz"


@pytest.mark.parametrize("dtype", [bool, np.int8, np.float32, np.float64, np.complex64])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia"])
def test_every_format_and_type(rng, form, dtype):
    matrix = (100 * tidy_matrix(rng, 12, 18, dtype if dtype is np.complex64 else float)).astype(
        dtype
    )
    stored = matrix.tobsr((2, 3)) if form == "bsr" else matrix.asformat(form)
    assert np.array_equal(skerry.read_matrix(saved(stored)).toarray(), matrix.toarray())
    fortran = saved(stored, data=np.asfortranarray(stored.data))
    assert np.array_equal(skerry.read_matrix(fortran).toarray(), matrix.toarray())


def test_members_may_come_in_any_order_and_coordinates_together():
    np.savez("a.npz", coords=[[0, 1, 1], [2, 0, 0]], data=[1, 2, 3], shape=[2, 3], format="coo")
    assert skerry.read_matrix("a.npz").toarray().tolist() == [[0, 0, 1], [5, 0, 0]]
    assert skerry.read_matrix(saved(sparse.csr_array((3, 2)))).shape == (3, 2)


def test_a_graph_has_scipys_vertices_and_weights(rng):
    matrix = tidy_matrix(rng, 40_000, 40_000, np.float32, per_row=1)
    found = skerry.connected_components(saved(matrix))
    count, labels = csgraph.connected_components(matrix, directed=False)
    assert (found.count, list(found.ids)) == (count, list(range(40_000)))
    assert len(set(zip(found.labels, labels, strict=True))) == count
    pair = saved(sparse.csr_array(np.float32([[0, 0.7, 0], [0, 0, 0.6], [0, 0, 0]])))
    assert skerry.connected_components(pair, weight="weight", threshold=0.7).count == 2
    assert skerry.connected_components(saved(sparse.csr_array([[1, 0, 1], [0, 0, 0]]))).count == 3


def test_the_commands_take_it_from_a_pipe_and_keep_stored_zeros():
    content = Path(saved(sparse.csr_array(([2.0, 0.0], [1, 0], [0, 1, 2])))).read_bytes()
    subprocess.run(["spmv-chain", "-", "ones", "-o", "y.npy"], input=content, check=True)
    assert np.load("y.npy").tolist() == [2, 0]
    subprocess.run(["skerry-data", "convert", "a.npz", "a.mtx"], check=True)
    assert skerry.read_matrix("a.mtx").nnz == 2
    largest = subprocess.run(
        ["ccomp", "a.npz", "--largest", "b.txt"], capture_output=True, text=True
    )
    assert (largest.returncode, "skerry-data convert" in largest.stderr) == (1, True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": None}, "no array named format"),
        ({"format": "lil"}, "its format is 'lil'"),
        ({"indptr": None}, "no array named indptr"),
        ({"data": None}, "no array named data"),
        ({"shape": None}, "no array named shape"),
        ({"shape": [4]}, "2 dimensions, not 1"),
        ({"shape": [2, 2**31]}, "2 x 2147483648"),
        ({"indptr": [0, 2, 1]}, "indptr must be 3 numbers that rise"),
        ({"indices": [0, 2]}, r"at \(1, 2\), outside the matrix of 2 x 2"),
        ({"indices": [0.0, 1.0]}, "indices must be whole numbers"),
        ({"data": [1.0]}, "indices and values do not fit"),
        ({"data": np.ones(2, np.float16)}, "'<f2', is not read"),
    ],
)
def test_what_is_not_a_whole_matrix_is_refused_with_the_cause(changes, cause):
    name = saved(sparse.eye_array(2, format="csr"), **changes)
    for read in skerry.read_matrix, skerry.connected_components:
        with pytest.raises(skerry.InputError, match=f"a.npz: .*{cause}"):
            read(name)


def test_a_cut_or_damaged_file_is_refused(rng):
    whole = Path(saved(tidy_matrix(rng, 300, 300))).read_bytes()
    middle = len(whole) * 3 // 4
    for content in whole[:middle], whole[:middle] + b"damage" + whole[middle + 6 :]:
        Path("a.npz").write_bytes(content)
        with pytest.raises(skerry.InputError, match="cut short or corrupt"):
            skerry.read_matrix("a.npz")


def test_arrays_that_were_saved_one_by_one_are_named_as_such():
    np.savez("a.npz", data=[1.0, 2.0], indices=[0, 1], indptr=[0, 1, 2], shape=[2, 2])
    for read in skerry.read_matrix, skerry.connected_components:
        with pytest.raises(skerry.InputError, match=r"a\.npz: .*scipy\.sparse\.save_npz"):
            read("a.npz")


def test_the_zeros_that_fill_a_block_are_no_edges():
    assert skerry.connected_components(saved(sparse.eye_array(4).tobsr((2, 2)))).count == 4
