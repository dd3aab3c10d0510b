"""The components of a tab-separated edge list with pyarrow and SciPy, as JSON like ccomp's.

Usage: peer.py unique|dictionary FILE. Ids are numbered by NumPy's sort, or by Arrow's hash table.
"""

import json
import sys

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


def main() -> None:
    method, path = sys.argv[1:]
    table = csv.read_csv(
        path, csv.ReadOptions(autogenerate_column_names=True), csv.ParseOptions(delimiter="\t")
    )
    edges = table.num_rows
    ends = pa.concat_arrays(table[0].chunks + table[1].chunks)
    if method == "unique":
        ids, numbers = np.unique(ends.to_numpy(), return_inverse=True)
    else:
        encoded = ends.dictionary_encode()
        ids, numbers = encoded.dictionary, encoded.indices.to_numpy()
    graph = coo_array((np.ones(edges, bool), (numbers[:edges], numbers[edges:])), (len(ids),) * 2)
    count, labels = connected_components(graph, directed=False)
    largest = int(np.bincount(labels).max())
    print(json.dumps(dict(vertices=len(ids), edges=edges, components=count, largest=largest)))


if __name__ == "__main__":
    main()
