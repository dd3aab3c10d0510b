"""pandas stores a frame's index behind its columns, and names columns by numbers from 0."""

from pathlib import Path

import pyarrow as pa
import pytest
import skerry
from table_files import ccomp, refusal, rows_in, rows_of

pd = pytest.importorskip("pandas")
pytestmark = pytest.mark.usefixtures("folder")

ROWS = [(1, 2, 5), (1, 2, 6), (2, 3, 7), (10, 11, 8)]
LABELS = [(1, 1), (2, 1), (3, 1), (10, 10), (11, 10)]


@pytest.mark.parametrize(
    "ends", [["p", "q"], ["größe [m]", "höhe [m]"], ['p"', "q\\"], [None, None]]
)
def test_the_keys_of_grouped_rows_are_the_ends(ends):
    grouped = pd.DataFrame(ROWS).groupby([0, 1]).size().to_frame("n").rename_axis(ends)
    grouped.to_parquet("g.parquet")
    ccomp("g.parquet --labels l.csv")
    assert rows_in("l.csv") == LABELS
    assert rows_of(pa.table(skerry.connected_components(grouped))) == LABELS
    assert ccomp("g.parquet --weight n --threshold 2")["components"] == 4


def test_two_columns_beside_an_index_are_a_question_unless_their_names_settle_it():
    frame = pd.DataFrame(ROWS, columns=["p", "q", "w"])
    frame.groupby(["p", "q"]).agg(n=("w", "size"), total=("w", "sum")).to_parquet("g.parquet")
    assert "Pass --columns p,q or --columns n,total" in refusal("g.parquet")
    frame.set_axis(["source", "target", "w"], axis=1).set_index("w").to_parquet("named.parquet")
    frame.iloc[[3, 0, 2]].to_parquet("moved.parquet")
    for job in "g.parquet --columns p,q", "named.parquet", "moved.parquet":
        ccomp(f"{job} --labels l.csv")
        assert rows_in("l.csv") == LABELS, job


def test_edges_lead_from_the_index():
    pd.DataFrame({"p": [1, 1, 5], "q": [2, 5, 9]}).set_index("p").to_parquet("e.parquet")
    ccomp("e.parquet --strong --condensation c.csv")
    assert rows_in("c.csv") == [(1, 2), (1, 5), (5, 9)]


def test_the_index_of_a_node_table_has_the_ids():
    Path("e.csv").write_text("source,target\n1,2\n")
    people = pd.DataFrame({"age": [2, 30, 40]}, pd.Index([1, 3, 2], name="person"))
    people.to_parquet("n.parquet")
    ccomp("e.csv --nodes n.parquet --labels l.csv")
    assert rows_in("l.csv") == [(1, 1), (2, 1), (3, 3)]


def test_only_some_parts_may_have_row_names():
    frame = pd.DataFrame(ROWS, columns=["source", "target", "w"])
    Path("days").mkdir()
    frame[:2].to_parquet("days/1.parquet")
    frame.iloc[[3, 0, 2]].to_parquet("days/2.parquet")
    ccomp("days --labels l.csv")
    assert rows_in("l.csv") == LABELS


def test_a_number_that_names_another_column_is_refused():
    frame = pd.DataFrame(ROWS)
    with pytest.raises(skerry.InputError, match="name of column 3, or the number of column 2"):
        skerry.connected_components(frame, weight="2", threshold=7)
    assert skerry.connected_components(frame, weight=3, threshold=7).count == 3
    frame.to_csv("e.csv", index=False)
    assert "name of column 3" in refusal("e.csv --header --weight 2 --threshold 7")
    assert ccomp("e.csv --header --columns 1,2")["components"] == 2


def test_an_index_that_is_stored_as_a_range_is_not_passed_over():
    Path("e.csv").write_text("source,target\n1,2\n")
    staff = pd.DataFrame({"boss": [20, 20, 40], "n": [7, 7, 9]}, pd.RangeIndex(1, 4, name="emp"))
    staff.to_parquet("s.parquet")
    for job in "s.parquet", "e.csv --nodes s.parquet", "s.parquet --id emp --link-by boss":
        assert "reset_index()" in refusal(job), job


def test_columns_beside_an_index_go_by_name_and_a_copy_has_the_index_first():
    frame = pd.DataFrame(ROWS, columns=["p", "q", "w"])
    frame.groupby(["p", "q"]).size().to_frame("n").to_parquet("g.parquet")
    assert "give --weight a name in place of 3" in refusal("g.parquet --weight 3 --threshold 2")
    ccomp("g.parquet --largest copy.csv")
    assert Path("copy.csv").read_text() == "p,q,n\n1,2,2\n2,3,1\n"


def test_a_column_that_is_also_the_index_is_not_both_ends():
    pd.DataFrame(ROWS, columns=["p", "q", "w"]).set_index("p", drop=False).to_csv("e.csv")
    assert "Pass --columns 1,2 or --columns 2,q" in refusal("e.csv")
