// Streams graph files on many ranks into one distributed graph. Every call is collective.
//
// All ranks share a large file by byte ranges, if it can be shared. The other files are dealt out
// whole, and rank 0 takes the pipes. Warnings reach rank 0 at least.
#pragma once

#include "edge_sink.hpp"

#include <skerry/distributed/detail/graph.hpp>

namespace skerry::detail {

// Every rank is told of each file, after its warnings, once all have been read.
void stream_graphs(distributed_graph& graph, std::span<const std::string> paths,
                   const graph_read_options& options, const edge_files& files);

// Calls `read` on rank 0, with a share whose pauses let the other ranks take its batches.
void stream_on_first_rank(distributed_graph& graph,
                          const std::function<void(const file_share&)>& read);

}  // namespace skerry::detail
