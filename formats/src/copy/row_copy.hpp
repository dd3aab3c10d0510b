// Copies the rows of one table to a writer.
#pragma once

#include "edges/weights.hpp"
#include "tables/id_cells.hpp"

#include <skerry/formats/detail/table_copy.hpp>

namespace skerry::detail {

// A file's head, read as it was the first time.
struct copied_table {
  table_layout layout;
  id_rules rules;
  // One for a node or a record, and two for an edge.
  std::vector<id_place> ids;
  std::optional<weight_column> weight;
  // One for each column, even if there is no header.
  name_list names;
  // The columns that its folders give it, with their values.
  std::vector<std::pair<std::string, std::string>> partitions;
};

// `columns` are the writer's, less those that are added. Returns the number of rows written.
std::int64_t copy_rows(const table_copy& job, const copied_table& table, line_reader& lines,
                       std::span<const table_column> columns, table_writer& writer);

}  // namespace skerry::detail
