// Where an edge has its weight.
#pragma once

#include "edges/ends.hpp"

namespace skerry::detail {

class arrow_column;

struct weight_column {
  // Counted from 0.
  std::size_t column = 0;
  // Set if the column holds dictionaries, as NetworkX writes an edge's attributes.
  std::string key;
  decimal_mark mark = decimal_mark::point;
  // Under commas, a line with more fields than this may have a weight that is split at a decimal
  // comma. It is 0 under any other separator.
  std::size_t most_fields = 0;

  // `row` has the column and the next, if its line does. Throws `text_fault` for `line`.
  [[nodiscard]] double read(const record& row, const char* line) const {
    if (column >= row.width) return missing_number;
    if (!key.empty() || (most_fields != 0 && row.width > most_fields)) [[unlikely]] {
      return read_unusual(row, line);
    }
    return read_number(row.fields[column].text, mark, line);
  }
  // Appends those of a typed column and returns true, unless one is missing or needs a rule.
  bool read_plain(const arrow_column& values, std::int64_t rows,
                  std::vector<double>& weights) const;

 private:
  [[nodiscard]] double read_unusual(const record& row, const char* line) const;
};

// What `--weight` would be for the weights that a table has, if any. Fails if that is unclear.
std::optional<std::string> guess_weight(const table_layout& table, row_span rows,
                                        const edge_ends& ends, const input& content);

// Fails unless `wanted` is a column of `rows`, or a key in one, that holds no id. Unless the
// columns are `proven`, it asks about fields that may be one number with a decimal comma.
weight_column find_weight_column(const table_layout& table, row_span rows, const edge_ends& ends,
                                 const std::string& wanted, bool proven, const input& content);

// Fails unless `wanted` is a name for the one weight that an edge has in `format`.
void check_sole_weight(const std::string& wanted, std::string_view format, const input& content);

}  // namespace skerry::detail
