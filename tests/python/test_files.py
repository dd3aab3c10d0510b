"""Files, beside `ccomp`, SciPy and the answers in tests/cases."""

import csv
import gzip
import pickle
import subprocess

import numpy as np
import pytest
import scipy.io
import skerry
from problems import ROOT, SAMPLES, assert_components, components_of_ids, tidy_matrix

CASES = ROOT / "tests/cases"

pytestmark = pytest.mark.filterwarnings("ignore::skerry.ReadWarning")


def cases(kind, expect):
    with open(CASES / "cases.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        pytest.param(CASES / row["file"], row, id=row["file"])
        for row in rows
        if (row["kind"], row["expect"]) == (kind, expect)
    ]


def labels_by_ccomp(*arguments):
    command = ["ccomp", "--backend", "cpu", "--quiet", "--labels", "-", *arguments]
    return list(csv.reader(subprocess.check_output(command, text=True).splitlines()))[1:]


def as_ccomp_writes(*results):
    columns = results[0].ids, *(each.names[each.labels] for each in results)
    return [list(map(str, row)) for row in zip(*columns, strict=True)]


@pytest.fixture
def write(tmp_path):
    def write(content, name="graph.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize("name", ["edges.txt", "pairs.csv"])
def test_labels_equal_those_of_ccomp(host, name):
    found = skerry.connected_components(str(SAMPLES / name), backend=host.backend)
    assert as_ccomp_writes(found) == labels_by_ccomp(SAMPLES / name)


def test_thresholds_over_several_files_equal_those_of_ccomp(host):
    paths = [SAMPLES / "pairs.csv", SAMPLES / "new_pairs.csv"]
    options = {"weight": "score", "backend": host.backend}
    results = skerry.connected_components(paths, thresholds=[0.9, 0.5, 0.8], **options)
    expected = labels_by_ccomp(*paths, "--weight", "score", "--threshold", "0.9,0.5,0.8")
    assert as_ccomp_writes(*results) == expected
    alone = skerry.connected_components(paths, threshold=0.8, **options)
    assert alone.labels.tolist() == results[2].labels.tolist()


def test_a_compressed_edge_list_beside_scipy(host, rng, write):
    ends = rng.integers(0, 3000, (2, 2000)) * 10**9
    path = write(gzip.compress("".join(f"{a}\t{b}\n" for a, b in ends.T).encode()), "é.gz")
    found = skerry.connected_components(path, backend=host.backend)
    assert_components(found, *components_of_ids(*ends))
    edges = skerry.read_edges(path)
    assert [edges.sources.tolist(), edges.targets.tolist()] == ends.tolist()
    assert edges.weights is None


@pytest.mark.parametrize(("path", "case"), cases("graph", "accept"))
def test_awkward_graphs(path, case):
    found, edges = skerry.connected_components(path), skerry.read_edges(path)
    counts = len(found.ids), len(edges.places), found.count, found.sizes.max()
    assert counts == tuple(int(case[key]) for key in ("vertices", "edges", "components", "largest"))
    assert edges.ids.tolist() == found.ids.tolist()


@pytest.mark.parametrize(("path", "case"), cases("matrix", "accept"))
def test_awkward_matrices(path, case):
    matrix = skerry.read_matrix(path)
    assert (*matrix.shape, matrix.nnz) == tuple(int(case[key]) for key in ("rows", "cols", "nnz"))
    x = 1 + np.arange(matrix.shape[1]) % 7 / 8
    assert np.linalg.norm(matrix @ x) == pytest.approx(float(case["y_norm2"]))


@pytest.mark.parametrize(("path", "case"), cases("graph", "refuse") + cases("matrix", "refuse"))
def test_a_refusal_names_the_file_and_line(path, case):
    graph_readers = [skerry.connected_components, skerry.read_edges]
    for read in graph_readers if case["kind"] == "graph" else [skerry.read_matrix]:
        with pytest.raises(skerry.InputError, match=path.name) as caught:
            read(path)
        assert caught.value.file == str(path)
        assert case["line"] in ("-", str(caught.value.line))


def test_an_error_survives_pickling(write):
    path = write("1 2\n3\n")
    with pytest.raises(ValueError) as caught:
        skerry.read_edges(path)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.file, copy.line) == (str(caught.value), str(path), 2)


@pytest.mark.parametrize(
    "read", [skerry.connected_components, skerry.read_edges, skerry.read_matrix]
)
def test_a_warning_points_at_the_caller(read):
    with pytest.warns(skerry.ReadWarning, match="commented_size.mtx") as caught:
        read(CASES / "commented_size.mtx")
    assert [each.filename for each in caught] == [__file__]


@pytest.mark.parametrize(
    "read", [skerry.connected_components, skerry.read_edges, skerry.read_matrix]
)
def test_what_is_not_a_file_is_refused(read, tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "absent.mtx")
    with pytest.raises(skerry.InputError):
        read(tmp_path)
    with pytest.raises(TypeError):
        read(None)


def test_options_override_what_is_inferred(write):
    path = write("exported on Monday\n1|2|3\n0.5|07|7\n|7|8\n")
    options = {"skip": 1, "separator": "|", "header": True, "columns": (3, 2), "text_ids": True}
    edges = skerry.read_edges(path, format="edges", weight=1, **options)
    assert (edges.sources.tolist(), edges.targets.tolist()) == (["7", "8"], ["07", "7"])
    np.testing.assert_array_equal(edges.weights, [0.5, np.nan])
    assert skerry.connected_components(path, **options).sizes.tolist() == [3]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"sep": ","}, TypeError),
        ({"separator": ", "}, skerry.InputError),
        ({"separator": 9}, TypeError),
        ({"skip": -1}, skerry.InputError),
        ({"format": "orc"}, skerry.InputError),
        ({"columns": "ab"}, skerry.InputError),
        ({"columns": (0, 1)}, skerry.InputError),
        ({"columns": ("id_l", "absent")}, skerry.InputError),
        ({"weight": "absent"}, skerry.InputError),
        ({"threads": -1}, skerry.InputError),
    ],
)
@pytest.mark.parametrize("read", [skerry.connected_components, skerry.read_edges])
def test_wrong_options_are_refused(read, options, error):
    with pytest.raises(error):
        read(SAMPLES / "pairs.csv", **options)


def test_ids_that_are_not_utf8_keep_their_bytes(write):
    edges = skerry.read_edges(write(b"from,to\nZo\xeb,Al\n"))
    assert edges.sources[0].encode(errors="surrogateescape") == b"Zo\xeb"
    found = skerry.connected_components(edges.sources, edges.targets)
    assert found.ids.tolist() == edges.ids.tolist()


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_a_matrix_reads_back_as_scipy_wrote_it(rng, tmp_path, dtype):
    written = tidy_matrix(rng, 30, 50, dtype)
    scipy.io.mmwrite(tmp_path / "a.mtx", written)
    np.save(tmp_path / "a.npy", written.toarray())
    for name in "a.mtx", "a.npy":
        matrix = skerry.read_matrix(tmp_path / name)
        assert matrix.format == "csr" and matrix.has_canonical_format
        np.testing.assert_array_equal(matrix.toarray(), written.toarray(), strict=True)
        matrix.data *= 2
        np.testing.assert_array_equal(matrix.toarray(), 2 * written.toarray())


def test_a_matrix_with_no_entries(write):
    matrix = skerry.read_matrix(write("%%MatrixMarket matrix coordinate real general\n2 3 0\n"))
    assert (matrix.shape, matrix.nnz) == ((2, 3), 0)
