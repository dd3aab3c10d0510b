#include "graphs/dialect.hpp"

#include "graphs/reading.hpp"
#include "text/lines.hpp"

#include "text/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace skerry::detail {
namespace {

void check_requested_columns(const reading& table, const std::array<std::string, 2>& wanted,
                             const input& content) {
  for (const std::string& name : wanted) {
    if (!table.rows.empty() && !resolve_column(table, name)) {
      refuse_column(table, name, "--columns", content);
    }
  }
  if (!table.rows.empty() && table.columns[0] == table.columns[1]) {
    content.fail(0, "--columns names the same column twice");
  }
}

// `a -> b` and `a | b` would join everything to one vertex, and `a b|c d` would split the names.
void refuse_other_separators(const reading& table, const input& content) {
  const auto data = table.data();
  if (data.empty() || table.separator != blanks) return;
  const auto has_bar = [&](const sample_row& row) {
    return contains(row.text, '|') && !table.has_numbers(row);
  };
  const auto has_arrow = [&](const sample_row& row) {
    return row.width > 2 && table.id(row, 1).find_first_not_of("-<>=:") == std::string_view::npos;
  };
  const auto splits_in_two = [](const sample_row& row) {
    return row.width == 2 || (contains(row[0].text, '|') && contains(row[1].text, '|'));
  };
  if (std::ranges::all_of(data, has_bar) && !std::ranges::all_of(data, splits_in_two)) {
    content.fail(data[0].line, "every line has a '|'; pass --separator '|', or --separator ' '");
  }
  if (std::ranges::all_of(data, has_arrow)) {
    content.fail(data[0].line, fmt::format("the second field, {}, is not an id; pass --columns 1,3",
                                           quote(table.id(data[0], 1))));
  }
}

void measure_data(const reading& table, std::span<const sample_row> data, dialect& form) {
  form.least_width = form.most_width = std::ranges::max(table.columns) + 1;
  if (!data.empty()) {
    form.least_width = std::max(form.least_width, std::ranges::min(data, {}, &record::width).width);
    form.most_width = std::max(form.least_width, usual_width(data));
  }
  form.most_width = std::max(form.most_width, form.names.size());
  const auto has_text = [&](const sample_row& row) {
    return !is_numeric(table.id(row, 0)) || !is_numeric(table.id(row, 1));
  };
  form.mostly_text = 2 * std::ranges::count_if(data, has_text) >= std::ssize(data) && !data.empty();
}

// Gathers what a user should hear about the inference.
class notes {
 public:
  notes(const reading& table, const graph_read_options& options, dialect& form)
      : table_(table), options_(options), form_(form) {}

  void on_header(const table_header& header) {
    if (header.titles > 0) {
      add(table_.rows[0].line, "skipped {} above the header, starting with {}",
          counted(std::int64_t(header.titles), "title line"), quote(table_.rows[0].text));
    }
    if (!options_.columns && find_column(header.names, "source_dataset_l")) {
      add(header.line,
          "equal ids are one vertex, whatever their 'source_dataset_l' and '_r'; if datasets "
          "share ids, join each id to its dataset's name first");
    }
    if (header.names.size() < 2) {
      add(header.line, "skipped {} as a title", quote(header.names.empty() ? "" : header.names[0]));
    } else if (header.lacks_a_name && header.row_names == 0) {
      add(header.line,
          "the header is one name short; took the last column as the unnamed one, and read the ids "
          "from columns {} and {}",
          table_.columns[0] + 1, table_.columns[1] + 1);
    } else if (options_.header && is_numeric(header.names[0]) && is_numeric(header.names[1])) {
      add(header.line, "skipped this line of numbers as the header, as --header asks");
    } else if (options_.columns && !header.lacks_a_name) {
      return;
    } else if (header.row_names > 0) {
      add(header.line, "skipped {} of row names and read the ids from {}; --columns picks others",
          counted(std::int64_t(header.row_names), "column"), chosen_names());
    } else if (!header.ends && table_.weight && !is_digits(options_.weight.value_or(""))) {
      if (header.names.size() > 3 || *table_.weight < 2) on_choice(header.line);
    } else if (!header.ends && !options_.header) {
      add(header.line,
          "read this line as a header, and the ids from {}; see --no-header and --columns",
          chosen_names());
    } else if (std::ranges::max(table_.columns) > 1) {
      on_choice(header.line);
    }
  }

