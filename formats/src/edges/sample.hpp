// The rows of a table's head, read with two of its columns as the ends of edges.
#pragma once

#include "edges/ends.hpp"

#include <fmt/core.h>

#include <set>

namespace skerry::detail {

using cell_set = std::set<std::string_view>;

inline std::size_t count_shared(const cell_set& first, const cell_set& second) {
  return std::ranges::count_if(first, [&](std::string_view cell) { return second.contains(cell); });
}

inline std::string columns_flag(column_pair pair) {
  return fmt::format("--columns {},{}", pair[0] + 1, pair[1] + 1);
}

struct edge_sample {
  const table_layout& table;
  row_span rows;
  const input& content;
  std::size_t first;
  std::size_t second;
  // A column that the user has said to hold no id.
  std::optional<std::size_t> weight;
  // The next column that could be an end.
  std::size_t third = std::max(first, second) + (weight == std::max(first, second) + 1 ? 2 : 1);
  std::size_t width = usual_width(rows);
  cell_set firsts = cells_in(first);
  cell_set seconds = cells_in(second);

  [[nodiscard]] cell_set cells_in(std::size_t column) const {
    cell_set cells;
    for (const sample_row& row : rows) cells.insert(row[column].text);
    return cells;
  }
  [[nodiscard]] std::size_t count(std::size_t column, const auto& holds) const {
    return std::ranges::count_if(rows,
                                 [&](const sample_row& row) { return holds(row[column].text); });
  }
  [[nodiscard]] bool all(std::size_t column, const auto& holds) const {
    return count(column, holds) == rows.size();
  }

  // `other` is the step to another reading, and `unless` says when the present one is right.
  [[noreturn]] void ask(std::string_view doubt, std::string_view other,
                        std::string_view unless) const {
    table.ask(content, rows[0].line, doubt,
              fmt::format("{}, or pass {} if {}", other, columns_flag({first, second}), unless));
  }
  [[noreturn]] void ask(std::string_view doubt, column_pair other) const {
    table.ask(content, rows[0].line, doubt,
              fmt::format("Pass {}, or {}", columns_flag(other), columns_flag({first, second})));
  }
};

// Asks if the sample speaks against the first two columns, which no header has named as the ends.
void check_leading_columns(const edge_sample& sample);

}  // namespace skerry::detail
