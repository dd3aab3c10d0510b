// A Matrix Market file as a graph.
#pragma once

#include "matrices/market_entries.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
#include <vector>

namespace skerry::detail {

// Every declared row is a vertex, numbered from 1, and every stored entry is an edge, except the
// zeros of an array. A rectangular matrix is bipartite.
graph_file_summary stream_market_graph(line_reader& lines, const graph_read_options& given,
                                       const batch_consumer& consume);

// The entries as edges, whose ids are kept in `ids`. Only real values can be `weighted`.
template <scalar T>
id_batch edges_of(const entry_batch<T>& entries, const market_header& header, bool weighted,
                  std::vector<std::uint64_t>& ids) {
  ids.resize(2 * entries.rows.size());
  for (std::size_t i = 0; i < entries.rows.size(); ++i) {
    ids[2 * i] = entries.rows[i] + 1;
    ids[2 * i + 1] = entries.columns[i] + 1;
  }
  id_batch edges{.values = ids,
                 .kinds = {},
                 .text = {},
                 .bipartite = header.rows != header.columns,
                 .first_edge = entries.first};
  if constexpr (!is_complex<T>) {
    if (weighted) edges.weights = entries.values;
  }
  return edges;
}

}  // namespace skerry::detail
