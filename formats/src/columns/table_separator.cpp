#include "columns/table_separator.hpp"

#include "graphs/header.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace skerry::detail {
namespace {

// How many rows a separator splits, or 0 if they are too few to be the data.
std::ptrdiff_t count_split(std::span<const sample_row> rows) {
  const auto splits = [](const sample_row& row) {
    return row.fields.size() > 1 && !row[0].malformed;
  };
  const auto count = std::ranges::count_if(rows, splits);
  const auto untitled = rows.end() - std::ranges::find_if(rows, splits);
  const bool few_titles = std::ssize(rows) - untitled <= 4 * count;
  return few_titles && 2 * count > untitled ? count : 0;
}

// `1,5 2,5` is not three fields.
bool has_commas_inside_numbers(const sample_row& row) {
  return row.width > 1 && std::ranges::all_of(row.fields, [](const field& each) {
           return each.text.empty() ||
                  (is_numeric(each.text) && each.text.back() != ',' && each.text.front() != ',');
         });
}

}  // namespace

std::vector<sample_row> unmarked_rows(const file_head& head, char separator) {
  std::vector<sample_row> rows = head.rows(separator);
  std::erase_if(rows, [](const sample_row& row) { return is_comment_mark(row.text.front()); });
  return rows;
}

char infer_separator(const file_head& head) {
  const auto spaced = unmarked_rows(head, blanks);
  char best = usual_width(spaced) > 1 ? blanks : '\t';
  std::ptrdiff_t most = 0;
  for (const char candidate : {'\t', ';', ','}) {
    if (candidate == ',' && !spaced.empty() && has_commas_inside_numbers(spaced.back())) break;
    const std::ptrdiff_t count = count_split(unmarked_rows(head, candidate));
    if (count > most) std::tie(best, most) = std::pair(candidate, count);
  }
  return best;
}

}  // namespace skerry::detail
