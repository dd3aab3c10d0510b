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

// Where the body goes. One of the two is set, and is called from several threads at once.
struct metis_sink {
  batch_consumer edges{};
  std::function<void(const metis_rows&)> rows{};
};

// Reads what follows the header, and returns the number of rows.
std::int64_t stream_metis_body(line_reader& lines, const metis_header& header,
                               const graph_read_options& options, const metis_sink& sink);

}  // namespace skerry::detail
