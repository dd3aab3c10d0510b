// The readers of text formats that hold only graphs. Each starts at the next line of `lines`.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

namespace skerry::detail {

graph_file_summary stream_edge_list(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume);

// The file lists each edge from both ends; it is delivered once.
graph_file_summary stream_metis(line_reader& lines, const graph_read_options& options,
                                const batch_consumer& consume);

graph_file_summary stream_dimacs(line_reader& lines, const graph_read_options& options,
                                 const batch_consumer& consume);

}  // namespace skerry::detail
