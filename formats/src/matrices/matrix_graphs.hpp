// Matrix Market files and m x 2 `.npy` arrays as graphs, for `stream_graph`.
#pragma once

#include "bytes/input.hpp"
#include "matrices/market_header.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

namespace skerry::detail {

// Every declared row is a vertex, numbered from 1, and every stored entry is an edge. A rectangular
// matrix is bipartite.
graph_file_summary stream_market_graph(line_reader& lines, const graph_read_options& options,
                                       const batch_consumer& consume);

// Each row of the array is an edge.
graph_file_summary stream_npy_graph(input& content, const graph_read_options& options,
                                    const batch_consumer& consume);

}  // namespace skerry::detail
