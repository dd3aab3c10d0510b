// Node files: ids that are vertices even with no edge, in a column of a table.
#pragma once

#include <skerry/error.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
#include <string>

namespace skerry::detail {

struct node_file {
  // Delivers a loop for each id, with no weights. Call it once, with a share that has one reader.
  std::function<void(id_rules, const file_share&, const batch_consumer&)> stream;
  // If line 1 may be a header, its id and the error to throw unless the graph has that id too.
  std::string unproven_id;
  std::optional<input_error> unless_proven;
};

// Reads the head. `options` are those of the graph's own files.
node_file open_nodes(const std::string& path, const graph_read_options& options);

}  // namespace skerry::detail
