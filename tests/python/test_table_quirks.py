"""What Spark, pandas, polars and JSON leave in their tables, and which must survive a job."""

import json
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import skerry
from table_files import ccomp, label_rows, read, refusal, rows_in, rows_of, write


@pytest.fixture(autouse=True)
def pairs(folder):
    write("pairs.parquet", {"source": [1], "target": [2]})


def right_or_refused(graph, expected, **options):
    try:
        found = skerry.connected_components(graph, **options)
    except skerry.InputError:
        return
    assert rows_of(pa.table(found)) == expected


def test_an_end_that_is_a_partition_is_not_replaced_by_another_column():
    edges = pa.table({"src": [1, 1, 5], "dst": [2, 3, 6], "ts": [100, 200, 100]})
    pq.write_to_dataset(edges, "parts", partition_cols=["src"])
    right_or_refused("parts", label_rows(rows_of(edges)))


@pytest.mark.parametrize("keys", [["source_dataset_l"], ["source_dataset_l", "source_dataset_r"]])
def test_a_scope_that_is_a_partition_still_tells_ids_apart(keys):
    scopes = {"source_dataset_l": ["a", "b"], "source_dataset_r": ["b", "c"]}
    edges = pa.table(scopes | {"unique_id_l": [1, 2], "unique_id_r": [1, 1]})
    pq.write_to_dataset(edges, "parts", partition_cols=keys)
    right_or_refused("parts", label_rows([("a:1", "b:1"), ("b:2", "c:1")]))


def test_old_timestamps_of_spark_keep_their_far_dates():
    times = [datetime(9999, 12, 31), datetime(1, 1, 1)]
    people = {"id": [1, 2], "valid_to": pa.array(times, pa.timestamp("us"))}
    write("people.parquet", people, use_deprecated_int96_timestamps=True, store_schema=False)
    ccomp("pairs.parquet --nodes people.parquet --annotate out.parquet")
    assert read("out.parquet")["valid_to"].to_pylist() == times


def test_an_end_that_pandas_keeps_as_a_range_index_is_not_replaced():
    pandas = pytest.importorskip("pandas")
    index = pandas.RangeIndex(1, 4, name="source")
    frame = pandas.DataFrame({"target": [7, 8, 9], "w": [5, 5, 6]}, index)
    frame.to_parquet("edges.parquet")
    for graph in frame, "edges.parquet":
        right_or_refused(graph, label_rows([(1, 7), (2, 8), (3, 9)]))


def test_node_ids_that_pandas_keeps_as_a_range_index_are_not_replaced():
    pandas = pytest.importorskip("pandas")
    people = pandas.DataFrame({"age": [30, 40, 50]}, pandas.RangeIndex(1, 4, name="id"))
    right_or_refused("pairs.parquet", label_rows([(1, 2)], [3]), nodes=people)


def test_a_record_that_starts_like_a_comment_is_kept():
    Path("people.csv").write_text("name,id\nAnn,1\n# 2 Pizza,2\n% Arabica,3\n")
    ccomp("pairs.parquet --nodes people.csv --annotate out.parquet")
    assert read("out.parquet")["id"].to_pylist() == [1, 2, 3]


def test_an_edge_that_starts_like_a_comment_is_kept():
    Path("edges.csv").write_text("name,source,target\nb,1,2\n% Arabica,2,3\nz,5,6\n")
    right_or_refused("edges.csv", label_rows([(1, 2), (2, 3), (5, 6)]))


def test_a_field_that_only_a_later_part_has_in_its_struct_is_kept():
    write("people/0.parquet", {"id": [1], "home": [{"town": "a"}]})
    write("people/1.parquet", {"id": [2], "home": [{"town": "b", "zip": "9"}]})
    try:
        skerry.connected_components("pairs.parquet", nodes="people", annotate="out.parquet")
    except skerry.InputError:
        return
    assert read("out.parquet")["home"][1].as_py() == {"town": "b", "zip": "9"}


@pytest.mark.parametrize("counts", [(100, 100), (3, 300)])
def test_parts_may_each_have_their_own_categories(counts):
    towns = []
    for part, count in enumerate(counts):
        own = [f"t{part}_{i}" for i in range(count)]
        kind = pa.dictionary(pa.int8() if count < 128 else pa.int16(), pa.string())
        ids = range(len(towns), len(towns) + count)
        write(f"people/{part}.parquet", {"id": ids, "town": pa.array(own, kind)})
        towns += own
    ccomp("pairs.parquet --nodes people --annotate out.parquet")
    assert read("out.parquet")["town"].to_pylist() == towns


def test_a_copy_does_not_turn_missing_words_into_ids():
    write("edges.parquet", {"source": ["x", "y"], "target": ["y", "z"], "boss": ["NA", "NA"]})
    ccomp("edges.parquet --largest largest.parquet")
    assert "missing" in refusal("largest.parquet --columns source,boss")


def test_decimal_ids_match_across_parts_whatever_their_scale():
    write("parts/0.parquet", {"source": [Decimal("1.5")], "target": [Decimal("2.5")]})
    write("parts/1.parquet", {"source": [Decimal("1.50")], "target": [Decimal("3.25")]})
    try:
        assert skerry.connected_components("parts").count == 1
    except skerry.InputError:
        pass


def test_a_phone_that_pandas_wrote_as_a_double_matches_in_csv_too():
    Path("people").mkdir()
    Path("people/0.csv").write_text("id,phone\n1,5551234\n")
    Path("people/1.csv").write_text("id,phone\n2,5551234.0\n3,\n")
    right_or_refused("people", [(1, 1), (2, 1), (3, 3)], id="id", link_by="phone")


