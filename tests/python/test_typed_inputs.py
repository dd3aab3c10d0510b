"""Parquet, Arrow and JSON lines give the graph that they hold, whoever wrote them."""

import gzip
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy as np
import pyarrow as pa
import pytest
import skerry
from table_files import (
    TYPED,
    ccomp,
    label_rows,
    labels_of,
    random_edges,
    read,
    refusal,
    rows_in,
    rows_of,
    scored,
    words,
    write,
)

COUNT = 100
IDS = {
    "int8": pa.array(range(-50, 50), pa.int8()),
    "uint16": pa.array(range(2**16 - COUNT, 2**16), pa.uint16()),
    "int32": pa.array(range(-(2**31), COUNT - 2**31), pa.int32()),
    "int64": pa.array([*range(-(2**63), 50 - 2**63), *range(2**63 - 50, 2**63)]),
    "uint64": pa.array([*range(2**63 - 25, 2**63 + 25), *range(2**64 - 50, 2**64)], pa.uint64()),
    "decimal": pa.array([Decimal(i - 50) for i in range(COUNT)], pa.decimal128(18, 0)),
    "wide decimal": pa.array([Decimal(10**30 + i) for i in range(COUNT)], pa.decimal128(38, 0)),
    "text": words(COUNT),
    "odd text": pa.array(
        [form.format(i) for form in (" a{}", 'a"{}', "a,{}", "a\n{}", "#{}") for i in range(20)]
    ),
    "binary": pa.array([bytes([255, i]) for i in range(COUNT)]),
    "fixed binary": pa.array([bytes([i, 0, 200]) for i in range(COUNT)], pa.binary(3)),
    "uuid": pa.array([UUID(int=(i << 121) + 1).bytes for i in range(COUNT)], pa.uuid()),
}

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("form", TYPED)
@pytest.mark.parametrize("kind", IDS)
def test_ids_keep_their_values_and_their_type(rng, kind, form):
    edges = random_edges(rng, 50, IDS[kind])
    ccomp(f"{write(f'edges.{form}', edges)} --labels labels.{form}")
    labels = read(f"labels.{form}")
    assert labels.schema.types == [IDS[kind].type] * 2
    assert rows_of(labels) == label_rows(rows_of(edges))


@pytest.mark.parametrize("form", ["parquet", "jsonl", "csv"])
@pytest.mark.parametrize("kind", ["uint64", "wide decimal", "odd text", "binary", "uuid"])
def test_labels_in_any_format_name_the_same_ids_as_the_edges(rng, kind, form):
    edges = random_edges(rng, 50, IDS[kind])
    ccomp(f"{write('old.parquet', edges[:25])} --labels labels.{form}")
    new = write("new.parquet", edges[25:])
    summary = ccomp(f"{new} --previous labels.{form}")
    labels = labels_of(rows_of(edges))
    assert (summary["vertices"], summary["components"]) == (len(labels), len({*labels.values()}))
    assert ccomp(f"{new} --nodes labels.{form}")["vertices"] == len(labels)


@pytest.mark.parametrize("form", TYPED)
@pytest.mark.parametrize(
    "layout", [pa.large_string(), pa.string_view(), pa.dictionary(pa.int16(), pa.string())], ids=str
)
def test_every_layout_of_text_is_read(rng, layout, form):
    ids = pa.array(["x" * (i % 20) + f"r{i}" for i in range(2000)])
    edges = random_edges(rng, 1000, ids)
    stored = pa.table(
        {name: edges[name].combine_chunks().cast(layout) for name in edges.schema.names}
    )
    ccomp(f"{write(f'edges.{form}', stored, rows=300)} --labels labels.parquet")
    assert rows_in("labels.parquet") == label_rows(rows_of(edges))


def test_text_that_spells_a_number_keeps_its_spelling():
    write("edges.parquet", {"source": ["7", "7.0", " 7"], "target": ["1", "007", "+7"]})
    ccomp("edges.parquet --labels labels.parquet")
    labels = dict(rows_in("labels.parquet"))
    assert labels == {"1": "1", "7": "1", "007": "007", "7.0": "007", " 7": " 7", "+7": " 7"}


def test_whole_doubles_are_the_same_ids_as_integers():
    write("edges.parquet", {"source": [1, 10**15], "target": [2.0, 2.0]})
    ccomp("edges.parquet --labels labels.parquet")
    assert rows_in("labels.parquet") == [(1, 1), (2, 1), (10**15, 1)]


@pytest.mark.parametrize(
    "ids, cause",
    [
        (pa.array([1.0, 2.0**60]), "rounded"),
        (pa.array([1, 2], pa.float32()), "narrow floats"),
        (pa.array([True, False]), "true and false"),
        (pa.array([[1], [2]]), "lists"),
    ],
)
def test_values_that_cannot_be_ids_are_refused(ids, cause):
    write("edges.parquet", {"source": [5, 6], "target": ids})
    assert cause in refusal("edges.parquet --columns source,target --labels labels.parquet")


@pytest.mark.parametrize("form", [*TYPED, "jsonl"])
@pytest.mark.parametrize("ids", [[1, 2, 3, 4], [1.0, 2.0, 3.0, 4.0], list("abcd")], ids=str)
def test_a_null_id_is_refused_or_skipped(ids, form):
    a, b, c, d = ids
    name = write(f"edges.{form}", {"source": [a, None, d, None], "target": [b, c, None, None]})
    assert f"{name}:2:" in refusal(f"{name} --labels labels.parquet")
    ccomp(f"{name} --missing-ids skip --labels labels.parquet")
    assert rows_in("labels.parquet") == [(a, a), (b, a), (c, c), (d, d)]


