// Streams the edges of a graph file of any supported format, in batches of its own ids.
#pragma once

#include <skerry/detail/id_batch.hpp>
#include <skerry/formats/read_options.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace skerry::detail {

struct graph_read_options : read_options {
  // The only ids allowed: any other is an error on its line.
  std::optional<id_range> allowed_ids;
};

// What is known about a graph file once all of it has been read.
struct graph_file_summary {
  // Data lines or stored entries.
  std::int64_t edges = 0;
  // The vertices that the file's header declares.
  declared_ids declared;
};

// Called from several threads at once, with batches in any order. What it throws ends the read
// and reaches the reader's caller.
using batch_consumer = std::function<void(const id_batch&)>;

// Reads `path`, or standard input for `-`. Batches may have been delivered before an error.
graph_file_summary stream_graph(const std::string& path, const graph_read_options& options,
                                const batch_consumer& consume);

}  // namespace skerry::detail
