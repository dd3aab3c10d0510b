// What the header of a label file says.
#pragma once

#include "text/line_reader.hpp"

#include <skerry/formats/detail/label_file.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace skerry::detail {

inline constexpr const char* cut_labels_cause =
    "the last line has no line end, so the file may be cut short; if it is whole, add one";

struct name_column {
  std::size_t column = 0;
  std::optional<double> threshold;
};

struct label_columns {
  char separator = ',';
  // Any columns before it hold row names.
  std::size_t vertex = 0;
  // The last columns, from the highest threshold to the lowest.
  std::vector<name_column> names;
  bool guarded = false;

  [[nodiscard]] std::size_t width() const { return vertex + 1 + names.size(); }
};

// Reads past the header, and refuses one that shows another layout than `expected`.
label_columns read_label_header(line_reader& lines, const label_layout& expected);

}  // namespace skerry::detail
