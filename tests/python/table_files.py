"""Tables on disk as other programs write and read them, `ccomp`, and an oracle for its labels."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet as pq

TYPED = ["parquet", "arrow"]
FORMATS = [*TYPED, "jsonl", "csv"]


def write(name, table, rows=None, **options):
    """In the format of the name, with row groups or batches of that many rows."""
    path, table = Path(name), pa.table(table)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        pq.write_table(table, path, row_group_size=rows, **options)
    elif path.suffix in (".arrow", ".arrows"):
        new = pa.ipc.new_file if path.suffix == ".arrow" else pa.ipc.new_stream
        with new(path, table.schema, options=pa.ipc.IpcWriteOptions(**options)) as file:
            file.write_table(table, rows)
    else:
        with pa.output_stream(path) as file:
            if ".jsonl" in path.suffixes:
                file.write("".join(json.dumps(row) + "\n" for row in table.to_pylist()).encode())
            else:
                pyarrow.csv.write_csv(table, file)
    return name


def read(name):
    path = Path(name)
    if path.suffix == ".parquet":
        return pq.read_table(path)
    if path.suffix == ".arrow":
        return pa.ipc.open_file(path).read_all()
    if ".jsonl" in path.suffixes:
        return pyarrow.json.read_json(path)
    separator = "\t" if ".tsv" in path.suffixes else ","
    return pyarrow.csv.read_csv(
        path,
        parse_options=pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        convert_options=pyarrow.csv.ConvertOptions(
            null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
        ),
    )


def rows_of(table):
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def rows_in(name):
    return rows_of(read(name))


def _run(arguments, backend, launcher, piped):
    command = [*launcher, "--backend", backend, *arguments.split()]
    return subprocess.run(command, input=piped, capture_output=True, timeout=120)


def ccomp(arguments, backend="cpu", launcher=("ccomp",), piped=b""):
    """Returns the summary of a run that must succeed."""
    result = _run(arguments + " --json", backend, launcher, piped)
    assert result.returncode == 0, result.stderr.decode()
    return json.loads(result.stdout)


def refusal(arguments, status=1, launcher=("ccomp",)):
    """Returns the message of a run that must fail, and leave the current folder as it was."""

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = contents()
    result = _run(arguments, "cpu", launcher, b"")
    assert result.returncode == status, result.stderr.decode()
    assert contents() == before
    return result.stderr.decode()


def labels_of(pairs, nodes=()):
    """Each id, in order, with the smallest id of its component."""
    neighbours = {each: [] for each in nodes}
    for source, target, *_ in pairs:
        neighbours.setdefault(source, []).append(target)
        neighbours.setdefault(target, []).append(source)
    labels = {}
    for name in sorted(neighbours):
        waiting = [name]
        while waiting:
            if (vertex := waiting.pop()) not in labels:
                labels[vertex] = name
                waiting += neighbours[vertex]
    return dict(sorted(labels.items()))


def label_rows(pairs, nodes=()):
    return list(labels_of(pairs, nodes).items())


def added_cells(ids, labels):
    """What `--annotate` adds to the records that have these ids."""
    sizes = Counter(labels.values())
    return [(labels[each], sizes[labels[each]]) for each in ids]


def random_edges(rng, count, ids=None):
    """So few for their vertices that there are many components, and a lost edge shows."""
    ids = pa.array(range(2 * count)) if ids is None else ids
    return pa.table(
        {end: ids.take(rng.integers(len(ids), size=count)) for end in ("source", "target")}
    )


def scored(rng, edges):
    """With scores that all differ, so that there is only one best forest."""
    return edges.append_column("score", pa.array(rng.permutation(len(edges)) / len(edges)))


def words(count):
    return pa.array([f"r{i}é" for i in range(count)])
