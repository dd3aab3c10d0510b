#include "edges/weights.hpp"

#include "columnar/column.hpp"
#include "text/chunk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace skerry::detail {
namespace {

// Removes the text up to the first `stop` outside quotes and brackets, and that too.
std::string_view take_item(std::string_view& text, char stop) {
  char open_quote = 0;
  int depth = 0;
  std::size_t end = 0;
  for (; end < text.size() && (text[end] != stop || open_quote != 0 || depth > 0); ++end) {
    const char c = text[end];
    if (open_quote != 0) {
      end += c == '\\' ? 1 : 0;
      if (c == open_quote) open_quote = 0;
    } else if (c == '\'' || c == '"') {
      open_quote = c;
    } else {
      depth += int{contains("{[(", c)} - int{contains("}])", c)};
    }
  }
  const std::string_view item = trimmed(text.substr(0, end));
  text.remove_prefix(std::min(text.size(), end + 1));
  return item;
}

// What lies inside `'0.5'`, or inside `np.float64(0.5)` as NumPy shows a number.
std::string_view unwrapped(std::string_view value) {
  const bool quoted = value.size() > 1 && contains("'\"", value[0]) && value.ends_with(value[0]);
  const bool called = value.starts_with("np.") && contains(value, '(') && value.ends_with(')');
  if (!quoted && !called) return value;
  value.remove_suffix(1);
  return value.substr(quoted ? 1 : value.find('(') + 1);
}

// The value of `key` in a Python or JSON dictionary.
std::optional<std::string_view> find_attribute(std::string_view dictionary, std::string_view key) {
  if (!dictionary.starts_with('{') || !dictionary.ends_with('}')) return std::nullopt;
  for (std::string_view rest = dictionary.substr(1, dictionary.size() - 2); !rest.empty();) {
    std::string_view item = take_item(rest, ',');
    if (unwrapped(take_item(item, ':')) == key) return unwrapped(trimmed(item));
  }
  return std::nullopt;
}

// Whether a column and the next look like the two halves of `0,85`.
bool may_be_split(const record& row, std::size_t column) {
  std::string_view whole = row[column].text;
  if (whole.starts_with('-')) whole.remove_prefix(1);
  const field& fraction = row[column + 1];
  return is_digits(whole) && !row[column].quoted && !fraction.quoted &&
         is_numeric(fmt::format("0.{}", fraction.text)) && !fraction.text.empty();
}

std::string split_cause(const record& row, std::size_t column) {
  return fmt::format(
      "{} may be one weight with a decimal comma, or two fields; write a decimal point, or give "
      "every column a name in a header",
      quote(fmt::format("{},{}", row[column].text, row[column + 1].text)));
}

std::optional<std::size_t> column_with_key(row_span data, const std::string& key) {
  for (const sample_row& row : data) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      if (find_attribute(row[column].unescaped(), key)) return column;
    }
  }
  return std::nullopt;
}

void check_place(const table_layout& table, row_span rows, column_pair ends, std::size_t column,
                 const input& content) {
  std::size_t width = table.names.size();
  for (const sample_row& row : rows) width = std::max(width, row.width);
  const std::string listing = table.names.empty() ? "" : "; " + table.listed_names();
  if (column >= width) {
    content.fail(table.header_lines[0],
                 fmt::format("there is no column {} for the weight: split at {}, the data has {}{}",
                             column + 1, separator_name(table.separator),
                             counted(std::int64_t(width), "column"), listing));
  }
  if (column == ends[0] || column == ends[1] || width <= 2) {
    content.fail(
        table.header_lines[0],
        fmt::format("column {} holds an id, so it cannot be the weight{}", column + 1, listing));
  }
}

// With no header, only the look of the fields tells `0,85` from a weight and a time: scores are
// below 2, and no count starts with a zero.
void doubt_split(const table_layout& table, row_span rows, column_pair ends, std::size_t column,
                 const input& content) {
  constexpr std::size_t digits_of_a_time = 9;
  const auto is_split = [&](const sample_row& row) { return may_be_split(row, column); };
  const auto is_score = [&](const sample_row& row) {
    return is_one_of(row[column].text, {"0", "-0", "1", "-1"});
  };
  const auto is_telling = [&](const sample_row& row) {
    const std::string_view fraction = row[column + 1].text;
    const bool is_time =
        fraction.size() >= digits_of_a_time && fraction.size() <= digits_of_a_time + 4;
    return is_split(row) && !is_time &&
           ((fraction.size() > 1 && fraction[0] == '0') ||
            (row[column].text.ends_with('0') && std::ranges::all_of(rows, is_score)));
  };
  const auto fits = [&](const sample_row& row) { return row.width <= column + 1 || is_split(row); };
  const auto first = std::ranges::find_if(rows, is_telling);
  if (first == rows.end() || !std::ranges::all_of(rows, fits)) return;
  table.ask(content, first->line, split_cause(*first, column),
            fmt::format("For two fields, pass --columns {},{}", ends[0] + 1, ends[1] + 1));
}

}  // namespace

