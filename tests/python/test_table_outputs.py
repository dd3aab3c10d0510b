"""Every table of `ccomp` holds the right rows in every format, and replaces only its own kind."""

from collections import Counter
from pathlib import Path

import pyarrow as pa
import pytest
from table_files import (
    FORMATS,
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

OUTPUTS = [*FORMATS, "tsv", "csv.gz", "jsonl.zst"]
FLAGS = ["labels", "components", "duplicates", "sizes", "forest"]

pytestmark = pytest.mark.usefixtures("folder")


def best_forest(rows, at_most):
    """Kruskal's, in the order of the input."""
    groups, kept = {}, set()
    for row in sorted(rows, key=lambda row: row[2], reverse=not at_most):
        first, second = (groups.setdefault(end, {end}) for end in row[:2])
        if first is not second:
            kept.add(row)
            first |= second
            groups.update(dict.fromkeys(second, first))
    return [row for row in rows if row in kept]


def passing(rows, threshold, at_most):
    return [row for row in rows if (row[2] <= threshold if at_most else row[2] >= threshold)]


def expected_tables(rows, threshold, at_most):
    kept = passing(rows, threshold, at_most)
    labels = labels_of(kept, labels_of(rows))
    sizes = Counter(labels.values())
    components = []
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        scores = sorted((row[2] for row in kept if labels[row[0]] == name), reverse=at_most)
        ends = (scores[0], scores[-1]) if scores else (None, None)
        components.append((name, sizes[name], len(scores), *ends))
    return {
        "labels": (f"vertex,component_{threshold}", list(labels.items())),
        "components": ("component,size,edges,weakest,strongest", components),
        "duplicates": ("vertex,survivor", [row for row in labels.items() if row[0] != row[1]]),
        "sizes": ("size,count", sorted(Counter(sizes.values()).items(), reverse=True)),
        "forest": ("source,target,weight", best_forest(kept, at_most)),
    }


def write_all(form, options="", backend="cpu"):
    outputs = " ".join(f"--{flag} {flag}.{form}" for flag in FLAGS)
    ccomp(f"pairs.parquet --weight score --threshold 0.4 {outputs} {options}", backend)


def check_all(form, expected, reader=read):
    for flag, (header, rows) in expected.items():
        table = reader(f"{flag}.{form}")
        assert (",".join(table.schema.names), rows_of(table)) == (header, rows), flag


@pytest.mark.parametrize("ids", [None, words(400)], ids=["numbers", "text"])
@pytest.mark.parametrize("form", OUTPUTS)
def test_pyarrow_reads_every_table_in_every_format(rng, form, ids):
    edges = scored(rng, random_edges(rng, 400, ids))
    write("pairs.parquet", edges)
    write_all(form)
    check_all(form, expected_tables(rows_of(edges), 0.4, False))


@pytest.mark.parametrize("form", ["parquet", "jsonl", "tsv", "csv.gz", "jsonl.zst"])
def test_duckdb_reads_every_table(rng, form):
    duckdb = pytest.importorskip("duckdb")
    edges = scored(rng, random_edges(rng, 400, words(400)))
    write("pairs.parquet", edges)
    write_all(form)
    expected = expected_tables(rows_of(edges), 0.4, False)
    check_all(form, expected, lambda name: pa.table(duckdb.sql(f"from '{name}'")))


@pytest.mark.parametrize("at_most", [False, True])
def test_weights_are_strengths_or_distances(rng, host, at_most):
    edges = scored(rng, random_edges(rng, 1000, pa.array(range(500))))
    write("pairs.parquet", edges, rows=100)
    write_all("parquet", "--at-most" * at_most, host.backend)
    check_all("parquet", expected_tables(rows_of(edges), 0.4, at_most))


@pytest.mark.parametrize("at_most", [False, True])
@pytest.mark.parametrize("form", FORMATS)
def test_labels_at_several_thresholds_are_updated_in_place(rng, host, form, at_most):
    edges = scored(rng, random_edges(rng, 400, pa.array(range(400))))
    flags = (
        f"--weight score --threshold 0.2,0.5,0.8 --labels labels.{form}" + " --at-most" * at_most
    )
    ccomp(f"{write('old.parquet', edges[:200])} {flags}", host.backend)
    ccomp(f"{write('new.parquet', edges[200:])} {flags} --previous labels.{form}", host.backend)
    rows, found = rows_of(edges), read(f"labels.{form}")
    for threshold in 0.2, 0.5, 0.8:
        expected = label_rows(passing(rows, threshold, at_most), labels_of(rows))
        assert rows_of(found.select(["vertex", f"component_{threshold}"])) == expected


@pytest.mark.parametrize("form", OUTPUTS)
def test_merges_name_the_components_that_were_renamed(form):
    ccomp(f"{write('old.parquet', {'source': [1, 3, 5], 'target': [2, 4, 6]})} --labels l.{form}")
    write("new.parquet", {"source": [6], "target": [2]})
    ccomp(f"new.parquet --previous l.{form} --merges merges.{form}")
    assert read(f"merges.{form}").to_pydict() == {"old": [5], "new": [1]}


@pytest.mark.parametrize("form", OUTPUTS)
def test_a_forest_is_read_back_as_edges(rng, form):
    edges = scored(rng, random_edges(rng, 300, words(300)))
    ccomp(f"{write('pairs.parquet', edges)} --weight score --forest forest.{form}")
    ccomp(f"forest.{form} --labels labels.parquet")
    assert rows_in("labels.parquet") == label_rows(best_forest(rows_of(edges), False))


@pytest.mark.parametrize("form", [*TYPED, "jsonl.zst", "csv.gz"])
def test_threads_change_no_byte(rng, form):
    write("pairs.parquet", scored(rng, random_edges(rng, 100_000)), rows=7000)
    written = []
    for threads in 1, 3:
        write_all(form, f"--threads {threads} --largest largest.{form}")
        written.append({path: path.read_bytes() for path in Path().glob(f"*.{form}")})
    assert written[0] == written[1]


@pytest.mark.parametrize("form", [*TYPED, "jsonl", "csv.gz"])
def test_a_table_replaces_only_its_own_kind(form):
    write("pairs.parquet", {"source": [1], "target": [2]})
    name = write(f"day1.{form}", {"source": [5, 7], "target": [6, 8], "note": ["a", "b"]})
    for flag in [*FLAGS, "largest", "nodes pairs.parquet --id source --annotate"]:
        assert "--force" in refusal(f"pairs.parquet --{flag} {name}", status=2)
    ccomp(f"pairs.parquet --duplicates {name} --force")
    assert "--force" in refusal(f"pairs.parquet --labels {name}", status=2)
    ccomp(f"{write('more.parquet', {'source': [3], 'target': [4]})} --duplicates {name}")
    assert rows_in(name) == [(4, 3)]


def test_no_output_replaces_a_part_of_the_input():
    write("pairs/0.parquet", {"source": [1], "target": [2]})
    assert "input" in refusal("pairs --largest pairs/0.parquet --force", status=2)


def test_an_input_with_no_rows_does_not_replace_labels():
    edges = pa.table({"source": [1], "target": [2]})
    ccomp(f"{write('pairs.parquet', edges)} --labels labels.parquet")
    assert "no rows" in refusal(f"{write('none.parquet', edges[:0])} --labels labels.parquet")


@pytest.mark.parametrize("name", ["l.xlsx", "l.orc", "l.json", "l.parquet.gz", "l.csv.xz"])
def test_the_name_of_another_format_is_refused(name):
    write("pairs.parquet", {"source": [1], "target": [2]})
    assert "--labels" in refusal(f"pairs.parquet --labels {name}", status=2)


@pytest.mark.parametrize("flag", ["labels", "components", "duplicates", "forest"])
def test_a_formula_stops_only_csv_and_tsv(flag):
    write("pairs.parquet", {"source": ["=1+1"], "target": ["@ann"]})
    for form in "csv", "tsv.gz":
        assert "--spreadsheet" in refusal(f"pairs.parquet --{flag} out.{form}")
    for name, option, cell in [
        ("out.parquet", "", "=1+1"),
        ("out.jsonl", "--spreadsheet", "=1+1"),
        ("exact.csv", "--exact-ids", "=1+1"),
        ("guarded.csv", "--spreadsheet", "'=1+1"),
    ]:
        ccomp(f"pairs.parquet --{flag} {name} {option}")
        assert cell in rows_in(name)[0]
