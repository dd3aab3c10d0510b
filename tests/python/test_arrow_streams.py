"""In Python any Arrow stream is an input, and a result is one too."""

import gc

import pyarrow as pa
import pytest
import skerry
from skerry import connected_components
from table_files import (
    added_cells,
    label_rows,
    labels_of,
    random_edges,
    rows_in,
    rows_of,
    words,
    write,
)


def in_pandas(table):
    pytest.importorskip("pandas")
    return table.to_pandas()


def in_batches(table):
    return pa.Table.from_batches([*table[:0].to_batches(), *table.to_batches(70)])


HOLDERS = {
    "pyarrow": in_batches,
    "slice": lambda table: pa.concat_tables([table[-3:], table]).combine_chunks()[3:],
    "batch": lambda table: table.combine_chunks().to_batches()[0],
    "pandas": in_pandas,
    "polars": lambda table: pytest.importorskip("polars").from_arrow(table),
    "duckdb": lambda table: pytest.importorskip("duckdb").from_arrow(table),
}
STREAMS = HOLDERS | {"reader": lambda table: table.to_reader(70)}

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("ids", [pa.array(range(600)), words(600)], ids=["numbers", "text"])
@pytest.mark.parametrize("kind", STREAMS)
def test_edges_nodes_and_labels_come_from_any_stream(rng, host, kind, ids):
    edges = random_edges(rng, 300, ids)
    earlier = labels_of(rows_of(edges[:100]))
    previous = pa.table({"vertex": list(earlier), "component": list(earlier.values())})
    found = connected_components(
        STREAMS[kind](edges[100:]),
        nodes=STREAMS[kind](pa.table({"age": [30] * len(ids), "id": ids})),
        previous=STREAMS[kind](previous),
        backend=host.backend,
    )
    assert rows_of(pa.table(found)) == label_rows(rows_of(edges), ids.to_pylist())


@pytest.mark.parametrize("kind", HOLDERS)
def test_a_table_in_memory_is_annotated(rng, kind):
    people = pa.table({"id": rng.permutation(300), "name": words(300)})
    edges = random_edges(rng, 150)
    connected_components(edges, nodes=HOLDERS[kind](people), annotate="out.parquet")
    added = added_cells(people["id"].to_pylist(), labels_of(rows_of(edges), range(300)))
    expected = [record + cells for record, cells in zip(rows_of(people), added, strict=True)]
    assert rows_in("out.parquet") == expected


def test_a_long_reader_loses_none_of_the_rows_that_were_sampled(rng):
    edges = random_edges(rng, 70_000)
    found = connected_components(edges.to_reader(333), threads=3)
    assert (found.edges, rows_of(pa.table(found))) == (70_000, label_rows(rows_of(edges)))


def test_tables_and_files_make_one_graph(rng):
    edges = random_edges(rng, 300)
    graph = [edges[:100], write("pairs.parquet", edges[100:200]), edges[200:].to_reader()]
    assert rows_of(pa.table(connected_components(graph))) == label_rows(rows_of(edges))


def test_categories_are_read_by_their_values(rng):
    polars = pytest.importorskip("polars")
    edges = random_edges(rng, 300, words(600))
    for frame in (
        in_pandas(edges).astype("category"),
        polars.from_arrow(edges).cast(polars.Categorical),
    ):
        assert rows_of(pa.table(connected_components(frame))) == label_rows(rows_of(edges))


def test_a_result_outlives_its_input_and_is_read_more_than_once(rng):
    edges = random_edges(rng, 300, pa.array(range(600), pa.uint16()))
    expected = label_rows(rows_of(edges))
    found = connected_components(edges)
    first, reader = pa.table(found), pa.RecordBatchReader.from_stream(found)
    del found, edges
    gc.collect()
    assert first.schema == pa.schema({"vertex": pa.uint16(), "component": pa.uint16()})
    assert rows_of(first) == rows_of(reader.read_all()) == expected


def test_polars_pandas_and_duckdb_read_a_result(rng):
    polars, duckdb = pytest.importorskip("polars"), pytest.importorskip("duckdb")
    pandas = pytest.importorskip("pandas", minversion="3")
    edges = random_edges(rng, 300, words(600))
    found, expected = connected_components(edges), label_rows(rows_of(edges))
    assert polars.DataFrame(found).rows() == expected
    assert list(pandas.DataFrame.from_arrow(found).itertuples(index=False)) == expected
    assert duckdb.sql("from found").fetchall() == expected


def test_a_result_at_a_threshold_is_continued():
    old = pa.table({"source": ["a", "b"], "target": ["b", "c"], "km": [1, 9]})
    new = pa.table({"source": ["c", "d"], "target": ["d", "a"], "km": [2, 7]})
    options = {"weight": "km", "threshold": 5, "at_most": True}
    found = connected_components(new, previous=connected_components(old, **options), **options)
    assert rows_of(pa.table(found)) == [("a", "a"), ("b", "a"), ("c", "c"), ("d", "c")]


def test_why_follows_the_shortest_distances(host):
    edges = pa.table({"source": ["a", "a", "b"], "target": ["c", "b", "c"], "km": [5, 0, 2]})
    found = connected_components(
        edges, weight="km", at_most=True, forest=True, backend=host.backend
    )
    link = found.why("a", "c")
    assert (link.ids.tolist(), link.weights.tolist()) == (["a", "b", "c"], [0, 2])


def test_a_reader_is_not_read_twice(rng, tmp_path):
    people = pa.table({"id": [1, 2]}).to_reader()
    with pytest.raises(skerry.InputError, match="twice"):
        connected_components(random_edges(rng, 5), nodes=people, annotate="out.parquet")
    assert not any(tmp_path.iterdir())


def test_a_stream_that_fails_gives_no_result(rng, tmp_path):
    edges = random_edges(rng, 50_000)

    def batches():
        yield from edges.to_batches(1000)
        raise OSError("the connection was lost")

    with pytest.raises(Exception, match="the connection was lost"):
        connected_components(
            pa.RecordBatchReader.from_batches(edges.schema, batches()), labels="l.csv"
        )
    assert not any(tmp_path.iterdir())
