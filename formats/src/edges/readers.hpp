// The readers of text formats that hold only graphs. Each starts at the next line of `lines`.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

#include <functional>
#include <span>
#include <string_view>

namespace skerry::detail {

struct dialect;

// As a `batch_consumer`, with the text of each edge, line end included.
using record_consumer = std::function<void(const id_batch&, std::span<const std::string_view>)>;

// Reads past the lines that are to be skipped.
graph_format find_format(line_reader& lines, const graph_read_options& options);

graph_file_summary stream_edge_list(line_reader& lines, const graph_read_options& options,
                                    const batch_consumer& consume);

// Reads on from `infer_dialect`. A held line that proves to be an edge comes last, with no text.
// Plain chunks go to the offload instead, if there is one.
graph_file_summary stream_edge_records(line_reader& lines, const dialect& form,
                                       const graph_read_options& options,
                                       const record_consumer& consume);

// For SIF and adjacency lists. An edge has two records: its whole row, and the part of that which
// names its neighbour, with the separator before it.
graph_file_summary stream_neighbour_records(graph_format format, line_reader& lines,
                                            const graph_read_options& options,
                                            const record_consumer& consume);

// The file lists each edge from both ends; it is delivered once.
graph_file_summary stream_metis(line_reader& lines, const graph_read_options& options,
                                const batch_consumer& consume);

graph_file_summary stream_dimacs(line_reader& lines, const graph_read_options& options,
                                 const batch_consumer& consume);

}  // namespace skerry::detail
