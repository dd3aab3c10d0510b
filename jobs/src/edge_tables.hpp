// The outputs that are found among held edges: `--bridges` and `--condensation`.
#pragma once

#include "held_graph.hpp"
#include "outputs.hpp"

namespace skerry::detail {

struct edge_tables {
  const components_request& request;
  const held_graph& graph;
  // Those of the only partition.
  numbered_edges edges;
  const id_labels& ids;
  const column_type& id_type;

  // Each returns the number of its rows, and does not commit its file.
  std::int64_t write_bridges(output_file& file) const;
  std::int64_t write_condensation(output_file& file) const;
};

}  // namespace skerry::detail
