#include "tables/header.hpp"

#include "text/numbers.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace skerry::detail {
namespace {

// What all of fewer rows have in common may be chance.
constexpr std::size_t convincing_rows = 8;

// pandas leaves its index unnamed, and numbers the columns that have no names.
bool is_pandas_header(const name_list& names, row_span below) {
  const auto has_index = [](const sample_row& row) { return !row[0].text.empty(); };
  if (names.size() < 2 || !(names[0].empty() || names[0].starts_with("Unnamed: "))) return false;
  const bool numbered = names[1] == "0" && (names.size() == 2 || names[2] == "1");
  return (numbered || std::ranges::none_of(names, is_numeric)) &&
         std::ranges::all_of(below, has_index);
}

// R quotes its names, and gives none to its row names, which are quoted numbers.
bool is_r_header(const sample_row& header, row_span below) {
  const auto is_name = [](const field& cell) { return cell.quoted && is_word(cell.text); };
  const auto has_row_name = [&](const sample_row& row) {
    return row.width == header.width + 1 && row[0].quoted && is_digits(row[0].text);
  };
  return !below.empty() && std::ranges::all_of(header.fields, is_name) &&
         std::ranges::all_of(below, has_row_name);
}

// Such as `country,2019,2020`.
bool names_years(const sample_row& row) {
  constexpr std::size_t year_digits = 4;
  const auto year = [&](std::size_t column) {
    return row[column].text.size() == year_digits ? read_count(row[column].text).value_or(0) : 0;
  };
  return row.width > 2 && !is_numeric(row[0].text) && year(row.width - 2) > 0 &&
         year(row.width - 1) == year(row.width - 2) + 1;
}

// Whether the names are 0, 1, 2 and so on, as pandas writes them for columns that have none.
bool are_numbered(const name_list& names) {
  return std::ranges::all_of(
      names, [&](const std::string& name) { return name == std::to_string(&name - names.data()); });
}

// The evidence on whether one row names the columns of those below it.
class candidate {
 public:
  candidate(const sample_row& row, row_span below, char separator, const layout_hints& hints)
      : row_(row), below_(below), separator_(separator), hints_(hints), names_(names_of(row)) {}

  // Whether the names are as many as the fields, or one short, or have optional columns.
  [[nodiscard]] bool lines_up() const {
    const auto reaches = [&](const sample_row& row) { return row.fields.size() >= row_.width; };
    return below_.empty() || std::ranges::any_of(below_, reaches);
  }

  [[nodiscard]] recognition recognised() const {
    const auto is_there = [&](const std::string& name) {
      return !is_digits(name) && find_name(names_, name);
    };
    if (names_.size() >= hints_.keys && std::ranges::any_of(hints_.wanted, is_there))
      return recognition::sure;
    if (hints_.earlier != nullptr && names_ == hints_.earlier->written) return recognition::sure;
    if (is_pandas_header(names_, below_) || is_r_header(row_, below_)) return recognition::sure;
    return hints_.recognise ? hints_.recognise(names_, below_) : recognition::none;
  }

  // Nothing if the row is a header.
  [[nodiscard]] std::optional<first_row> verdict() const {
    const recognition known = recognised();
    if (known == recognition::sure || (known == recognition::possible && below_.empty()))
      return std::nullopt;
    if (below_.empty()) return first_row::data;
    if (names_years(row_) && std::ranges::none_of(below_, names_years)) return std::nullopt;
    const signs found = weigh();
    const bool seems_data = found.recurs || found.alike > 0;
    if (are_numbered(names_) && found.foreign >= hints_.keys && names_.size() > 1)
      return std::nullopt;
    if (are_numbered(names_) && !found.recurs && stands_apart()) return first_row::doubtful;
    if (found.numbers == hints_.keys)
      return found.foreign == hints_.keys ? first_row::doubtful : first_row::data;
    if (found.above_numbers) return seems_data ? std::optional(first_row::doubtful) : std::nullopt;
    if (found.recurs) return first_row::data;
    if (found.unlike >= hints_.keys ||
        (found.unlike > 0 && found.alike == 0 && below_.size() >= convincing_rows)) {
      // A later file seldom has a header of its own, and its ids may have occurred in an earlier.
      const bool is_odd = hints_.earlier != nullptr && known == recognition::none;
      return is_odd ? std::optional(first_row::doubtful) : std::nullopt;
    }
    if (known == recognition::possible) {
      return found.unlike + found.foreign > 0 ? std::nullopt : std::optional(first_row::doubtful);
    }
    return found.alike > 0 ? first_row::data : first_row::unproven;
  }

