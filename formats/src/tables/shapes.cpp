#include "tables/shapes.hpp"

#include "text/numbers.hpp"

#include <algorithm>
#include <map>

namespace skerry::detail {
namespace {

// A trait is a bit: one for each of these marks, then one for a digit and one for a number. The
// first few marks make a cell a code, and the rest are found in names too.
constexpr std::string_view marks = "@/:.+-_ ";
constexpr unsigned has_digit = 1U << marks.size();
constexpr unsigned is_number = 2 * has_digit;
constexpr unsigned code_traits = ((1U << marks.find('-')) - 1) | has_digit | is_number;
constexpr unsigned has_dash = 1U << marks.find('-');

unsigned traits_of(std::string_view cell) {
  if (is_numeric(cell)) return is_number | has_digit;
  unsigned traits = 0;
  for (const char c : cell) {
    if (is_digit(c)) traits |= has_digit;
    if (!is_letter(c) && contains(marks, c)) traits |= 1U << marks.find(c);
  }
  return traits;
}

}  // namespace

std::size_t usual_width(row_span rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  // A tie goes to the later rows, which are further from any title.
  for (const sample_row& row : rows) {
    const std::size_t count = ++counts[row.width];
    if (count >= counts[usual]) usual = row.width;
  }
  return usual;
}

bool counts_rows(row_span rows, std::size_t column) {
  const auto first = rows.empty() ? std::nullopt : read_count(rows.front()[column].text);
  if (!first || *first >= std::numeric_limits<std::int32_t>::max()) return false;
  return std::ranges::all_of(rows, [&, start = *first](const sample_row& row) {
    return read_count(row[column].text) == start + (&row - rows.data());
  });
}

column_shape::column_shape(row_span rows, std::size_t column) {
  constexpr std::size_t numbers_per_stray = 10;
  constexpr std::size_t shortest_hash = 16;
  std::size_t cells = 0;
  std::size_t numbers = 0;
  for (const sample_row& row : rows) {
    const std::string_view cell = row[column].text;
    if (is_missing(cell) || (numbers > 0 && &row == &rows.back() && names_a_total(cell))) continue;
    const unsigned traits = traits_of(cell);
    const bool is_first = cells++ == 0;
    numbers += (traits & is_number) != 0 ? 1 : 0;
    has_numbers_ = is_first ? numbers > 0 : has_numbers_;
    in_all_ = is_first ? traits : in_all_ & traits;
    in_any_ |= traits;
    length_ =
        cell.size() >= shortest_hash && (is_first || cell.size() == length_) ? cell.size() : 0;
  }
  has_numbers_ = has_numbers_ && (cells - numbers) * numbers_per_stray <= numbers;
  if ((in_all_ & has_digit) == 0 || cells < 2) length_ = 0;
}

bool column_shape::holds_codes() const { return (in_all_ & code_traits) != 0; }

bool column_shape::is_unlike(std::string_view cell) const {
  if (!is_word(cell)) return false;
  return has_numbers_ || (in_all_ & (code_traits | has_dash) & ~traits_of(cell)) != 0 ||
         (length_ != 0 && cell.size() != length_);
}

bool column_shape::is_alike(std::string_view cell) const {
  return !is_unlike(cell) && !is_foreign(cell) && (traits_of(cell) & code_traits) != 0;
}

bool column_shape::is_foreign(std::string_view cell) const {
  return !is_missing(cell) && (traits_of(cell) & ~in_any_) != 0;
}

std::vector<column_shape> shapes_of(row_span rows) {
  std::vector<column_shape> shapes;
  for (std::size_t width = std::min(usual_width(rows), most_columns); shapes.size() < width;) {
    shapes.emplace_back(rows, shapes.size());
  }
  return shapes;
}

decimal_mark decimal_mark_of(row_span rows, std::size_t column, char separator) {
  const auto has_decimal_comma = [&](const sample_row& row) {
    const std::string_view token = row[column].text;
    return contains(token, ',') && is_numeric(token) &&
           (separator == ';' || !may_be_grouped(token, ','));
  };
  if (std::ranges::any_of(rows, has_decimal_comma)) return decimal_mark::comma;
  return separator == ';' ? decimal_mark::either : decimal_mark::point;
}

}  // namespace skerry::detail
