// Where an edge list has its weights.
#pragma once

#include "graphs/reading.hpp"
#include "graphs/weights.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace skerry::detail {

struct weight_column {
  // Counted from 0.
  std::size_t column = 0;
  // Set if the column holds dictionaries.
  std::string key;
  decimal_mark mark = decimal_mark::point;
  // Under commas, a line with more fields than this may have a weight that is split at a decimal
  // comma. It is 0 under any other separator.
  std::size_t most_fields = 0;

  // `row` has the column and the next, if its line does. Throws `text_fault` for `line`.
  [[nodiscard]] double read(const record& row, const char* line) const {
    if (column >= row.width) return missing_weight;
    if (!key.empty() || (most_fields != 0 && row.width > most_fields)) [[unlikely]] {
      return read_unusual(row, line);
    }
    return read_weight(row.fields[column].text, mark, line);
  }

 private:
  [[nodiscard]] double read_unusual(const record& row, const char* line) const;
};

// What `--weight` would be for the weights that a table has, if any. Fails if that is unclear.
std::optional<std::string> guess_weight(const reading& table, std::span<const sample_row> data,
                                        const input& content);

// Fails unless `wanted` is a column of `data`, or a key in one, that holds no id.
weight_column find_weight_column(const reading& table, std::span<const sample_row> data,
                                 const std::string& wanted, const input& content,
                                 std::vector<read_warning>& warnings);

}  // namespace skerry::detail