def test_an_annotated_frame_comes_back_to_pandas_as_it_was():
    pandas = pytest.importorskip("pandas")
    cards = pandas.array([2**60 + 1, None, 5], "Int64")
    people = pandas.DataFrame({"id": [1, 2, 3], "card": cards}, index=[7, 0, 3])
    people.to_parquet("people.parquet")
    ccomp("pairs.parquet --nodes people.parquet --annotate out.parquet")
    found = pandas.read_parquet("out.parquet").drop(columns=["component", "component_size"])
    pandas.testing.assert_frame_equal(found, people)


@pytest.mark.parametrize("form", ["parquet", "arrow"])
def test_categories_of_polars_are_annotated(form):
    polars = pytest.importorskip("polars")
    people = polars.DataFrame(
        {"id": [1, 2], "town": polars.Series(["a", "b"], dtype=polars.Categorical)}
    )
    skerry.connected_components("pairs.parquet", nodes=people, annotate=f"out.{form}")
    assert rows_in(f"out.{form}") == [(1, "a", 1, 2), (2, "b", 1, 2)]


def test_json_that_skerry_writes_is_json():
    write("people.parquet", {"id": [1, 2], "x": [float("nan"), float("inf")]})
    ccomp("pairs.parquet --nodes people.parquet --annotate out.jsonl")
    for line in Path("out.jsonl").read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)
    assert ccomp("pairs.parquet --nodes out.jsonl --id id")["vertices"] == 2


@pytest.mark.parametrize(
    "parts",
    [
        ['{"id": 1, "a": "x"}\n', '{"id": 2, "a": "x", "b": "y"}\n{"id": 3, "b": "y"}\n'],
        [
            '{"id": 1, "a": "x"}\n' * 100_000
            + '{"id": 2, "a": "x", "b": "y"}\n{"id": 3, "b": "y"}\n'
        ],
        [
            '{"id": 1, "a": "x", "b": "y", "c": 1}\n',
            '{"id": 2, "a": "x", "d": 1}\n{"id": 3, "b": "y"}\n',
        ],
    ],
    ids=["in a later part", "in a late row", "each part has its own"],
)
def test_json_may_leave_out_keys(parts):
    Path("people").mkdir()
    for i, text in enumerate(parts):
        Path(f"people/{i}.jsonl").write_text(text)
    ccomp("people --id id --link-by a,b --labels labels.csv")
    assert rows_in("labels.csv") == [(1, 1), (2, 1), (3, 1)]


@pytest.mark.parametrize(
    "first, second",
    [
        (pa.array([1], pa.timestamp("ms")), pa.array([1001], pa.timestamp("us"))),
        (pa.array([[]]), pa.array([["a"]])),
    ],
    ids=["finer times", "lists that were empty"],
)
def test_a_later_part_may_have_the_wider_type(first, second):
    write("people/0.parquet", {"id": [1], "x": first})
    write("people/1.parquet", {"id": [2], "x": second})
    ccomp("pairs.parquet --nodes people --annotate out.parquet")
    assert read("out.parquet")["x"].to_pylist() == first.to_pylist() + second.to_pylist()


def test_largest_takes_the_flag_that_its_message_offers():
    write("edges.parquet", {"source": ["=1+1"], "target": ["a"]})
    assert "--spreadsheet" in refusal("edges.parquet --largest out.csv")
    ccomp("edges.parquet --largest out.csv --spreadsheet")
    assert rows_in("out.csv") == [("'=1+1", "a")]


def test_labels_that_pandas_has_sorted_are_continued():
    pandas = pytest.importorskip("pandas")
    labels = pandas.DataFrame({"vertex": [2, 3, 4], "component": [2, 2, 4]}, index=[2, 0, 1])
    found = skerry.connected_components("pairs.parquet", previous=labels)
    assert rows_of(pa.table(found)) == [(1, 1), (2, 1), (3, 1), (4, 4)]


def test_a_whole_number_among_fractions_is_not_rounded_in_a_copy():
    Path("r.jsonl").write_text('{"id":1,"n":9007199254740993}\n{"id":2,"n":0.5}\n')
    job = "pairs.parquet --nodes r.jsonl --annotate out.parquet"
    assert "9007199254740993" in refusal(job)
    Path("r.jsonl").write_text('{"id":1,"n":9007199254740994}\n{"id":2,"n":0.5}\n')
    ccomp(job)
    assert read("out.parquet")["n"].to_pylist() == [9007199254740994, 0.5]


def test_text_that_looks_like_a_float_stays_text_in_labels():
    write("1.jsonl", {"source": ["1.0"], "target": ["a"]})
    write("2.jsonl", {"source": ["1"], "target": ["b"]})
    ccomp("1.jsonl --labels l.csv")
    ccomp("2.jsonl --previous l.csv --labels l.csv")
    assert Path("l.csv").read_text() == "vertex,component\n1,1\n1.0,1.0\na,1.0\nb,1\n"


def test_labels_without_sides_do_not_continue_as_bipartite():
    ccomp("pairs.parquet --labels l.csv")
    assert "lack the sides" in refusal("pairs.parquet --bipartite --previous l.csv")


def test_duplicates_read_back_as_edges():
    write("names.csv", {"source": ["ann", "bo"], "target": ["bo", "cy"]})
    ccomp("names.csv --duplicates d.csv")
    assert ccomp("d.csv")["sizes"] == [[3, 1]]
