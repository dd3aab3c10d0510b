"""`ccomp-mpi` shares out files and row groups, and writes one table or a part for each rank."""

import shutil
from pathlib import Path

import pyarrow as pa
import pytest
from table_files import (
    FORMATS,
    ccomp,
    label_rows,
    random_edges,
    read,
    refusal,
    rows_in,
    rows_of,
    scored,
    words,
    write,
)

pytestmark = [
    pytest.mark.skipif(not shutil.which("ccomp-mpi"), reason="there is no ccomp-mpi"),
    pytest.mark.usefixtures("folder"),
]

MPIRUN = Path(__file__).resolve().parents[2] / "tools" / "mpirun"


def on(ranks):
    return MPIRUN, str(ranks), "ccomp-mpi"


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
def test_row_groups_are_shared_out(rng, host, ranks):
    edges = random_edges(rng, 20_000, pa.array(range(-20_000, 20_000), pa.int32()))
    write("pairs.parquet", edges, rows=3000)
    outputs = "--labels labels.parquet --duplicates drop.arrow"
    ccomp(f"pairs.parquet {outputs}", host.backend, on(ranks))
    expected = label_rows(rows_of(edges))
    assert read("labels.parquet").schema.types == [pa.int32()] * 2
    assert rows_in("labels.parquet") == expected
    assert rows_in("drop.arrow") == [row for row in expected if row[0] != row[1]]


@pytest.mark.parametrize("ranks", [1, 2, 3, 5])
def test_a_folder_gives_a_folder(rng, ranks):
    edges = scored(rng, random_edges(rng, 4000, words(5000)))
    write("pairs/0.parquet", edges[:0])
    for i, form in enumerate([*FORMATS, "parquet", "arrows", "jsonl.gz", "parquet"]):
        write(f"pairs/{i + 1}.{form}", edges.slice(500 * i, 500), rows=200)
    write("people.parquet", {"id": words(5100)})
    flags = "--weight score --threshold 0.6 --at-most --nodes people.parquet"
    summary = ccomp(f"pairs {flags} --labels labels.parquet/", launcher=on(ranks))
    kept = [row for row in rows_of(edges) if row[2] <= 0.6]
    assert (summary["edges"], len(list(Path("labels.parquet").iterdir()))) == (4000, ranks)
    assert rows_in("labels.parquet") == label_rows(kept, words(5100).to_pylist())


def test_lines_of_distances_are_shared_out(rng, host):
    rows = rows_of(scored(rng, random_edges(rng, 4000, pa.array(range(5000)))))
    Path("pairs.txt").write_text("".join("{} {} {}\n".format(*row) for row in rows))
    flags = "--weight 3 --threshold 0.3 --at-most --labels labels.parquet"
    ccomp(f"pairs.txt {flags}", host.backend, on(2))
    ids = {end for row in rows for end in row[:2]}
    assert rows_in("labels.parquet") == label_rows([row for row in rows if row[2] <= 0.3], ids)


def test_parts_have_one_type_though_one_rank_has_the_widest_id():
    write(
        "pairs/0.parquet", {"source": pa.array([1, 3], "int8"), "target": pa.array([2, 4], "int8")}
    )
    write("pairs/1.parquet", {"source": [4], "target": [2**40]})
    ccomp("pairs --labels labels.parquet/", launcher=on(3))
    assert {read(part).schema.types[0] for part in Path("labels.parquet").iterdir()} == {pa.int64()}
    assert rows_in("labels.parquet") == label_rows([(1, 2), (3, 4), (4, 2**40)])


@pytest.mark.parametrize("form", ["parquet", "jsonl", "csv.gz"])
def test_fewer_ranks_leave_no_earlier_part_and_ccomp_continues_from_them(form):
    write("first.parquet", {"source": [7], "target": [8]})
    write("second.parquet", {"source": [1, 3], "target": [2, 4]})
    ccomp(f"first.parquet --labels labels.{form}/", launcher=on(5))
    ccomp(f"second.parquet --labels labels.{form}/", launcher=on(2))
    write("third.parquet", {"source": [4], "target": [5]})
    ccomp(f"third.parquet --previous labels.{form} --labels all.csv")
    assert rows_in("all.csv") == label_rows([(1, 2), (3, 4), (4, 5)])


def test_a_fault_on_one_rank_is_named_and_nothing_is_written(rng):
    targets = [None if row == 4321 else row for row in range(5000)]
    write("pairs.parquet", {"source": range(5000), "target": targets}, rows=1000)
    assert "pairs.parquet:4322:" in refusal("pairs.parquet --labels out.parquet/", launcher=on(3))
    for i in range(4):
        part = Path(write(f"pairs/{i}.parquet", random_edges(rng, 100)))
    part.write_bytes(part.read_bytes()[:-5])
    assert str(part) in refusal("pairs --labels out.parquet/", launcher=on(3))


def test_a_folder_that_holds_something_else_is_not_written_into():
    write("pairs.parquet", {"source": [1], "target": [2]})
    write("data.parquet/part-00000.parquet", {"source": [5], "target": [6]})
    assert "--force" in refusal("pairs.parquet --labels data.parquet/", 2, on(2))