  // Whether a row above this one is a title. One with the shape of the data never is.
  [[nodiscard]] bool is_below_title(const sample_row& above, bool is_known) const {
    const std::size_t width = below_.empty() ? row_.width : usual_width(below_);
    if (above.width != width)
      return !is_numeric(above[0].text) ||
             (is_known && separator_ == blanks && is_word(above[1].text));
    if (!is_known && separator_ != blanks && width > 1) return false;
    // `about 12` is a damaged value, and no name.
    const auto words = split_names(row_.text, blanks);
    if (!is_known && std::ranges::any_of(words, is_numeric)) return false;
    const std::vector<column_shape> shapes = shapes_of(below_);
    for (std::size_t column = 0; column < shapes.size() && !is_numeric(above[0].text); ++column) {
      const std::string_view cell = above[column].text;
      if (shapes[column].is_unlike(cell) || shapes[column].is_foreign(cell)) return true;
    }
    return false;
  }

 private:
  // The counts are of the key columns.
  struct signs {
    std::size_t numbers = 0;
    std::size_t unlike = 0;
    std::size_t alike = 0;
    std::size_t foreign = 0;
    bool recurs = false;
    // Whether a word stands above numbers or times in any column.
    bool above_numbers = false;
  };

  [[nodiscard]] signs weigh() const {
    // R quotes the header that has no name for its row names.
    const std::size_t shift = row_[0].quoted && usual_width(below_) == row_.width + 1 ? 1 : 0;
    const std::vector<column_shape> shapes = shapes_of(below_);
    signs found;
    for (std::size_t column = 0; column + shift < shapes.size(); ++column) {
      const column_shape& shape = shapes[column + shift];
      const std::string_view cell = row_[column].text;
      found.above_numbers |= is_word(cell) && !is_time(cell) &&
                             (shape.has_numbers() ||
                              (column >= hints_.keys && is_time(below_[0][column + shift].text)));
      if (column >= hints_.keys) continue;
      found.numbers += is_numeric(cell) ? 1 : 0;
      found.unlike += shape.is_unlike(cell) ? 1 : 0;
      found.alike += shape.is_alike(cell) ? 1 : 0;
      found.foreign += shape.is_foreign(cell) ? 1 : 0;
      found.recurs |= !is_missing(cell) && occurs_below(cell);
    }
    return found;
  }

  // Whether pandas' names 0, 1 and so on are far from the numbers below them, or above fractions.
  [[nodiscard]] bool stands_apart() const {
    const auto is_far = [&](const sample_row& row) {
      const auto is_long = [](const field& cell) { return cell.text.size() > 2; };
      return names_.size() > 2 ? read_id(row[2].text).spelling == id_spelling::fraction
                               : std::ranges::all_of(row.fields, is_long);
    };
    return (separator_ == ',' || names_.size() == 1) && std::ranges::all_of(below_, is_far);
  }

  [[nodiscard]] bool occurs_below(std::string_view cell) const {
    return std::ranges::any_of(below_, [&](const sample_row& row) {
      return std::ranges::count(row.fields | std::views::take(hints_.keys), cell, &field::text) >
                 0 &&
             row.text != row_.text;
    });
  }