double weight_column::read_unusual(const record& row, const char* line) const {
  if (key.empty()) {
    if (may_be_split(row, column)) {
      throw text_fault{line, "the line has more fields than expected: " + split_cause(row, column)};
    }
    return read_number(row[column].text, mark, line);
  }
  const std::string dictionary = row[column].unescaped();
  if (!dictionary.empty() && !(dictionary.starts_with('{') && dictionary.ends_with('}'))) {
    throw text_fault{line, quote(dictionary) + " is not a dictionary of attributes"};
  }
  return read_any_number(find_attribute(dictionary, key).value_or(""), mark, line, "the weight ");
}

bool weight_column::read_plain(const arrow_column& values, std::int64_t rows,
                               std::vector<double>& weights) const {
  if (!key.empty() || !values.type().is_number()) return false;
  if (values.visit_numbers([&](const auto* numbers) { weights.assign(numbers, numbers + rows); }))
    return std::ranges::none_of(weights, [](double weight) { return std::isnan(weight); });
  // By way of its shortest digits, a narrow 0.7 passes a threshold of 0.7.
  std::string room;
  for (std::int64_t row = 0; row < rows; ++row) {
    if (values.is_null(row)) return false;
    const std::string_view text = values.spell(row, room);
    double& weight = weights.emplace_back();
    if (std::from_chars(text.begin(), text.end(), weight).ec != std::errc{} || std::isnan(weight))
      return false;
  }
  return true;
}

std::optional<std::string> guess_weight(const table_layout& table, row_span rows,
                                        const edge_ends& ends, const input& content) {
  if (column_with_key(rows, "weight")) return "weight";
  std::size_t width = 0;
  for (const sample_row& row : rows) width = std::max(width, row.width);
  std::vector<std::size_t> numeric;
  for (std::size_t column = table.row_names; column < width; ++column) {
    const auto is_id = [&](const auto& columns) { return std::ranges::count(columns, column) > 0; };
    if (is_id(ends.columns) || std::ranges::any_of(ends.scopes, is_id)) continue;
    const std::string name = column < table.names.size() ? lower_case(table.names[column]) : "";
    if (is_one_of(name, {"weight", "score", "value", "match_probability"}))
      return std::to_string(column + 1);
    if (column_shape(rows, column).has_numbers()) numeric.push_back(column);
  }
  if (!table.names.empty() && numeric.size() > 1) {
    content.fail(
        table.header_lines[0],
        "several columns may be weights; pass --weight COL to keep one, or --no-weights; " +
            table.listed_names());
  }
  return numeric.empty() ? std::nullopt : std::optional(std::to_string(numeric[0] + 1));
}

weight_column find_weight_column(const table_layout& table, row_span rows, const edge_ends& ends,
                                 const std::string& wanted, bool proven, const input& content) {
  if (!table.find_column(wanted)) {
    const auto column = column_with_key(rows, wanted);
    if (column || table.width == 0) return {.column = column.value_or(2), .key = wanted};
    const auto has_dictionary = [](const sample_row& row) { return row.text.ends_with('}'); };
    if (const auto row = std::ranges::find_if(rows, has_dictionary); row != rows.end()) {
      content.fail(row->line, fmt::format("no column or attribute is named {}; a line is {}",
                                          quote(wanted), quote(row->text)));
    }
  }
  weight_column weight{.column = table.column_for(wanted, "--weight", content), .key = ""};
  if (table.width > 0) check_place(table, rows, ends.columns, weight.column, content);
  weight.mark = decimal_mark_of(rows, weight.column, table.separator);
  if (table.separator != ',' || table.typed) return weight;
  const bool is_named = table.names.size() > weight.column;
  weight.most_fields =
      is_named ? table.names.size() : std::max(usual_width(rows), weight.column + 1);
  if (!is_named && !proven) doubt_split(table, rows, ends.columns, weight.column, content);
  // A decimal comma makes a row a field longer than the header, as R's row names do. But R quotes
  // those, and not a number after them.
  const bool has_row_names =
      table.names.size() > table.written_names.size() && !table.has_quoted_names;
  const std::size_t written = weight.column - (has_row_names && !is_digits(wanted) ? 1 : 0);
  const auto is_long = [&](const sample_row& row) {
    return row.width > table.written_names.size();
  };
  const auto first = is_named ? std::ranges::find_if(rows, is_long) : rows.end();
  if (first != rows.end() && !table.has_quoted_names &&
      std::ranges::all_of(rows, [&](const sample_row& row) {
        return !is_long(row) || may_be_split(row, written);
      })) {
    content.fail(first->line, split_cause(*first, written));
  }
  return weight;
}

void check_sole_weight(const std::string& wanted, std::string_view format, const input& content) {
  if (is_one_of(lower_case(wanted), {"3", "weight", "value"})) return;
  content.fail(0, fmt::format("there is no column {}; in {}, --weight takes 3, weight or value",
                              quote(wanted), format));
}

}  // namespace skerry::detail
