"""`--link-by` links the records that a comparison of every pair would."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import pyarrow as pa
import pytest
import skerry
from table_files import (
    FORMATS,
    added_cells,
    ccomp,
    labels_of,
    refusal,
    rows_in,
    rows_of,
    words,
    write,
)

pytestmark = pytest.mark.usefixtures("folder")


def random_people(rng, ids):
    """The two columns draw on the same values, and each has a placeholder and blanks."""

    def column():
        values = [f"v{i}" for i in range(2 * len(ids))] + ["000"] * 20 + ["", None, "N/A"] * 50
        return pa.array(values).take(rng.integers(len(values), size=len(ids)))

    return pa.table(
        {"email": column(), "id": ids.take(rng.permutation(len(ids))), "phone": column()}
    )


def linked(people, max_group):
    pairs, ids = [], people["id"].to_pylist()
    for name in "email", "phone":
        values = people[name].to_pylist()
        counts = Counter(values)
        pairs += [
            (first, second)
            for (first, value), (second, other) in combinations(zip(ids, values, strict=True), 2)
            if value == other and value not in ("", None, "N/A") and counts[value] <= max_group
        ]
    return labels_of(pairs, ids)


@pytest.mark.parametrize("max_group", [None, 2, 3])
@pytest.mark.parametrize("form", FORMATS)
def test_records_that_share_a_value_are_linked(rng, host, form, max_group):
    people = random_people(rng, words(400) if max_group else pa.array(range(400)))
    flags = "--id id --link-by email,phone" + (f" --max-group {max_group}" if max_group else "")
    outputs = "--labels labels.parquet --duplicates drop.csv --annotate out.parquet"
    ccomp(f"{write(f'people.{form}', people, rows=90)} {flags} {outputs}", host.backend)
    labels = linked(people, max_group or 400)
    assert rows_in("labels.parquet") == list(labels.items())
    assert rows_in("drop.csv") == [row for row in labels.items() if row[0] != row[1]]
    added = added_cells(people["id"].to_pylist(), labels)
    expected = [record + cells for record, cells in zip(rows_of(people), added, strict=True)]
    assert rows_in("out.parquet") == expected


def test_groups_are_counted_across_the_parts_of_a_folder(rng):
    people = random_people(rng, pa.array(range(400)))
    for i, form in enumerate(FORMATS * 2):
        write(f"people/{i}.{form}", people.slice(50 * i, 50))
    for threads in 1, 4:
        ccomp(
            f"people --id id --link-by email,phone --max-group 2 --labels l.csv --threads {threads}"
        )
        assert dict(rows_in("l.csv")) == linked(people, 2)


def test_python_links_a_table_and_names_its_most_shared_values(rng, host):
    people = random_people(rng, words(400))
    found = skerry.connected_components(
        people, id="id", link_by=["email", "phone"], max_group=3, backend=host.backend
    )
    assert dict(rows_of(pa.table(found))) == linked(people, 3)
    placeholders = {
        (name, "000", people[name].to_pylist().count("000")) for name in ("email", "phone")
    }
    assert placeholders <= set(found.shared_values)


def test_a_record_of_several_rows_counts_once_in_a_group():
    write("people.parquet", {"id": [1, 1, 1, 2, 3], "email": ["a", "a", "b", "a", "b"]})
    ccomp("people.parquet --id id --link-by email --max-group 2 --labels labels.csv")
    assert rows_in("labels.csv") == [(1, 1), (2, 1), (3, 1)]


def test_a_value_is_not_a_record():
    write("people.parquet", {"id": [1, 2, 3], "boss": [2, 3, 3]})
    ccomp("people.parquet --id id --link-by boss --labels labels.csv")
    assert rows_in("labels.csv") == [(1, 1), (2, 2), (3, 2)]


def test_numbers_match_whether_a_part_has_them_as_integers_or_as_doubles():
    write("people/0.parquet", {"id": [1, 2], "phone": [5550100, 5550101]})
    write("people/1.parquet", {"id": [3, 4, 5], "phone": [5550100.0, float("nan"), float("nan")]})
    ccomp("people --id id --link-by phone --duplicates drop.csv")
    assert rows_in("drop.csv") == [(3, 1)]


def test_a_huge_group_takes_one_link_for_each_record():
    write("people.parquet", {"id": range(200_000), "phone": ["000"] * 200_000})
    summary = ccomp("people.parquet --id id --link-by phone")
    assert (summary["vertices"], summary["edges"], summary["components"]) == (200_000, 199_999, 1)


@pytest.mark.parametrize(
    "values, cause", [([2.0**60] * 2, "rounded"), ([["a"], ["a", "b"]], "list")]
)
def test_values_that_would_link_wrongly_are_refused(values, cause):
    write("people.parquet", {"id": [1, 2], "card": values})
    assert cause in refusal("people.parquet --id id --link-by card --labels labels.csv")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("before", [0, 3000])
def test_a_dataset_scopes_the_ids_even_if_it_varies_late(form, before):
    records = [("crm", 10 + i, f"own{i}") for i in range(before)]
    records += [("crm", 1, "a"), ("web", 1, "b"), ("crm", 2, "b"), ("web", 2, "c")]
    columns = dict(zip(["source_dataset", "id", "email"], zip(*records, strict=True), strict=True))
    ccomp(f"{write(f'r.{form}', columns)} --id id --link-by email --annotate out.{form}")
    added = [("crm:1", 1), ("crm:2", 2), ("crm:2", 2), ("web:2", 1)]
    expected = [own + more for own, more in zip(records[before:], added, strict=True)]
    assert rows_in(f"out.{form}")[before:] == expected


def test_a_dataset_that_is_a_partition_is_not_passed_over():
    for dataset in "crm", "web":
        write(f"r/source_dataset={dataset}/0.parquet", {"id": [1], "email": [dataset]})
    assert "'source_dataset' may be part of the ids" in refusal("r --id id --link-by email")


@pytest.mark.parametrize(
    "other", [{"source_dataset": ["crm", "crm"]}, {"FID": [0, 1]}, {"name": ["Total", "Total"]}]
)
def test_other_columns_leave_the_records_as_they_are(other):
    records = {**other, "id": [1, 2], "email": ["a@x", "a@x"]}
    write("r.csv", records)
    Path("r.csv").write_text(Path("r.csv").read_text().replace('"', ""))
    ccomp("r.csv --id id --link-by email --duplicates out.csv")
    assert rows_in("out.csv") == [(2, 1)]


def test_a_row_of_totals_is_no_record():
    Path("r.csv").write_text("name,id,email\nAnn,1,a@x\nBo,2,b@x\nTotal,2,\n")
    assert "r.csv:4: 'Total,2,' looks like a row of totals" in refusal(
        "r.csv --id id --link-by email"
    )


def test_each_dataset_may_have_its_own_file():
    for dataset in "crm", "web":
        write(f"r/{dataset}.csv", {"source_dataset": [dataset], "id": [1], "email": ["a@x"]})
    ccomp("r --id id --link-by email --annotate out.csv")
    assert rows_in("out.csv") == [("crm", 1, "a@x", "crm:1", 2), ("web", 1, "a@x", "crm:1", 2)]


@pytest.mark.parametrize("flags", ["--id 2 --link-by 3", "--id IID --link-by FID"])
def test_a_family_scopes_the_ids_however_the_columns_are_given(flags):
    Path("r.csv").write_text("FID,IID,email\nf1,1,a@x\nf2,1,b@x\n")
    ccomp(f"r.csv {flags} --labels out.csv")
    assert rows_in("out.csv") == [("f1:1", "f1:1"), ("f2:1", "f2:1")]


def test_an_address_of_two_lines_is_one_cell():
    Path("r.csv").write_text('id,email,address\nc1,a@x,Hull\nc2,a@x,"Flat 2\n12 Low St, Ely, UK"\n')
    ccomp("r.csv --id id --link-by email --duplicates out.csv")
    assert rows_in("out.csv") == [("c2", "c1")]


def test_a_record_that_may_be_a_comment_is_asked_about():
    Path("r.csv").write_text("name,id,zip,email\nAnn,1,10115,a@x\n#1 Nails,2,SW1A,a@x\n")
    assert "r.csv:3: '#1 Nails,2,SW1A,a@x' may be a row" in refusal("r.csv --id id --link-by email")
