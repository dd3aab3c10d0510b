// Infers the form of a table of numbers, once, from its head.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/column_file.hpp>

#include <string>
#include <vector>

namespace skerry::detail {

struct table_layout {
  char separator = '\t';
  // Where the values are, and then the weights if they were asked for, counted from 0.
  std::vector<std::size_t> columns;
  // The header's names, by column; empty without one.
  std::vector<std::string> names;
  // How many fields a line of data has.
  std::size_t width = 1;
  // Whether the first column is text, which may well start with a comment mark.
  bool starts_with_text = false;
  // What was skipped or assumed.
  std::vector<read_warning> warnings;
};

// Leaves `lines` before the first line that may be data.
table_layout infer_layout(line_reader& lines, const column_read_options& options);

}  // namespace skerry::detail