  const sample_row& row_;
  row_span below_;
  char separator_;
  const layout_hints& hints_;
  name_list names_;
};

struct found_header {
  std::size_t index = 0;
  bool is_known = false;
};

// Known names outrank words above numbers, and names that line up outrank a title that mentions
// them.
std::optional<found_header> find_unmarked(row_span rows, char separator,
                                          const layout_hints& hints) {
  constexpr std::size_t most_titles_like_data = 4;
  const std::size_t width = usual_width(rows);
  std::optional<found_header> best;
  bool best_lines_up = false;
  std::size_t like_data = 0;
  for (std::size_t index = 0; index < std::min(rows.size(), most_titles); ++index) {
    if (rows[index].end != record_end::closed || like_data > most_titles_like_data) break;
    like_data += rows[index].width == width ? 1 : 0;
    const candidate row(rows[index], rows.subspan(index + 1), separator, hints);
    const bool is_known = row.recognised() == recognition::sure;
    const auto is_title = [&](const sample_row& above) {
      return row.is_below_title(above, is_known);
    };
    if (best && best->is_known && (!is_known || (best_lines_up && separator != blanks))) continue;
    if (best && rows[best->index].text == rows[index].text) break;
    if (!std::ranges::all_of(rows.first(index), is_title) || row.verdict()) continue;
    best = {index, is_known};
    best_lines_up = row.lines_up();
  }
  return best;
}

// The names behind a comment mark, which need not be separated as the data is.
name_list marked_names(std::string_view comment, char separator, std::size_t width) {
  comment.remove_prefix(std::min(comment.find_first_not_of("#% "), comment.size()));
  std::string_view after_label = comment;
  if (take_word(after_label).ends_with(':')) comment = trimmed(after_label);
  const name_list names = split_names(comment, separator);
  return names.size() > 1 || width == 1 ? names : split_names(comment, blanks);
}

// Such as "from Facebook to Twitter".
bool is_phrase(const name_list& words) {
  const auto from = find_name(words, "from");
  return from && find_name(words, "to") == *from + 2;
}

// Prose says "from" and "to" too, so such names count only if they line up with the data.
bool take_marked_header(const file_head& head, const layout_hints& hints, std::int64_t before,
                        bool needs_fields, table_layout& table) {
  const row_span rows = table.rows;
  for (const auto& [text, line] : std::views::reverse(head.comments())) {
    const auto first = std::ranges::upper_bound(rows, line, {}, &sample_row::line);
    const row_span below(first, rows.end());
    const bool is_under_data = first != rows.begin() && rows[0].line != line &&
                               (below.empty() || rows[0].width == usual_width(below));
    if (line > before || is_under_data) continue;
    name_list names = marked_names(text, table.separator, usual_width(below));
    if (names.empty() || !std::ranges::all_of(names, is_word)) continue;
    const auto is_wanted = [&](const std::string& name) {
      return find_name(names, name).has_value();
    };
    const bool lines_up = below.empty() || names.size() == usual_width(below);
    const bool is_forced =
        hints.header && !below.empty() && (is_joined_mark(text) || is_numeric(below[0][0].text));
    const bool has_fields =
        lines_up && table.separator != blanks && contains(text, separator_text(table.separator));
    if ((needs_fields || is_phrase(names)) && !has_fields) continue;
    const bool is_known =
        hints.recognise &&
        hints.recognise(names, below) >= (has_fields ? recognition::possible : recognition::sure);
    const bool is_taken =
        lines_up ? is_known || is_forced || std::ranges::any_of(hints.wanted, is_wanted)
                 : is_known && names.size() == 2 && hints.keys == 2;
    if (!is_taken) continue;
    table.written_names = table.names = std::move(names);
    table.header_lines = {line, line};
    table.rows.erase(table.rows.begin(), table.rows.begin() + (first - rows.begin()));
    return true;
  }
  return false;
}

// A header that is one name short lacks either that of R's row names, or the last. R quotes its row
// names unless told not to, and they never repeat.
void place_unnamed_field(const sample_row& header, table_layout& table) {
  const row_span rows = table.rows;
  std::set<std::string_view> seen;
  const bool is_unique = std::ranges::all_of(
      rows, [&](const sample_row& row) { return seen.insert(row[0].text).second; });
  const bool is_quoted = header[0].quoted && std::ranges::all_of(rows, [](const sample_row& row) {
                           return row[0].quoted;
                         });
  // Whether the last of the names fits the field under it, as one that names ids would.
  const column_shape last(rows, header.width - 1);
  const auto fits_last = [&](const sample_row& row) {
    const std::string_view cell = row[header.width].text;
    return !cell.starts_with('{') && !last.is_foreign(cell) && !last.is_unlike(cell) &&
           (read_id(cell).spelling != id_spelling::fraction || header.width > 2);
  };
  const bool has_row_numbers =
      counts_rows(rows, 0) && rows[0][0].text == "1" && rows.size() > 1 &&
      std::ranges::all_of(
          rows, [&](const sample_row& row) { return row.fields.size() > header.width; }) &&
      // Among whole numbers alone, the field too many may come of a decimal comma.
      (table.separator != ',' || std::ranges::any_of(rows, [](const sample_row& row) {
         return !std::ranges::all_of(row.fields, is_digits, &field::text);
       }));
  const bool may_shift = header.width != 2 || std::ranges::all_of(rows, fits_last);
  if (is_quoted || (has_row_numbers && (header.width != 2 || !table.has_numbers_in(1)) &&
                    (may_shift || !table.has_numbers_in(2)))) {
    table.names.emplace(table.names.begin());
  } else {
    table.has_unplaced_field = is_unique && may_shift;
  }
}

void take_header(std::size_t index, bool is_known, table_layout& table) {
  const sample_row header = table.rows[index];
  table.rows.erase(table.rows.begin(), table.rows.begin() + std::ptrdiff_t(index) + 1);
  table.header_lines = {header.line, header.last_line};
  table.written_names = table.names = names_of(header);
  table.has_quoted_names = header[0].quoted;
  std::erase_if(table.rows, [&](const sample_row& row) { return row.text == header.text; });
  table.shapes = shapes_of(table.rows);
  const std::size_t width = table.shapes.size();
  if (width == header.width + 1 &&
      header.fields.size() < width + (table.separator == blanks ? 1 : 0)) {
    place_unnamed_field(header, table);
  }
  // A few words above the data are a title.
  const bool is_title = table.separator == blanks ? width != table.names.size()
                                                  : table.names.size() == 1 && width > 1;
  if (is_title && !is_known && width > 0) {
    table.names.clear();
    table.has_unplaced_field = false;
  }
}

}  // namespace