@pytest.mark.parametrize("ids", [None, words(140_000)], ids=["numbers", "text"])
def test_row_groups_and_threads_change_nothing(rng, host, ids):
    edges = random_edges(rng, 70_000, ids)
    names = [
        write("one.parquet", edges),
        write("many.parquet", edges, rows=211),
        write("many.arrow", edges, rows=211, compression="zstd"),
        write("one.arrows", edges),
    ]
    written = set()
    for name, threads in zip(names, (3, 5, 1, 2), strict=True):
        ccomp(f"{name} --threads {threads} --labels labels.parquet", host.backend)
        written.add(Path("labels.parquet").read_bytes())
    assert len(written) == 1
    assert rows_in("labels.parquet") == label_rows(rows_of(edges))


def test_the_first_fault_is_named_whichever_thread_finds_it():
    targets = [None if row in (7_654, 9_000, 19_999) else row for row in range(20_000)]
    write("edges.parquet", {"source": range(20_000), "target": targets}, rows=100)
    for threads in 1, 4:
        assert "edges.parquet:7655:" in refusal(f"edges.parquet --threads {threads}")


@pytest.mark.parametrize("form", [*TYPED, "arrows", "jsonl"])
def test_a_table_may_be_piped_or_compressed(rng, form):
    edges = random_edges(rng, 3000)
    content = Path(write(f"edges.{form}", edges, rows=700)).read_bytes()
    Path("packed.gz").write_bytes(gzip.compress(content))
    ccomp("- --labels piped.parquet", piped=content)
    ccomp("packed.gz --labels unpacked.parquet")
    assert rows_in("piped.parquet") == rows_in("unpacked.parquet") == label_rows(rows_of(edges))


def by_pandas(table, name):
    pytest.importorskip("pandas")
    # Rows that were picked from a larger frame bring their index with them.
    frame = table.to_pandas()
    frame.index = [i * i for i in range(len(frame))]
    frame.to_json(name, orient="records", lines=True) if "json" in name else frame.to_parquet(name)


def by_polars(table, name):
    frame = pytest.importorskip("polars").from_arrow(table)
    writers = {".parquet": frame.write_parquet, ".arrow": frame.write_ipc}
    writers |= {".arrows": frame.write_ipc_stream, ".jsonl": frame.write_ndjson}
    writers[Path(name).suffix](name)


def by_duckdb(table, name):
    database = pytest.importorskip("duckdb").connect()
    database.register("edges", table).sql(f"copy edges to '{name}'")


@pytest.mark.parametrize(
    "writer, form",
    [(by_polars, form) for form in (*TYPED, "arrows", "jsonl")]
    + [(writer, form) for writer in (by_pandas, by_duckdb) for form in ("parquet", "jsonl")],
)
def test_files_of_other_writers_are_read(rng, writer, form):
    edges = scored(rng, random_edges(rng, 500, words(1000)))
    writer(edges, f"edges.{form}")
    ccomp(f"edges.{form} --weight score --threshold 0.5 --labels labels.parquet")
    rows = rows_of(edges)
    kept = [row for row in rows if row[2] >= 0.5]
    assert rows_in("labels.parquet") == label_rows(kept, labels_of(rows))


@pytest.mark.parametrize(
    "kind", [pa.float32(), pa.float64(), pa.decimal128(3, 2), pa.string()], ids=str
)
def test_a_weight_that_equals_the_threshold_passes_it(kind):
    scores = pa.array(["0.9", "0.89", None, "0.91"]).cast(kind)
    write("edges.parquet", {"source": [1, 3, 5, 7], "target": [2, 4, 6, 8], "score": scores})
    ccomp("edges.parquet --weight score --threshold 0.9 --duplicates high.csv")
    ccomp("edges.parquet --weight score --threshold 0.9 --at-most --duplicates low.csv")
    assert (rows_in("high.csv"), rows_in("low.csv")) == ([(2, 1), (8, 7)], [(2, 1), (4, 3)])


def test_json_lines_may_differ_in_their_keys_and_in_how_they_spell_an_id():
    Path("edges.jsonl").write_text(
        '{"source": 1, "target": 2, "tags": ["a"]}\r\n\r\n'
        '{"target": "2", "note": {"a": null}, "source": 3}\n'
        '{"source": 9007199254740993, "target": 9007199254740992}'
    )
    ccomp("edges.jsonl --labels labels.csv")
    assert rows_in("labels.csv") == label_rows([(1, 2), (3, 2), (2**53 + 1, 2**53)])


def test_a_cut_line_of_json_is_named():
    Path("edges.jsonl").write_text('{"source": 1, "target": 2}\n' * 5000 + '{"source": 1, "tar')
    assert "edges.jsonl:5001:" in refusal("edges.jsonl --labels labels.csv")


@pytest.mark.parametrize("at_most", [False, True])
@pytest.mark.parametrize("level", [0.7, 0.8])  # One rounds down in float32, and the other up.
def test_a_float32_threshold_admits_a_weight_that_equals_it(level, at_most):
    narrow = np.float32([level])
    for weights in narrow, narrow.astype(float), [level]:
        table = pa.table({"source": [1], "target": [2], "score": weights})
        found = skerry.connected_components(
            table, weight="score", threshold=narrow[0], at_most=at_most
        )
        assert found.count == 1
