"""A folder is one table, and a part that does not belong stops the job."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from table_files import (
    FORMATS,
    TYPED,
    added_cells,
    ccomp,
    label_rows,
    labels_of,
    random_edges,
    read,
    refusal,
    rows_in,
    rows_of,
    scored,
    write,
)

pytestmark = pytest.mark.usefixtures("folder")


def test_parts_may_differ_in_width_and_codec_and_may_be_empty(rng, host):
    rows = []
    kinds = [pa.int8(), pa.int64(), pa.uint16(), pa.int32(), pa.uint32()]
    codecs = ["snappy", "zstd", "gzip", "none", "lz4"]
    for i, (kind, codec) in enumerate(zip(kinds, codecs, strict=True)):
        edges = random_edges(rng, 20 * 4**i, pa.array(range(40 * 4**i), kind))
        write(f"pairs/part-{2 * i:05}-c000.{codec}.parquet", edges[:0])
        write(f"pairs/part-{2 * i + 1:05}-c000.{codec}.parquet", edges, 500, compression=codec)
        rows += rows_of(edges)
    Path("pairs/_SUCCESS").touch()
    Path("pairs/.part-00000.crc").write_bytes(b"crc\0")
    write("pairs/_temporary/0/part-00000.parquet", {"source": [-1], "target": [-2]})
    for threads in 1, 4:
        summary = ccomp(f"pairs --threads {threads} --labels labels.parquet", host.backend)
        assert summary["edges"] == len(rows)
        assert rows_in("labels.parquet") == label_rows(rows)


def test_parts_may_differ_in_format_and_in_the_order_of_their_columns(rng):
    edges = scored(rng, random_edges(rng, 600))
    for i, form in enumerate([*FORMATS, "csv.gz", "jsonl.zst"]):
        write(f"pairs/{i}.{form}", edges.slice(100 * i, 100).select(rng.permutation(3).tolist()))
    ccomp("pairs/ --labels labels.parquet")
    assert rows_in("labels.parquet") == label_rows(rows_of(edges))


def test_parts_are_copied_in_name_order_with_their_partitions():
    write("pairs/day=2/kind=a%2Fb/0.parquet", {"source": [3], "target": [4]})
    write("pairs/day=1/kind=c/1.parquet", {"source": [2, 8], "target": [3, 9]})
    write("pairs/day=1/kind=c/0.parquet", {"source": [1], "target": [2]})
    write("pairs/day=3/kind=__HIVE_DEFAULT_PARTITION__/0.parquet", {"source": [4], "target": [5]})
    ccomp("pairs --largest largest.csv")
    assert read("largest.csv").schema.names == ["source", "target", "day", "kind"]
    assert rows_in("largest.csv") == [
        (1, 2, 1, "c"),
        (2, 3, 1, "c"),
        (3, 4, 2, "a/b"),
        (4, 5, 3, None),
    ]


def test_records_in_partitions_are_annotated(rng):
    people = pa.table({"id": rng.permutation(200), "land": rng.choice(["de", "fr", "n/a b"], 200)})
    pq.write_to_dataset(people, "people", partition_cols=["land"])
    edges = random_edges(rng, 100)
    ccomp(f"{write('pairs.parquet', edges)} --nodes people --annotate out.parquet")
    added = added_cells(people["id"].to_pylist(), labels_of(rows_of(edges), range(200)))
    expected = [record + cells for record, cells in zip(rows_of(people), added, strict=True)]
    assert sorted(rows_in("out.parquet")) == sorted(expected)


def test_a_copy_takes_the_widest_type_of_each_column():
    write("people/0.parquet", {"id": pa.array([1], pa.int8()), "n": [3], "note": pa.nulls(1)})
    write("people/1.parquet", {"id": [2**40], "n": [0.5], "note": ["x"]})
    write("pairs.parquet", {"source": [1], "target": [2**40]})
    ccomp("pairs.parquet --nodes people --annotate out.parquet")
    assert rows_in("out.parquet") == [(1, 3, None, 1, 2), (2**40, 0.5, "x", 1, 2)]


def test_a_scope_that_first_varies_in_a_later_part_is_spelled_in_all():
    for i, scope in enumerate("aabc"):
        columns = {"source_dataset_l": [scope], "source_dataset_r": [scope]}
        write(f"pairs/{i}.parquet", columns | {"unique_id_l": [9], "unique_id_r": [i]})
    ccomp("pairs --labels labels.parquet")
    pairs = [(f"{scope}:9", f"{scope}:{i}") for i, scope in enumerate("aabc")]
    assert rows_in("labels.parquet") == label_rows(pairs)


@pytest.mark.parametrize(
    "odd",
    [
        {"source": [1], "target": [2], "score": [1]},
        {"vertex": [1], "component": [2]},
        {"source": ["a"], "target": ["b"]},
    ],
    ids=["wider", "other names", "other ids"],
)
def test_a_part_whose_columns_disagree_is_refused(odd):
    for i in range(4):
        write(f"pairs/{i}.parquet", odd if i == 2 else {"source": [1], "target": [2]})
    assert "pairs/2.parquet" in refusal("pairs --labels labels.parquet --sizes sizes.csv")


@pytest.mark.parametrize("form", [*TYPED, "arrows"])
def test_a_cut_part_is_refused(rng, form):
    for i in range(3):
        write(f"pairs/{i}.{form}", random_edges(rng, 1000), rows=250)
    ccomp("pairs --labels labels.parquet")
    part = Path(f"pairs/1.{form}")
    whole = part.read_bytes()
    for size in 4, len(whole) // 2, len(whole) - 8, len(whole) - 1:
        part.write_bytes(whole[:size])
        assert str(part) in refusal("pairs --labels labels.parquet")


def test_streams_that_were_joined_are_refused(rng):
    write("one.arrows", random_edges(rng, 10))
    Path("two.arrows").write_bytes(2 * Path("one.arrows").read_bytes())
    assert "more follows the end of the stream" in refusal("two.arrows --labels labels.parquet")


def test_a_parquet_part_of_no_bytes_is_refused(rng):
    write("pairs/0.parquet", random_edges(rng, 10))
    Path("pairs/1.parquet").touch()
    assert "pairs/1.parquet" in refusal("pairs --labels labels.parquet")


def test_damage_counts_only_in_the_columns_that_are_used(rng):
    edges = scored(rng, random_edges(rng, 5000))
    part = Path(write("pairs/0.parquet", edges, 1000, write_page_checksum=True))
    chunk = pq.read_metadata(part).row_group(3).column(2)
    content = bytearray(part.read_bytes())
    content[chunk.dictionary_page_offset + chunk.total_compressed_size // 2] ^= 1
    part.write_bytes(content)
    assert str(part) in refusal("pairs --weight score --threshold 0.5 --labels labels.parquet")
    ccomp("pairs --labels labels.parquet")
    assert rows_in("labels.parquet") == label_rows(rows_of(edges))


def test_a_folder_that_is_no_plain_table_is_refused(rng):
    Path("pairs").mkdir()
    Path("pairs/_SUCCESS").touch()
    assert "no files" in refusal("pairs")
    write("pairs/0.parquet", random_edges(rng, 10))
    Path("pairs/_delta_log").mkdir()
    assert "Delta" in refusal("pairs")


@pytest.mark.parametrize("form", ["parquet", "arrow"])
def test_parts_may_each_store_text_in_their_own_way(form):
    kinds = pa.string_view(), pa.large_string(), pa.dictionary(pa.int8(), pa.string()), pa.string()
    rows = [(i, i + 1, f"note {i}") for i in range(len(kinds))]
    for (source, target, note), kind in zip(rows, kinds, strict=True):
        notes = pa.array([note], kind)
        write(f"parts/{source}.arrow", {"source": [source], "target": [target], "note": notes})
    ccomp(f"parts --largest all.{form}")
    assert rows_in(f"all.{form}") == rows


def test_parts_with_a_dataset_each_are_copied():
    names = "source_dataset_l", "id_l", "source_dataset_r", "id_r"
    rows = [("crm", 1, "crm", 2), ("web", 1, "web", 2), ("web", 2, "web", 3)]
    for i, row in enumerate(rows):
        write(f"parts/{i}.csv", {name: [cell] for name, cell in zip(names, row, strict=True)})
    for form in "csv", "parquet":
        ccomp(f"parts --largest all.{form}")
        assert [tuple(map(str, row)) for row in rows_in(f"all.{form}")] == [
            tuple(map(str, row)) for row in rows[1:]
        ]


def test_the_first_row_of_a_later_file_is_not_dropped_for_its_shape():
    Path("1.csv").write_text("source,target\nu1,u2\nadmin,u1\nroot,u3\n")
    Path("2.csv").write_text("admin,root\nu7,u8\nu8,u9\n")
    assert "2.csv:1: line 1 may be a header or an edge" in refusal("1.csv 2.csv")
