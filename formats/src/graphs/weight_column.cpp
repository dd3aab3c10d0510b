#include "graphs/weight_column.hpp"

#include "text/chunk.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace skerry::detail {
namespace {

using row_span = std::span<const sample_row>;

// Whether a column and the next look like the two halves of `0,85`.
bool may_be_split(const record& row, std::size_t column) {
  std::string_view whole = row[column].text;
  if (whole.starts_with('-')) whole.remove_prefix(1);
  const field fraction = row[column + 1];
  return is_digits(whole) && !row[column].quoted && !fraction.quoted &&
         is_numeric(fmt::format("0.{}", fraction.text)) && !fraction.text.empty();
}

std::string split_cause(const record& row, std::size_t column) {
  return fmt::format(
      "{} may be one weight with a decimal comma, or two fields; write a decimal point, or give "
      "every column a name in a header",
      quote(fmt::format("{},{}", row[column].text, row[column + 1].text)));
}

std::string header_listing(const reading& table) {
  return table.header ? "; " + listed_names(*table.header) : "";
}

std::optional<std::size_t> column_with_key(row_span data, const std::string& key) {
  for (const sample_row& row : data) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      if (find_attribute(row[column].unescaped(), key)) return column;
    }
  }
  return std::nullopt;
}

[[noreturn]] void refuse_unknown(const reading& table, row_span data, const std::string& wanted,
                                 const input& content) {
  const auto has_dictionary = [](const sample_row& row) { return row.text.ends_with('}'); };
  if (const auto row = std::ranges::find_if(data, has_dictionary); row != data.end()) {
    content.fail(row->line, fmt::format("no column or attribute is named {}; a line is {}",
                                        quote(wanted), quote(row->text)));
  }
  refuse_column(table, wanted, "--weight", content);
}

void check_place(const reading& table, row_span data, std::size_t column, const input& content) {
  std::size_t width = table.header ? table.header->names.size() : 0;
  for (const sample_row& row : data) width = std::max(width, row.width);
  const std::int64_t line = table.header ? table.header->line : 0;
  if (column >= width) {
    content.fail(line, fmt::format("there is no column {} for the weight: split at {}, the data "
                                   "has {}{}",
                                   column + 1, separator_name(table.separator),
                                   counted(std::int64_t(width), "column"), header_listing(table)));
  }
  const auto [first, second] = table.columns;
  if (column == first || column == second || width <= 2) {
    content.fail(line, fmt::format("column {} holds an id, so it cannot be the weight{}",
                                   column + 1, header_listing(table)));
  }
}

// A decimal comma makes every line a field longer than the header, as R's row names do. But R
// quotes those, and not a number after them.
void refuse_false_row_names(row_span data, std::size_t width, std::size_t column,
                            const input& content) {
  const auto is_split = [&](const sample_row& row) {
    return row.width < width || may_be_split(row, column);
  };
  const auto first = std::ranges::find(data, width, &record::width);
  if (first == data.end() || ((*first)[0].quoted && !(*first)[1].quoted)) return;
  if (std::ranges::all_of(data, is_split)) content.fail(first->line, split_cause(*first, column));
}

// With no header, only the look of the fields tells. A long number after a whole one is a time.
void warn_of_split(row_span data, std::size_t column, std::vector<read_warning>& warnings) {
  constexpr std::size_t digits_of_a_time = 9;
  const auto is_split = [&](const sample_row& row) { return may_be_split(row, column); };
  const auto is_telling = [&](const sample_row& row) {
    const std::size_t digits = row[column + 1].text.size();
    return is_split(row) && (digits < digits_of_a_time || digits > digits_of_a_time + 4);
  };
  const auto fits = [&](const sample_row& row) { return row.width <= column + 1 || is_split(row); };
  const auto first = std::ranges::find_if(data, is_telling);
  if (first != data.end() && std::ranges::all_of(data, fits)) {
    warnings.push_back({"", first->line,
                        fmt::format("read the weight from column {} alone, but {}", column + 1,
                                    split_cause(*first, column))});
  }
}

decimal_mark mark_of(const reading& table, row_span data, std::size_t column) {
  const bool semicolons = table.separator == ';';
  const auto has_decimal_comma = [&](const sample_row& row) {
    const std::string_view token = row[column].text;
    return contains(token, ',') && is_numeric(token) && (semicolons || !may_be_grouped(token, ','));
  };
  if (std::ranges::any_of(data, has_decimal_comma)) return decimal_mark::comma;
  return semicolons ? decimal_mark::either : decimal_mark::point;
}

}  // namespace

double weight_column::read_unusual(const record& row, const char* line) const {
  if (key.empty()) {
    if (may_be_split(row, column)) {
      throw text_fault{line, "the line has more fields than expected: " + split_cause(row, column)};
    }
    return read_weight(row[column].text, mark, line);
  }
  const std::string dictionary = row[column].unescaped();
  if (!dictionary.empty() && !(dictionary.starts_with('{') && dictionary.ends_with('}'))) {
    throw text_fault{line, quote(dictionary) + " is not a dictionary of attributes"};
  }
  return read_any_weight(find_attribute(dictionary, key).value_or(""), mark, line);
}

std::optional<std::string> guess_weight(const reading& table, row_span data, const input& content) {
  if (column_with_key(data, "weight")) return "weight";
  std::size_t width = 0;
  for (const sample_row& row : data) width = std::max(width, row.width);
  const auto& header = table.header;
  std::vector<std::size_t> numeric;
  for (std::size_t column = header ? header->row_names : 0; column < width; ++column) {
    if (std::ranges::count(table.columns, column) > 0) continue;
    const bool is_named = header && column < header->names.size();
    const std::string name = is_named ? lower_case(header->names[column]) : "";
    if (is_one_of(name, {"weight", "score", "value", "match_probability"})) {
      return std::to_string(column + 1);
    }
    if (is_number_column(data, column)) numeric.push_back(column);
  }
  if (header && numeric.size() > 1) {
    content.fail(header->line,
                 "several columns may be weights; pass --weight COL to keep one, or "
                 "--no-weights; " +
                     listed_names(*header));
  }
  return numeric.empty() ? std::nullopt : std::optional(std::to_string(numeric[0] + 1));
}

weight_column find_weight_column(const reading& table, row_span data, const std::string& wanted,
                                 const input& content, std::vector<read_warning>& warnings) {
  weight_column weight;
  if (!table.weight) {
    const auto column = column_with_key(data, wanted);
    if (!column && !table.rows.empty()) refuse_unknown(table, data, wanted, content);
    weight.column = column.value_or(2);
    weight.key = wanted;
    return weight;
  }
  weight.column = *table.weight;
  const auto& header = table.header;
  if (table.separator == ',' && header && header->lacks_a_name && header->row_names > 0) {
    refuse_false_row_names(data, header->names.size(), weight.column - (is_digits(wanted) ? 0 : 1),
                           content);
  }
  if (header || !data.empty()) check_place(table, data, weight.column, content);
  weight.mark = mark_of(table, data, weight.column);
  if (table.separator == ',') {
    const bool named = header && header->names.size() > weight.column;
    weight.most_fields =
        named ? header->names.size() : std::max(usual_width(data), weight.column + 1);
    if (!named) warn_of_split(data, weight.column, warnings);
  }
  return weight;
}

}  // namespace skerry::detail
