// Tables with an id in each row: node files, whose ids are vertices even with no edge, and records
// that are linked by the values that they share.
#pragma once

#include <skerry/error.hpp>
#include <skerry/formats/detail/graph_stream.hpp>

#include <cstdint>
#include <string>

namespace skerry::detail {

struct opened_file;

struct record_columns {
  // Each is a name, or a number counted from 1. A node file may leave its column of ids to be
  // inferred.
  std::optional<std::string> id;
  // There are none for a node file.
  std::vector<std::string> link_by;
};

struct node_file {
  // Delivers a loop for each id, with no weights. Its share must have one reader.
  id_stream stream;
  // If line 1 may be a header, its id and the error to throw unless the graph has that id too.
  std::string unproven_id;
  std::optional<input_error> unless_proven;
};

// Reads the head. `options` are those of the graph's own files. `part` is shared by the files of
// one table.
node_file open_nodes(const std::shared_ptr<opened_file>& file, const record_columns& columns,
                     const graph_read_options& options, std::shared_ptr<const first_part>& part);

// Delivers a loop for each record, which is `only_vertices`. It also delivers bipartite edges, with
// positions, from a record to each value that it has in the columns of `link_by`. A value is text,
// after a byte that is the place of its column there.
graph_file_summary stream_records(opened_file& file, const record_columns& columns,
                                  const graph_read_options& options, const batch_consumer& consume);

inline constexpr std::size_t most_link_columns = 100;

}  // namespace skerry::detail
