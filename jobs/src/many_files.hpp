// Reads the files of a graph in one process, several at once where that is safe.
#pragma once

#include "edge_sink.hpp"

namespace skerry::detail {

// Summaries, warnings and the first fault come as if the files were read one after another.
void stream_together(std::span<const std::string> paths, const graph_read_options& options,
                     const edge_files& files);

}  // namespace skerry::detail
