// The parts of a METIS graph.
#pragma once

#include "edges/readers.hpp"

#include <cstdint>
#include <functional>
#include <span>

namespace skerry::detail {

struct metis_header {
  std::int64_t line = 0;
  id_range vertices;
  std::int64_t edges = 0;
  // The vertex's size and weights, which come before its neighbours.
  std::int64_t leading_numbers = 0;
  bool edge_weights = false;
};

metis_header read_metis_header(line_reader& lines);

// The lines of consecutive vertices, in a chunk.
struct metis_rows {
  std::uint64_t first_vertex = 0;
  std::span<const char* const> starts;
  // An index into `starts`, then a neighbour that it lists.
  std::span<const std::uint64_t> pairs;
  // One for each pair, if they are wanted.
  std::span<const double> weights;
};

// Reads what follows the header, calls `consume` from several threads at once, and returns the
// number of rows.
std::int64_t stream_metis_rows(line_reader& lines, const metis_header& header,
                               const graph_read_options& options,
                               const std::function<void(const metis_rows&)>& consume);

}  // namespace skerry::detail
