// Writes the rows of tables again, with every column and in their order, in any format of table.
// Some rows may be left out, or all be given further cells.
#pragma once

#include <skerry/formats/detail/graph_copy.hpp>
#include <skerry/formats/detail/node_file.hpp>
#include <skerry/formats/detail/table_writer.hpp>

namespace skerry::detail {

inline constexpr vertex_t no_vertex = -1;

struct table_copy {
  std::span<const spooled_file> files;
  // As for their first read. The rows are edges, unless there are `columns`.
  graph_read_options options;
  std::optional<record_columns> columns{};
  id_rules rules{};
  // The folders from which the files came. A subfolder such as `year=2020` gives its files a
  // column.
  std::vector<std::string> folders{};

  formula_ids formulas = formula_ids::refuse;
  // The type that ids in text are to have.
  column_type id_type{};
  std::vector<table_column> added{};
  // Several threads call these at once. The first gives a number for each row's pair of ids, which
  // for a node or a record is its id twice. A row has `no_vertex` if an id is missing.
  std::function<void(const id_batch&, std::span<vertex_t>)> look_up{};
  // Puts the added cells of a row. If it is unset, a row with `no_vertex` is left out instead.
  std::function<void(vertex_t, table_writer::rows&)> add_cells{};

  // Whether any of the files is a table whose columns have types.
  [[nodiscard]] bool has_typed_files() const;
  // Fails if a file is no table, or has a column that is to be added. It reads only heads.
  void check() const;
  // Returns the number of rows written. It gives no warnings, and does not commit the file.
  std::int64_t write(output_file& out) const;
};

}  // namespace skerry::detail