table_layout split_head(const file_head& head, char separator, const layout_hints& hints) {
  table_layout table;
  table.separator = separator;
  table.rows = head.rows(separator, hints.keys);
  if (!hints.header.value_or(true)) return table;
  if (hints.has_only_rows) {
    if (!table.rows.empty()) take_header(0, true, table);
    return table;
  }
  auto found = find_unmarked(table.rows, separator, hints);
  const bool is_known = found && found->is_known;
  const std::int64_t before =
      is_known ? table.rows[found->index].line : std::numeric_limits<std::int64_t>::max();
  // Words that line up with the data outrank a comment, unless that is laid out as the data is.
  const bool has_rival = found && !is_known && !hints.header &&
                         table.rows[found->index].width == usual_width(table.rows);
  const bool may_be_marked = !is_known || is_comment_mark(table.rows[found->index].text.front());
  if (may_be_marked && take_marked_header(head, hints, before, has_rival, table)) return table;
  if (table.rows.empty() || table.rows[0].end != record_end::closed) return table;
  const row_span rows = table.rows;
  const auto first =
      found ? std::nullopt : candidate(rows[0], rows.subspan(1), separator, hints).verdict();
  // Only the first of several files need have the header.
  const bool inherits =
      hints.earlier != nullptr && !hints.earlier->names.empty() && first == first_row::data;
  if (found || (hints.header && !inherits)) {
    take_header(found ? found->index : 0, is_known || hints.header, table);
  } else {
    table.first = first.value_or(first_row::doubtful);
  }
  return table;
}

}  // namespace skerry::detail
