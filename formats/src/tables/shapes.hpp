// What the cells of a column have in common. A header, a title or a comment lacks it.
#pragma once

#include "tables/cells.hpp"
#include "tables/head.hpp"

#include <span>
#include <vector>

namespace skerry::detail {

using row_span = std::span<const sample_row>;

// The most common width of a row; 0 if there are none.
std::size_t usual_width(row_span rows);

// Whether a column goes up by one from row to row, as row numbers do.
bool counts_rows(row_span rows, std::size_t column);

// Missing values are left out of a shape, and fit any.
class column_shape {
 public:
  column_shape(row_span rows, std::size_t column);

  // Numbers from the first row on, a rare stray aside.
  [[nodiscard]] bool has_numbers() const { return has_numbers_; }
  // Whether every cell has something that plain words lack.
  [[nodiscard]] bool holds_codes() const;
  // Whether a cell lacks what all of the column has: being a number, a digit, an `@`, one length.
  [[nodiscard]] bool is_unlike(std::string_view cell) const;
  // Whether a cell is a number or a code of a kind that the column has. Plain words never are.
  [[nodiscard]] bool is_alike(std::string_view cell) const;
  // Whether a cell has a kind of character that none of the column has.
  [[nodiscard]] bool is_foreign(std::string_view cell) const;

 private:
  bool has_numbers_ = false;
  // Sets of traits.
  unsigned in_all_ = 0;
  unsigned in_any_ = 0;
  // 0 unless all cells are equally long, as hashes are.
  std::size_t length_ = 0;
};

// One for each of the usual columns.
std::vector<column_shape> shapes_of(row_span rows);

decimal_mark decimal_mark_of(row_span rows, std::size_t column, char separator);

}  // namespace skerry::detail