  void on_data(std::span<const sample_row> data) {
    const sample_row& first = data.front();
    if (!table_.header && !options_.columns && table_.columns[1] > 1) on_choice(first.line);
    if (!table_.header && !options_.header && !table_.has_numbers(first) && form_.mostly_text) {
      add(first.line,
          "line {} was read as an edge, from {} to {}; if it is a header, pass --header",
          first.line, quote(table_.id(first, 0)), quote(table_.id(first, 1)));
    }
    if (options_.text_ids && first.width == 3 && usual_width(data) == 2) {
      add(first.line, "read {} as an edge; if it is a size line, pass --skip", quote(first.text));
    }
    const auto [narrowest, widest] = std::ranges::minmax_element(data, {}, &record::width);
    if (!form_.mostly_text && !table_.header && widest->width > narrowest->width + 1) {
      add(widest->line,
          "lines have from {} to {} fields, of which two are read; for METIS, pass --format metis",
          narrowest->width, widest->width);
    }
    const auto has_tab = [](const sample_row& row) { return contains(row.text, '\t'); };
    const auto tabbed = std::ranges::find_if(data, has_tab);
    if (table_.separator == blanks && !options_.separator && tabbed != data.end()) {
      add(tabbed->line, "read both spaces and tabs as separators; --separator picks one");
    }
  }

 private:
  void on_choice(std::int64_t line) {
    add(line, "read the ids from {}; --columns picks others", chosen_names());
  }

  template <class... Values>
  void add(std::int64_t line, fmt::format_string<Values...> message, Values&&... values) {
    form_.warnings.push_back({"", line, fmt::format(message, std::forward<Values>(values)...)});
  }

  [[nodiscard]] std::string chosen_names() const {
    const auto name = [&](std::size_t column) {
      return column < form_.names.size() ? quote(form_.names[column])
                                         : fmt::format("column {}", column + 1);
    };
    return name(table_.columns[0]) + " and " + name(table_.columns[1]);
  }

  const reading& table_;
  const graph_read_options& options_;
  dialect& form_;
};

}  // namespace

dialect infer_dialect(line_reader& lines, const graph_read_options& options) {
  const input& content = lines.content();
  const auto separator = take_given_separator(lines, options.separator);
  const file_head head(lines);
  reading table = best_reading(head, separator, options);
  if (options.columns) check_requested_columns(table, *options.columns, content);
  if (!options.columns && !separator) refuse_other_separators(table, content);

  dialect form;
  form.separator = table.separator;
  form.columns = table.columns;
  if (table.header) {
    form.names = table.header->names;
    form.header_lines = {table.header->line, table.header->last_line};
  }
  auto data = table.data();
  if (!data.empty()) form.first_data_line = data.front().line;
  const auto is_above_data = [&](const numbered_line& comment) {
    return data.empty() || comment.line < data.front().line;
  };
  form.stated = read_stated_counts(
      {head.comments().begin(), std::ranges::partition_point(head.comments(), is_above_data)});
  // Under three names, a line of three above lines of two has a value that they lack.
  const bool has_gaps = form.names.size() > 2 && usual_width(data) == 2;
  const bool may_have_size_line =
      table.columns == column_pair{0, 1} && !options.text_ids && !has_gaps;
  if (may_have_size_line && hold_size_line(data, content.content_name(), form.stated)) {
    while (lines.line() < data.front().line) lines.next();
    data = data.subspan(1);
  }
  measure_data(table, data, form);
  const auto weight =
      options.finds_weight && !options.weight ? guess_weight(table, data, content) : options.weight;
  if (weight) {
    table.weight = resolve_column(table, *weight);
    form.weight = find_weight_column(table, data, *weight, content, form.warnings);
  }

  notes remarks(table, options, form);
  if (table.header) remarks.on_header(*table.header);
  if (!data.empty()) remarks.on_data(data);

  // Above numbers with spaces between them, a mark and a few words are a remark, whatever their
  // shape.
  std::int64_t skipped = form.header_lines[1];
  if (!table.header && form.separator == blanks && !form.mostly_text && !options.text_ids &&
      !data.empty()) {
    skipped = data.front().line - 1;
  }
  while (lines.line() < skipped) lines.next();
  return form;
}

}  // namespace skerry::detail
