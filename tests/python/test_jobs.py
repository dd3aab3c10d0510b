"""Python has every job of `ccomp`, and its messages name keywords."""

import numpy as np
import pytest
import skerry
from skerry import connected_components


@pytest.fixture(autouse=True)
def pairs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text("source,target,score\nc,a,0.2\na,b,0.9\nb,c,0.5\nd,e,0.7\n")


@pytest.fixture
def backend(host):
    return host.backend


def write(name, text):
    with open(name, "w") as file:
        file.write(text)
    return name


def read(name):
    with open(name) as file:
        return file.read()


def test_nodes_come_from_a_file_or_a_column(backend):
    write("records.csv", "name,id\nZed,z\nAnn,a\n")
    for nodes in ("records.csv", ["z", "a"]):
        found = connected_components("pairs.csv", nodes=nodes, backend=backend)
        assert (found.ids.tolist(), found.sizes.tolist()) == (list("abcdez"), [3, 2, 1])
    found = connected_components([1], [2], nodes=np.array([7, 1], np.int32), backend=backend)
    assert found.ids.tolist() == [1, 2, 7]


def test_previous_labels_are_updated_with_their_merges(backend):
    connected_components("pairs.csv", labels="labels.csv", backend=backend)
    found = connected_components(
        ["e"], ["b"], previous="labels.csv", labels="labels.csv", merges="m.csv", backend=backend
    )
    assert (found.count, found.merges) == (1, {"d": "a"})
    assert read("labels.csv") == "vertex,component\na,a\nb,a\nc,a\nd,a\ne,a\n"
    assert read("m.csv") == "old,new\nd,a\n"


def test_a_forest_says_why_two_ids_are_linked(backend):
    found = connected_components("pairs.csv", forest=True, backend=backend)
    assert found.why("a", "c").ids.tolist() == ["a", "c"]
    assert found.why("a", "a").ids.tolist() == ["a"]
    assert found.why("a", "d") is None
    with pytest.raises(skerry.InputError, match="'q' is not a vertex"):
        found.why("a", "q")
    with pytest.raises(skerry.InputError, match="forest=True"):
        connected_components("pairs.csv").why("a", "b")

    loose, strict = connected_components(
        "pairs.csv", weight="score", thresholds=[0.1, 0.6], forest="f.csv", backend=backend
    )
    link = loose.why("a", "c")
    assert (link.ids.tolist(), link.weights.tolist()) == (["a", "b", "c"], [0.9, 0.5])
    assert strict.why("a", "c") is None
    assert read("f.csv") == "source,target,weight\na,b,0.9\nb,c,0.5\nd,e,0.7\n"


def test_columns_of_numbers_give_a_forest(backend):
    found = connected_components(
        [5, 9, 5], [9, -1, -1], weights=[3, 2, 1], forest=True, backend=backend
    )
    assert found.why(5, -1).ids.tolist() == [5, 9, -1]
    assert found.forest.sources.tolist() == [5, 9]


def test_the_largest_component_is_given_and_written(backend):
    found = connected_components(
        "pairs.csv", largest="big.csv", sizes="s.csv", plot="p.svg", verify=True, backend=backend
    )
    assert (found.largest.tolist(), found.edges) == (["a", "b", "c"], 4)
    assert read("big.csv") == "source,target,score\nc,a,0.2\na,b,0.9\nb,c,0.5\n"
    assert read("s.csv") == "size,count\n3,1\n2,1\n"
    assert read("p.svg").startswith("<svg ")


def test_ids_may_have_any_width(backend):
    wide, wider = 9 * 10**20, 10**30
    found = connected_components(
        [wider, -(2**70), 5], [wide, 2**64 - 1, -1], forest=True, backend=backend
    )
    # As in the label file, ids past 64 bits come last, in the order of their digits.
    assert found.ids.tolist() == [-1, 5, 2**64 - 1, -(2**70), wider, wide]
    assert found.labels.tolist() == [0, 0, 1, 1, 2, 2]
    assert found.why(wide, wider).ids.tolist() == [wide, wider]
    mixed = connected_components(np.array([2**63], np.uint64), np.array([-1]), backend=backend)
    assert mixed.ids.tolist() == [-1, 2**63]


def test_the_reading_flags_have_keywords():
    ratings = write("ratings.csv", "userId,movieId\n1,1\n2,None\n")
    found = connected_components(ratings, bipartite=True, missing_ids="skip")
    assert found.ids.tolist() == ["left:1", "left:2", "right:1"]
    assert skerry.read_edges(ratings, bipartite=False, missing_ids="skip").places.tolist() == [
        [0, 0]
    ]
    cut = write("cut.txt", "# Nodes: 9 Edges: 9\n1 2\n")
    assert connected_components(cut, ignore_counts=True, vertices=3).count == 2
    assert connected_components(write("net", "1 2 3\n4\n"), format="adjlist").count == 2


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("userId,movieId\n1,1\n", "bipartite=True if they are separate"),
        ("source,target\n1,None\n", "missing_ids='skip' to leave"),
        ("0,17,23\n1,23,40\n2,51,17\n", "Pass columns=(2, 3), or columns=(1, 2)"),
        (
            "id1,id2,source,target\n1,2,a,b\n",
            "columns=('id1', 'id2') or columns=('source', 'target')",
        ),
        ("cat dog\nhot cold\n", "header=True if line 1 names the columns, or header=False"),
        ("# Nodes: 9 Edges: 9\n1 2\n", "ignore_counts=True"),
        ("1,2\n1.23457E+11,2\n", "text_ids=True"),
        ("1 2 3 4\n2 5\n3 6 7\n4 8\n", "format='adjlist'"),
    ],
)
def test_messages_name_the_keyword(text, advice):
    with pytest.raises(skerry.InputError) as caught:
        connected_components(write("odd.txt", text))
    assert advice in str(caught.value)
    assert "--" not in str(caught.value)


def test_what_a_message_quotes_is_not_taken_for_a_flag():
    with pytest.raises(skerry.InputError, match="'--force'"):
        connected_components(write("odd.txt", "source,target\na,b\n--force\n"))


def test_an_output_replaces_nothing_else_unless_forced():
    notes = write("notes.csv", "my,notes\n")
    with pytest.raises(skerry.InputError, match="force=True"):
        connected_components("pairs.csv", labels=notes)
    assert read(notes) == "my,notes\n"
    connected_components(["=A1"], ["b"], labels=notes, force=True, exact_ids=True)
    assert read(notes) == "vertex,component\n=A1,=A1\nb,=A1\n"


def test_digits_that_are_text_stay_text():
    with pytest.warns(skerry.ReadWarning):
        found = connected_components([1], [7], nodes=write("records.csv", "id\n1\n007\n"))
    assert found.ids.tolist() == ["1", "7", "007"]


def test_narrow_weights_leave_the_thresholds_as_they_were_given():
    weights = np.array([0.7, 0.6], np.float32)
    found = connected_components([1, 2], [2, 3], weights=weights, threshold=0.7, labels="l.csv")
    assert found.count == 2
    assert read("l.csv").startswith("vertex,component_0.7\n")
